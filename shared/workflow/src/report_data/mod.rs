//! All that a report shows. What cannot be read is listed in it, and stops nothing else.

mod reporter;
mod stacks;

use std::collections::BTreeMap;

use chrono::Utc;
use driftfold_alerts::alert::Commands;
use driftfold_inventory::account::InventoryBaseline;
use driftfold_inventory::ecs::Survey;
use driftfold_model::{GLOBAL, Scan, Source, Target};
use driftfold_report::TargetReport;
use driftfold_report::page::{History, Page, RegionShares};
use driftfold_report::terraform::StatusReport;
use driftfold_report::triage::Cause;
use driftfold_store::Store;
use driftfold_terraform::Inventory;
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::exception::Exception;

pub use self::reporter::Reporter;
pub use self::stacks::has_results;
use crate::error::Error;
use crate::exceptions::ExceptionList;
use crate::select::Scope;
use crate::service::StoredSurvey;
use crate::service::configuration::{CONFIGURATION, Configuration, ignore_rules_or_last_good};
use crate::service::directory::Directory;
use crate::service::stored::last_scans;
use crate::terraform::Account;

/// Where the service keeps the page.
pub const PAGE_KEY: &str = "report/index.html";

#[derive(Default)]
pub struct ReportData {
    pub source: String,
    pub stacks: Vec<TargetReport>,
    pub terraform: Vec<(Account, Vec<Inventory>)>,
    pub surveys: Vec<Survey>,
    pub problems: Vec<String>,
    shares: BTreeMap<String, RegionShares>,
    history: History,
    /// The service's last results for Terraform. The page works its own rows out anew.
    terraform_scans: Vec<Scan>,
    exceptions: Vec<Exception>,
    directory: Directory,
    /// Where the commands that the page offers find the store.
    store_url: String,
    /// The results are the service's, and so in the store.
    is_stored: bool,
}

impl ReportData {
    /// What the service last saw.
    pub async fn stored(store: &Store, scope: Scope<'_>) -> Result<Self, Error> {
        let source = format!("The last results in {}", store.locate("").trim_end_matches('/'));
        let mut data = Self { source, is_stored: true, ..Self::default() };
        data.add_stored_stacks(store, scope).await?;
        data.add_other_scans(store, scope).await;
        data.add_history(store, scope, true).await;
        data.add_stored_terraform(store, scope).await;
        data.add_stored_surveys(store, scope).await;
        data.add_shares(store, scope).await;
        let configuration = store.state::<Configuration>(CONFIGURATION).await;
        let configuration = data.tolerate("Mistakes in the configuration are not shown", configuration);
        data.add_problems(configuration.iter().flat_map(Configuration::problems));
        Ok(data)
    }

    fn add_problems(&mut self, problems: impl IntoIterator<Item = String>) {
        for problem in problems {
            if !self.problems.contains(&problem) {
                self.problems.push(problem);
            }
        }
    }

    /// What comes of an attempt, or else a line among the problems.
    pub fn tolerate<T>(&mut self, what: &str, attempt: Result<T, impl std::fmt::Display>) -> Option<T> {
        attempt.inspect_err(|error| self.problems.push(format!("{what}: {error}"))).ok()
    }

    /// Those that are not of a stack.
    async fn add_other_scans(&mut self, store: &Store, scope: Scope<'_>) {
        let mut sources = <Source as strum::VariantArray>::VARIANTS.to_vec();
        sources.retain(|source| *source != Source::Stack);
        let is_wanted =
            |target: &Target| scope(&target.account, Some(target.region.as_str()).filter(|it| *it != GLOBAL));
        let scans = self.tolerate("Some findings are not shown", last_scans(store, &sources, is_wanted).await);
        for (target, scan) in scans.into_iter().flatten() {
            match scan {
                Ok(scan) if target.source == Source::Terraform => self.terraform_scans.push(scan),
                Ok(scan) if scan.findings.is_empty() => {}
                Ok(scan) => self.stacks.push(TargetReport::of(scan)),
                Err(error) => self.stacks.push(TargetReport::failed(target, error.to_string())),
            }
        }
    }

    pub async fn add_stored_terraform(&mut self, store: &Store, scope: Scope<'_>) {
        const WHAT: &str = "Terraform is not shown in full";
        let mut places = self.tolerate(WHAT, store.inventories().await).unwrap_or_default();
        places.retain(|(account, region)| scope(account, Some(region.as_str()).filter(|it| *it != GLOBAL)));
        let Some(uploads) = self.tolerate(WHAT, store.uploads().await) else { return };
        // With no state, all of an inventory would seem unmanaged.
        places.retain(|(account, _)| uploads.current().any(|it| it.account.as_ref().is_none_or(|own| own == account)));
        if places.is_empty() {
            return;
        }
        let Some((rules, problem)) = self.tolerate(WHAT, ignore_rules_or_last_good(store).await) else { return };
        self.add_problems(problem);
        for places in places.chunk_by(|one, other| one.0 == other.0) {
            let account = self.tolerate(WHAT, Account::load_with(store, &places[0].0, rules.clone(), &uploads).await);
            let Some(account) = account else { continue };
            let mut inventories = Vec::new();
            for (account, region) in places {
                let inventory = self.tolerate(WHAT, store.inventory(account, region).await);
                inventories.extend(inventory.filter(|inventory| inventory.synced_at.is_some()));
            }
            if !(inventories.is_empty() && account.workspaces.is_empty()) {
                self.terraform.push((account, inventories));
            }
        }
    }

