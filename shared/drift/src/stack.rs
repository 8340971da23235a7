//! A stack that is ready to compare: its template resolved, and its secrets masked.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value, json};

use crate::catalog::{Catalog, Knowledge};
use crate::diff::siblings::effects;
use crate::masking::{Vault, holds_mask, mask_echoes, mask_id, mask_ruled, mask_stack_tags, mask_text};
use crate::snapshot::{Gap, Lookups, Neighbour, Neighbours, ResourceRead, SNAPSHOT_VERSION, Snapshot, StackInfo};
use crate::template::{Template, TemplateError, resolve_as_deployed};
use crate::unknown::{mark_unknowns, spelled_out};

/// How many times a secret is followed from one resource into another that refers to it.
const MOST_HOPS: usize = 8;

#[derive(Debug)]
pub struct Stack {
    pub info: StackInfo,
    pub resources: Vec<Resource>,
    pub lookups: Lookups,
    pub vault: Vault,
    /// What a reader of the findings should know of how the template was taken.
    pub caveats: Vec<String>,
    /// The template on disk declares something else than the deployed one, which is the one compared.
    pub is_behind_local: bool,
    /// Each `?` in a declared text is known to be one.
    pub(crate) is_verbatim: bool,
    /// Its path in its CDK app, where that is known.
    pub(crate) path: Option<String>,
    pub(crate) neighbours: OtherStacks,
    pub(crate) schemas: BTreeMap<String, crate::catalog::Schema>,
    pub(crate) child_types: BTreeMap<String, Arc<Knowledge>>,
}

#[derive(Debug)]
pub struct Resource {
    pub logical_id: String,
    pub construct_path: Option<String>,
    pub knowledge: Arc<Knowledge>,
    pub declared: Value,
    /// The keys that lead to each `Fn::If` outside a list.
    pub(crate) conditionals: Vec<Vec<String>>,
    pub read: ResourceRead,
}

impl Resource {
    pub(crate) fn of_neighbour(mut other: Neighbour, catalog: &Catalog) -> Self {
        mark_unknowns(&mut other.properties);
        Self {
            logical_id: format!("{}/{}", other.stack, other.logical_id),
            construct_path: None,
            knowledge: catalog.get(&other.resource_type),
            declared: other.properties,
            conditionals: Vec::new(),
            read: ResourceRead { physical_id: other.physical_id, ..ResourceRead::default() },
        }
    }
}

/// The resources of other stacks that affect ours. Each one's logical id is `STACK/ID`.
#[derive(Debug, Default)]
pub(crate) struct OtherStacks {
    pub resources: Vec<Resource>,
    pub gap: Option<Gap>,
    pub unreadable: BTreeMap<String, String>,
    pub is_partial: bool,
}

impl Stack {
    pub fn new(mut snapshot: Snapshot, catalog: &Catalog) -> Result<Self, TemplateError> {
        Self::of_template(&Template::parse(snapshot.template.take())?, snapshot, catalog)
    }

    /// As [`Stack::new`], for a snapshot whose template is parsed already.
    pub fn of_template(template: &Template, mut snapshot: Snapshot, catalog: &Catalog) -> Result<Self, TemplateError> {
        let mut plain_reads = snapshot.resources.clone();
        let mut stack = Self::resolved(template, &mut snapshot, catalog)?;
        for _ in 0..MOST_HOPS {
            if !(stack.mask_ids() | mask_echoes(&mut stack)) {
                break;
            }
            snapshot.resources.extend(stack.resources.into_iter().map(|resource| (resource.logical_id, resource.read)));
            stack = Self::resolved(template, &mut snapshot, catalog)?;
        }
        mask_stack_tags(&mut stack);
        for resource in &mut stack.resources {
            let plain_declared = resource.declared.clone();
            mask_ruled(&resource.knowledge, &mut resource.declared, resource.read.live.as_mut());
            for (type_name, listing) in &mut resource.read.children {
                let knowledge = stack.child_types.entry(type_name.clone()).or_insert_with(|| catalog.get(type_name));
                for child in &mut listing.found {
                    if knowledge.secret_id {
                        mask_id(&knowledge.mask_key, &mut child.id, Some(&mut child.live), child.label.as_mut());
                    }
                    child.label.iter_mut().for_each(|label| mask_text(&knowledge.mask_key, label));
                    mask_ruled(knowledge, &mut Value::Null, Some(&mut child.live));
                }
            }
            stack.vault.learn_read(&plain_reads.remove(&resource.logical_id).unwrap_or_default(), &resource.read);
            stack.vault.learn(&plain_declared, &resource.declared);
        }
        stack.meet(snapshot.other_stacks, catalog);
        Ok(stack)
    }

