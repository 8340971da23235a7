//! Listing, removing and renewing the ignore rules and recorded values of a store.

use std::collections::HashMap;

use chrono::Utc;
use driftfold_drift::Baseline;
use driftfold_inventory::account::InventoryBaseline;
use driftfold_model::finding::joined;
use driftfold_model::{Attribution, SIGNER, Scan, Source, StackId, Target};
use driftfold_store::Store;
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::exception::Exception;
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::ignore::{Expiry, IgnoreRule};
use futures::stream::{self, StreamExt};

use crate::error::Error;
use crate::select::Scope;

const READS_AT_ONCE: usize = 16;

#[derive(Default)]
pub struct ExceptionList {
    /// The rules in their order, and then the recorded values.
    pub all: Vec<(Exception, Origin)>,
    /// The baselines that could not be read.
    pub problems: Vec<String>,
}

pub enum Origin {
    Rule(Box<IgnoreRule>),
    Record(Target),
}

impl ExceptionList {
    /// `is_everything` says that the scans are of all that is watched, so that a rule which fits none is unused.
    pub async fn load(
        store: &Store,
        rules: &IgnoreRules,
        scans: &[&Scan],
        is_everything: bool,
        scope: Scope<'_>,
    ) -> Result<Self, Error> {
        let (mut list, hidden, now) = (Self::default(), rules.hidden_in(scans), Utc::now());
        let is_literal = |text: &&str| !text.contains(['*', '?']);
        for rule in rules.rules() {
            if rule
                .account
                .as_deref()
                .filter(is_literal)
                .is_none_or(|id| scope(id, rule.region.as_deref().filter(is_literal)))
            {
                let hidden = hidden.get(rule).map(Vec::as_slice).or(is_everything.then_some(&[]));
                list.all.push((Exception::of_rule(rule, hidden, now), Origin::Rule(Box::new(rule.clone()))));
            }
        }
        let scans: HashMap<_, &Scan> = scans.iter().map(|scan| (place_of(&scan.target), *scan)).collect();
        let mut stacks = store.stacks_with::<Baseline>().await?;
        stacks.retain(|stack| scope(&stack.account, Some(&stack.region)));
        let load =
            async |stack: StackId| store.load::<Baseline>(&stack).await.map(|it| it.map(|it| (it.stack, it.accepted)));
        let mut baselines = stream::iter(stacks).map(load).buffered(READS_AT_ONCE);
        while let Some(baseline) = baselines.next().await {
            match baseline {
                Ok(Some((stack, accepted))) => list.add_records(&stack.into(), &accepted, &scans),
                Ok(None) => {}
                Err(error) => list.problems.push(error.to_string()),
            }
        }
        for name in store.state_names::<InventoryBaseline>().await? {
            let Some((account, region)) = name.split_once('-').filter(|(account, _)| scope(account, None)) else {
                continue;
            };
            match store.state::<InventoryBaseline>(&name).await {
                Ok(it) => list.add_records(&Target::new(Source::Inventory, account, region), &it.recorded, &scans),
                Err(error) => list.problems.push(error.to_string()),
            }
        }
        Ok(list)
    }

    /// What the service accepted as a deploy's own work is nobody's exception.
    fn add_records<'a>(
        &mut self,
        target: &Target,
        accepted: impl IntoIterator<Item = (&'a String, &'a Attribution)>,
        scans: &HashMap<Place, &Scan>,
    ) {
        let scan = scans.get(&place_of(target));
        for (path, attribution) in accepted.into_iter().filter(|(_, it)| it.by != SIGNER) {
            let is_open = |scan: &&Scan| {
                scan.checked_at > attribution.at
                    && scan.open().any(|it| joined(&it.resource.logical_id, &it.path) == *path)
            };
            let exception = Exception::of_record(target, path, attribution, scan.map(|scan| !is_open(scan)));
            self.all.push((exception, Origin::Record(target.clone())));
        }
    }

    pub fn exceptions(&self) -> impl Iterator<Item = &Exception> {
        self.all.iter().map(|(exception, _)| exception)
    }
}

/// A stack that is known by its name alone has another id than its scan.
type Place = (Source, String, String, String);

fn place_of(target: &Target) -> Place {
    (target.source, target.account.clone(), target.region.clone(), target.name.clone())
}

pub async fn remove(store: &Store, (exception, origin): &(Exception, Origin), by: &Attribution) -> Result<(), Error> {
    match origin {
        Origin::Rule(rule) => found(store.edit_ignore_rule(rule, |file| IgnoreRules::remove(file, rule)).await?)?,
        Origin::Record(target) if target.is_stack() => {
            let without = |mut baseline: Baseline| {
                baseline.withdraw(&exception.path);
                baseline
            };
            store.update(target, |baseline| (baseline.map(without), ())).await?;
        }
        Origin::Record(target) => {
            let withdraw = |baseline: &mut InventoryBaseline| drop(baseline.recorded.remove(&exception.path));
            store.update_state(&InventoryBaseline::name(target), withdraw).await?;
        }
    }
    remember(store, exception, by, Event::Withdraw { exception: exception.clone() }).await
}

pub async fn renew(
    store: &Store,
    exception: &Exception,
    rule: &IgnoreRule,
    until: Expiry,
    by: &Attribution,
) -> Result<(), Error> {
    found(store.edit_ignore_rule(rule, |file| IgnoreRules::renew(file, rule, until, by)).await?)?;
    remember(store, exception, by, Event::Renew { exception: exception.clone(), until: until.to_string() }).await
}

fn found(was_found: bool) -> Result<(), Error> {
    was_found.then_some(()).ok_or(Error::CentralRule)
}

/// In the history of the stack that it names, or else of the first in which it hides something.
async fn remember(store: &Store, exception: &Exception, by: &Attribution, event: Event) -> Result<(), Error> {
    let Exception { stack, account, region, hides, .. } = exception;
    let named = || {
        let (name, account, region) = (stack.as_deref()?, account.as_deref()?, region.as_deref()?);
        let of_source = Source::named(name).map(|source| Target::new(source, account, region));
        of_source
            .or_else(|| StackId::named(name, account, region).map(Target::from))
            .filter(|it| !it.id.contains(['*', '?']))
    };
    let Some(target) = named().or_else(|| Some(hides.first()?.stack.clone())) else { return Ok(()) };
    store.add_history(&Entry { target, attribution: by.clone(), event }).await.map(drop).map_err(Error::NotInHistory)
}
