//! `terraform upload`, `list` and `delete`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::Path;

use chrono::{SecondsFormat, SubsecRound, Utc};
use driftfold_catalog::Catalog;
use driftfold_model::text::TerminalSafe;
use driftfold_terraform::{MAX_STATE_BYTES, Projection, Upload};
use serde_json::json;

use super::Run;
use crate::args::{DeleteUploads, UploadState};
use crate::commands::Outcome;

impl Run<'_> {
    pub(super) async fn upload(&self, UploadState { file, label }: &UploadState) -> Outcome<()> {
        let projection = read(file, &self.store.catalog())?;
        let upload = Upload {
            id: format!("{:012x}", fastrand::u64(..1 << 48)),
            label: label.clone(),
            account: self.account.cloned(),
            uploaded_at: Utc::now().trunc_subsecs(0),
            uploaded_by: self.user().await,
            ..Upload::default()
        }
        .of(&projection);
        let before = self.store.uploads().await?;
        let pruned = self.store.add_upload(&upload, &projection).await?;
        doubts(&upload, before.current_like(&upload)).into_iter().for_each(|doubt| self.console.warn(doubt));
        let Upload { id, resources, redacted, clamped, .. } = &upload;
        self.console.say(TerminalSafe(&format!(
            "uploaded {id} as {}: {resources} resource(s), with {redacted} attribute(s) redacted and {clamped} clamped",
            workspace(&upload)
        )));
        if let others @ 1.. = projection.instances.iter().filter(|instance| !instance.is_of_aws()).count() {
            self.console.note(&format!("{others} of them are of other providers, and only their addresses are kept"));
        }
        if !pruned.is_empty() {
            self.console.note(&format!("{} superseded upload(s) were pruned", pruned.len()));
        }
        self.console.json(&upload);
        Ok(())
    }

    pub(super) async fn list(&self) -> Outcome<()> {
        let uploads = self.store.uploads().await?;
        let applies =
            |upload: &Upload| self.account.is_none_or(|id| upload.account.as_ref().is_none_or(|own| own == id));
        let mut elements = Vec::new();
        for (upload, is_current) in uploads.all().filter(|(upload, _)| applies(upload)) {
            let (at, standing) = (
                upload.uploaded_at.to_rfc3339_opts(SecondsFormat::Secs, true),
                if is_current { "current" } else { "superseded" },
            );
            if !self.console.is_json {
                let line = format!(
                    "{}  {at}  {standing:<10}  {:>6} resource(s)  {}",
                    upload.id,
                    upload.resources,
                    workspace(upload)
                );
                self.console.say(TerminalSafe(&line));
            }
            let mut element = json!(upload);
            element["current"] = is_current.into();
            elements.push(element);
        }
        if elements.is_empty() {
            self.console.note(&format!(
                "{} has no such upload; see `driftfold terraform upload --help`",
                self.store.locate("")
            ));
        }
        self.console.json(&elements);
        Ok(())
    }

    pub(super) async fn delete(&self, DeleteUploads { ids, label }: &DeleteUploads) -> Outcome<()> {
        let is_meant = |upload: &Upload| match label {
            Some(label) => upload.label == *label && upload.account.as_ref() == self.account,
            None => ids.contains(&upload.id) && self.account.is_none_or(|id| upload.account.as_ref() == Some(id)),
        };
        let before = self.store.uploads().await?;
        let meant: Vec<&Upload> = before.all().map(|(upload, _)| upload).filter(|upload| is_meant(upload)).collect();
        let unknown = ids.iter().find(|id| !meant.iter().any(|upload| upload.id == **id));
        if let Some(unknown) = unknown.or(label.as_ref().filter(|_| meant.is_empty())) {
            let problem = format!(
                "nothing was deleted, as there is no upload `{unknown}` in that scope; see `driftfold terraform list`"
            );
            return Err(problem.into());
        }
        let (deleted, after) = (self.store.remove_uploads(is_meant).await?, self.store.uploads().await?);
        for upload in &deleted {
            self.console.say(TerminalSafe(&format!("deleted {} of {}", upload.id, workspace(upload))));
            if let Some(heir) = after.current_like(upload).filter(|_| before.current_like(upload) == Some(upload)) {
                self.console.note(&format!("the older upload {} counts for it now", heir.id));
            }
        }
        self.console.json(&deleted);
        Ok(())
    }
}

fn read(file: &Path, catalog: &Catalog) -> Result<Projection, String> {
    let is_piped = file == Path::new("-");
    let name = if is_piped { "standard input".to_owned() } else { file.display().to_string() };
    let source: io::Result<Box<dyn Read>> = match is_piped {
        true if io::stdin().is_terminal() => {
            return Err("nothing is piped in; try `terraform show -json | driftfold ...`".into());
        }
        true => Ok(Box::new(io::stdin())),
        false => File::open(file).map(|file| Box::new(file) as _),
    };
    let mut bytes = Vec::new();
    // One byte more than the limit is enough to be refused.
    let read = source.and_then(|source| source.take(MAX_STATE_BYTES as u64 + 1).read_to_end(&mut bytes));
    read.map_err(|error| format!("cannot read {name}: {error}; give the path of a state, or - for standard input"))?;
    driftfold_terraform::parse(&bytes, catalog).map_err(|error| format!("nothing was stored from {name}: {error}"))
}

fn workspace(upload: &Upload) -> String {
    let scope = upload.account.as_ref().map_or("every account".to_owned(), |account| format!("account {account}"));
    format!("\"{}\", for {scope}", upload.label)
}

/// Signs of the wrong file, or the wrong label.
fn doubts(new: &Upload, replaced: Option<&Upload>) -> Vec<&'static str> {
    let lineages = replaced.and_then(|old| old.lineage.as_ref().zip(new.lineage.as_ref()));
    let is_older = lineages.is_some_and(|(old, new)| old == new) && replaced.is_some_and(|old| old.serial > new.serial);
    let all = [
        (new.resources == 0, "the state has no managed resource; check the directory and the workspace"),
        (is_older, "this state is older than the one that it replaces"),
        (
            lineages.is_some_and(|(old, new)| old != new),
            "it replaces another workspace's state; give each its own label",
        ),
    ];
    all.into_iter().filter_map(|(holds, doubt)| holds.then_some(doubt)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn state(serial: u64, lineage: &str) -> Upload {
        Upload { serial: Some(serial), lineage: Some(lineage.to_owned()), resources: 1, ..Upload::default() }
    }

    #[test]
    fn an_older_state_another_workspaces_and_an_empty_one_are_each_one_doubt() {
        let cases = [
            (state(4, "first"), Some("older than")),
            (state(9, "second"), Some("another workspace")),
            (Upload::default(), Some("no managed")),
            (state(6, "first"), None),
        ];
        for (new, expected) in cases {
            let found = doubts(&new, Some(&state(5, "first")));
            assert_eq!(found.len(), usize::from(expected.is_some()), "{found:?}");
            assert!(found.iter().zip(expected).all(|(doubt, words)| doubt.contains(words)), "{found:?}");
        }
    }
}
