//! The estate on one page, which makes no request. The overview is rendered here, and the lists by its script.

mod chart;
mod decisions;
mod findings;
mod overview;
mod resources;
mod shares;

use std::collections::BTreeMap;

use askama::Template;
use base64::prelude::{BASE64_STANDARD, Engine};
use chrono::{DateTime, Utc};
use driftfold_alerts::notice::time;
use driftfold_inventory::ecs::{Survey, UNDETERMINED};
use driftfold_model::text::TerminalSafe;
use driftfold_terraform::Workspace;
use driftfold_tracking::exception::Exception;
use driftfold_tracking::history::Entry;
use sha2::{Digest, Sha256};

use self::chart::Chart;
use self::decisions::Decisions;
use self::findings::Findings;
use self::overview::Overview;
use self::resources::Resources;
use self::shares::AccountShare;
pub use self::shares::RegionShares;
use crate::target_report::TargetReport;
use crate::terraform::StatusReport;
use crate::triage::Cause;

pub(crate) const STYLE: &str = include_str!("../../templates/page.css");
/// One module, in the order in which its parts use each other.
const SCRIPT: &str = concat!(
    include_str!("../../templates/scripts/dom.js"),
    include_str!("../../templates/scripts/filters.js"),
    include_str!("../../templates/scripts/findings.js"),
    include_str!("../../templates/scripts/triage.js"),
    include_str!("../../templates/scripts/exceptions.js"),
    include_str!("../../templates/scripts/stacks.js"),
    include_str!("../../templates/scripts/imports.js"),
    include_str!("../../templates/scripts/terraform.js"),
    include_str!("../../templates/scripts/ecs.js"),
    include_str!("../../templates/scripts/main.js"),
);

pub struct Page<'a> {
    /// Where it all came from.
    pub source: &'a str,
    pub made_at: DateTime<Utc>,
    pub stacks: &'a [TargetReport],
    pub history: &'a History,
    /// One for each account.
    pub terraform: Vec<(StatusReport<'a>, &'a [Workspace])>,
    /// Terraform's ignored findings and gaps, which are listed beside those of the stacks.
    pub set_aside: &'a [TargetReport],
    pub causes: Vec<Cause<'a>>,
    pub exceptions: &'a [Exception],
    /// For `--store`.
    pub store: &'a str,
    /// The results are in that store, so a cause can be settled there.
    pub is_stored: bool,
    pub surveys: &'a [Survey],
    /// By account.
    pub shares: &'a BTreeMap<String, RegionShares>,
    /// What could not be read.
    pub problems: &'a [String],
}

#[derive(Debug, Default)]
pub struct History {
    /// Newest first.
    pub entries: Vec<Entry>,
    /// They are all that happened from then until the stacks' results. `None` when those are not the service's.
    pub whole_since: Option<DateTime<Utc>>,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Html<'a> {
    page: &'a Page<'a>,
    policy: String,
    overview: Overview<'a>,
    chart: Option<Chart>,
    findings: Findings<'a>,
    decisions: Decisions<'a>,
    resources: Resources<'a>,
    shares: Vec<AccountShare<'a>>,
}

impl Page<'_> {
    pub fn html(&self) -> Result<String, String> {
        let [style, script] = [STYLE, SCRIPT].map(|text| BASE64_STANDARD.encode(Sha256::digest(text)));
        let policy = format!(
            "default-src 'none'; script-src 'sha256-{script}'; style-src 'sha256-{style}'; img-src data:; \
             base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
        );
        let overview = Overview::of(self.stacks);
        let html = Html {
            page: self,
            policy,
            chart: Chart::of(self.history, overview.all.open, self.made_at),
            overview,
            findings: Findings::of(self.stacks.iter().chain(self.set_aside), &self.history.entries),
            decisions: Decisions::of(self),
            shares: self.shares.iter().filter_map(|(account, regions)| AccountShare::of(account, regions)).collect(),
            resources: Resources::of(&self.terraform),
        };
        html.render().map_err(|error| format!("cannot make the page: {error}"))
    }

    fn services(&self) -> usize {
        self.surveys.iter().flat_map(|survey| &survey.clusters).map(|cluster| cluster.services.len()).sum()
    }
}

impl Html<'_> {
    /// `12,345`.
    fn number(&self, count: impl std::borrow::Borrow<usize>) -> String {
        let digits = count.borrow().to_string();
        let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
        groups.collect::<Vec<_>>().join(",")
    }

    fn counted(&self, count: impl std::borrow::Borrow<usize>, noun: &str) -> String {
        match *count.borrow() {
            0 => format!("no {noun}s"),
            1 => format!("1 {noun}"),
            count => format!("{} {noun}s", self.number(count)),
        }
    }

    fn instant(&self, at: impl std::borrow::Borrow<DateTime<Utc>>) -> String {
        time(*at.borrow())
    }

    fn inert(&self, text: impl AsRef<str>) -> String {
        TerminalSafe(text.as_ref()).to_string()
    }
}
