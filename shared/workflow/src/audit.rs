//! Gathers an audit from the store. What cannot be read is listed in it, and stops nothing else.

use std::pin::pin;

use chrono::{DateTime, Utc};
use driftfold_model::status::DELETED;
use driftfold_model::{GLOBAL, Source, Target, is_account};
use driftfold_report::audit::{Audit, FindingLives};
use driftfold_store::Store;
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::history::{Entry, Event};
use futures::stream::{self, StreamExt};
use strum::VariantArray;

use crate::error::Error;
use crate::exceptions::ExceptionList;
use crate::select::Scope;
use crate::service::StoredScan;
use crate::service::account::Account;

const READS_AT_ONCE: usize = 32;

pub async fn audit(store: &Store, from: DateTime<Utc>, to: DateTime<Utc>, scope: Scope<'_>) -> Result<Audit, Error> {
    let mut audit = Audit::new(from, to, store.locate("").trim_end_matches('/').to_owned());
    let is_wanted = |account: &str, region: &str| scope(account, Some(region).filter(|it| *it != GLOBAL));
    for id in store.state_names::<Account>().await?.iter().filter(|id| is_account(id) && scope(id, None)) {
        match store.state::<Account>(id).await {
            Ok(account) => audit.add_outages(id, account.losses),
            Err(error) => audit.problems.push(error.to_string()),
        }
    }

    let (mut targets, mut lives, mut scans) = (Vec::new(), FindingLives::default(), Vec::new());
    for source in Source::VARIANTS {
        targets.extend(store.targets_with::<StoredScan>(*source).await?);
    }
    targets.retain(|target| is_wanted(&target.account, &target.region));
    let load = async |target: Target| store.load::<StoredScan>(&target).await;
    let mut results = stream::iter(targets).map(load).buffered(READS_AT_ONCE);
    while let Some(stored) = results.next().await {
        let stored = stored.inspect_err(|error| audit.problems.push(error.to_string())).ok().flatten();
        // The history has the checks of a deleted stack.
        let Some(state) = stored.map(|it| it.state).filter(|it| it.scan.status.as_deref() != Some(DELETED)) else {
            continue;
        };
        audit.add_target(state.scan.target.clone(), &state.checks, None);
        lives.add_scan(&state.scan);
        scans.push(state.restored_scan());
    }

    // A finding may have been opened long before the period, and resolved after it.
    let mut entries = pin!(store.history("", |stack| is_wanted(&stack.account, &stack.region), ..).await?);
    while let Some(entry) = entries.next().await {
        let Ok(entry) = entry.inspect_err(|error| audit.problems.push(error.to_string())) else { continue };
        lives.add_entry(&entry);
        let Entry { target, attribution, event } = entry;
        match event {
            Event::Archive { checks, .. } => audit.add_target(target, &checks, Some(attribution.at)),
            Event::Withdraw { exception } | Event::Renew { exception, .. } => {
                audit.add_exception(exception, Some(attribution.at))
            }
            _ => {}
        }
    }
    audit.add_findings(lives);

    let mut rules = IgnoreRules::default();
    rules.merge(store.ignore_rules().await?, Utc::now());
    let list = ExceptionList::load(store, &rules, &Vec::from_iter(&scans), false, scope).await?;
    list.all.into_iter().for_each(|(exception, _)| audit.add_exception(exception, None));
    audit.problems.extend(list.problems);
    Ok(audit)
}
