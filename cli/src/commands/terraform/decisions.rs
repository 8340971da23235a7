//! `terraform owner` and `terraform ignore`. Both go by the stored inventory, and call no account.

use chrono::Utc;
use driftfold_model::text::TerminalSafe;
use driftfold_model::{Attribution, Finding, ResourceRef, Source, Target};
use driftfold_terraform::Row;
use driftfold_tracking::ignore::{IgnoreOptions, is_ignorable};
use driftfold_workflow::IgnoreDecision;
use serde_json::{Value, json};

use super::Run;
use super::status::named;
use crate::args::{IgnoreResources, SetOwner};
use crate::commands::Outcome;
use crate::commands::ignore::QUESTION;
use crate::console::Exit;
use crate::prompt;

/// How many findings a refusal names.
const MAX_NAMED: usize = 5;

/// A finding, with the account and region that it is in.
type Placed = (Target, Finding);

impl Run<'_> {
    pub(super) async fn set_owner(&self, SetOwner { ids, to, .. }: &SetOwner) -> Outcome<()> {
        let loaded = self.stored_inventories().await?;
        let all: Vec<Row> = loaded.reconcile().into_iter().flat_map(|it| it.rows).collect();
        let (account, rows) = of_one_account(&all, ids)?;
        let change = self.store.change_owners(account, |known| {
            for key in rows.iter().map(|row| row.key()) {
                match to {
                    Some(owner) => known.owners.insert(key, owner.clone()),
                    None => known.owners.remove(&key),
                };
            }
        });
        change.await?;
        let outcome = to.as_ref().map_or("has no owner of its own now".to_owned(), |to| format!("is owned by {to}"));
        rows.iter().for_each(|row| self.console.say(TerminalSafe(&format!("{} {} {outcome}", row.type_name, row.id))));
        let element = |row: &&Row| json!({ "id": row.id, "type": row.type_name, "account": account, "owner": to });
        self.console.json(&rows.iter().map(element).collect::<Vec<_>>());
        Ok(())
    }

    pub(super) async fn ignore(&self, options: &IgnoreResources) -> Outcome<Exit> {
        let mut found = self.ignorable(options).await?;
        if self.console.is_interactive && !options.yes {
            let title = format!("terraform: {QUESTION}");
            found = prompt::ticks(&title, found, |(_, finding)| (row(finding), false))?.unwrap_or_default();
        } else if !options.yes {
            return Ok(self.refuse(&found));
        }
        if found.is_empty() {
            self.console.say("nothing to ignore");
            return Ok(Exit::Success);
        }
        let attribution = Attribution { by: self.user().await, at: Utc::now(), reason: options.reason.clone() };
        let of_one_resource = found.chunk_by(|a, b| a.0 == b.0 && a.1.resource.logical_id == b.1.resource.logical_id);
        let decisions: Vec<IgnoreDecision> =
            of_one_resource.map(|found| ignoring(found, options, &attribution)).collect();
        let added: usize = IgnoreDecision::store_all(self.store, &decisions).await?.into_iter().sum();
        self.console.say(TerminalSafe(&format!("added {added} rule(s) to {}", self.store.ignore_file())));
        let mut rules: Vec<_> = decisions.iter().flat_map(|decision| &decision.rules).collect();
        rules.dedup();
        rules
            .iter()
            .for_each(|rule| self.console.say(TerminalSafe(&format!("  ignoring {rule}{}", rule.conditions()))));
        self.console.json(&json!({ "added": added, "config": self.store.ignore_file() }));
        Ok(Exit::Success)
    }

    async fn ignorable(&self, IgnoreResources { ids, attribute, .. }: &IgnoreResources) -> Outcome<Vec<Placed>> {
        let loaded = self.stored_inventories().await?;
        let all: Vec<Row> = loaded.reconcile().into_iter().flat_map(|it| it.rows).collect();
        let (_, rows) = of_one_account(&all, ids)?;
        let is_meant = |it: &Finding| {
            is_ignorable(it) && attribute.as_ref().is_none_or(|name| it.path == *name || it.property() == name)
        };
        let mut found = Vec::new();
        for row in rows {
            let target = Target::new(Source::Terraform, row.account, row.region);
            found.extend(row.findings(&target).into_iter().filter(is_meant).map(|finding| (target.clone(), finding)));
        }
        if found.is_empty() {
            return Err(
                "nothing was ignored, as that is neither unmanaged nor drifted so; see `driftfold terraform status`"
                    .into(),
            );
        }
        Ok(found)
    }

    fn refuse(&self, found: &[Placed]) -> Exit {
        let mut labels: Vec<String> = found.iter().take(MAX_NAMED).map(|(_, finding)| label(finding)).collect();
        labels.extend((found.len() > MAX_NAMED).then(|| "…".to_owned()));
        self.console.json(&json!({ "added": 0, "config": self.store.ignore_file(), "refused": true }));
        let (count, labels) = (found.len(), labels.join(", "));
        self.console.error(&format!("nothing was written; pass --yes to ignore {count} finding(s): {labels}"))
    }
}

/// For the findings of one resource, of which there is at least one.
fn ignoring(found: &[Placed], options: &IgnoreResources, attribution: &Attribution) -> IgnoreDecision {
    let terms = IgnoreOptions { reason: options.reason.clone(), until: options.until, any_value: options.any_value };
    let rule = |(target, finding): &Placed| {
        // Any value of an attribute takes in the parts of it that have not drifted yet.
        let path = options.attribute.as_ref().filter(|_| terms.any_value).unwrap_or(&finding.path).clone();
        // By its id, since two workspaces may have one address.
        let resource = ResourceRef { construct_path: None, ..finding.resource.clone() };
        terms.rule_for(target, &Finding { resource, path, ..finding.clone() })
    };
    IgnoreDecision {
        target: found[0].0.clone(),
        findings: found.iter().map(|(_, finding)| finding.clone()).collect(),
        rules: found.iter().map(rule).collect(),
        attribution: attribution.clone(),
    }
}

fn label(finding: &Finding) -> String {
    format!("{} {}", finding.resource.logical_id, finding.path).trim_end().to_owned()
}

fn row(finding: &Finding) -> String {
    let [state, live] =
        [finding.desired(), finding.actual()].map(|side| side.map_or("(absent)".to_owned(), Value::to_string));
    match finding.path.is_empty() {
        true => format!("{} (unmanaged)", label(finding)),
        false => format!("{}: {state} → {live}", label(finding)),
    }
}

fn of_one_account<'r, 'a>(all: &'r [Row<'a>], ids: &[String]) -> Result<(&'a str, Vec<&'r Row<'a>>), String> {
    let rows = named(all, ids)?;
    match rows.first().map(|row| row.account).filter(|first| rows.iter().all(|row| row.account == *first)) {
        Some(account) => Ok((account, rows)),
        None => Err("those are in several accounts; choose one with --account".to_owned()),
    }
}
