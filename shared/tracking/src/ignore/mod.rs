//! Ignore rules: findings that someone has decided not to hear about.

mod edit;
mod expiry;
mod file;
mod glob;
mod rule;
mod scope;

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering};

use chrono::{DateTime, Utc};
use driftfold_drift::Exceptions;
use driftfold_drift::diff::fingerprint::{value_hash, value_hashes_at};
use driftfold_drift::node::DiffNode;
use driftfold_model::finding::{Skipped, joined};
use driftfold_model::resource::CHILD_MARK;
use driftfold_model::{Decision, Finding, FindingKind, ResourceRef, Scan, Severity, Target, Tier};

pub use self::expiry::Expiry;
pub use self::file::IgnoreError;
pub(crate) use self::file::line_and_problem;
use self::glob::{Naming, PathGlob};
pub use self::rule::{IgnoreOptions, IgnoreRule};
use self::scope::Scope;

#[derive(Debug, Default)]
pub struct IgnoreRules {
    rules: Vec<Loaded>,
    scopes: Vec<Scope>,
}

/// The rules that are for one stack.
pub struct TargetRules<'a> {
    target: &'a Target,
    all: &'a [Loaded],
    scopes: Vec<&'a Scope>,
}

#[derive(Debug)]
struct Loaded {
    rule: IgnoreRule,
    glob: PathGlob,
    /// Its file and line.
    origin: String,
    line: usize,
    has_expired: bool,
    /// Its path has matched a finding, whatever the value.
    has_matched: AtomicBool,
    has_held: AtomicBool,
}

/// The copy has matched nothing yet.
impl Clone for IgnoreRules {
    fn clone(&self) -> Self {
        let copy = |it: &Loaded| Loaded {
            origin: it.origin.clone(),
            has_expired: it.has_expired,
            ..Loaded::new(it.rule.clone(), it.glob.clone(), "", it.line)
        };
        let rules: Vec<Loaded> = self.rules.iter().map(copy).collect();
        Self { scopes: Scope::group(&rules), rules }
    }
}

impl Loaded {
    fn new(rule: IgnoreRule, glob: PathGlob, file: &str, line: usize) -> Self {
        Self {
            rule,
            glob,
            origin: format!("{file} line {line}"),
            line,
            has_expired: false,
            has_matched: false.into(),
            has_held: false.into(),
        }
    }

    fn covers(&self, names: &[(String, Naming)]) -> bool {
        names.iter().any(|(name, naming)| self.glob.covers(name, *naming))
    }

    fn why_idle(&self) -> String {
        let has_matched = self.has_matched.load(Ordering::Relaxed);
        match (self.rule.until, self.rule.max_severity) {
            (Some(until), _) if self.has_expired => format!("expired on {until}; renew it or remove it"),
            _ if has_matched && self.rule.value_hash.is_some() => {
                "was made for another value than is there now; remove it, unless that one may come back".to_owned()
            }
            (_, Some(severity)) if has_matched => {
                format!("holds up to {} severity, and what is there now is above that", severity.name())
            }
            _ => "matches nothing in this run; it may be misspelt, or no longer needed".to_owned(),
        }
    }
}

impl IgnoreRules {
    fn new(rules: Vec<Loaded>) -> Self {
        Self { scopes: Scope::group(&rules), rules }
    }

    pub fn rules(&self) -> impl Iterator<Item = &IgnoreRule> {
        self.rules.iter().map(|loaded| &loaded.rule)
    }

    pub fn of_account(&self, account: &str) -> impl Iterator<Item = &IgnoreRule> {
        self.rules().filter(move |rule| scope::fits(&rule.account, account))
    }

    /// Those of the rules that are not among these, each once.
    pub fn lacking(&self, rules: &[IgnoreRule]) -> Vec<IgnoreRule> {
        let mut known: HashSet<&IgnoreRule> = self.rules().collect();
        rules.iter().filter(|rule| known.insert(rule)).cloned().collect()
    }

    /// Adds the rules that are not among these yet.
    pub fn add(&mut self, mut other: Self) {
        let known: HashSet<&IgnoreRule> = self.rules().collect();
        other.rules.retain(|new| !known.contains(&new.rule));
        self.scopes.extend(Scope::group(&other.rules).into_iter().map(|scope| scope.moved_by(self.rules.len())));
        self.rules.append(&mut other.rules);
    }

