//! Masks every secret of a stack, and keeps what each mask stands for.

use std::collections::BTreeMap;

use driftfold_catalog::Catalog;
use driftfold_masking::{SecretTable, mask_id};
use serde_json::Value;

use super::no_echo::mask_no_echo_values;
use super::ruled::{mask_ruled, mask_text};
use super::tags::mask_stack_tags;
use crate::read::{Neighbours, ResourceRead};
use crate::siblings::effects;
use crate::stack::{OtherStacks, Resource, Stack};

impl Stack {
    /// Masks the values that another resource could refer to. Returns whether that changed anything.
    pub fn mask_referable_secrets(&mut self) -> bool {
        self.mask_ids() | mask_no_echo_values(self)
    }

    /// `plain_reads` are the reads as AWS gave them, by logical id.
    pub fn mask_secrets(&mut self, mut plain_reads: BTreeMap<String, ResourceRead>, catalog: &Catalog) {
        mask_stack_tags(self);
        for resource in &mut self.resources {
            let plain_declared = resource.declared.clone();
            mask_ruled(&resource.spec, &mut resource.declared, resource.read.live.as_mut());
            for (type_name, listing) in &mut resource.read.children {
                let spec = self.child_types.entry(type_name.clone()).or_insert_with(|| catalog.get(type_name));
                for child in &mut listing.found {
                    if spec.secret_id {
                        mask_id(&spec.mask_key, &mut child.id, Some(&mut child.live), child.label.as_mut());
                    }
                    child.label.iter_mut().for_each(|label| mask_text(&spec.mask_key, label));
                    mask_ruled(spec, &mut Value::Null, Some(&mut child.live));
                }
            }
            learn_read(
                &mut self.secret_table,
                &plain_reads.remove(&resource.logical_id).unwrap_or_default(),
                &resource.read,
            );
            self.secret_table.learn(&plain_declared, &resource.declared);
        }
    }

    fn mask_ids(&mut self) -> bool {
        let reads = self.resources.iter_mut().filter(|resource| resource.spec.secret_id).map(|it| &mut it.read);
        let masked = reads.filter_map(|read| {
            Some(mask_id(self.secret_table.key(), read.physical_id.as_mut()?, read.live.as_mut(), None))
        });
        masked.filter(|has_changed| *has_changed).count() > 0
    }

    /// Takes in what other stacks declare, and keeps only what affects this one.
    pub fn meet(&mut self, others: Neighbours, catalog: &Catalog) {
        if others.is_empty() {
            return;
        }
        let resources = others.resources.into_iter().map(|other| Resource::of_neighbour(other, catalog));
        let Neighbours { gap, unreadable, is_partial, .. } = others;
        self.neighbours = OtherStacks { resources: resources.collect(), gap, unreadable, is_partial };
        let causes: Vec<String> = effects(self).into_iter().flatten().map(|effect| effect.by).collect();
        self.neighbours.resources.retain(|other| causes.contains(&other.logical_id));
        mask_no_echo_values(self);
        for other in &mut self.neighbours.resources {
            mask_ruled(&other.spec, &mut other.declared, None);
        }
    }
}

fn learn_read(secret_table: &mut SecretTable, plain: &ResourceRead, masked: &ResourceRead) {
    secret_table.learn(&plain.physical_id.clone().into(), &masked.physical_id.clone().into());
    plain.live.iter().zip(&masked.live).for_each(|(plain, masked)| secret_table.learn(plain, masked));
    let [plain, masked] = [plain, masked].map(|read| read.children.values().flat_map(|listing| &listing.found));
    for (plain, masked) in plain.zip(masked) {
        secret_table.learn(&plain.id.as_str().into(), &masked.id.as_str().into());
        secret_table.learn(&plain.live, &masked.live);
    }
}
