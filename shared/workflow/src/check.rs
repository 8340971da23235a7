//! Checking one stack, live or from a snapshot.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock, RwLockReadGuard};

use chrono::{DateTime, Utc};
use driftfold_aws::{DescribedStack, Progress, ReadPlan, Session, confirm_absences, gather, has_unconfirmed_absences};
use driftfold_catalog::{Catalog, RuleFile};
use driftfold_cloudformation::cdkrd::CdkrdBaseline;
use driftfold_cloudformation::template::Template;
use driftfold_cloudformation::{Local, Snapshot};
use driftfold_drift::node::DiffNode;
use driftfold_drift::{Baseline, Exceptions, Resource, Stack, gate};
use driftfold_masking::MaskKey;
use driftfold_model::status::StatusGroup;
use driftfold_model::unknown::Unknown;
use driftfold_model::{Finding, Scan, StackId, Target, Trigger, team};
use driftfold_store::{CdkrdFolder, Document, Store};
use driftfold_tracking::IgnoreRules;
use futures::FutureExt;

use crate::error::Error;

/// A store, with the fold rules and ignore rules that it held when this was made.
pub struct Checker<'s> {
    pub store: &'s Store,
    pub catalog: Arc<Catalog>,
    /// Its baselines stand in for those that the store lacks, and its ignore rules apply too.
    pub(crate) cdkrd: Option<CdkrdFolder>,
    ignore: RwLock<IgnoreRules>,
}

impl<'s> Checker<'s> {
    pub async fn load(store: &'s Store, cdkrd: Option<CdkrdFolder>) -> Result<Self, Error> {
        let (rule_files, ignore, ()) = tokio::try_join!(store.rule_files(), store.ignore_rules(), store.unlock())?;
        let checker = Self { cdkrd, ..Self::new(store, rule_files, ignore) };
        if let Some(cdkrd) = &checker.cdkrd {
            checker.also_ignore(cdkrd.ignore_rules().await?);
        }
        Ok(checker)
    }

    pub(crate) fn new(store: &'s Store, rule_files: Vec<RuleFile>, ignore: IgnoreRules) -> Self {
        Self::with_catalog(store, store.use_rules(rule_files), ignore)
    }

    pub(crate) fn with_catalog(store: &'s Store, catalog: Arc<Catalog>, ignore: IgnoreRules) -> Self {
        let checker = Self { store, catalog, cdkrd: None, ignore: RwLock::default() };
        checker.also_ignore(ignore);
        checker
    }

    /// The stacks that have a baseline, in any account and region.
    pub async fn recorded_stacks(&self) -> Result<Vec<StackId>, Error> {
        let mut stacks = self.store.stacks_with::<Baseline>().await?;
        if let Some(cdkrd) = &self.cdkrd {
            stacks.extend(cdkrd.stacks().await?);
        }
        Ok(stacks)
    }

    pub fn ignore_rules(&self) -> RwLockReadGuard<'_, IgnoreRules> {
        self.ignore.read().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn also_ignore(&self, rules: IgnoreRules) {
        self.ignore.write().unwrap_or_else(PoisonError::into_inner).merge(rules, Utc::now());
    }

    pub async fn read_live(
        &self,
        session: &Session,
        stack: &DescribedStack,
        plan: ReadPlan<'_>,
        local: Option<&Local>,
        progress: &dyn Progress,
    ) -> Result<Stack, Error> {
        if stack.status_group() == StatusGroup::NothingDeployed {
            return Err(Error::NothingDeployed(stack.status().to_owned()));
        }
        // Boxed, as its type is otherwise too deep for the compiler.
        let mut stack = gather(session, stack, &self.catalog, plan, local, progress).boxed_local().await?;
        // A baseline that does not open is an error only where it is used.
        if has_unconfirmed_absences(&stack)
            && let Ok(Some(baseline)) = self.store.load::<Baseline>(&stack.info.id).await
        {
            confirm_absences(session, &mut stack, &baseline).boxed_local().await;
        }
        Ok(stack)
    }

    pub fn read_snapshot(&self, mut snapshot: Snapshot, local: Option<&Local>) -> Result<Stack, Error> {
        snapshot.adopt_key(self.catalog.mask_key())?;
        // Its masks can still be compared with each other.
        let other_key = snapshot.mask_key.as_deref().filter(|id| *id != self.catalog.mask_key().id());
        let without_key = other_key.map(|id| self.catalog.with_key(MaskKey::missing(id)));
        let mut template = Template::parse(snapshot.template.take())?;
        local.into_iter().for_each(|local| template.complete_from(&local.template));
        Ok(snapshot.into_stack_with_local(&template, local, without_key.as_ref().unwrap_or(&self.catalog))?)
    }

