//! An audit as one page that needs no script, and as one table.

use std::borrow::Borrow;

use askama::Template;
use chrono::{DateTime, Utc};
use driftfold_alerts::notice::time;
use driftfold_model::text::TerminalSafe;
use driftfold_model::{Decision, Target};
use driftfold_tracking::check_log::MAX_PAUSE;

use super::{Audit, AuditedException, AuditedFinding};
use crate::page::STYLE;

const COLUMNS: [&str; 16] = [
    "record",
    "account",
    "region",
    "stack",
    "from",
    "to",
    "subject",
    "detail",
    "id",
    "severity",
    "changed_by",
    "outcome",
    "decided_by",
    "reason",
    "until",
    "seconds_to_resolve",
];

#[derive(Template)]
#[template(path = "audit.html")]
struct Html<'a> {
    audit: &'a Audit,
}

impl Audit {
    pub fn html(&self) -> Result<String, String> {
        Html { audit: self }.render().map_err(|error| format!("cannot make the page: {error}"))
    }

    /// `record` says what a row is: checked, unchecked, outage, finding, exception or problem.
    pub fn csv(&self) -> Result<String, String> {
        let mut rows = vec![COLUMNS.map(str::to_owned).to_vec()];
        let mut add = |record: &str, place: [&str; 3], times: [Option<DateTime<Utc>>; 2], rest: &[&str]| {
            let times = times.map(|at| at.map(time).unwrap_or_default());
            let cells =
                [record].into_iter().chain(place).chain(times.iter().map(String::as_str)).chain(rest.iter().copied());
            rows.push(cells.chain(std::iter::repeat("")).take(COLUMNS.len()).map(str::to_owned).collect());
        };
        for (id, account) in &self.accounts {
            for outage in &account.outages {
                add("outage", [id, "", ""], [Some(outage.from), outage.to], &[&outage.scope, &outage.cause]);
            }
            for target in &account.stacks {
                for it in &target.checked {
                    let detail =
                        format!("{} check(s), {}", it.checks, if it.complete { "complete" } else { "with gaps" });
                    add("checked", place(&target.stack), [Some(it.from), Some(it.to)], &["", &detail]);
                }
                for it in &target.unchecked {
                    add("unchecked", place(&target.stack), [Some(it.from), Some(it.to)], &["", &it.cause]);
                }
            }
            for it @ AuditedFinding { id, label, summary, severity, .. } in &account.findings {
                let Decision { by, reason, until, .. } = it.decision.clone().unwrap_or_default();
                let [by, reason, until, seconds] =
                    [by, reason, until, it.seconds_to_resolve.map(|it| it.to_string())].map(Option::unwrap_or_default);
                let cells =
                    [label, summary, id, severity.name(), it.actor(), it.outcome(), &by, &reason, &until, &seconds];
                add("finding", place(&it.stack), [it.opened_at, it.resolved_at], &cells);
            }
        }
        for AuditedException { exception: it, ended_at } in &self.exceptions {
            let [account, region, stack] = [&it.account, &it.region, &it.stack].map(|it| it.as_deref().unwrap_or("*"));
            let [by, reason, until] = [&it.by, &it.reason, &it.until].map(|it| it.as_deref().unwrap_or_default());
            let cells = [&it.path, <&str>::from(it.kind), &it.id, "", "", "", by, reason, until];
            add("exception", [account, region, stack], [it.at, *ended_at], &cells);
        }
        self.problems.iter().for_each(|problem| add("problem", [""; 3], [None; 2], &["", problem]));
        crate::csv::table(&rows)
    }
}

fn place(target: &Target) -> [&str; 3] {
    [&target.account, &target.region, &target.name]
}

impl Html<'_> {
    fn minute(&self, at: impl Borrow<DateTime<Utc>>) -> String {
        at.borrow().format("%Y-%m-%d %H:%M").to_string()
    }

    fn length(&self, seconds: impl Borrow<i64>) -> String {
        match *seconds.borrow() / 60 {
            minutes @ ..120 => format!("{minutes} min"),
            minutes @ ..2880 => format!("{} h", minutes / 60),
            minutes => format!("{} days", minutes / 1440),
        }
    }

    fn inert(&self, text: impl AsRef<str>) -> String {
        TerminalSafe(text.as_ref()).to_string()
    }
}
