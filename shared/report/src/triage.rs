//! Open findings by cause: the same change, by the same actor.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

use chrono::{DateTime, Utc};
use driftfold_alerts::alert::summary::cause_of;
use driftfold_alerts::notice::time;
use driftfold_alerts::sentence::what_happened;
use driftfold_drift::diff::fingerprint::value_hash;
use driftfold_model::text::TerminalSafe;
use driftfold_model::value::short_digest;
use driftfold_model::{Finding, Severity, Target};
use serde::Serialize;

use crate::text::{BOLD, RED, YELLOW, shortened};

/// A row's id has this many for its cause, and as many for its findings and their values.
pub const CAUSE_DIGITS: usize = 8;
const MAX_EXAMPLES: usize = 3;

#[derive(Clone, Serialize)]
pub struct OpenFinding<'a> {
    #[serde(rename = "stack")]
    pub target: &'a Target,
    #[serde(flatten)]
    pub finding: &'a Finding,
    /// The finding's own, or else that of its stack or account.
    #[serde(skip)]
    pub team: Option<&'a str>,
}

/// An element of `triage --json`, so fields may be added but never removed.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Cause<'a> {
    pub id: String,
    pub cause: String,
    pub actor: Option<&'a str>,
    pub severity: Severity,
    /// None of the findings is confirmed.
    pub potential: bool,
    pub count: usize,
    pub accounts: BTreeSet<&'a str>,
    pub teams: BTreeSet<&'a str>,
    /// When the oldest was opened.
    pub opened_at: Option<DateTime<Utc>>,
    pub findings: Vec<OpenFinding<'a>>,
}

impl OpenFinding<'_> {
    pub fn place(&self) -> String {
        let Self { target, finding, .. } = self;
        format!("{} {} {} {}", target.account, target.region, target.title(), finding.label(&target.name))
    }
}

impl<'a> Cause<'a> {
    /// The most urgent first.
    pub fn all(open: impl IntoIterator<Item = OpenFinding<'a>>) -> Vec<Self> {
        let mut groups = BTreeMap::<_, Vec<OpenFinding>>::new();
        for it in open {
            let actor = it.finding.changed_by.as_ref().and_then(|by| by.actor.as_deref());
            groups.entry((cause_of(it.finding), actor)).or_default().push(it);
        }
        let mut causes: Vec<Self> =
            groups.into_iter().map(|((cause, actor), all)| Self::of(cause, actor, all)).collect();
        causes.sort_by_key(|it| (Reverse(it.severity), it.potential, Reverse(it.count), it.opened_at));
        causes
    }

    fn of(cause: String, actor: Option<&'a str>, mut findings: Vec<OpenFinding<'a>>) -> Self {
        findings.sort_by_key(|it| (Reverse(it.finding.severity), it.target, &it.finding.id));
        let values: String = findings.iter().flat_map(|it| [it.finding.id.clone(), value_hash(it.finding)]).collect();
        Self {
            id: [format!("{cause}\n{actor:?}"), values].map(|text| short_digest(text, CAUSE_DIGITS)).join("-"),
            severity: findings.iter().map(|it| it.finding.severity).max().unwrap_or_default(),
            potential: findings.iter().all(|it| it.finding.is_potential()),
            count: findings.len(),
            accounts: findings.iter().map(|it| it.target.account.as_str()).collect(),
            teams: findings.iter().filter_map(|it| it.team).collect(),
            opened_at: findings.iter().filter_map(|it| it.finding.opened_at).min(),
            cause,
            actor,
            findings,
        }
    }
}

pub struct CauseLines<'a> {
    pub cause: &'a Cause<'a>,
    /// Every finding, with its value.
    pub verbose: bool,
}

impl Display for CauseLines<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Cause { id, cause, actor, severity, potential, count, accounts, opened_at, findings, .. } = self.cause;
        let style = if *severity == Severity::High { RED } else { YELLOW };
        write!(out, "{id}  {style}{:<6}{style:#}  {BOLD}{}{BOLD:#}", severity.name(), TerminalSafe(cause))?;
        actor.iter().try_for_each(|actor| write!(out, ", by {}", TerminalSafe(actor)))?;
        write!(
            out,
            ": {count} {}finding(s) in {} account(s)",
            if *potential { "potential " } else { "" },
            accounts.len()
        )?;
        opened_at.iter().try_for_each(|at| write!(out, ", since {}", time(*at)))?;
        let shown = if self.verbose { *count } else { MAX_EXAMPLES.min(*count) };
        for open @ OpenFinding { finding, .. } in &findings[..shown] {
            write!(out, "\n    {}: {}", TerminalSafe(&open.place()), TerminalSafe(&what_happened(finding)))?;
            if let Some(value) = finding.actual().filter(|it| self.verbose && (it.is_object() || it.is_array())) {
                write!(out, "\n        {}", TerminalSafe(&shortened(value, true)))?;
            }
        }
        if shown < *count { write!(out, "\n    and {} more", count - shown) } else { Ok(()) }
    }
}
