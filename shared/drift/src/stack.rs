//! A stack that is ready to compare: its declarations resolved, and its secrets masked.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use driftfold_catalog::{Catalog, TypeSpec};
use driftfold_masking::{SecretTable, holds_mask};
use driftfold_model::unknown::mark_unknowns;
use driftfold_model::{Gap, ResourceRef, StackId};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::read::{Lookups, Neighbour, ResourceRead};

#[derive(Debug)]
pub struct Stack {
    pub info: StackInfo,
    pub resources: Vec<Resource>,
    pub lookups: Lookups,
    pub secret_table: SecretTable,
    /// What a reader of the findings should know of how the template was taken.
    pub caveats: Vec<String>,
    /// The template on disk declares something else than the deployed one, which is the one compared.
    pub is_behind_local: bool,
    /// Each `?` in a declared text is known to be one.
    pub is_verbatim: bool,
    /// Its path in its CDK app, where that is known.
    pub path: Option<String>,
    pub neighbours: OtherStacks,
    pub schemas: BTreeMap<String, driftfold_catalog::Schema>,
    pub child_types: BTreeMap<String, Arc<TypeSpec>>,
    /// The logical ids of the only resources to judge. The others may not have been read.
    pub focus: Option<BTreeSet<String>>,
    /// Set when a template is to be judged before it is deployed.
    pub next_deploy: Option<Box<NextDeploy>>,
}

/// The same live resources, under the template that is to be deployed.
#[derive(Debug)]
pub struct NextDeploy {
    pub stack: Stack,
    /// The logical ids of the resources that it deletes.
    pub deleted: BTreeSet<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct StackInfo {
    #[serde(flatten)]
    pub id: StackId,
    #[serde(default)]
    pub tags: BTreeMap<String, String>,
    /// For an SSM-typed parameter, the value that the stack resolved.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parameters: BTreeMap<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub status: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub notification_arns: Option<Vec<String>>,
}

#[derive(Debug)]
pub struct Resource {
    pub logical_id: String,
    pub construct_path: Option<String>,
    pub spec: Arc<TypeSpec>,
    pub declared: Value,
    /// The keys that lead to each `Fn::If` outside a list.
    pub conditionals: Vec<Vec<String>>,
    pub read: ResourceRead,
}

impl Resource {
    pub fn reference(&self) -> ResourceRef {
        ResourceRef {
            logical_id: self.logical_id.clone(),
            resource_type: self.spec.type_name.clone(),
            physical_id: self.read.physical_id.clone(),
            construct_path: self.construct_path.clone(),
            ..ResourceRef::default()
        }
    }

    pub fn of_neighbour(mut other: Neighbour, catalog: &Catalog) -> Self {
        mark_unknowns(&mut other.properties);
        Self {
            logical_id: format!("{}/{}", other.stack, other.logical_id),
            construct_path: None,
            spec: catalog.get(&other.resource_type),
            declared: other.properties,
            conditionals: Vec::new(),
            read: ResourceRead { physical_id: other.physical_id, ..ResourceRead::default() },
        }
    }
}

/// The resources of other stacks that affect ours. Each one's logical id is `STACK/ID`.
#[derive(Debug, Default)]
pub struct OtherStacks {
    pub resources: Vec<Resource>,
    pub gap: Option<Gap>,
    pub unreadable: BTreeMap<String, String>,
    pub is_partial: bool,
}

impl Stack {
    pub fn judges(&self, resource: &Resource) -> bool {
        self.focus.as_ref().is_none_or(|focus| focus.contains(&resource.logical_id))
    }

    pub fn judged(&self) -> impl Iterator<Item = &Resource> {
        self.resources.iter().filter(|resource| self.judges(resource))
    }

    pub fn child_spec(&self, type_name: &str) -> Arc<TypeSpec> {
        let built_in = || Catalog::default().with_key(self.secret_table.key().clone()).get(type_name);
        self.child_types.get(type_name).cloned().unwrap_or_else(built_in)
    }

    /// Those that show in another resource's read too, as if each declared what it is.
    pub fn added_children(&self) -> Vec<Resource> {
        let mut added = Vec::new();
        for (type_name, listing) in self.resources.iter().flat_map(|parent| &parent.read.children) {
            let Some(spec) = self.child_types.get(type_name).filter(|it| it.affects_others()) else { continue };
            added.extend(listing.found.iter().filter(|child| child.owner.is_none()).map(|child| Resource {
                logical_id: format!("the added {}", child.label.as_ref().unwrap_or(&child.id)),
                construct_path: None,
                spec: Arc::clone(spec),
                declared: child.live.clone(),
                conditionals: Vec::new(),
                read: ResourceRead { physical_id: Some(child.id.clone()), ..ResourceRead::default() },
            }));
        }
        added
    }

    /// The logical and the stack id of each stack nested directly in this one.
    pub fn nested_stacks(&self) -> impl Iterator<Item = (&str, &str)> {
        let nested = self.resources.iter().filter(|resource| resource.spec.stack && resource.read.live.is_some());
        nested.filter_map(|resource| Some((resource.logical_id.as_str(), resource.read.physical_id.as_deref()?)))
    }

    pub fn holds_masks(&self) -> bool {
        let of_resource = |resource: &Resource| holds_mask(&resource.declared) || holds_mask(&json!(resource.read));
        holds_mask(&json!(self.info.tags)) || self.resources.iter().chain(&self.neighbours.resources).any(of_resource)
    }
}
