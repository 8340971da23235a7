//! `terraform owner` and `terraform ignore`. Both go by the stored inventory, and call no account.

use chrono::Utc;
use driftfold_drift::baseline::Signature;
use driftfold_drift::history::{Entry, Event};
use driftfold_drift::ignore::{IgnoreRule, is_ignorable};
use driftfold_drift::{Finding, StackId};
use driftfold_report::text::Inert;
use driftfold_terraform::Row;
use driftfold_workflow::Error;
use serde_json::json;

use super::status::named;
use super::{Outcome, Run};
use crate::args::{IgnoreResources, SetOwner};

impl Run<'_> {
    pub(super) async fn set_owner(&self, SetOwner { ids, to, .. }: &SetOwner) -> Outcome<()> {
        let estate = self.stored_estate().await?;
        let all: Vec<Row> = estate.reconcile().into_iter().flat_map(|it| it.rows).collect();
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
        rows.iter().for_each(|row| self.console.say(Inert(&format!("{} {} {outcome}", row.type_name, row.id))));
        let element = |row: &&Row| json!({ "id": row.id, "type": row.type_name, "account": account, "owner": to });
        self.console.json(&rows.iter().map(element).collect::<Vec<_>>());
        Ok(())
    }

    pub(super) async fn ignore(
        &self,
        IgnoreResources { ids, attribute, until, reason }: &IgnoreResources,
    ) -> Outcome<()> {
        let estate = self.stored_estate().await?;
        let all: Vec<Row> = estate.reconcile().into_iter().flat_map(|it| it.rows).collect();
        let (_, rows) = of_one_account(&all, ids)?;
        let is_meant = |it: &Finding| {
            is_ignorable(it) && attribute.as_ref().is_none_or(|name| it.path == *name || it.property() == name)
        };
        let mut found: Vec<(StackId, Vec<Finding>)> = Vec::new();
        for row in rows {
            let stack = StackId::of_terraform(row.account, row.region);
            let findings: Vec<Finding> = row.findings(&stack).into_iter().filter(is_meant).collect();
            found.extend((!findings.is_empty()).then_some((stack, findings)));
        }
        if found.is_empty() {
            return Err(
                "nothing was ignored, as that is neither unmanaged nor drifted so; see `driftfold terraform status`"
                    .into(),
            );
        }
        // By its id, since two workspaces may have one address.
        let rule = |stack, finding: &Finding| {
            let path = attribute.clone().unwrap_or_else(|| finding.path.clone());
            let by_id = Finding { construct_path: None, path, ..finding.clone() };
            IgnoreRule { reason: reason.clone(), until: *until, ..IgnoreRule::for_finding(stack, &by_id) }
        };
        let mut rules: Vec<IgnoreRule> =
            found.iter().flat_map(|(stack, all)| all.iter().map(|it| rule(stack, it))).collect();
        rules.dedup();
        let added = self.store.add_ignore_rules(&rules).await?;
        let signature = Signature { by: self.user().await, at: Utc::now(), reason: reason.clone() };
        for (stack, findings) in found {
            let event = Event::Ignore { until: until.map(|until| until.to_string()), findings };
            self.store
                .add_history(&Entry { stack, signature: signature.clone(), event })
                .await
                .map_err(Error::NotInHistory)?;
        }
        self.console.say(Inert(&format!("added {added} rule(s) to {}", self.store.ignore_file())));
        rules.iter().for_each(|rule| self.console.say(Inert(&format!("  ignoring {rule}"))));
        self.console.json(&json!({ "added": added, "config": self.store.ignore_file() }));
        Ok(())
    }
}

fn of_one_account<'r, 'a>(all: &'r [Row<'a>], ids: &[String]) -> Result<(&'a str, Vec<&'r Row<'a>>), String> {
    let rows = named(all, ids)?;
    match rows.first().map(|row| row.account).filter(|first| rows.iter().all(|row| row.account == *first)) {
        Some(account) => Ok((account, rows)),
        None => Err("those are in several accounts; choose one with --account".to_owned()),
    }
}
