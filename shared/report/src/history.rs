//! A history entry, for a terminal.

use std::fmt::{self, Display, Formatter};

use driftfold_alerts::notice::{actor_text, time};
use driftfold_model::Finding;
use driftfold_model::text::TerminalSafe;
use driftfold_tracking::history::{Entry, Event};

use crate::revert::outcome;
use crate::text::{BOLD, shortened};

pub struct HistoryLine<'a> {
    pub entry: &'a Entry,
    pub verbose: bool,
}

impl Display for HistoryLine<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Entry { target, attribution, event } = self.entry;
        let by = &attribution.by;
        let what = match event {
            Event::Check { trigger, .. } => format!("found by {}", trigger.label()),
            Event::Birth { born, findings, .. } if born.is_empty() && !findings.is_empty() => {
                "accepted as a deploy's own work".to_owned()
            }
            Event::Birth { born, updated, .. } => {
                format!("a deploy made the baseline of {} resource(s), and moved that of {}", born.len(), updated.len())
            }
            Event::Record { .. } => format!("recorded by {by}"),
            Event::Ignore { until: Some(until), .. } => format!("ignored until {until} by {by}"),
            Event::Ignore { .. } => format!("ignored by {by}"),
            Event::Revert { .. } => format!("reverted by {by}"),
            Event::Archive { baseline: Some(place), .. } => {
                format!("the stack was deleted, and its baseline is in {place}")
            }
            Event::Archive { .. } => "the stack was deleted".to_owned(),
            Event::Withdraw { exception } => format!("the exception for {} was removed by {by}", exception.path),
            Event::Renew { exception, until } => {
                format!("the exception for {} was renewed until {until} by {by}", exception.path)
            }
        };
        let reason = attribution.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        let place = format!("{} ({} {})", target.title(), target.account, target.region);
        write!(
            out,
            "{BOLD}{}  {}{BOLD:#}  {}{}",
            time(attribution.at),
            TerminalSafe(&place),
            TerminalSafe(&what),
            TerminalSafe(&reason)
        )?;
        let mut row = |verb: &str, finding: &Finding, text: String| {
            let label = finding.label(&target.name);
            write!(
                out,
                "\n  {verb:<8}  {}  {}{}",
                TerminalSafe(&finding.id),
                TerminalSafe(&label),
                TerminalSafe(&text)
            )?;
            finding.changed_by.iter().try_for_each(|by| write!(out, "\n{:12}{}", "", actor_text(by)))
        };
        match event {
            Event::Check { findings, .. } => findings.iter().try_for_each(|it| {
                let why = it.resolution.map(|why| format!(", as {}", why.label()));
                row(it.kind.name(), &it.finding, why.unwrap_or_else(|| self.change(&it.finding)))
            }),
            Event::Birth { findings, .. } | Event::Record { findings } => {
                findings.iter().try_for_each(|finding| row("accepted", finding, self.change(finding)))
            }
            Event::Ignore { findings, .. } => findings.iter().try_for_each(|it| row("ignored", it, self.change(it))),
            Event::Revert { ops } => {
                ops.iter().try_for_each(|op| row("reverted", &op.finding, format!(" {}", outcome(op, self.verbose))))
            }
            Event::Archive { .. } | Event::Withdraw { .. } | Event::Renew { .. } => Ok(()),
        }
    }
}

impl HistoryLine<'_> {
    fn change(&self, finding: &Finding) -> String {
        let shown = |value: Option<_>| value.map_or("(absent)".to_owned(), |it| shortened(it, self.verbose));
        match (finding.desired(), finding.actual()) {
            (None, None) => finding.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default(),
            (before, after) => format!(": {} → {}", shown(before), shown(after)),
        }
    }
}
