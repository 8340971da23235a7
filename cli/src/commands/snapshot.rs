use std::fmt::Display;

use driftfold_cloudformation::Snapshot;
use driftfold_model::text::TerminalSafe;
use driftfold_workflow::select::is_glob;
use futures::StreamExt;
use serde_json::json;

use super::{Outcome, Run};
use crate::args::{Selection, TakeSnapshot};
use crate::console::Exit;
use crate::stacks::{Item, Request, Unread};

pub(super) async fn run(run: &Run<'_>, options: &TakeSnapshot) -> Outcome<Exit> {
    if is_glob(&options.stack) {
        return Err(
            format!("a snapshot holds one stack, and `{}` is a glob; give the stack's name", options.stack).into()
        );
    }
    let selection =
        Selection { stacks: vec![options.stack.clone()], read_objects: options.read_objects, ..Selection::default() };
    let reader = run.reader(Request { is_bare: true, ..Request::new(&selection, None, false) }).await?;
    let mut items = reader.items(None).await?;
    while let Some(Item { label, read }) = items.next().await {
        let snapshot = match read.inspect(|read| run.warn_of(read)) {
            Ok(read) => Snapshot::of(&read.stack),
            Err(Unread::Deleted(id)) => return Err(format!("{label}: {}", run.deleted(&id).await).into()),
            Err(Unread::Failed(why) | Unread::Skipped(_, why)) => return Err(format!("{label}: {why}").into()),
        };
        let file = options.output.display().to_string();
        let text = serde_json::to_string_pretty(&snapshot).map_err(|error| error.to_string())? + "\n";
        let unreadable = |error: &dyn Display| format!("{file} was not written, as `check` could not read it: {error}");
        let reread = Snapshot::parse(text.as_bytes()).map_err(|error| unreadable(&error))?;
        run.checker.read_snapshot(reread, None).map_err(|error| unreadable(&error))?;
        // Its masks are of use beside a later baseline only under the same key.
        if snapshot.mask_key.is_some()
            && let Err(error) = run.checker.store.save_key().await
        {
            run.console.warn(&format!("{file} can be checked, but not against a baseline: {error}"));
        }
        driftfold_store::replace_file(&options.output, text.as_bytes())
            .map_err(|error| format!("cannot write {file}: {error}"))?;
        run.console.say(TerminalSafe(&format!(
            "{label}: saved {} resource(s) to {file}, with secrets masked",
            snapshot.resources.len()
        )));
        run.console.json(&json!([{ "stack": label, "resources": snapshot.resources.len(), "file": file }]));
    }
    Ok(Exit::Success)
}