    /// Takes the reads out of the snapshot.
    fn resolved(template: &Template, snapshot: &mut Snapshot, catalog: &Catalog) -> Result<Self, TemplateError> {
        let resources = resolve_as_deployed(template, snapshot, catalog)?.into_iter().map(|declaration| {
            let mut read = snapshot.resources.remove(&declaration.logical_id).unwrap_or_default();
            let knowledge = catalog.get_or(&declaration.resource_type, snapshot.schemas.get(&declaration.resource_type));
            read.references.extend(declaration.references);
            read.confirmed_zones.extend(declaration.confirmed_zones);
            read.note_evident_omissions(&knowledge);
            Resource {
                read,
                knowledge,
                construct_path: declaration
                    .construct_path
                    .map(|path| path.strip_suffix("/Resource").unwrap_or(&path).to_owned()),
                logical_id: declaration.logical_id,
                declared: declaration.properties,
                conditionals: declaration.conditionals,
            }
        });
        let resources: Vec<Resource> = resources.collect();
        let by_metadata =
            resources.iter().find_map(|it| it.construct_path.as_deref()?.strip_suffix("/CDKMetadata/Default"));
        let is_doubtful = |value: &Value| value.as_str().is_some_and(|text| text.contains('?'));
        Ok(Self {
            path: template.stack_path.as_deref().or(by_metadata).map(str::to_owned),
            resources,
            info: StackInfo { parameters: BTreeMap::new(), ..snapshot.stack.clone() },
            lookups: Lookups { exports: None, ..snapshot.lookups.clone() },
            vault: Vault::new(catalog.mask_key().clone()),
            caveats: Vec::new(),
            is_behind_local: false,
            is_verbatim: template.is_verbatim && !snapshot.stack.parameters.values().any(is_doubtful),
            neighbours: OtherStacks::default(),
            schemas: snapshot.schemas.clone(),
            child_types: BTreeMap::new(),
        })
    }

    fn mask_ids(&mut self) -> bool {
        let reads = self.resources.iter_mut().filter(|resource| resource.knowledge.secret_id).map(|it| &mut it.read);
        let masked = reads
            .filter_map(|read| Some(mask_id(self.vault.key(), read.physical_id.as_mut()?, read.live.as_mut(), None)));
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
        mask_echoes(self);
        for other in &mut self.neighbours.resources {
            mask_ruled(&other.knowledge, &mut other.declared, None);
        }
    }

    pub(crate) fn child_knowledge(&self, type_name: &str) -> Arc<Knowledge> {
        let built_in = || Catalog::default().with_key(self.vault.key().clone()).get(type_name);
        self.child_types.get(type_name).cloned().unwrap_or_else(built_in)
    }

    /// Those that show in another resource's read too, as if each declared what it is.
    pub(crate) fn added_children(&self) -> Vec<Resource> {
        let mut added = Vec::new();
        for (type_name, listing) in self.resources.iter().flat_map(|parent| &parent.read.children) {
            let Some(knowledge) = self.child_types.get(type_name).filter(|it| it.affects_others()) else { continue };
            added.extend(listing.found.iter().filter(|child| child.owner.is_none()).map(|child| Resource {
                logical_id: format!("the added {}", child.label.as_ref().unwrap_or(&child.id)),
                construct_path: None,
                knowledge: Arc::clone(knowledge),
                declared: child.live.clone(),
                conditionals: Vec::new(),
                read: ResourceRead { physical_id: Some(child.id.clone()), ..ResourceRead::default() },
            }));
        }
        added
    }

    /// The logical and the stack id of each stack nested directly in this one.
    pub fn nested_stacks(&self) -> impl Iterator<Item = (&str, &str)> {
        let nested = self.resources.iter().filter(|resource| resource.knowledge.stack && resource.read.live.is_some());
        nested.filter_map(|resource| Some((resource.logical_id.as_str(), resource.read.physical_id.as_deref()?)))
    }

    /// A snapshot that gives the same findings and is safe to send.
    ///
    /// Its template is the resolved one. Parameters, mappings, metadata and unused branches could all hold a secret.
    pub fn to_snapshot(&self) -> Snapshot {
        let declare = |resource: &Resource| {
            let mut declaration = json!({ "Type": resource.knowledge.type_name });
            if resource.read.live.is_some() || resource.knowledge.affects_others() || self.is_inherited_from(resource) {
                declaration["Properties"] = spelled_out(&resource.declared);
            }
            if let Some(path) = &resource.construct_path {
                declaration["Metadata"] = json!({ "aws:cdk:path": format!("{path}/Resource") });
            }
            (resource.logical_id.clone(), declaration)
        };
        let neighbour = |other: &Resource| {
            let (stack, logical_id) = other.logical_id.split_once('/').unwrap_or_default();
            Neighbour {
                stack: stack.to_owned(),
                logical_id: logical_id.to_owned(),
                resource_type: other.knowledge.type_name.clone(),
                physical_id: other.read.physical_id.clone(),
                properties: spelled_out(&other.declared),
            }
        };
        Snapshot {
            snapshot_version: SNAPSHOT_VERSION,
            mask_key: self.holds_masks().then(|| self.vault.key().id().to_owned()),
            stack: self.info.clone(),
            template: json!({ "Resources": self.resources.iter().map(declare).collect::<Map<_, _>>() }),
            resources: self
                .resources
                .iter()
                .map(|resource| (resource.logical_id.clone(), resource.read.clone()))
                .collect(),
            lookups: self.lookups.clone(),
            other_stacks: Neighbours {
                unreadable: self.neighbours.unreadable.clone(),
                resources: self.neighbours.resources.iter().map(neighbour).collect(),
                gap: self.neighbours.gap.clone(),
                is_partial: false,
            },
            schemas: self.schemas.clone(),
        }
    }

    pub fn holds_masks(&self) -> bool {
        let of_resource = |resource: &Resource| holds_mask(&resource.declared) || holds_mask(&json!(resource.read));
        holds_mask(&json!(self.info.tags)) || self.resources.iter().chain(&self.neighbours.resources).any(of_resource)
    }

    fn is_inherited_from(&self, source: &Resource) -> bool {
        let mut rules = self.resources.iter().flat_map(|resource| &resource.knowledge.inheritances);
        rules.any(|rule| rule.from == source.knowledge.type_name)
    }
}
