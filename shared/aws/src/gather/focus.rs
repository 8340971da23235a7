//! Reads only some resources of a stack, and what is needed to judge them.

use std::collections::BTreeSet;

use driftfold_cloudformation::Snapshot;
use driftfold_cloudformation::focus::{Needs, with_parts};
use driftfold_cloudformation::template::{Declaration, Template, TemplateError, resolve};
use driftfold_drift::Stack;
use driftfold_model::{Gap, GapReason};
use futures::future::try_join_all;

use super::{GatherError, Gatherer, Progress};
use crate::stacks::StackResource;

const RESOURCES_PER_PAGE: usize = 100;

/// Which resources to judge, by logical id.
#[derive(Clone, Copy, Default)]
pub enum Focus<'a> {
    #[default]
    All,
    On(&'a BTreeSet<String>),
    /// From the stack with nothing read, and with their parts. `None` stands for all.
    ChosenBy(&'a dyn Fn(&Stack) -> Option<BTreeSet<String>>),
}

impl Gatherer<'_> {
    /// As [`Gatherer::deployed`], without the list of all resources where that is the longer way.
    pub(super) async fn deployed_for(&self, focus: &BTreeSet<String>) -> Result<(Template, Snapshot), GatherError> {
        let (template, id) = (self.template_of(self.stack).await?, &self.stack.info.id.id);
        let mut snapshot = self.unread(self.stack, &template, Vec::new()).await?;
        let needs = Needs { template: &template, catalog: self.catalog, focus };
        let mut resources = None;
        if focus.len() * RESOURCES_PER_PAGE < template.resource_count()
            && needs.stand_alone(&resolve(&template, &snapshot, self.catalog)?)
        {
            let found = try_join_all(focus.iter().map(|it| self.region.stack_resource(id, it))).await?;
            // Otherwise only the others can tell whether the last deploy has left them alone.
            let is_dated = |it: &StackResource| it.updated_at >= self.stack.deployed_at;
            resources = found.into_iter().collect::<Option<Vec<_>>>().filter(|all| all.iter().any(is_dated));
        }
        let resources = match resources {
            Some(resources) => resources,
            None => self.region.stack_resources(id).await?,
        };
        snapshot.resources = super::dated(self.stack, resources);
        Ok((template, snapshot))
    }

    pub(super) fn choose(
        &self,
        focus: Focus,
        template: &Template,
        snapshot: &Snapshot,
        declarations: &[Declaration],
    ) -> Result<(), TemplateError> {
        let chosen = match focus {
            Focus::All => None,
            Focus::On(focus) => Some(focus.clone()),
            Focus::ChosenBy(choose) => choose(&snapshot.clone().into_stack_with(template, self.catalog)?)
                .map(|chosen| with_parts(chosen, declarations, self.catalog)),
        };
        chosen.into_iter().for_each(|chosen| _ = self.focus.get_or_init(|| chosen));
        Ok(())
    }

    pub(super) fn judges(&self, declaration: &Declaration) -> bool {
        self.focus.get().is_none_or(|focus| focus.contains(&declaration.logical_id))
    }

    /// As [`Gatherer::read_all`]. What is not needed is left as a gap.
    pub(super) async fn read_for(
        &self,
        focus: &BTreeSet<String>,
        template: &Template,
        snapshot: &mut Snapshot,
        progress: &dyn Progress,
    ) -> Result<Vec<Declaration>, TemplateError> {
        let mut unread = BTreeSet::new();
        for (logical_id, read) in snapshot.resources.iter_mut().filter(|(_, read)| read.is_waiting()) {
            read.gap = Some(Gap::new(GapReason::NotRead, "it was not asked for"));
            unread.insert(logical_id.clone());
        }
        let (needs, mut declarations) =
            (Needs { template, catalog: self.catalog, focus }, resolve(template, snapshot, self.catalog)?);
        loop {
            let next = needs.next(snapshot, &unread)?;
            if next.is_empty() {
                return Ok(declarations);
            }
            snapshot.resources.iter_mut().filter(|(id, _)| next.contains(*id)).for_each(|(_, read)| read.gap = None);
            unread = &unread - &next;
            declarations = self.read_all(template, declarations, snapshot, progress).await?;
        }
    }
}
