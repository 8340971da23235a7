//! Where the member template must be, and who can put it there.

use std::collections::{BTreeMap, BTreeSet};

use driftfold_alerts::alert::commands::shell_line;
use driftfold_aws::deployment::{Instance, Parameters, StackSet, StackSetState};
use driftfold_model::Partition;

use super::Installer;
use super::stack::{Definition, OwnStack};
use crate::error::Error;
use crate::templates;

/// IAM, Route 53 and CloudFront send their events there.
const GLOBAL_REGION: &str = "us-east-1";
const SHARED_PARAMETERS: [&str; 4] = ["RoleName", "ChangeEvents", "StateBuckets", "ReadObjects"];

#[derive(Default)]
pub(super) struct Members<'a> {
    pub regions: BTreeSet<String>,
    /// In the hub's own account.
    pub own: Vec<OwnStack>,
    pub rollout: Option<Rollout<'a>>,
    /// The accounts that these credentials cannot reach.
    pub out_of_reach: BTreeSet<String>,
    /// The hub is to watch an organization, and may not manage its StackSets.
    pub needs_delegation: bool,
}

pub(super) struct Rollout<'a> {
    pub set: StackSet<'a>,
    pub state: Option<StackSetState>,
    pub accounts: BTreeSet<String>,
    pub has_trusted_access: bool,
    enrols_new_accounts: bool,
    /// A StackSet skips it.
    management_account: String,
}

fn listed(parameters: &Parameters, name: &str) -> BTreeSet<String> {
    let items = parameters.get(name).into_iter().flat_map(|text| text.split(','));
    items.filter(|item| !item.is_empty()).map(str::to_owned).collect()
}

