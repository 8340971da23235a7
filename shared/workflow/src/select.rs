//! Which stacks a command line names.

use std::collections::HashSet;

use driftfold_aws::{DescribedStack, Region, Session};
use driftfold_model::StackId;
use driftfold_model::status::StatusGroup;
use wildmatch::WildMatch;

use crate::check::Checker;
use crate::error::Error;

pub enum Selected {
    Found(Box<DescribedStack>),
    /// It has a baseline, and CloudFormation does not have it.
    Deleted(StackId),
    /// A name or glob that matched nothing.
    Missing(String),
}

pub fn is_glob(pattern: &str) -> bool {
    pattern.contains(['*', '?'])
}

pub fn matches(pattern: &str, name: &str) -> bool {
    WildMatch::new(pattern).matches(name)
}

/// The stacks of this account and region that have a baseline.
async fn recorded_stacks(session: &Session, region: &Region, checker: &Checker<'_>) -> Result<Vec<StackId>, Error> {
    let mut stacks = checker.recorded_stacks().await?;
    stacks.retain(|stack| stack.region == region.name);
    if !stacks.is_empty() {
        let account = &session.identity(&region.name).await?.account;
        stacks.retain(|stack| stack.account == *account);
    }
    Ok(stacks)
}

/// Each stack once, in the order named. No pattern means every stack that has something deployed or a baseline.
pub async fn select(session: &Session, checker: &Checker<'_>, patterns: &[String]) -> Result<Vec<Selected>, Error> {
    let region = session.home()?;
    let everything = ["*".to_owned()];
    let wanted = if patterns.is_empty() { &everything } else { patterns };
    // A plain name needs no listing, and so no right to list.
    let mut listed = if wanted.iter().any(|pattern| is_glob(pattern)) { region.stacks().await? } else { Vec::new() };
    listed.sort_by(|a, b| a.info.id.name.cmp(&b.info.id.name));
    let (mut selected, mut seen, mut recorded) = (Vec::new(), HashSet::new(), None);
    for pattern in wanted {
        let mut found: Vec<DescribedStack> = match is_glob(pattern) {
            true => listed.iter().filter(|stack| matches(pattern, &stack.info.id.name)).cloned().collect(),
            false => region.stack(pattern).await?.into_iter().filter(|stack| !stack.is_deleted()).collect(),
        };
        if recorded.is_none() && (found.is_empty() || is_glob(pattern)) {
            recorded = Some(recorded_stacks(session, &region, checker).await?);
        }
        let is_gone = |id: &&StackId| matches(pattern, &id.name) && !found.iter().any(|it| it.info.id.name == id.name);
        let mut gone: Vec<StackId> = recorded.iter().flatten().filter(is_gone).cloned().collect();
        found.retain(|stack| !is_glob(pattern) || stack.status_group() != StatusGroup::NothingDeployed);
        if found.is_empty() && gone.is_empty() && !patterns.is_empty() {
            selected.push(Selected::Missing(pattern.clone()));
        }
        found.retain(|stack| seen.insert(stack.info.id.id.clone()));
        gone.retain(|stack| seen.insert(stack.id.clone()));
        selected.extend(found.into_iter().map(|stack| Selected::Found(Box::new(stack))));
        selected.extend(gone.into_iter().map(Selected::Deleted));
    }
    Ok(selected)
}

/// Whether an account, and a region of it, is to be shown.
pub type Scope<'a> = &'a dyn Fn(&str, Option<&str>) -> bool;
