//! Adding ignore rules, and noting that in the history.

use std::collections::HashSet;

use driftfold_model::{Attribution, Finding, Target};
use driftfold_store::Store;
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::ignore::{IgnoreOptions, IgnoreRule};

use crate::check::Checker;
use crate::error::Error;

/// Someone's decision to ignore findings of one stack.
pub struct IgnoreDecision {
    pub target: Target,
    pub findings: Vec<Finding>,
    /// One for each finding.
    pub rules: Vec<IgnoreRule>,
    pub attribution: Attribution,
}

impl IgnoreDecision {
    pub fn new(target: Target, findings: Vec<Finding>, terms: &IgnoreOptions, attribution: Attribution) -> Self {
        let rules = findings.iter().map(|finding| terms.rule_for(&target, finding)).collect();
        Self { target, findings, rules, attribution }
    }

    fn signed_rules(&self) -> impl Iterator<Item = IgnoreRule> {
        self.rules.iter().map(|rule| rule.clone().signed(&self.attribution))
    }

    /// Returns how many rules each decision added. One write holds them all, since a write reads the whole file.
    pub async fn store_all(store: &Store, decisions: &[Self]) -> Result<Vec<usize>, Error> {
        let rules: Vec<IgnoreRule> = decisions.iter().flat_map(Self::signed_rules).collect();
        let mut new: HashSet<IgnoreRule> = store.add_ignore_rules(&rules).await?.into_iter().collect();
        let mut counts = Vec::new();
        for Self { target, findings, rules, attribution } in decisions {
            let added = rules.iter().filter(|rule| new.remove(rule)).count();
            if added > 0 {
                let until = rules.iter().find_map(|rule| rule.until).map(|until| until.to_string());
                let event = Event::Ignore { until, findings: findings.clone() };
                let entry = Entry { target: target.clone(), attribution: attribution.clone(), event };
                store.add_history(&entry).await.map_err(Error::NotInHistory)?;
            }
            counts.push(added);
        }
        Ok(counts)
    }
}

impl Checker<'_> {
    /// As [`IgnoreDecision::store_all`]. The rules apply to this checker from here on.
    pub async fn ignore(&self, decisions: &[IgnoreDecision]) -> Result<Vec<usize>, Error> {
        let counts = IgnoreDecision::store_all(self.store, decisions).await?;
        self.also_ignore(self.store.ignore_rules().await?);
        Ok(counts)
    }
}
