//! `driftfold terraform status`, for a terminal and as JSON, and a mapping's explanation.

use std::fmt::{self, Display, Formatter};

use chrono::{DateTime, Utc};
use driftfold_alerts::notice::time;
use driftfold_model::Severity;
use driftfold_model::text::TerminalSafe;
use driftfold_terraform::{CoverageGap, MappingExplanation, OwnerSource, Reconciliation, Row, Status, Upload};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::text::{BOLD, GREEN, RED, YELLOW, shortened};

/// More managed resources than this are only counted, unless all is asked for.
const MAX_MANAGED_LISTED: usize = 20;

/// The JSON output, so fields may be added but never removed.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct StatusReport<'a> {
    pub(crate) summary: Map<String, Value>,
    pub resources: Vec<Row<'a>>,
    pub coverage_gaps: Vec<CoverageGap>,
    places: Vec<AccountRegion<'a>>,
    pub(crate) states: Vec<&'a Upload>,
    #[serde(skip)]
    pub verbose: bool,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct AccountRegion<'a> {
    account: &'a str,
    region: &'a str,
    synced_at: Option<DateTime<Utc>>,
}

impl<'a> StatusReport<'a> {
    pub fn new(reconciliations: Vec<Reconciliation<'a>>, mut states: Vec<&'a Upload>) -> Self {
        let (mut resources, mut coverage_gaps, mut places) = (Vec::new(), Vec::new(), Vec::new());
        for Reconciliation { inventory, rows, gaps } in reconciliations {
            places.push(AccountRegion {
                account: &inventory.account,
                region: &inventory.region,
                synced_at: inventory.synced_at,
            });
            resources.extend(rows);
            coverage_gaps.extend(gaps);
        }
        resources.sort_by_key(|row| row.status);
        coverage_gaps.sort();
        coverage_gaps.dedup();
        states.sort_by_key(|upload| (&upload.label, &upload.id));
        states.dedup_by_key(|upload| &upload.id);
        let count = |status| resources.iter().filter(|row| row.status == status).count();
        let name = |status| json!(status).as_str().unwrap_or_default().to_owned();
        let mut summary: Map<_, _> = Status::ALL.into_iter().map(|it| (name(it), count(it).into())).collect();
        summary.insert("driftUnknown".to_owned(), resources.iter().filter(|row| row.drift_unknown).count().into());
        summary.insert("redacted".to_owned(), states.iter().map(|upload| upload.redacted).sum::<usize>().into());
        Self { summary, resources, coverage_gaps, places, states, verbose: false }
    }

    pub fn has_findings(&self) -> bool {
        self.resources.iter().any(|row| row.status <= Status::StateOnly && !row.ignored)
    }

    pub fn has_gaps(&self) -> bool {
        !self.coverage_gaps.is_empty()
            || self.resources.iter().any(|it| it.status == Status::Undetermined || it.drift_unknown)
    }

    pub(crate) fn oldest_sync(&self) -> Option<DateTime<Utc>> {
        self.places.iter().filter_map(|place| place.synced_at).min()
    }

    fn has_one_account(&self) -> bool {
        self.places.windows(2).all(|pair| pair[0].account == pair[1].account)
    }

    fn row(&self, out: &mut Formatter, row: &Row) -> fmt::Result {
        let account = if self.has_one_account() { String::new() } else { format!("{} ", row.account) };
        writeln!(
            out,
            "  {BOLD}{}{BOLD:#} {} ({account}{})",
            TerminalSafe(row.type_name),
            TerminalSafe(&row.id),
            TerminalSafe(row.region)
        )?;
        let source = |source| match source {
            OwnerSource::Command => "set by a command",
            OwnerSource::Tag => "from a tag",
            OwnerSource::CloudTrail => "who made it, by CloudTrail",
        };
        let is_unclaimed = row.address.is_none() && row.status <= Status::Undetermined;
        let facts = [
            row.address.zip(row.label).map(|(address, label)| format!("{address} in \"{label}\"")),
            row.matched_by.map(|kind| format!("matched by its {}", kind.label())),
            row.stack.filter(|_| row.address.is_none()).map(|stack| format!("stack resource {stack}")),
            row.owner.as_ref().filter(|_| is_unclaimed).map(|it| format!("owner {} ({})", it.name, source(it.source))),
            row.first_seen.filter(|_| is_unclaimed).map(|at| format!("first seen {}", at.date_naive())),
            row.ignored.then(|| "ignored".to_owned()),
            (!row.ignored_diff.is_empty()).then(|| format!("{} difference(s) ignored", row.ignored_diff.len())),
            (!row.not_compared.is_empty()).then(|| format!("not compared: {}", row.not_compared.join(", "))),
            row.note.clone(),
        ];
        writeln!(out, "      {}", TerminalSafe(&facts.into_iter().flatten().collect::<Vec<_>>().join("; ")))?;
        let shown =
            |value: &Value| if value.is_null() { "(absent)".to_owned() } else { shortened(value, self.verbose) };
        row.diff.iter().try_for_each(|it| {
            let mark = if it.severity == Severity::High { format!(" {RED}high{RED:#}") } else { String::new() };
            writeln!(
                out,
                "      {}{mark}: {} → {}",
                TerminalSafe(&it.path),
                TerminalSafe(&shown(&it.state)),
                TerminalSafe(&shown(&it.live))
            )
        })
    }
}

