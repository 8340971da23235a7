use driftfold_model::text::TerminalSafe;
use driftfold_store::Copied;
use serde_json::json;

use super::Outcome;
use super::store::open;
use crate::args::CopyStore;
use crate::console::{Console, Exit};
use crate::stacks::Aws;

pub(super) async fn run(options: &CopyStore, aws: &Aws<'_>, console: &Console) -> Outcome<Exit> {
    let (source, target) = (open(&options.from, aws).await?, open(&options.to, aws).await?);
    let (from, to) = (source.locate(""), target.locate(""));
    let Copied { written, unchanged, conflicts } = source.copy_to(&target, options.overwrite).await?;
    source.strays().await?.iter().for_each(|stray| console.warn(stray));
    if !conflicts.is_empty() {
        let keys = conflicts.join(", ");
        return Err(format!(
            "nothing was copied, as {to} has other content for {keys}; pass --overwrite to replace it"
        )
        .into());
    }
    if written.is_empty() && unchanged == 0 {
        return Err(format!("{from} holds nothing of a store's; check its name").into());
    }
    console.say(TerminalSafe(&format!(
        "copied {} file(s) from {from} to {to}, where {unchanged} were already",
        written.len()
    )));
    console.json(&json!([{ "from": from, "to": to, "copied": written, "unchanged": unchanged }]));
    Ok(Exit::Success)
}
