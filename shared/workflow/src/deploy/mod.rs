//! Installing, upgrading and removing the service. Each step looks at what is there first, so a second run carries on.

mod artifacts;
mod members;
mod preflight;
mod preview;
mod stack;
mod uninstall;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use driftfold_aws::deployment::Parameters;
use driftfold_aws::{Region, Session};

use self::artifacts::Artifacts;
pub use self::artifacts::Zips;
use self::members::Members;
use self::stack::{Definition, OwnStack, parse};
pub use self::uninstall::Removal;
use crate::error::Error;
use crate::templates::{self, READING_ROLES};

const SWEEP_CONCURRENCY: &str = "SweepConcurrency";
const MIN_CONCURRENCY: u64 = 2;
/// At 50 stacks an account, a sweep then ends within 15 minutes.
const ACCOUNTS_PER_INVOCATION: u64 = 4;

pub struct Installer<'a> {
    session: &'a Session,
    region: Arc<Region>,
    account: String,
    /// That of the hub's stack.
    name: &'a str,
    artifacts: Artifacts,
    /// Hears how the work is going.
    tell: &'a dyn Fn(&str),
}

#[derive(Clone, Copy)]
pub struct Options {
    pub with_members: bool,
    pub with_checks: bool,
    pub verbose: bool,
}

pub struct Plan<'a> {
    /// Empty when nothing is to change.
    pub preview: Vec<String>,
    pub warnings: Vec<String>,
    hub: OwnStack,
    wanted: Definition,
    members: Members<'a>,
    /// Known only once the hub's roles exist.
    trusted: Option<String>,
}

/// The member stacks of one account, which its own credentials deploy.
pub struct MemberPlan {
    pub preview: Vec<String>,
    stacks: Vec<OwnStack>,
    wanted: Definition,
}

pub struct Installed {
    pub outputs: BTreeMap<String, String>,
    /// The members that could not be deployed.
    pub failures: Vec<String>,
    pub commands_for_others: Vec<String>,
}

/// Whatever can be checked with no call to AWS.
pub fn validate(given: &Parameters, is_member: bool) -> Result<(), Error> {
    let template = parse(if is_member { templates::MEMBER } else { templates::HUB })?;
    let known: Vec<&str> = template.parameters().into_keys().collect();
    for (name, value) in given {
        if !known.contains(&name.as_str()) {
            return Err(Error::Deploy(format!(
                "the template has no parameter `{name}`; use one of {}",
                known.join(", ")
            )));
        }
        if let Some(rule) = template.refusal_of(name, value) {
            return Err(Error::Deploy(format!("{name} {rule}")));
        }
    }
    Ok(())
}

impl<'a> Installer<'a> {
    pub async fn new(
        session: &'a Session,
        name: &'a str,
        bucket: Option<&str>,
        tell: &'a dyn Fn(&str),
    ) -> Result<Self, Error> {
        let region = session.home()?;
        let account = session.identity(&region.name).await?.account.clone();
        Ok(Self {
            artifacts: Artifacts::new(session, &account, &region.name, bucket),
            session,
            region,
            account,
            name,
            tell,
        })
    }

