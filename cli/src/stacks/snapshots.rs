//! Stacks that are read from snapshot files.

use std::path::{Path, PathBuf};

use chrono::Utc;
use driftfold_cloudformation::Snapshot;
use driftfold_workflow::select::matches;
use futures::stream::{self, LocalBoxStream, StreamExt};

use super::local::LocalFile;
use super::{Item, Read, Reader, Skip, Unread};
use crate::app::App;
use crate::console::Console;

pub(super) fn items<'r>(
    reader: &'r Reader,
    path: &Path,
    app: Option<&'r App>,
    template: Option<LocalFile>,
) -> Result<LocalBoxStream<'r, Item>, String> {
    let files = files(path, reader.console)?.into_iter();
    Ok(stream::iter(files.filter_map(move |path| read_file(reader, &path, app, template.clone()))).boxed_local())
}

/// `None` for a snapshot of a stack that was not asked for.
fn read_file(reader: &Reader, path: &Path, app: Option<&App>, template: Option<LocalFile>) -> Option<Item> {
    let (patterns, at) = (&reader.request.selection.stacks, Utc::now());
    let bytes = std::fs::read(path).map_err(|error| format!("cannot read it: {error}"));
    let snapshot = match bytes.and_then(|bytes| Snapshot::parse(&bytes).map_err(|error| error.to_string())) {
        Ok(snapshot) => snapshot,
        Err(problem) => return Some(Item { label: path.display().to_string(), read: Err(Unread::Failed(problem)) }),
    };
    let id = snapshot.stack.id.clone();
    if !patterns.is_empty() && !patterns.iter().any(|pattern| matches(pattern, &id.name)) {
        return None;
    }
    let read = || {
        let fits = |pinned: &Option<String>, ours: &String| pinned.as_ref().is_none_or(|pinned| pinned == ours);
        let mut stacks = app.into_iter().flat_map(|app| &app.assembly.stacks);
        let local = match stacks
            .find(|it| it.name == id.name && fits(&it.account, &id.account) && fits(&it.region, &id.region))
        {
            Some(stack) => LocalFile::of(stack, reader.request.pre_deploy).map_err(Unread::Failed)?,
            None => template,
        };
        if reader.request.pre_deploy && local.is_none() {
            return Err(Unread::Skipped(Skip::NoLocalTemplate, "the app does not define it".to_owned()));
        }
        let stack = reader.checker.read_snapshot(snapshot, local.as_ref().map(|file| &file.local));
        let stack = stack.map_err(|error| Unread::Failed(format!("{}: {error}", path.display())))?;
        Ok(Read { stack: reader.request.focused(stack)?, at, described: None, local })
    };
    Some(Item { read: read(), label: id.label() })
}

fn files(path: &Path, console: &Console) -> Result<Vec<PathBuf>, String> {
    let unreadable = |error: std::io::Error| {
        format!("cannot read {}: {error}; give a snapshot file or a folder of them", path.display())
    };
    if !std::fs::metadata(path).map_err(unreadable)?.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = std::fs::read_dir(path).and_then(Iterator::collect::<Result<Vec<_>, _>>).map_err(unreadable)?;
    let is_snapshot = |file: &PathBuf| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json")) && !file.is_dir()
    };
    let visible = entries.iter().filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let (mut files, others): (Vec<PathBuf>, Vec<_>) = visible.map(std::fs::DirEntry::path).partition(is_snapshot);
    for other in others {
        let name = other.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        if other.is_dir() || name.contains(".json") {
            console.warn(&format!("{} is not read, as only the folder's own *.json files are", other.display()));
        }
    }
    files.sort();
    match files.is_empty() {
        true => Err(format!("{} holds no .json file; make one with `driftfold snapshot`", path.display())),
        false => Ok(files),
    }
}