    pub async fn baseline(&self, stack: &Stack) -> Result<Option<Baseline>, Error> {
        match self.store.load::<Baseline>(&stack.info.id).await? {
            None => Ok(self.inherited_baseline(stack).await?.map(|theirs| theirs.for_stack(stack))),
            Some(ours) if stack.secret_table.key().id() != self.store.catalog().mask_key().id() => {
                Ok(Some(ours.under_another_key()))
            }
            ours => Ok(ours),
        }
    }

    pub(crate) async fn inherited_baseline(&self, stack: &Stack) -> Result<Option<CdkrdBaseline>, Error> {
        let Some(cdkrd) = &self.cdkrd else { return Ok(None) };
        Ok(cdkrd.baseline(&stack.info.id).await?)
    }

    /// For a stack that CloudFormation does not have: which stack its baseline is of, and where that is.
    pub async fn orphaned_baseline(&self, stack: &StackId) -> Result<Option<(StackId, String)>, Error> {
        Ok(match (self.store.load::<Baseline>(stack).await?, &self.cdkrd) {
            (Some(ours), _) => Some((ours.stack, self.store.locate(&Baseline::key(stack)))),
            (None, Some(cdkrd)) => cdkrd.baseline(stack).await?.map(|_| (stack.clone(), cdkrd.locate(stack))),
            (None, None) => None,
        })
    }

    /// For a stack that CloudFormation does not have. `None` unless it has a baseline.
    pub async fn check_deleted(&self, stack: &StackId, trigger: Trigger) -> Result<Option<Scan>, Error> {
        let orphan = self.orphaned_baseline(stack).await?;
        Ok(orphan.map(|(stack, place)| Scan::of_deleted(stack, &place, trigger, Utc::now())))
    }

    pub async fn check(&self, stack: &Stack, trigger: Trigger, read_at: DateTime<Utc>) -> Result<Scan, Error> {
        Ok(self.check_against(stack, self.baseline(stack).await?.as_ref(), trigger, read_at))
    }

    pub fn check_against(
        &self,
        stack: &Stack,
        baseline: Option<&Baseline>,
        trigger: Trigger,
        read_at: DateTime<Utc>,
    ) -> Scan {
        let target = Target::from(&stack.info.id);
        let (mut findings, left_alone) = match &stack.next_deploy {
            Some(next) => {
                let verdict = gate::judge(stack, next, baseline);
                ([verdict.overwritten, verdict.gaps].concat(), verdict.left_alone)
            }
            None => {
                let mut findings = driftfold_drift::check(stack, baseline).findings;
                self.mark(&target, &mut findings);
                (findings, Vec::new())
            }
        };
        let teams: HashMap<&str, _> = stack.judged().map(|it| (it.logical_id.as_str(), team_of(it))).collect();
        for finding in findings.iter_mut().filter(|finding| finding.is_drift()) {
            finding.team = teams.get(finding.owner()).cloned().flatten();
        }
        Scan {
            status: stack.info.status.clone(),
            managed_by: Some(driftfold_cloudformation::tool_of_stack(stack)),
            tags: stack.info.tags.clone(),
            baseline: baseline.is_some(),
            resources: stack.judged().count(),
            findings,
            left_alone,
            ..Scan::new(target, trigger, read_at)
        }
    }
}

impl Exceptions for Checker<'_> {
    fn mark(&self, target: &Target, findings: &mut [Finding]) {
        self.ignore_rules().mark(target, findings);
    }

    fn cover(&self, target: &Target, finding: &Finding, node: &DiffNode) -> bool {
        self.ignore_rules().cover(target, finding, node)
    }
}

/// The template's tag comes first, so that changing a tag does not send its own alert elsewhere.
fn team_of(resource: &Resource) -> Option<String> {
    let property = resource.spec.schema.tags.as_ref()?;
    let mut teams = [&resource.declared]
        .into_iter()
        .chain(&resource.read.live)
        .filter_map(|it| team::of_property(it.get(property)?));
    teams.find(|team| Unknown::in_text(team).is_none()).map(str::to_owned)
}
