use driftfold_model::text::TerminalSafe;
use driftfold_workflow::audit::audit;

use super::{Outcome, Run};
use crate::args::{Arguments, Audit, AuditFormat};
use crate::console::Exit;

/// The file is written even if something could not be read, and then says so.
pub(super) async fn run(run: &Run<'_>, options: &Audit, arguments: &Arguments) -> Outcome<Exit> {
    let (store, console) = (run.checker.store, run.console);
    if options.from >= options.to.min(chrono::Utc::now()) {
        return Err("--from must be in the past, and not after --to".into());
    }
    if options.output.is_none() && !console.is_json {
        return Err("an audit is a file; pass -o FILE, or --json".into());
    }
    let audit = audit(store, options.from, options.to, &|account, region| arguments.admits(account, region)).await?;
    if audit.accounts.is_empty() {
        console
            .warn(&format!("{} has no results of the service for that; check --store and --account", store.locate("")));
    }
    if let Some(path) = &options.output {
        let text = match options.format() {
            AuditFormat::Html => audit.html()?,
            AuditFormat::Csv => audit.csv()?,
            AuditFormat::Json => serde_json::to_string_pretty(&audit)?,
        };
        let file = path.display().to_string();
        let written = driftfold_store::replace_file(path, text.as_bytes());
        written.map_err(|error| format!("cannot write {file}: {error}; give another path"))?;
        console.note(&format!("wrote {}", TerminalSafe(&file)));
    }
    console.json(&audit);
    Ok(audit.problems.iter().map(|problem| console.error(problem)).max().unwrap_or(Exit::Success))
}
