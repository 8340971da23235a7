use std::pin::pin;

use chrono::{DateTime, Utc};
use driftfold_model::StackId;
use driftfold_report::history::HistoryLine;
use driftfold_store::Store;
use driftfold_workflow::select::matches;
use futures::StreamExt;

use super::Outcome;
use crate::args::{Arguments, History};
use crate::console::{Console, Exit};

/// An entry that cannot be read is an error, and hides no other.
pub(super) async fn run(options: &History, arguments: &Arguments, store: &Store, console: &Console) -> Outcome<Exit> {
    let pattern = options.stack.as_deref().unwrap_or("*");
    let is_wanted = |stack: &StackId| {
        let fits = |wanted: &Option<String>, value: &String| wanted.as_ref().is_none_or(|wanted| wanted == value);
        matches(pattern, &stack.name)
            && fits(&arguments.account, &stack.account)
            && fits(&arguments.region, &stack.region)
    };
    let period = options.since.unwrap_or(DateTime::<Utc>::MIN_UTC)..options.until.unwrap_or(DateTime::<Utc>::MAX_UTC);
    if period.is_empty() {
        return Err("--since is after --until; swap them".into());
    }
    let name_start = pattern.split(['*', '?']).next().unwrap_or_default();
    let mut newest_first = pin!(store.history(name_start, is_wanted, period).await?);
    let (mut entries, mut exit) = (Vec::new(), Exit::Success);
    while let Some(entry) = newest_first.next().await {
        let Ok(mut entry) = entry.inspect_err(|error| exit = console.error(&error.to_string())) else { continue };
        if !options.findings.ids.is_empty() && !entry.event.narrow_to(&options.findings.ids) {
            continue;
        }
        if entries.len() == options.limit.get() {
            console.note(&format!("these are the last {} entries; --limit shows more", options.limit));
            break;
        }
        entries.push(entry);
    }
    entries.reverse();
    console.json(&entries);
    if entries.is_empty() && exit == Exit::Success {
        console.note(&format!("{} has no history of that; check the name and --store", store.locate("")));
    } else if !console.is_json {
        entries.iter().for_each(|entry| console.say(HistoryLine { entry, verbose: options.verbose }));
    }
    Ok(exit)
}
