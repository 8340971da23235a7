//! Adding ignore rules, and noting that in the history.

use std::collections::HashSet;

use driftfold_model::{Finding, Signature, StackId};
use driftfold_store::Store;
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::ignore::{IgnoreRule, Terms};

use crate::check::Checker;
use crate::error::Error;

/// Someone's decision to ignore findings of one stack.
pub struct Ignoring {
    pub stack: StackId,
    pub findings: Vec<Finding>,
    /// One for each finding.
    pub rules: Vec<IgnoreRule>,
    pub signature: Signature,
}

impl Ignoring {
    pub fn new(stack: StackId, findings: Vec<Finding>, terms: &Terms, signature: Signature) -> Self {
        let rules = findings.iter().map(|finding| terms.rule_for(&stack, finding)).collect();
        Self { stack, findings, rules, signature }
    }

    /// Returns how many rules each decision added. One write holds them all, since a write reads the whole file.
    pub async fn store_all(store: &Store, decisions: &[Self]) -> Result<Vec<usize>, Error> {
        let rules: Vec<IgnoreRule> = decisions.iter().flat_map(|decision| decision.rules.clone()).collect();
        let mut new: HashSet<IgnoreRule> = store.add_ignore_rules(&rules).await?.into_iter().collect();
        let mut counts = Vec::new();
        for Self { stack, findings, rules, signature } in decisions {
            let added = rules.iter().filter(|rule| new.remove(rule)).count();
            if added > 0 {
                let until = rules.iter().find_map(|rule| rule.until).map(|until| until.to_string());
                let event = Event::Ignore { until, findings: findings.clone() };
                let entry = Entry { stack: stack.clone(), signature: signature.clone(), event };
                store.add_history(&entry).await.map_err(Error::NotInHistory)?;
            }
            counts.push(added);
        }
        Ok(counts)
    }
}

impl Checker<'_> {
    /// As [`Ignoring::store_all`]. The rules apply to this checker from here on.
    pub async fn ignore(&self, decisions: &[Ignoring]) -> Result<Vec<usize>, Error> {
        let counts = Ignoring::store_all(self.store, decisions).await?;
        self.also_ignore(self.store.ignore_rules().await?);
        Ok(counts)
    }
}
