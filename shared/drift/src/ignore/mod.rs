//! Ignore rules: findings that someone has decided not to hear about.

mod expiry;
mod file;
mod glob;

use std::sync::atomic::{AtomicU8, Ordering};

use chrono::{DateTime, Utc};
use serde::Deserialize;
use wildmatch::WildMatch;

pub use self::expiry::Expiry;
pub use self::file::IgnoreError;
use self::glob::{Naming, PathGlob};
use crate::finding::{CHILD_MARK, Finding, Severity, Tier, joined};
use crate::stack_id::{StackId, TERRAFORM, is_account};

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IgnoreRule {
    pub path: String,
    #[serde(default, deserialize_with = "file::scope")]
    pub stack: Option<String>,
    #[serde(default, deserialize_with = "file::scope")]
    pub account: Option<String>,
    #[serde(default, deserialize_with = "file::scope")]
    pub region: Option<String>,
    pub reason: Option<String>,
    #[serde(default, deserialize_with = "file::expiry")]
    pub until: Option<Expiry>,
}

#[derive(Debug, Default)]
pub struct IgnoreRules {
    rules: Vec<Loaded>,
}

#[derive(Debug)]
struct Loaded {
    rule: IgnoreRule,
    glob: PathGlob,
    /// Its file and line.
    origin: String,
    has_expired: bool,
    /// The furthest [`Reach`] that it has had.
    reach: AtomicU8,
}

/// How near a rule has come to matching.
#[derive(Clone, Copy)]
enum Reach {
    AccountAndRegion = 1,
    Stack,
    Finding,
}

impl Loaded {
    fn new(rule: IgnoreRule, glob: PathGlob, origin: String) -> Self {
        Self { rule, glob, origin, has_expired: false, reach: AtomicU8::default() }
    }

    fn reaches(&self, reach: Reach, does: bool) -> bool {
        self.reach.fetch_max(if does { reach as u8 } else { 0 }, Ordering::Relaxed);
        does
    }

    fn covers(&self, names: &[(String, Naming)]) -> bool {
        names.iter().any(|(name, naming)| self.glob.covers(name, *naming))
    }

    /// Whether its account or region is spelled as none can be.
    fn is_for_nowhere(&self) -> bool {
        let plain = |glob: &Option<String>| glob.clone().filter(|glob| !glob.contains(['*', '?']));
        let is_region = |text: String| {
            let parts: Vec<&str> = text.split('-').collect();
            parts.len() >= 3 && text == text.to_lowercase() && parts[parts.len() - 1].parse::<u8>().is_ok()
        };
        !(plain(&self.rule.account).is_none_or(|text| is_account(&text))
            && plain(&self.rule.region).is_none_or(is_region))
    }

    fn is_for(&self, stack: &StackId) -> bool {
        let fits =
            |glob: &Option<String>, value| glob.as_deref().is_none_or(|glob| WildMatch::new(glob).matches(value));
        let IgnoreRule { stack: name, account, region, .. } = &self.rule;
        self.reaches(Reach::AccountAndRegion, fits(account, &stack.account) && fits(region, &stack.region))
            && self.reaches(Reach::Stack, fits(name, &stack.name))
    }
}

impl IgnoreRules {
    pub fn rules(&self) -> impl Iterator<Item = &IgnoreRule> {
        self.rules.iter().map(|loaded| &loaded.rule)
    }

    /// Adds the rules that are not among these yet, and lets those expire whose time is up.
    pub fn merge(&mut self, mut other: Self, now: DateTime<Utc>) {
        other.rules.retain(|new| !self.rules().any(|known| *known == new.rule));
        self.rules.append(&mut other.rules);
        self.rules.iter_mut().for_each(|it| it.has_expired = it.rule.until.is_some_and(|until| until.has_passed(now)));
    }

    /// Moves the findings that a rule covers to the `ignored` tier. A deleted resource is never among them.
    pub fn apply(&self, stack: &StackId, findings: &mut [Finding]) {
        let in_scope: Vec<&Loaded> = self.rules.iter().filter(|it| it.is_for(stack) && !it.has_expired).collect();
        let is_target = |it: &&mut Finding| is_ignorable(it) || it.tier.is_folded();
        for finding in findings.iter_mut().filter(|finding| is_target(finding) && !in_scope.is_empty()) {
            let names = names_of(finding, &stack.name);
            let covering: Vec<_> = in_scope.iter().filter(|it| it.reaches(Reach::Finding, it.covers(&names))).collect();
            if let Some(Loaded { rule, .. }) = covering.first().filter(|_| is_ignorable(finding)) {
                let until = rule.until.map(|until| format!(" until {until}")).unwrap_or_default();
                let reason = rule.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
                finding.ignored_from = Some(std::mem::replace(&mut finding.tier, Tier::Ignored));
                finding.note = Some(format!("ignored by config rule \"{rule}\"{until}{reason}"));
                (finding.severity, finding.unrecorded) = (Severity::Info, false);
            }
        }
    }

