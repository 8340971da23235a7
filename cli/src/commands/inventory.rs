//! `inventory`, and `record --stored` for what it finds.

use std::collections::{BTreeMap, BTreeSet};

use chrono::Utc;
use driftfold_catalog::Catalog;
use driftfold_inventory::account::{InventoryBaseline, Listing};
use driftfold_model::text::TerminalSafe;
use driftfold_model::{GLOBAL, Manager, Scan, Source, Target};
use driftfold_report::inventory::InventoryReport;
use driftfold_report::json::Recorded;
use driftfold_terraform::Freshness;
use driftfold_workflow::inventory::{self, default_types, with_parents};
use driftfold_workflow::select::{is_glob, matches};
use driftfold_workflow::service::stored::last_scans;
use driftfold_workflow::terraform::{Account, InventorySync, name_creators_of};

use super::{Outcome, Run};
use crate::args::{Decision, Inventory};
use crate::console::Exit;

/// At CloudTrail's two calls a second, these take up to a minute and a half.
const MAX_LOOKUPS: usize = 50;

pub(super) async fn run(run: &Run<'_>, options: &Inventory) -> Outcome<Exit> {
    let types = types(&options.types, &run.checker.catalog)?;
    let mut listings = match options.stored {
        true => stored(run, options, &with_parents(&types)).await?,
        false => live(run, options, &with_parents(&types)).await?,
    };
    let mut baselines = BTreeMap::new();
    for listing in &mut listings {
        listing.resources.retain(|resource| types.contains(&resource.type_name));
        listing.gaps.retain(|(type_name, _)| type_name.as_ref().is_none_or(|name| types.contains(name)));
        let baseline = run.checker.store.state::<InventoryBaseline>(&InventoryBaseline::name(&listing.target)).await?;
        baselines.insert(listing.target.clone(), baseline);
    }
    let report = InventoryReport::new(&listings, options.unmanaged, |target, resource| {
        let mut findings = [resource.finding(target)];
        run.checker.ignore_rules().apply(target, &mut findings);
        !findings[0].is_drift() || baselines.get(target).is_some_and(|it| it.recorded.contains_key(&resource.key()))
    });
    match run.console.is_json {
        true => run.console.json(&report),
        false => run.console.say(&report),
    }
    if options.fail_on.is_some_and(|least| report.worst_severity() >= Some(least))
        || options.strict && report.has_gaps()
    {
        return Ok(Exit::Findings);
    }
    // A gate must not pass for want of a read.
    let saw_nothing =
        listings.iter().all(|it| it.types.is_empty() || it.gaps.iter().any(|(of_type, _)| of_type.is_none()));
    if options.fail_on.is_some() && saw_nothing {
        return Err("unmanaged resources cannot be ruled out; the gaps say what could not be read".into());
    }
    Ok(Exit::Success)
}

/// A glob stands for the types that can be listed without a parent's id.
fn types(patterns: &[String], catalog: &Catalog) -> Result<BTreeSet<String>, String> {
    if patterns.is_empty() {
        return Ok(default_types());
    }
    let is_listable = |name: &&str| {
        let spec = catalog.get(name);
        spec.inventory.is_some() || spec.schema.has_handler("list") && spec.schema.list_needs.is_empty()
    };
    let mut types = BTreeSet::new();
    for pattern in patterns.iter().map(|pattern| pattern.trim()) {
        let known: Vec<&str> = Catalog::type_names().filter(|name| matches(pattern, name)).collect();
        let listable: Vec<&str> = known.iter().copied().filter(is_listable).collect();
        match known[..] {
            [] => {
                return Err(format!("no type matches `{pattern}`; give CloudFormation's name, such as AWS::IAM::Role"));
            }
            [name] if listable.is_empty() && !is_glob(pattern) => {
                return Err(format!("AWS cannot list every {name} of an account; list its parent's type instead"));
            }
            _ if listable.is_empty() => {
                return Err(format!("AWS can list no type that matches `{pattern}`; give another"));
            }
            _ => types.extend(listable.into_iter().map(str::to_owned)),
        }
    }
    Ok(types)
}

