//! Each watched account and region, through the role that the service uses.

use chrono::Utc;
use driftfold_aws::{Lookup, Region};
use futures::stream::{self, StreamExt};

use super::{Diagnosis, Health, events};
use crate::service::account::Account;
use crate::service::hub::Hub;

const ACCOUNTS_AT_ONCE: usize = 8;

pub(super) async fn examine_all(hub: &Hub, only: Option<&str>, is_operator: bool, tell: &dyn Fn(Diagnosis)) {
    let mut accounts = hub.accounts().await.unwrap_or_else(|_| hub.watched_with([].into()));
    if hub.settings.has_organization && (is_operator || hub.settings.management_account.is_none()) {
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
    if !is_operator && accounts.iter().any(|account| hub.role_in(account).is_some()) {
        let detail = "you are not among the Operators, so only what the service reports of the members is shown";
        tell(Diagnosis::new("members", Health::Warning, detail, "deploy with Operators=YOUR_ROLE_ARN"));
    }
    let mut examined =
        stream::iter(&accounts).map(|account| examine_account(hub, account, is_operator)).buffered(ACCOUNTS_AT_ONCE);
    while let Some(diagnoses) = examined.next().await {
        diagnoses.into_iter().for_each(tell);
    }
}

async fn examine_account(hub: &Hub, account: &str, is_operator: bool) -> Vec<Diagnosis> {
    let state = match hub.store.state::<Account>(account).await {
        Ok(state) => state,
        Err(error) => {
            return vec![Diagnosis::new(account, Health::Failed, error, "checks there fail until it can be read")];
        }
    };
    let mut found = as_the_service_sees_it(account, &state);
    if !is_operator && hub.role_in(account).is_some() {
        return found;
    }
    match hub.session_in(account, Utc::now()).await {
        Ok(session) => {
            for region in &hub.settings.regions {
                found.extend(examine_region(&session.region(region), account).await);
            }
            found.extend(events::examine(hub, &session, account, &state).await);
        }
        Err(error) => {
            let fix = "run `driftfold deploy`, and allow yourself sts:AssumeRole on the role";
            found.push(Diagnosis::new(account, Health::Failed, error, fix));
        }
    }
    found
}

/// The functions have roles of their own, so what works for the caller may yet fail for them.
fn as_the_service_sees_it(account: &str, state: &Account) -> Vec<Diagnosis> {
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
