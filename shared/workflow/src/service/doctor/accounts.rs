//! Each watched account and region, through the role that the service uses.

use chrono::Utc;
use driftfold_aws::{Lookup, Region, Session};
use driftfold_model::Partition;
use futures::stream::{self, StreamExt};

use super::{Diagnosis, Health};
use crate::service::account::Account;
use crate::service::hub::Hub;

const ACCOUNTS_AT_ONCE: usize = 8;
const GLOBAL_REGION: &str = "us-east-1";

pub(super) async fn examine_all(hub: &Hub, only: Option<&str>, tell: &dyn Fn(Diagnosis)) {
    let mut accounts = hub.accounts().await.unwrap_or_else(|_| hub.watched_with([].into()));
    if hub.settings.has_organization {
        let listed = hub.list_organization().await;
        let fix = "deploy driftfold in the management account or a delegated administrator, or set ManagementAccount";
        tell(Diagnosis::of("organization", listed.as_ref().map(|all| format!("{} active account(s)", all.len())), fix));
        accounts = listed.map_or(accounts, |listed| hub.watched_with(listed));
    }
    accounts.retain(|account| only.is_none_or(|only| account == only));
    if accounts.is_empty() {
        tell(Diagnosis::new(
            "accounts",
            Health::Failed,
            "none is watched",
            "see Accounts, ExcludeAccounts and --account",
        ));
    }
    let mut examined = stream::iter(&accounts).map(|account| examine_account(hub, account)).buffered(ACCOUNTS_AT_ONCE);
    while let Some(diagnoses) = examined.next().await {
        diagnoses.into_iter().for_each(tell);
    }
}

async fn examine_account(hub: &Hub, account: &str) -> Vec<Diagnosis> {
    let mut found = as_the_service_sees_it(hub, account).await;
    match hub.session_in(account, Utc::now()).await {
        Ok(session) => {
            for region in &hub.settings.regions {
                found.extend(examine_region(&session.region(region), account).await);
            }
            found.extend(examine_forwarding(hub, &session, account).await);
        }
        Err(error) => {
            let fix = format!(
                "deploy member.yaml there with HubAccount={}, which a StackSet does not do for the management account; \
                and allow yourself sts:AssumeRole on the role",
                hub.settings.home.account
            );
            found.push(Diagnosis::new(account, Health::Failed, error, &fix));
        }
    }
    found
}

/// The functions have roles of their own, so what works for the caller may yet fail for them.
async fn as_the_service_sees_it(hub: &Hub, account: &str) -> Vec<Diagnosis> {
    let state = match hub.store.state::<Account>(account).await {
        Ok(state) => state,
        Err(error) => {
            return vec![Diagnosis::new(account, Health::Failed, error, "checks there fail until it can be read")];
        }
    };
    let lost = state.lost.iter().map(|(scope, cause)| {
        let detail = format!("the service has lost {scope}: {cause}");
        Diagnosis::new(account, Health::Failed, detail, "give the access back, and invoke the sweep function")
    });
    let is_unswept = state.digested_at.is_none() && state.lost.is_empty();
    let unswept = is_unswept
        .then(|| Diagnosis::new(account, Health::Warning, "no sweep has ended yet", "invoke the sweep function"));
    lost.chain(unswept).collect()
}

pub(super) async fn examine_region(region: &Region, account: &str) -> Vec<Diagnosis> {
    let check = &format!("{account} {}", region.name);
    let read = async {
        let stacks = region.stacks().await?;
        region.probe_reading(stacks.iter().find(|stack| stack.status_group().can_be_checked())).await?;
        Ok::<_, driftfold_aws::CallError>(format!("{} stack(s) can be read", stacks.len()))
    };
    let fix = "restore the role's read policies, look for a service control policy, or enable the region";
    let mut found = vec![Diagnosis::of(check, read.await, fix)];
    if found.iter().all(|it| it.status == Health::Ok) {
        let lookup = region
            .writes(Lookup {
                resource_name: None,
                until: None,
                since: Some(Utc::now()),
                max_pages: 1,
                is_enough: &|_| true,
            })
            .await;
        let warning = |error| {
            Diagnosis::new(check, Health::Warning, error, "without it, an alert may not say who made the change")
        };
        found.extend(lookup.err().map(warning));
    }
    found
}

/// In the home account and region, driftfold's own rules take the events.
async fn examine_forwarding(hub: &Hub, session: &Session, account: &str) -> Vec<Diagnosis> {
    let settings = &hub.settings;
    let mut regions = settings.regions.clone();
    let has_global = settings.has_change_events && settings.home.partition() == Partition::of(GLOBAL_REGION).name;
    regions.extend(has_global.then(|| GLOBAL_REGION.to_owned()));
    let mut rules = vec![("stack-events", "deploys wait for the sweep, and make no baseline")];
    rules.extend(settings.has_change_events.then_some(("writes", "changes wait for the sweep")));
    let mut found = Vec::new();
    for region in regions.iter().filter(|it| (account, *it) != (&settings.home.account, &settings.home.region)) {
        for (suffix, effect) in &rules {
            let rule = format!("{}-{suffix}", settings.role_name);
            let problem = match session.region(region).has_enabled_rule(&rule).await {
                Ok(true) => continue,
                Ok(false) => format!("the rule {rule} is missing or disabled, so {effect}"),
                Err(error) => error.to_string(),
            };
            let fix = "deploy member.yaml in that region, or enable the rule";
            found.push(Diagnosis::new(&format!("{account} {region}"), Health::Warning, problem, fix));
            break;
        }
    }
    found
}