async fn stored(run: &Run<'_>, options: &Inventory, types: &BTreeSet<String>) -> Outcome<Vec<Listing>> {
    let store = run.checker.store;
    let mut places = store.inventories().await?;
    places.retain(|(account, region)| {
        let is_named = options.regions.is_empty() || region == GLOBAL || options.regions.contains(region);
        is_named && run.aws.is_meant(&Target::new(Source::Inventory, account, region))
    });
    if places.is_empty() {
        return Err(format!(
            "{} has no inventory of that; run `driftfold inventory`, or check --store",
            store.locate("")
        )
        .into());
    }
    let mut listings = Vec::new();
    for places in places.chunk_by(|one, other| one.0 == other.0) {
        let account = Account::load(store, &places[0].0).await?;
        for (id, region) in places {
            listings.push(account.listing(&store.inventory(id, region).await?, types));
        }
    }
    Ok(listings)
}

async fn live(run: &Run<'_>, options: &Inventory, types: &BTreeSet<String>) -> Outcome<Vec<Listing>> {
    run.aws.enter_account().await?;
    let (session, store, console) = (run.aws.session().await, run.checker.store, run.console);
    let home = options.regions.first().cloned().map_or_else(|| session.home().map(|it| it.name.clone()), Ok)?;
    let id = &session.identity(&home).await?.account;
    let (account, freshness) = (&Account::load(store, id).await?, &Freshness { since: Utc::now(), types: None });
    let regions: BTreeSet<&str> = options.regions.iter().chain([&home]).map(String::as_str).collect();
    let (mut listings, mut unsaved) = (Vec::new(), None);
    for region in regions.into_iter().chain([GLOBAL]) {
        let mut inventory = store.inventory(id, region).await?;
        inventory.read_in = if region == GLOBAL { home.clone() } else { region.to_owned() };
        if !inventory.holds_any(types) {
            continue;
        }
        InventorySync { session, account, freshness, only: None, progress: console }
            .identify(&mut inventory, types)
            .await;
        if options.who {
            let listing = account.listing(&inventory, types);
            let unmanaged = listing.resources.iter().filter(|resource| resource.manager == Manager::Nobody);
            match name_creators_of(session, &mut inventory, unmanaged.collect(), MAX_LOOKUPS).await {
                Ok(0) => {}
                Ok(left) => console.note(&format!("{region}: run this again to ask about {left} more resource(s)")),
                Err(error) => console.warn(&format!("{region}: CloudTrail names no creator, as {error}")),
            }
        }
        unsaved = unsaved.or(store.save_inventory(&inventory).await.err());
        listings.push(account.listing(&inventory, types));
    }
    console.end_progress();
    unsaved.iter().for_each(|error| console.note(&format!("the inventory was not saved: {error}")));
    Ok(listings)
}

pub(super) async fn record(run: &Run<'_>, decision: &Decision) -> Outcome<Exit> {
    let (store, attribution) = (run.checker.store, run.store_attribution(&decision.reason).await);
    let mut elements = Vec::new();
    for (_, scan) in last_scans(store, &[Source::Inventory], |target| run.aws.is_meant(target)).await? {
        let Scan { target, mut findings, .. } = scan?;
        findings.retain(|finding| finding.is_drift() && decision.findings.admits(finding));
        if findings.is_empty() {
            continue;
        }
        inventory::record(store, &target, findings.clone(), &attribution).await?;
        for finding in &findings {
            run.console.say(TerminalSafe(&format!("{}: accepted {}", target.label(), finding.resource.logical_id)));
        }
        let (stack, recorded) = (target.label(), findings.len());
        elements.push(Recorded { stack, recorded, wrote: true, accepted: findings, ..Recorded::default() });
    }
    run.console.json(&elements);
    Ok(Exit::Success)
}