    /// It changes nothing.
    pub async fn plan(&self, mut given: Parameters, zips: &Zips, options: Options) -> Result<Plan<'_>, Error> {
        let hub = OwnStack::find(Arc::clone(&self.region), self.name).await?;
        self.artifacts.exists().await?;
        if hub.deployed().is_none() && !given.contains_key("KeptStore") {
            given.extend(self.kept_store().await?.map(|bucket| ("KeptStore".to_owned(), bucket)));
        }
        if hub.deployed().is_none() && cfg!(target_arch = "aarch64") {
            given.entry("Architecture".to_owned()).or_insert_with(|| "arm64".to_owned());
        }
        let mut wanted = Definition::new(zips.template(&self.artifacts.name), &hub.definition().parameters, &given)?;
        let warnings = if options.with_checks { self.preflight(&wanted.parameters).await? } else { Vec::new() };
        let members = if options.with_members { self.members(&wanted.parameters).await? } else { Members::default() };
        if !given.contains_key(SWEEP_CONCURRENCY) {
            self.size_for(&members, &mut wanted.parameters).await;
        }
        let trusted = self.trusted_principals(&hub, &wanted.parameters).await?;
        let mut plan = Plan { preview: Vec::new(), warnings, hub, wanted, members, trusted };
        plan.preview = self.preview(&plan, options.verbose)?;
        Ok(plan)
    }

    /// Raises a concurrency that is still the template's default.
    async fn size_for(&self, members: &Members<'_>, parameters: &mut Parameters) {
        let accounts = members.out_of_reach.len() + members.rollout.as_ref().map_or(0, |it| it.accounts.len());
        let is_default = parameters[SWEEP_CONCURRENCY] == MIN_CONCURRENCY.to_string();
        if is_default && sweep_concurrency(accounts, None) > MIN_CONCURRENCY {
            let quota = self.region.lambda_concurrency().await.ok().flatten();
            parameters.insert(SWEEP_CONCURRENCY.to_owned(), sweep_concurrency(accounts, quota).to_string());
        }
    }

    /// As the hub's output will be, so that the members can go first.
    async fn trusted_principals(&self, hub: &OwnStack, parameters: &Parameters) -> Result<Option<String>, Error> {
        let Some(id) = hub.deployed().map(|stack| &stack.info.id) else { return Ok(None) };
        let names = self.region.physical_ids(&id.id).await?;
        let arn = |role: &&str| Some(format!("arn:{}:iam::{}:role/{}", id.partition(), id.account, names.get(*role)?));
        let operators = parameters.get("Operators").filter(|it| !it.is_empty()).cloned().map(Some);
        Ok(READING_ROLES.iter().map(arn).chain(operators).collect::<Option<Vec<_>>>().map(|all| all.join(",")))
    }

    fn preview(&self, Plan { hub, wanted, members, trusted, .. }: &Plan, verbose: bool) -> Result<Vec<String>, Error> {
        let member = self.member_definition(&wanted.parameters, trusted.as_deref().unwrap_or("the hub's roles"))?;
        let (mut permissions, mut changes) = (Vec::new(), Vec::new());
        if !hub.is_at(wanted) {
            permissions.extend(preview::new_permissions("the hub", &hub.definition(), wanted, verbose)?);
            changes.push(self.heading(hub));
            changes.extend(preview::changes(&hub.definition(), wanted, verbose)?);
        }
        if let Some(rollout) = members.rollout.as_ref().filter(|it| !it.is_at(&member, &members.regions)) {
            let of_state = rollout
                .state
                .as_ref()
                .map(|it| Definition { template: it.template.clone(), parameters: it.parameters.clone() });
            let (now, regions) = (of_state.unwrap_or_default(), Vec::from_iter(members.regions.clone()).join(", "));
            permissions.extend(preview::new_permissions("each member", &now, &member, verbose)?);
            changes.extend(
                (!rollout.has_trusted_access)
                    .then(|| "Activate trusted access for StackSets in the organization".to_owned()),
            );
            changes.push(format!(
                "Roll out StackSet {} to {} account(s) in {regions}",
                rollout.set.name,
                rollout.accounts.len()
            ));
            changes.extend(preview::changes(&now, &member, verbose)?);
        }
        changes.extend(members.own.iter().filter(|stack| !stack.is_at(&member)).map(|stack| self.heading(stack)));
        Ok([permissions, changes].concat())
    }

    fn heading(&self, stack: &OwnStack) -> String {
        let verb = if stack.deployed().is_some() { "Update" } else { "Create" };
        format!("{verb} stack {} in {} {}", stack.name, self.account, stack.region.name)
    }

    /// In an upgrade the members go first, so that the hub never lacks a right that it needs.
    pub async fn apply(
        &self,
        Plan { hub, wanted, members, trusted, .. }: &Plan<'_>,
        zips: &Zips,
    ) -> Result<Installed, Error> {
        if let Some(trusted) = trusted {
            let failures = self.roll_out(members, &self.member_definition(&wanted.parameters, trusted)?).await?;
            if !failures.is_empty() {
                let next = "mend that or name the account in ExcludeAccounts, and deploy again";
                return Err(Error::Deploy(format!(
                    "the hub was left as it is, as a member failed: {}; {next}",
                    failures.join("; ")
                )));
            }
        }
        if !hub.is_at(wanted) {
            (self.tell)(&format!("uploading the functions to {}", self.artifacts.name));
            self.artifacts.upload_zips(zips).await?;
            (self.tell)(&format!("deploying stack {} in {}", self.name, self.region.name));
            hub.apply(wanted, &self.artifacts).await?;
        }
        let outputs = self.region.stack(self.name).await?.map(|stack| stack.outputs).unwrap_or_default();
        let member =
            self.member_definition(&wanted.parameters, outputs.get("TrustedPrincipals").map_or("", String::as_str))?;
        let failures = if trusted.is_none() { self.roll_out(members, &member).await? } else { Vec::new() };
        Ok(Installed {
            outputs,
            failures,
            commands_for_others: self.commands_for_others(members, "deploy", &member.parameters),
        })
    }

    /// For an upgrade: what is best run in other accounts before the hub changes.
    pub fn commands_to_run_first(&self, plan: &Plan) -> Result<Vec<String>, Error> {
        let Some(trusted) = plan.trusted.as_ref().filter(|_| plan.hub.template != plan.wanted.template) else {
            return Ok(Vec::new());
        };
        Ok(self.commands_for_others(
            &plan.members,
            "deploy",
            &self.member_definition(&plan.wanted.parameters, trusted)?.parameters,
        ))
    }

    pub async fn start_sweep(&self, installed: &Installed) -> Result<(), Error> {
        Ok(self.region.start_function(installed.outputs.get("SweepFunctionName").map_or("", String::as_str)).await?)
    }

    async fn member_stacks(&self, regions: &[String]) -> Result<Vec<OwnStack>, Error> {
        let name = self.member_name();
        futures::future::try_join_all(regions.iter().map(|it| OwnStack::find(self.session.region(it), &name))).await
    }

    pub async fn plan_member(
        &self,
        regions: &[String],
        given: &Parameters,
        verbose: bool,
    ) -> Result<MemberPlan, Error> {
        let stacks = self.member_stacks(regions).await?;
        let now = stacks.iter().find(|stack| stack.deployed().is_some()).map(OwnStack::definition).unwrap_or_default();
        let wanted = Definition::new(templates::MEMBER.to_owned(), &now.parameters, given)?;
        let mut preview = preview::new_permissions("this account", &now, &wanted, verbose)?;
        preview.extend(stacks.iter().filter(|stack| !stack.is_at(&wanted)).map(|stack| self.heading(stack)));
        preview.extend(preview::changes(&now, &wanted, verbose)?);
        Ok(MemberPlan { preview, stacks, wanted })
    }

    /// Returns what failed.
    pub async fn apply_member(&self, plan: &MemberPlan) -> Result<Vec<String>, Error> {
        let failures = self.apply_each(&plan.stacks, &plan.wanted).await;
        self.artifacts.delete_if_new().await.map(|()| failures)
    }
}

/// Three queues use it, and alerts need some of Lambda's quota too.
fn sweep_concurrency(accounts: usize, quota: Option<u64>) -> u64 {
    let wanted = (accounts as u64).div_ceil(ACCOUNTS_PER_INVOCATION);
    wanted.min(quota.map_or(wanted, |quota| quota / 4)).clamp(MIN_CONCURRENCY, 1000)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concurrency_follows_the_accounts_within_a_quarter_of_the_quota() {
        let cases = [(3, Some(1000)), (200, Some(1000)), (200, None), (200, Some(100)), (200, Some(4)), (9000, None)];
        assert_eq!(cases.map(|(accounts, quota)| sweep_concurrency(accounts, quota)), [2, 50, 50, 25, 2, 1000]);
    }
}