    /// As [`IgnoreRules::add`], and lets the rules expire whose time is up.
    pub fn merge(&mut self, other: Self, now: DateTime<Utc>) {
        self.add(other);
        self.rules.iter_mut().for_each(|it| it.has_expired = it.rule.until.is_some_and(|until| until.has_passed(now)));
    }

    pub fn for_target<'a>(&'a self, target: &'a Target) -> TargetRules<'a> {
        TargetRules {
            target,
            all: &self.rules,
            scopes: self.scopes.iter().filter(|scope| scope.meets(target)).collect(),
        }
    }

    pub fn apply(&self, target: &Target, findings: &mut [Finding]) {
        self.for_target(target).apply(findings);
    }

    /// The findings that each rule covers. A rule is missing if none of the scans is of a target that it is for.
    pub fn hidden_in<'s>(&'s self, scans: &[&'s Scan]) -> HashMap<&'s IgnoreRule, Vec<(&'s Target, &'s Finding)>> {
        let (mut hidden, mut met) = (HashMap::<_, Vec<_>>::new(), vec![false; self.scopes.len()]);
        for Scan { target, findings, .. } in scans {
            let mut scopes = Vec::new();
            for (scope, met) in self.scopes.iter().zip(&mut met).filter(|(scope, _)| scope.meets(target)) {
                *met = true;
                scopes.push(scope);
            }
            let rules = TargetRules { target, all: &self.rules, scopes };
            for finding in findings.iter().filter(|it| is_ignorable(it) || it.tier() == Tier::Ignored) {
                for loaded in holding_for(finding, &rules.matching(&names_of(finding, &target.name))) {
                    hidden.entry(&loaded.rule).or_default().push((target, finding));
                }
            }
        }
        for position in self.scopes.iter().zip(met).filter(|(_, met)| *met).flat_map(|(scope, _)| &scope.rules) {
            hidden.entry(&self.rules[*position].rule).or_default();
        }
        hidden
    }

    /// A line for each rule that has done nothing so far. One for other stacks is idle only if all were seen.
    pub fn idle(&self, saw_every_stack: bool) -> impl Iterator<Item = String> {
        let is_idle = |loaded: &Loaded| loaded.rule.is_for_stacks() && !loaded.has_held.load(Ordering::Relaxed);
        let mut idle: Vec<usize> = Vec::new();
        for scope in &self.scopes {
            if scope.is_for_nowhere() {
                idle.extend(&scope.rules);
            } else if scope.was_tried(saw_every_stack) {
                idle.extend(scope.rules.iter().filter(|position| is_idle(&self.rules[**position])));
            }
        }
        idle.sort_unstable();
        let line = |loaded: &Loaded| format!("{}: the rule `{}` {}", loaded.origin, loaded.rule, loaded.why_idle());
        idle.into_iter().map(move |position| line(&self.rules[position]))
    }
}

impl Exceptions for IgnoreRules {
    fn mark(&self, target: &Target, findings: &mut [Finding]) {
        self.apply(target, findings);
    }

    fn cover(&self, target: &Target, finding: &Finding, node: &DiffNode) -> bool {
        let resource = ResourceRef { parent: None, ..finding.resource.clone() };
        let names_at = |path: &str| {
            names_of(&Finding { resource: resource.clone(), path: path.to_owned(), ..Finding::default() }, &target.name)
        };
        let paths_of = |node: &DiffNode| [node.path().by_position(), node.path().by_identity()];
        // Inside a finding that was too severe for the rule, the harmless parts are reverted with the rest.
        let covers_parent =
            |loaded: &Loaded| node.up.into_iter().flat_map(paths_of).any(|path| loaded.covers(&names_at(&path)));
        let holds = |loaded: &Loaded, path: &str| {
            let IgnoreRule { value_hash, max_severity, .. } = &loaded.rule;
            value_hash.as_ref().is_none_or(|hash| value_hashes_at(node, path).contains(hash))
                && max_severity.is_none_or(|max| node.severity() <= max && !covers_parent(loaded))
        };
        let rules = self.for_target(target);
        paths_of(node).iter().any(|path| rules.matching(&names_at(path)).iter().any(|loaded| holds(loaded, path)))
    }
}

impl<'a> TargetRules<'a> {
    pub fn is_empty(&self) -> bool {
        self.scopes.is_empty()
    }

