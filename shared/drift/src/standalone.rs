//! The comparison and the masking of a stack, for a resource that is in none.

use std::collections::BTreeMap;
use std::sync::Arc;

use driftfold_catalog::TypeSpec;
use driftfold_masking::SecretTable;
use driftfold_model::{Finding, StackId};
use serde_json::Value;

use crate::diff::check;
use crate::read::{Lookups, ResourceRead};
use crate::secrets::mask_ruled;
use crate::stack::{OtherStacks, Resource, Stack, StackInfo};

#[derive(Clone, Copy)]
pub struct StandaloneResource<'a> {
    pub spec: &'a Arc<TypeSpec>,
    /// Only its account and region count.
    pub place: &'a StackId,
    pub physical_id: &'a str,
}

impl StandaloneResource<'_> {
    pub fn mask(self, live: &mut Value) {
        mask_ruled(self.spec, &mut Value::Null, Some(live));
    }

    pub fn diff(self, declared: Value, live: Value) -> Vec<Finding> {
        check(&self.as_stack(declared, live), None).findings
    }

    /// A stack that has only this resource, with its secrets masked.
    pub fn as_stack(self, mut declared: Value, mut live: Value) -> Stack {
        mask_ruled(self.spec, &mut declared, Some(&mut live));
        let read =
            ResourceRead { physical_id: Some(self.physical_id.to_owned()), live: Some(live), ..Default::default() };
        let resource = Resource {
            logical_id: String::new(),
            construct_path: None,
            spec: Arc::clone(self.spec),
            declared,
            conditionals: Vec::new(),
            read,
        };
        Stack {
            info: StackInfo { id: self.place.clone(), ..StackInfo::default() },
            resources: vec![resource],
            lookups: Lookups::default(),
            secret_table: SecretTable::new(self.spec.mask_key.clone()),
            caveats: Vec::new(),
            is_behind_local: false,
            is_verbatim: true,
            path: None,
            neighbours: OtherStacks::default(),
            schemas: BTreeMap::new(),
            child_types: BTreeMap::new(),
            focus: None,
            next_deploy: None,
        }
    }
}
