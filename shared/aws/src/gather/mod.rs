//! Collects everything that the comparison of one stack needs.

mod answers;
mod checkpoint;
mod children;
mod early;
mod focus;
mod inventory;
mod lookups;
mod nested;
mod omissions;
mod other_stacks;
mod reread;
mod resource;
mod rounds;
mod stack_claims;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

use chrono::{DateTime, Utc};
use driftfold_catalog::reading::Scope;
use driftfold_catalog::{Catalog, TypeSpec};
use driftfold_cloudformation::template::{Declaration, Template, TemplateError, resolve};
use driftfold_cloudformation::{Local, ResolvedStack, SNAPSHOT_VERSION, Snapshot};
use driftfold_drift::read::{Lookups, Neighbours, ResourceRead};
use driftfold_drift::{Stack, StackInfo};
use driftfold_model::{Gap, GapReason};
use futures::TryFutureExt;
use serde_json::Value;
use tokio::sync::OnceCell;
use tokio::time::Instant;

use self::answers::Answers;
pub(crate) use self::answers::with_its_item;
pub use self::checkpoint::ReadCheckpoint;
use self::early::EarlyReads;
pub use self::focus::Focus;
pub use self::inventory::InventoryReader;
use self::nested::without_secrets;
pub use self::omissions::{confirm_absences, has_unconfirmed_absences};
pub use self::other_stacks::{stacks_in_other_regions, stacks_in_same_region};
pub use self::reread::read_again;
pub use self::stack_claims::stack_claims;
use crate::described_stack::DescribedStack;
use crate::error::CallError;
use crate::session::{Region, Session};
use crate::stacks::StackResource;

/// With more, a slow service would leave them all half done when time runs out.
const RESOURCES_AT_ONCE: usize = 128;

#[derive(Debug, thiserror::Error)]
pub enum GatherError {
    #[error(transparent)]
    Call(#[from] CallError),
    #[error(transparent)]
    Template(#[from] TemplateError),
}

/// Hears how the reads are going.
pub trait Progress: Sync {
    fn expect(&self, _reads: usize) {}
    fn advance(&self) {}
}

impl Progress for () {}

#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Allows the bodies of S3 objects to be read, for their digests.
    pub read_objects: bool,
    /// For the benchmark's baseline: children are listed after all reads, one listing at a time.
    pub serial_children: bool,
    /// Listings of the whole region that were made since then may be used again.
    pub shared_since: Option<DateTime<Utc>>,
}

/// By default, all of a stack is read from scratch.
#[derive(Default)]
pub struct ReadPlan<'a> {
    pub options: ReadOptions,
    pub checkpoint: ReadCheckpoint,
    pub focus: Focus<'a>,
    /// From an earlier check of the same deploy.
    pub resolved: Option<ResolvedStack>,
}

impl From<ReadOptions> for ReadPlan<'_> {
    fn from(options: ReadOptions) -> Self {
        Self { options, ..Self::default() }
    }
}

/// What one stack's reads share.
struct Gatherer<'a> {
    session: &'a Session,
    region: Arc<Region>,
    stack: &'a DescribedStack,
    catalog: &'a Catalog,
    options: ReadOptions,
    stop_at: Option<Instant>,
    scope: Scope,
    /// The physical ids of each type.
    peers: OnceLock<HashMap<String, Arc<Value>>>,
    /// Unset when all resources are judged.
    focus: OnceLock<BTreeSet<String>>,
    early: EarlyReads,
    answers: Answers<'a>,
    exports: OnceCell<Option<BTreeMap<String, String>>>,
    neighbours: OnceCell<Neighbours>,
}

pub async fn gather(
    session: &Session,
    stack: &DescribedStack,
    catalog: &Catalog,
    plan: ReadPlan<'_>,
    local: Option<&Local>,
    progress: &dyn Progress,
) -> Result<Stack, GatherError> {
    let gatherer =
        Gatherer { stop_at: plan.checkpoint.stop_at, ..Gatherer::new(session, stack, catalog, plan.options) };
    tokio::select! {
        stack = gatherer.gather(plan, local, progress) => stack,
        never = gatherer.read_early() => match never {},
    }
}

impl<'a> Gatherer<'a> {
    fn new(session: &'a Session, stack: &'a DescribedStack, catalog: &'a Catalog, options: ReadOptions) -> Self {
        let id = &stack.info.id;
        Self {
            session,
            region: session.region(&id.region),
            stack,
            catalog,
            options,
            stop_at: None,
            scope: Scope::of_stack(id),
            peers: OnceLock::new(),
            focus: OnceLock::new(),
            early: EarlyReads::default(),
            answers: Answers::new(session, &id.region, options),
            exports: OnceCell::new(),
            neighbours: OnceCell::new(),
        }
    }