impl Display for StatusReport<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let places = self.places.iter().map(|place| place.region).collect::<Vec<_>>().join(", ");
        let scope = match self.places.first().filter(|_| self.has_one_account()) {
            Some(first) => format!("account {} ({places})", first.account),
            None => format!("{} accounts and regions", self.places.len()),
        };
        writeln!(out, "{BOLD}=== terraform status: {} ==={BOLD:#}", TerminalSafe(&scope))?;
        let age = self.oldest_sync().map(|at| format!("Read at {} or later. ", time(at))).unwrap_or_default();
        writeln!(out, "{age}{} state(s), with {} attribute(s) redacted.", self.states.len(), self.summary["redacted"])?;
        let mut counts = Vec::new();
        for (status, style, meaning) in [
            (Status::Drifted, RED, "state → live"),
            (Status::Unmanaged, YELLOW, "live, and in no state or stack"),
            (Status::StateOnly, RED, "in a state, and gone from AWS"),
            (Status::Undetermined, YELLOW, "something could not be read"),
            (Status::Managed, GREEN, "in a state, with no difference found"),
            (Status::ManagedElsewhere, BOLD, "in a stack"),
            (Status::AwsDefault, BOLD, "nobody needs to manage these"),
        ] {
            let rows: Vec<&Row> = self.resources.iter().filter(|row| row.status == status).collect();
            counts.extend(
                (status <= Status::StateOnly || !rows.is_empty()).then(|| format!("{} {}", rows.len(), status.label())),
            );
            let is_whole = self.verbose
                || status < Status::Managed
                || status == Status::Managed && rows.len() <= MAX_MANAGED_LISTED;
            let listed: Vec<&&Row> = rows.iter().filter(|row| is_whole || row.drift_unknown).collect();
            if !listed.is_empty() {
                let rest = if listed.len() < rows.len() { "; --verbose lists them all" } else { "" };
                let (initial, label) = status.label().split_at(1);
                writeln!(
                    out,
                    "\n{style}[{}{label}: {}]{style:#} ({meaning}{rest})",
                    initial.to_uppercase(),
                    rows.len()
                )?;
            }
            listed.into_iter().try_for_each(|row| self.row(out, row))?;
        }
        if !self.coverage_gaps.is_empty() {
            writeln!(out, "\n{YELLOW}[Coverage gaps: {}]{YELLOW:#}", self.coverage_gaps.len())?;
        }
        for CoverageGap { account, region, type_name, detail, .. } in &self.coverage_gaps {
            let place = [type_name.as_ref(), Some(account).filter(|_| !self.has_one_account()), region.as_ref()];
            let place = place.into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join(" ");
            writeln!(out, "  {}", TerminalSafe(format!("{place}: {detail}").trim_start_matches(": ")))?;
        }
        let unknown = self.resources.iter().filter(|row| row.drift_unknown).count();
        counts.extend((unknown > 0).then(|| format!("{unknown} of them with unknown drift")));
        write!(out, "\n{}", counts.join(", "))
    }
}

pub struct ExplainedMapping<'a>(pub &'a MappingExplanation);

impl Display for ExplainedMapping<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let MappingExplanation { terraform_type, resource_type, import_id, attributes, unmapped, problems } = self.0;
        writeln!(
            out,
            "{BOLD}{}{BOLD:#}\n  read as: {resource_type}\n  import id: {import_id}",
            TerminalSafe(terraform_type)
        )?;
        writeln!(out, "\n{BOLD}Attributes{BOLD:#}")?;
        attributes.iter().try_for_each(|(name, source)| writeln!(out, "  {name}: {source}"))?;
        [("Neither compared nor written", unmapped), ("Faults of the mapping", problems)]
            .into_iter()
            .filter(|(_, list)| !list.is_empty())
            .try_for_each(|(title, list)| writeln!(out, "\n{BOLD}{title}{BOLD:#}\n  {}", list.join(", ")))
    }
}