    pub async fn add_stored_surveys(&mut self, store: &Store, scope: Scope<'_>) {
        const WHAT: &str = "ECS is not shown in full";
        for name in self.tolerate(WHAT, store.state_names::<StoredSurvey>().await).unwrap_or_default() {
            if name.split_once('-').is_some_and(|(account, region)| scope(account, Some(region))) {
                let stored = self.tolerate(WHAT, store.state::<StoredSurvey>(&name).await);
                self.surveys.extend(stored.map(|stored| stored.survey));
            }
        }
    }

    async fn add_shares(&mut self, store: &Store, scope: Scope<'_>) {
        const WHAT: &str = "The share under code is not shown in full";
        for name in self.tolerate(WHAT, store.state_names::<InventoryBaseline>().await).unwrap_or_default() {
            let Some((account, region)) = name.split_once('-') else { continue };
            if scope(account, Some(region).filter(|it| *it != GLOBAL)) {
                let baseline = self.tolerate(WHAT, store.state::<InventoryBaseline>(&name).await);
                self.shares.entry(account.to_owned()).or_default().extend(baseline.map(|baseline| baseline.shares));
            }
        }
    }

    /// After the results. A rule that was made since a check takes effect at once.
    pub async fn add_decisions(&mut self, store: &Store, scope: Scope<'_>) {
        const WHAT: &str = "The exceptions are not shown in full";
        self.directory = self.tolerate("Teams are not shown", Directory::load(store, "").await).unwrap_or_default();
        let Some((stored, problem)) = self.tolerate(WHAT, ignore_rules_or_last_good(store).await) else { return };
        self.add_problems(problem);
        let mut rules = IgnoreRules::default();
        rules.merge(stored, Utc::now());
        for scan in self.stacks.iter_mut().filter_map(|it| it.result.as_mut()).chain(&mut self.terraform_scans) {
            rules.apply(&scan.target, &mut scan.findings);
        }
        let list = ExceptionList::load(store, &rules, &Vec::from_iter(self.scans()), false, scope).await;
        let list = self.tolerate(WHAT, list).unwrap_or_default();
        self.add_problems(list.problems.iter().map(|problem| format!("{WHAT}: {problem}")));
        self.exceptions = list.all.into_iter().map(|(exception, _)| exception).collect();
    }

    fn scans(&self) -> impl Iterator<Item = &Scan> {
        self.stacks.iter().filter_map(|report| report.result.as_ref()).chain(&self.terraform_scans)
    }

    /// `role_in` gives the role through which an account is read.
    pub fn add_commands<'r>(&mut self, store: &str, hub_profile: &str, role_in: impl Fn(&str) -> Option<&'r str>) {
        store.clone_into(&mut self.store_url);
        for TargetReport { target, commands, .. } in &mut self.stacks {
            *commands = Some(Commands::new(target, store, role_in(&target.account), hub_profile));
        }
    }

    pub fn html(&self) -> Result<String, Error> {
        let mut set_aside = Vec::new();
        let terraform = self.terraform.iter().map(|(account, inventories)| {
            let reconciled: Vec<_> = inventories.iter().map(|inventory| account.reconcile(inventory)).collect();
            set_aside.extend(reconciled.iter().map(|it| TargetReport::of(it.ignored_and_gaps())));
            let uploads = account.workspaces.iter().map(|workspace| &workspace.upload).collect();
            (StatusReport::new(reconciled, uploads), &account.workspaces[..])
        });
        let terraform = terraform.collect();
        let Self { source, stacks, surveys, problems, history, shares, .. } = self;
        let page = Page {
            source,
            made_at: Utc::now(),
            stacks,
            history,
            terraform,
            set_aside: &set_aside,
            causes: Cause::all(self.scans().flat_map(|scan| self.directory.open_in(scan))),
            exceptions: &self.exceptions,
            store: &self.store_url,
            is_stored: self.is_stored,
            surveys,
            shares,
            problems,
        };
        page.html().map_err(Error::Rendering)
    }

    pub fn csv(&self) -> Result<String, Error> {
        let places = self.terraform.iter().flat_map(|(account, all)| all.iter().map(|it| account.reconcile(it)));
        let terraform = places.map(|reconciled| {
            let problem =
                reconciled.gaps.first().map(|gap| format!("{} gap(s), such as: {}", reconciled.gaps.len(), gap.detail));
            let result = reconciled.scan(reconciled.inventory.synced_at.unwrap_or_default());
            TargetReport { problem, ..TargetReport::of(result) }
        });
        let problems = self.problems.iter().map(|problem| TargetReport::failed(Default::default(), problem.clone()));
        let others: Vec<TargetReport> = terraform.chain(problems).collect();
        driftfold_report::csv::document(self.stacks.iter().chain(&others)).map_err(Error::Rendering)
    }
}