    /// Whether a rule covers another path of the finding's resource.
    pub(crate) fn cover(&self, stack: &StackId, finding: &Finding, path: &str) -> bool {
        let Finding { logical_id, construct_path, stack_path, .. } = finding;
        let there = || Finding {
            logical_id: logical_id.clone(),
            construct_path: construct_path.clone(),
            stack_path: stack_path.clone(),
            path: path.to_owned(),
            ..Finding::default()
        };
        self.rules.iter().any(|it| !it.has_expired && it.is_for(stack) && it.covers(&names_of(&there(), &stack.name)))
    }

    /// A line for each rule that has done nothing so far. One for other stacks is idle only if all were seen.
    pub fn idle(&self, saw_every_stack: bool) -> impl Iterator<Item = String> {
        let least = if saw_every_stack { Reach::AccountAndRegion } else { Reach::Stack };
        let is_idle = move |it: &&Loaded| {
            // A check of stacks never sees what those are about.
            let is_terraforms = it.rule.stack.as_deref() == Some(TERRAFORM);
            !is_terraforms && (least as u8..Reach::Finding as u8).contains(&it.reach.load(Ordering::Relaxed))
        };
        self.rules.iter().filter(move |it| is_idle(it) || it.is_for_nowhere()).map(
            |Loaded { rule, origin, has_expired, .. }| match rule.until {
                Some(until) if *has_expired => {
                    format!("{origin}: the rule `{rule}` expired on {until}; renew it or remove it")
                }
                _ => format!(
                    "{origin}: the rule `{rule}` matches nothing in this run; it may be misspelt, or no longer needed"
                ),
            },
        )
    }
}

/// Every name that a rule may give a finding. An added resource is covered with its parent, too.
fn names_of(finding: &Finding, stack_name: &str) -> Vec<(String, Naming)> {
    let labels = [finding.resource_label(stack_name), finding.guessed_label(stack_name)];
    let resources = labels.into_iter().chain(finding.construct_path.as_deref());
    let Some(parent) = &finding.parent_logical_id else {
        let paths: Vec<String> = [finding.full_path()].into_iter().chain(finding.aliases.clone()).collect();
        let at_each = |resource| paths.iter().map(move |path| (joined(resource, path), Naming::Path));
        return resources.chain([finding.logical_id.as_str()]).flat_map(at_each).collect();
    };
    let parents = resources.clone().filter_map(|label| Some(label.split_once(CHILD_MARK)?.0)).chain([parent.as_str()]);
    let own = resources.chain(finding.aliases.iter().chain([&finding.logical_id]).map(String::as_str));
    let named = own.map(|name| (name, Naming::Identifier)).chain(parents.map(|name| (name, Naming::Path)));
    named.map(|(name, naming)| (name.to_owned(), naming)).collect()
}

pub fn is_ignorable(finding: &Finding) -> bool {
    finding.tier.is_drift() && finding.tier != Tier::Deleted
}

impl IgnoreRule {
    /// A rule for this finding alone, in this stack alone.
    pub fn for_finding(stack: &StackId, finding: &Finding) -> Self {
        let [stack_name, account, region] =
            [&stack.name, &stack.account, &stack.region].map(|scope| Some(scope.clone()));
        // The label of an added resource need not be unique.
        let path = if finding.tier == Tier::Added { finding.logical_id.clone() } else { finding.label(&stack.name) };
        Self { path: glob::escape(&path), stack: stack_name, account, region, reason: None, until: None }
    }

    fn scopes(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let scopes = [("stack", &self.stack), ("account", &self.account), ("region", &self.region)];
        scopes.into_iter().filter_map(|(name, glob)| Some((name, glob.as_deref()?)))
    }
}

impl std::fmt::Display for IgnoreRule {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let scopes: Vec<String> = self.scopes().map(|(name, glob)| format!("{name}:{glob}")).collect();
        match scopes.is_empty() {
            true => formatter.write_str(&self.path),
            false => write!(formatter, "{} ({})", self.path, scopes.join(", ")),
        }
    }
}