    /// Moves the findings that a rule covers to the `ignored` tier. A deleted resource is never among them.
    pub fn apply(&self, findings: &mut [Finding]) {
        if self.is_empty() {
            return;
        }
        for finding in findings.iter_mut().filter(|finding| is_ignorable(finding) || finding.tier().is_folded()) {
            let matching = self.matching(&names_of(finding, &self.target.name));
            let holding = holding_for(finding, &matching);
            match holding.first() {
                _ if finding.tier().is_folded() => {}
                Some(Loaded { rule, .. }) => mark_ignored(finding, rule),
                None if finding.model_read_failed() && matching.iter().any(|it| it.rule.value_hash.is_some()) => {
                    matching.iter().for_each(|loaded| loaded.has_held.store(true, Ordering::Relaxed));
                    mark_unread(finding);
                }
                None => {}
            }
        }
    }

    /// The unexpired rules whose path covers one of the names, in their order.
    fn matching(&self, names: &[(String, Naming)]) -> Vec<&'a Loaded> {
        let mut positions = Vec::new();
        for scope in &self.scopes {
            positions.extend(names.iter().flat_map(|(name, _)| scope.candidates(self.all, name)));
        }
        positions.sort_unstable();
        positions.dedup();
        let candidates = positions.into_iter().map(|position| &self.all[position]);
        candidates.filter(|loaded| !loaded.has_expired && loaded.covers(names)).collect()
    }
}

/// Those of the rules that are for the finding's value and severity. Each rule notes how far it got.
fn holding_for<'r>(finding: &Finding, matching: &[&'r Loaded]) -> Vec<&'r Loaded> {
    let hash = LazyCell::new(|| value_hash(finding));
    let mut holding = Vec::new();
    for loaded in matching {
        loaded.has_matched.store(true, Ordering::Relaxed);
        let is_its_value = loaded.rule.value_hash.as_ref().is_none_or(|bound| *bound == *hash);
        if is_its_value && loaded.rule.max_severity.is_none_or(|max| finding.severity <= max) {
            loaded.has_held.store(true, Ordering::Relaxed);
            holding.push(*loaded);
        }
    }
    holding
}

fn mark_ignored(finding: &mut Finding, rule: &IgnoreRule) {
    let reason = rule.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
    finding.kind = FindingKind::Ignored(Box::new(std::mem::take(&mut finding.kind)));
    finding.note = Some(format!("ignored by config rule \"{rule}\"{}{reason}", rule.conditions()));
    finding.decision = Some(rule.decision()).filter(|decision| *decision != Decision::default());
    finding.severity = Severity::Info;
}

/// For an added resource that may or may not be as it was when it was ignored.
fn mark_unread(finding: &mut Finding) {
    let note = "its model could not be read, so a change since it was ignored would not show".to_owned();
    finding.skip(Skipped { model_read_failed: true, ..Skipped::default() }, note);
}

/// Every name that a rule may give a finding. An added resource is covered with its parent, too.
fn names_of(finding: &Finding, stack_name: &str) -> Vec<(String, Naming)> {
    let labels = [finding.resource.label(stack_name), finding.resource.guessed_label(stack_name)];
    let resources = labels.into_iter().chain(finding.resource.construct_path.as_deref());
    let Some(parent) = finding.parent_logical_id() else {
        let paths: Vec<String> = [finding.full_path()].into_iter().chain(finding.aliases.clone()).collect();
        let at_each = |resource| paths.iter().map(move |path| (joined(resource, path), Naming::Path));
        return resources.chain([finding.resource.logical_id.as_str()]).flat_map(at_each).collect();
    };
    let parents = resources.clone().filter_map(|label| Some(label.split_once(CHILD_MARK)?.0)).chain([parent.as_str()]);
    let own = resources.chain(finding.aliases.iter().chain([&finding.resource.logical_id]).map(String::as_str));
    let named = own.map(|name| (name, Naming::Identifier)).chain(parents.map(|name| (name, Naming::Path)));
    named.map(|(name, naming)| (name.to_owned(), naming)).collect()
}

pub fn is_ignorable(finding: &Finding) -> bool {
    finding.is_drift() && finding.tier() != Tier::Deleted
}
