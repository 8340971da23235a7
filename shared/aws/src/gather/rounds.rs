//! Reads a stack's resources in rounds, since one may be found by an attribute of another.

use std::collections::HashMap;
use std::sync::Arc;

use driftfold_catalog::reading::{Identifier, Scope, awaits_attribute};
use driftfold_catalog::{Reader, TypeSpec};
use driftfold_cloudformation::Snapshot;
use driftfold_cloudformation::template::{Declaration, Template, TemplateError, resolve};
use driftfold_drift::read::ResourceRead;
use futures::future::join_all;
use futures::{StreamExt, stream};
use serde_json::Value;

use super::resource::ReadTarget;
use super::{Gatherer, Progress, RESOURCES_AT_ONCE};

impl Gatherer<'_> {
    /// Returns the declarations, resolved with all that was read.
    pub(super) async fn read_all(
        &self,
        template: &Template,
        mut declarations: Vec<Declaration>,
        snapshot: &mut Snapshot,
        progress: &dyn Progress,
    ) -> Result<Vec<Declaration>, TemplateError> {
        progress.expect(waiting(&declarations, snapshot).len());
        loop {
            let waiting = waiting(&declarations, snapshot);
            if waiting.is_empty() {
                return Ok(declarations);
            }
            let mut due: Vec<&Declaration> = waiting.iter().copied().filter(|it| self.is_ready(it, snapshot)).collect();
            if due.is_empty() {
                // No attribute will become known by itself. A reader may do without, and give others theirs.
                due.extend(waiting.iter().filter(|it| self.can_be_asked_for(it, snapshot)));
            }
            let reads = if due.is_empty() { waiting } else { due }.into_iter().map(|declaration| async {
                let read = self.read_declared(declaration, &declarations, snapshot).await;
                progress.advance();
                (declaration.logical_id.clone(), read)
            });
            let reads: Vec<_> = stream::iter(reads).buffer_unordered(RESOURCES_AT_ONCE).collect().await;
            snapshot.resources.extend(reads);
            if declarations.iter().any(Declaration::takes_attributes) {
                declarations = resolve(template, snapshot, self.catalog)?;
            }
        }
    }

    fn is_ready(&self, declaration: &Declaration, snapshot: &Snapshot) -> bool {
        let spec = self.spec(&declaration.resource_type, snapshot);
        let sources = spec.reader.iter().chain(&spec.supplement).flat_map(Reader::expressions);
        !awaits_attribute(sources, &declaration.properties) && self.can_be_asked_for(declaration, snapshot)
    }

    fn can_be_asked_for(&self, declaration: &Declaration, snapshot: &Snapshot) -> bool {
        let spec = self.spec(&declaration.resource_type, snapshot);
        spec.reader.is_some() || self.identifier(&spec, declaration, snapshot).is_some()
    }

    fn identifier(&self, spec: &TypeSpec, declaration: &Declaration, snapshot: &Snapshot) -> Option<Identifier> {
        Identifier::derive(spec, &self.scope, physical_id(declaration, snapshot)?, &declaration.properties)
    }

    async fn read_declared(&self, declaration: &Declaration, all: &[Declaration], snapshot: &Snapshot) -> ResourceRead {
        let spec = self.spec(&declaration.resource_type, snapshot);
        let physical_id = physical_id(declaration, snapshot);
        let target = ReadTarget {
            spec: &spec,
            declared: &declaration.properties,
            identifier: self.identifier(&spec, declaration, snapshot),
            physical_id: physical_id.unwrap_or_default(),
            scope: match spec.has_calls() {
                true => self.scope_of(declaration, all, snapshot),
                false => Scope::default(),
            },
        };
        let read = self.in_time(self.read(&target)).await;
        let read = read.unwrap_or_else(|gap| ResourceRead { gap: Some(gap), ..ResourceRead::default() });
        let lists_now = !spec.children.is_empty() && !self.options.serial_children && self.judges(declaration);
        if let Some(live) = read.live.as_ref().filter(|_| lists_now) {
            // The answers are kept, so that the children are listed while other resources are still being read.
            let scope = target.scope.with("live", live.clone());
            let listings = join_all(spec.children.iter().map(|rule| self.answers.to(&rule.calls, scope.clone())));
            drop(self.in_time(listings).await);
        }
        let deployed_at = snapshot.resources.get(&declaration.logical_id).and_then(|unread| unread.deployed_at);
        ResourceRead { physical_id: physical_id.map(str::to_owned), deployed_at, ..read }
    }

    pub(super) fn scope_of(&self, declaration: &Declaration, all: &[Declaration], snapshot: &Snapshot) -> Scope {
        let by_type = self.peers.get_or_init(|| {
            let mut ids: HashMap<String, Vec<&str>> = HashMap::new();
            all.iter()
                .filter(|it| self.judges(it))
                .for_each(|it| ids.entry(it.resource_type.clone()).or_default().extend(physical_id(it, snapshot)));
            ids.into_iter().map(|(type_name, ids)| (type_name, Arc::new(Value::from(ids)))).collect()
        });
        let peers = match self.judges(declaration) {
            true => by_type.get(&declaration.resource_type).cloned().unwrap_or_default(),
            false => Arc::new(physical_id(declaration, snapshot).into_iter().collect()),
        };
        self.scope.of_resource(physical_id(declaration, snapshot), &declaration.properties).with("peers", peers)
    }
}

fn waiting<'d>(declarations: &'d [Declaration], snapshot: &Snapshot) -> Vec<&'d Declaration> {
    let is_waiting = |it: &&Declaration| snapshot.resources.get(&it.logical_id).is_some_and(ResourceRead::is_waiting);
    declarations.iter().filter(is_waiting).collect()
}

pub(super) fn physical_id<'s>(declaration: &Declaration, snapshot: &'s Snapshot) -> Option<&'s str> {
    snapshot.resources.get(&declaration.logical_id)?.physical_id.as_deref()
}