impl Installer<'_> {
    pub(super) fn member_name(&self) -> String {
        format!("{}-member", self.name)
    }

    /// `hub` are the hub's parameters.
    pub(super) async fn members(&self, hub: &Parameters) -> Result<Members<'_>, Error> {
        let (home, excluded) = (&self.region.name, listed(hub, "ExcludeAccounts"));
        let mut members = Members { regions: listed(hub, "Regions"), ..Members::default() };
        members.regions.insert(home.clone());
        if hub.get("ChangeEvents").is_some_and(|it| it == "true") && Partition::of(home).name == "aws" {
            members.regions.insert(GLOBAL_REGION.to_owned());
        }
        let (mut accounts, organization_id) = (listed(hub, "Accounts"), listed(hub, "OrganizationId").pop_first());
        if !accounts.is_empty() || organization_id.is_some() {
            members.rollout = self.rollout(organization_id.as_deref()).await?;
        }
        members.needs_delegation = organization_id.is_some() && members.rollout.is_none();
        if let Some(rollout) = &mut members.rollout {
            let active: BTreeSet<String> = self.region.active_accounts().await?.into_keys().collect();
            accounts.extend(active.iter().filter(|_| organization_id.is_some()).cloned());
            rollout.accounts = &(&accounts & &active) - &excluded;
            rollout.accounts.retain(|id| *id != self.account && *id != rollout.management_account);
        }
        members.out_of_reach = &(&accounts - &excluded) | &listed(hub, "ManagementAccount");
        members
            .out_of_reach
            .retain(|id| *id != self.account && members.rollout.as_ref().is_none_or(|it| !it.accounts.contains(id)));
        let instances = members.rollout.iter().flat_map(|it| &it.state).flat_map(|state| &state.instances);
        let covered: BTreeSet<&String> =
            instances.filter(|it| it.account == self.account).map(|it| &it.region).collect();
        for region in members.regions.iter().filter(|it| *it != home && !covered.contains(it)) {
            let stack = OwnStack::find(self.session.region(region), &self.member_name()).await?;
            members.own.extend((stack.found.is_some() || !excluded.contains(&self.account)).then_some(stack));
        }
        Ok(members)
    }

    /// `None` unless this is the management account or a delegated administrator.
    async fn rollout(&self, wanted_id: Option<&str>) -> Result<Option<Rollout<'_>>, Error> {
        let organization = match self.region.organization().await {
            Err(error) if error.is_refusal() => None,
            found => found?,
        };
        let Some(organization) = organization.filter(|it| wanted_id.is_none_or(|id| id == it.id)) else {
            return Ok(None);
        };
        let is_delegated = organization.management_account != self.account;
        let set = StackSet { region: &self.region, name: self.member_name(), is_delegated };
        let has_trusted_access = match set.has_trusted_access().await {
            Err(error) if !error.is_transient() => return Ok(None),
            Ok(false) if is_delegated => return Ok(None),
            answer => answer?,
        };
        let state = set.settled(&|instance| self.tell_of(instance)).await?;
        let (accounts, management_account) = (BTreeSet::new(), organization.management_account);
        Ok(Some(Rollout {
            set,
            state,
            accounts,
            has_trusted_access,
            enrols_new_accounts: wanted_id.is_some(),
            management_account,
        }))
    }

    pub(super) fn tell_of(&self, Instance { account, region, status, reason, .. }: &Instance) {
        (self.tell)(format!("  {account} {region}: {} {reason}", status.to_lowercase()).trim_end());
    }

    /// `trusted` is the hub's output TrustedPrincipals.
    pub(super) fn member_definition(&self, hub: &Parameters, trusted: &str) -> Result<Definition, Error> {
        let mut given: Parameters =
            hub.clone().into_iter().filter(|(name, _)| SHARED_PARAMETERS.contains(&name.as_str())).collect();
        let own = [
            ("HubAccount", &*self.account),
            ("HubRegion", &self.region.name),
            ("HubStack", self.name),
            ("TrustedPrincipals", trusted),
        ];
        given.extend(own.map(|(name, value)| (name.to_owned(), value.to_owned())));
        Definition::new(templates::MEMBER.to_owned(), &Parameters::new(), &given)
    }

    /// Returns what failed. One failure stops no other account.
    pub(super) async fn roll_out(&self, members: &Members<'_>, wanted: &Definition) -> Result<Vec<String>, Error> {
        let mut failures = self.apply_each(&members.own, wanted).await;
        let Some(rollout) = members.rollout.as_ref().filter(|it| !it.is_at(wanted, &members.regions)) else {
            return Ok(failures);
        };
        let (Rollout { set, state, accounts, .. }, watch) = (rollout, &|instance: &Instance| self.tell_of(instance));
        (self.tell)(&format!("rolling out StackSet {} to {} account(s)", set.name, accounts.len()));
        if !rollout.has_trusted_access {
            set.activate_trusted_access().await?;
        }
        let url = self.artifacts.upload_template(&wanted.template).await?;
        let is_service_managed = state.as_ref().is_none_or(|state| state.is_service_managed);
        let mut instances = match state {
            None => set.create(&url, &wanted.parameters, rollout.enrols_new_accounts).await.map(|()| Vec::new())?,
            Some(state) if rollout.needs_update(state, wanted) => {
                set.update(&url, &wanted.parameters, is_service_managed.then_some(rollout.enrols_new_accounts), watch)
                    .await?
            }
            Some(state) => state.instances.clone(),
        };
        for (lacking, regions) in rollout.missing(&instances, &members.regions) {
            instances = set.add_instances(&lacking, &regions, is_service_managed, watch).await?;
        }
        let failed = instances.iter().filter(|it| !it.is_current && accounts.contains(&it.account));
        failures.extend(failed.map(|it| format!("{} {}: {}", it.account, it.region, it.reason)));
        let missing = rollout.missing(&instances, &members.regions).into_keys().flatten();
        failures.extend(missing.map(|account| format!("{account}: the StackSet did not reach it")));
        Ok(failures)
    }

    /// Returns what failed.
    pub(super) async fn apply_each(&self, stacks: &[OwnStack], wanted: &Definition) -> Vec<String> {
        let mut failures = Vec::new();
        for stack in stacks.iter().filter(|stack| !stack.is_at(wanted)) {
            let place = format!("{} {}", self.account, stack.region.name);
            let outcome = stack.apply(wanted, &self.artifacts).await;
            (self.tell)(&format!("  {place}: {}", if outcome.is_ok() { "succeeded" } else { "failed" }));
            failures.extend(outcome.err().map(|error| format!("{place}: {error}")));
        }
        failures
    }

    /// What someone with other credentials has to run, under a line that says whose. `verb` is deploy or uninstall.
    pub(super) fn commands_for_others(&self, members: &Members, verb: &str, parameters: &Parameters) -> Vec<String> {
        let mut lines = Vec::new();
        if members.needs_delegation && verb == "deploy" {
            lines.push("In the management account, run these, and then deploy again:".to_owned());
            lines.push(format!("  aws cloudformation activate-organizations-access --region {}", self.region.name));
            lines.push(format!(
                "  aws organizations register-delegated-administrator --account-id {} \
                --service-principal member.org.stacksets.cloudformation.amazonaws.com",
                self.account
            ));
        }
        let regions = members.regions.iter().cloned().collect::<Vec<_>>().join(",");
        let pairs: Vec<String> = parameters.iter().map(|(name, value)| format!("{name}={value}")).collect();
        for account in &members.out_of_reach {
            let words = [
                "driftfold",
                verb,
                "--member",
                &regions,
                "--account",
                account,
                "--region",
                &self.region.name,
                "--stack-name",
                self.name,
            ];
            lines.push(format!("With credentials of account {account}, run:"));
            lines.push(format!("  {}", shell_line(words.into_iter().chain(pairs.iter().map(String::as_str)))));
        }
        lines
    }
}

impl Rollout<'_> {
    fn needs_update(&self, state: &StackSetState, wanted: &Definition) -> bool {
        (&state.template, &state.parameters) != (&wanted.template, &wanted.parameters)
            || state.is_service_managed && state.enrols_new_accounts != self.enrols_new_accounts
            || state.instances.iter().any(|it| !it.is_current && self.accounts.contains(&it.account))
    }

    pub fn is_at(&self, wanted: &Definition, regions: &BTreeSet<String>) -> bool {
        match &self.state {
            Some(state) => !self.needs_update(state, wanted) && self.missing(&state.instances, regions).is_empty(),
            None => self.accounts.is_empty() && !self.enrols_new_accounts,
        }
    }

    /// The regions that lack the same accounts, by those accounts.
    fn missing<'r>(
        &self,
        instances: &[Instance],
        regions: &'r BTreeSet<String>,
    ) -> BTreeMap<BTreeSet<String>, Vec<&'r String>> {
        let mut missing = BTreeMap::<_, Vec<_>>::new();
        for region in regions {
            let present = instances.iter().filter(|it| it.region == *region).map(|it| it.account.clone()).collect();
            missing.entry(&self.accounts - &present).or_default().push(region);
        }
        missing.retain(|accounts: &BTreeSet<String>, _| !accounts.is_empty());
        missing
    }
}