    async fn gather(
        &self,
        plan: ReadPlan<'_>,
        local: Option<&Local>,
        progress: &dyn Progress,
    ) -> Result<Stack, GatherError> {
        let is_from_scratch = matches!(plan.focus, Focus::All) && plan.checkpoint.earlier.is_empty();
        let (mut template, mut snapshot) = match (plan.resolved, plan.focus) {
            (Some(resolved), _) => self.recalled(resolved).await?,
            (None, Focus::On(focus)) => self.deployed_for(focus).await?,
            (None, _) => self.deployed(is_from_scratch).await?,
        };
        plan.checkpoint.resume(&mut snapshot);
        if let Some(local) = local {
            template.complete_from(&local.template);
            if local.is_compared {
                self.add_exports(&local.template, &mut snapshot).await;
            }
        }
        self.add_zones(&template, &mut snapshot).await;
        let declarations = resolve(&template, &snapshot, self.catalog)?;
        self.choose(plan.focus, &template, &snapshot, &declarations)?;
        self.fetch_missing_schemas(&declarations, &mut snapshot).await;
        let declarations = match self.focus.get() {
            Some(focus) => self.read_for(focus, &template, &mut snapshot, progress).await?,
            None => self.read_all(&template, declarations, &mut snapshot, progress).await?,
        };
        self.list_children(&declarations, &mut snapshot).await;
        let mut stack = snapshot.into_stack_with_local(&template, local, self.catalog)?;
        stack.focus = self.focus.get().cloned();
        self.settle(&mut stack).await;
        if let Some(next) = &mut stack.next_deploy {
            self.settle(&mut next.stack).await;
        }
        Ok(stack)
    }

    /// What CloudFormation knows of the stack, with nothing read yet.
    async fn deployed(&self, may_read_early: bool) -> Result<(Template, Snapshot), GatherError> {
        let on_page = |page: &[StackResource]| self.early.offer(if may_read_early { page } else { &[] });
        let resources = self.region.stack_resources_by_page(&self.stack.info.id.id, &on_page).err_into();
        let (template, resources) = tokio::try_join!(self.template_of(self.stack), resources)?;
        let snapshot = self.unread(self.stack, &template, resources).await?;
        Ok((template, snapshot))
    }

    async fn recalled(&self, resolved: ResolvedStack) -> Result<(Template, Snapshot), GatherError> {
        let template = match resolved.template {
            Some(template) => Template::parse(template)?,
            None => self.template_of(self.stack).await?,
        };
        let snapshot = self.unread(self.stack, &template, Vec::new()).await?;
        Ok((template, Snapshot { resources: resolved.resources, ..snapshot }))
    }

    async fn template_of(&self, stack: &DescribedStack) -> Result<Template, GatherError> {
        Ok(Template::parse(self.region.template(&stack.info.id.id).await?.into())?)
    }

    async fn unread(
        &self,
        stack: &DescribedStack,
        template: &Template,
        resources: Vec<StackResource>,
    ) -> Result<Snapshot, GatherError> {
        let mut snapshot =
            empty_snapshot(without_secrets(stack, &self.passed_to(stack).await?, self.catalog.mask_key()));
        snapshot.resources = dated(stack, resources);
        self.add_exports(template, &mut snapshot).await;
        Ok(snapshot)
    }

    async fn add_exports(&self, template: &Template, snapshot: &mut Snapshot) {
        if template.imports_values() {
            // Without them the imported values are unresolved, which the findings say.
            let list = || async {
                let exports = self.region.shared.exports.get("", self.options.shared_since, self.region.exports());
                exports.await.inspect_err(|error| tracing::warn!(%error, "no exports")).ok()
            };
            snapshot.lookups.exports = self.exports.get_or_init(list).await.clone();
        }
    }

    /// One at a time, as DescribeType allows only two calls a second.
    async fn fetch_missing_schemas(&self, declarations: &[Declaration], snapshot: &mut Snapshot) {
        let lacks_schema = |type_name: &&str| {
            let spec = self.catalog.get(type_name);
            !(spec.has_schema() || spec.lasting_gap().is_some() || spec.reader.is_some())
        };
        let types = declarations.iter().map(|declaration| declaration.resource_type.as_str());
        for type_name in types.filter(lacks_schema).collect::<BTreeSet<_>>() {
            match self.region.registry_schema(type_name).await {
                Ok(schema) => snapshot.schemas.extend(schema.map(|schema| (type_name.to_owned(), schema))),
                Err(error) => {
                    for declaration in declarations.iter().filter(|it| it.resource_type == type_name) {
                        let read = snapshot.resources.entry(declaration.logical_id.clone()).or_default();
                        read.gap.get_or_insert(error.gap());
                    }
                }
            }
        }
    }

    fn spec(&self, type_name: &str, snapshot: &Snapshot) -> Arc<TypeSpec> {
        self.catalog.get_or(type_name, snapshot.schemas.get(type_name))
    }
}

fn empty_snapshot(stack: StackInfo) -> Snapshot {
    Snapshot {
        snapshot_version: SNAPSHOT_VERSION,
        mask_key: None,
        stack,
        template: Value::Null,
        resources: BTreeMap::new(),
        lookups: Lookups::default(),
        other_stacks: Neighbours::default(),
        schemas: BTreeMap::new(),
    }
}

fn dated(stack: &DescribedStack, resources: Vec<StackResource>) -> BTreeMap<String, ResourceRead> {
    // Where no resource's own time accounts for the last deploy, those times rule nothing out.
    let is_accounted_for = resources.iter().any(|resource| resource.updated_at >= stack.deployed_at);
    let dated = resources.into_iter().map(|resource| {
        let deployed_at = resource.updated_at.filter(|_| is_accounted_for).or(stack.deployed_at);
        unread(resource, deployed_at)
    });
    dated.collect()
}

fn unread(resource: StackResource, deployed_at: Option<DateTime<Utc>>) -> (String, ResourceRead) {
    let gap = (!resource.is_in_place()).then(|| Gap::new(GapReason::NotDeployed, resource.status));
    (
        resource.logical_id,
        ResourceRead { physical_id: resource.physical_id, deployed_at, gap, ..ResourceRead::default() },
    )
}
