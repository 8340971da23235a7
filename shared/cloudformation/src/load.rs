//! Turns a snapshot into a stack that is ready to compare, and back.

use std::collections::BTreeMap;

use driftfold_catalog::{Catalog, Omission};
use driftfold_drift::read::{Lookups, Neighbour, Neighbours};
use driftfold_drift::{OtherStacks, Resource, Stack, StackInfo};
use driftfold_masking::SecretTable;
use driftfold_model::unknown::spelled_out;
use serde_json::{Map, Value, json};

use crate::snapshot::{SNAPSHOT_VERSION, Snapshot};
use crate::template::{Template, TemplateError, resolve_as_deployed};

/// How many times a secret is followed from one resource into another that refers to it.
const MAX_HOPS: usize = 8;

impl Snapshot {
    pub fn into_stack(mut self, catalog: &Catalog) -> Result<Stack, TemplateError> {
        let template = Template::parse(self.template.take())?;
        self.into_stack_with(&template, catalog)
    }

    /// As [`Snapshot::into_stack`], for a snapshot whose template is parsed already.
    pub fn into_stack_with(mut self, template: &Template, catalog: &Catalog) -> Result<Stack, TemplateError> {
        let plain_reads = self.resources.clone();
        let mut stack = resolved(template, &mut self, catalog)?;
        for _ in 0..MAX_HOPS {
            if !stack.mask_referable_secrets() {
                break;
            }
            self.resources.extend(stack.resources.into_iter().map(|resource| (resource.logical_id, resource.read)));
            stack = resolved(template, &mut self, catalog)?;
        }
        stack.mask_secrets(plain_reads, catalog);
        stack.meet(self.other_stacks, catalog);
        Ok(stack)
    }

    /// A snapshot that gives the same findings and is safe to send.
    ///
    /// Its template is the resolved one. Parameters, mappings, metadata and unused branches could all hold a secret.
    pub fn of(stack: &Stack) -> Self {
        let declare = |resource: &Resource| {
            let mut declaration = json!({ "Type": resource.spec.type_name });
            if resource.read.live.is_some() || resource.spec.affects_others() || is_inherited_from(stack, resource) {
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
                resource_type: other.spec.type_name.clone(),
                physical_id: other.read.physical_id.clone(),
                properties: spelled_out(&other.declared),
            }
        };
        Self {
            snapshot_version: SNAPSHOT_VERSION,
            mask_key: stack.holds_masks().then(|| stack.secret_table.key().id().to_owned()),
            stack: stack.info.clone(),
            template: json!({ "Resources": stack.resources.iter().map(declare).collect::<Map<_, _>>() }),
            resources: stack
                .resources
                .iter()
                .map(|resource| (resource.logical_id.clone(), resource.read.clone()))
                .collect(),
            lookups: stack.lookups.clone(),
            other_stacks: Neighbours {
                unreadable: stack.neighbours.unreadable.clone(),
                resources: stack.neighbours.resources.iter().map(neighbour).collect(),
                gap: stack.neighbours.gap.clone(),
                is_partial: false,
            },
            schemas: stack.schemas.clone(),
        }
    }
}

/// Takes the reads out of the snapshot.
fn resolved(template: &Template, snapshot: &mut Snapshot, catalog: &Catalog) -> Result<Stack, TemplateError> {
    let resources = resolve_as_deployed(template, snapshot, catalog)?.into_iter().map(|declaration| {
        let mut read = snapshot.resources.remove(&declaration.logical_id).unwrap_or_default();
        let spec = catalog.get_or(&declaration.resource_type, snapshot.schemas.get(&declaration.resource_type));
        read.references.extend(declaration.references);
        read.confirmed_zones.extend(declaration.confirmed_zones);
        read.note_omissions(&spec, Omission::has_error_in);
        Resource {
            read,
            spec,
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
    Ok(Stack {
        path: template.stack_path.as_deref().or(by_metadata).map(str::to_owned),
        resources,
        info: StackInfo { parameters: BTreeMap::new(), ..snapshot.stack.clone() },
        lookups: Lookups { exports: None, ..snapshot.lookups.clone() },
        secret_table: SecretTable::new(catalog.mask_key().clone()),
        caveats: Vec::new(),
        is_behind_local: false,
        is_verbatim: template.is_verbatim && !snapshot.stack.parameters.values().any(is_doubtful),
        neighbours: OtherStacks::default(),
        schemas: snapshot.schemas.clone(),
        child_types: BTreeMap::new(),
        focus: None,
        next_deploy: None,
    })
}

fn is_inherited_from(stack: &Stack, source: &Resource) -> bool {
    let mut rules = stack.resources.iter().flat_map(|resource| &resource.spec.inheritances);
    rules.any(|rule| rule.from == source.spec.type_name)
}
