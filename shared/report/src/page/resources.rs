//! The comparison with Terraform, as `terraform.js` and `imports.js` take it.

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use driftfold_model::{GLOBAL, Severity, Source, Target};
use driftfold_terraform::{CoverageGap, Difference, Piece, Row, Status, Workspace, heading, pieces};
use serde::Serialize;

use crate::hunks::{self, Hunk};
use crate::terraform::StatusReport;

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Resources<'a> {
    /// Account by account, each in the order of its import blocks.
    rows: Vec<Shown<'a>>,
    gaps: Vec<&'a CoverageGap>,
    /// By account, and by the one region of a document: `""` for none, and `*` for several.
    headings: BTreeMap<&'a str, BTreeMap<&'a str, String>>,
    /// Of each state, by its id.
    #[serde(skip)]
    pub redacted: BTreeMap<&'a str, usize>,
    #[serde(skip)]
    pub oldest: Option<DateTime<Utc>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Shown<'a> {
    #[serde(flatten)]
    row: Row<'a>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    changes: Vec<Change<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    matched_as: Option<&'static str>,
    /// Only a row that can be selected has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    piece: Option<Piece>,
    /// The ids of its open findings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    findings: Vec<String>,
    /// The position of the row that it is a part of.
    #[serde(skip_serializing_if = "Option::is_none")]
    part_of: Option<usize>,
}

#[derive(Serialize)]
struct Change<'a> {
    path: &'a str,
    severity: Severity,
    ignored: bool,
    hunks: Vec<Hunk>,
}

impl<'a> Resources<'a> {
    pub fn of(accounts: &'a [(StatusReport<'a>, &'a [Workspace])]) -> Self {
        let mut all = Self::default();
        for (report, workspaces) in accounts {
            let (rows, start): (Vec<&Row>, _) = (report.resources.iter().collect(), all.rows.len());
            for ((row, piece), whole) in rows.iter().zip(pieces(&rows, workspaces)).zip(Row::wholes(&rows)) {
                let changes = row
                    .diff
                    .iter()
                    .map(|it| change(it, false))
                    .chain(row.ignored_diff.iter().map(|it| change(it, true)));
                let findings = row.findings(&Target::new(Source::Terraform, row.account, row.region));
                all.rows.push(Shown {
                    findings: findings.into_iter().filter(|it| it.is_drift()).map(|it| it.id).collect(),
                    row: Row::clone(row).without_differences(),
                    changes: changes.collect(),
                    matched_as: row.matched_by.map(|kind| kind.label()),
                    piece: row.is_unclaimed().then_some(piece),
                    part_of: whole.map(|at| start + at),
                });
            }
            all.headings.extend(rows.first().map(|row| (row.account, headings(row.account, &rows))));
            all.gaps.extend(&report.coverage_gaps);
            all.redacted.extend(report.states.iter().map(|upload| (upload.id.as_str(), upload.redacted)));
            all.oldest = all.oldest.into_iter().chain(report.oldest_sync()).min();
        }
        all
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() && self.gaps.is_empty() && self.oldest.is_none()
    }

    /// How many someone should look at.
    pub fn open(&self) -> usize {
        self.rows.iter().filter(|it| it.row.status <= Status::StateOnly && !it.row.ignored).count()
    }

    pub fn redacted_in_all(&self) -> usize {
        self.redacted.values().sum()
    }
}

fn change(difference: &Difference, ignored: bool) -> Change<'_> {
    let [state, live] = [&difference.state, &difference.live].map(|side| Some(side).filter(|it| !it.is_null()));
    Change { path: &difference.path, severity: difference.severity, ignored, hunks: hunks::between(state, live) }
}

fn headings<'a>(account: &str, rows: &[&Row<'a>]) -> BTreeMap<&'a str, String> {
    let regions: BTreeSet<&str> = rows.iter().map(|row| row.region).filter(|region| *region != GLOBAL).collect();
    let each = regions.iter().map(|region| (*region, heading(account, &[*region].into())));
    each.chain([("", heading(account, &BTreeSet::new())), ("*", heading(account, &regions))]).collect()
}
