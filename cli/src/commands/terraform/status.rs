//! `terraform status` and `terraform import-blocks`.

use std::fs::File;
use std::io::Write;

use driftfold_report::terraform::StatusReport;
use driftfold_terraform::{Remark, Row, Status, Workspace, import_blocks};

use super::{Outcome, Run};
use crate::args::{ImportBlocks, TerraformStatus};
use crate::console::Exit;

/// The rest are only in the document.
const MOST_WARNINGS: usize = 10;

impl Run<'_> {
    pub(super) async fn status(&self, options: &TerraformStatus) -> Outcome<Exit> {
        let estate = self.estate(&options.inventories).await?;
        let mut report = StatusReport::new(estate.reconcile(), estate.uploads());
        report.verbose = options.verbose;
        match self.console.is_json {
            true => self.console.json(&report),
            false => self.console.say(&report),
        }
        let has_failed = options.fail && report.has_findings() || options.strict && report.has_gaps();
        Ok(if has_failed { Exit::Findings } else { Exit::Success })
    }

    pub(super) async fn import_blocks(&self, options: &ImportBlocks) -> Outcome<Exit> {
        if let Some(path) = options.output.as_ref().filter(|path| path.exists()) {
            return Err(
                format!("{} exists, and may hold your edits; move it, or give another name", path.display()).into()
            );
        }
        let estate = self.estate(&options.inventories).await?;
        let report = StatusReport::new(estate.reconcile(), estate.uploads());
        let is_open =
            |row: &&Row| row.address.is_none() && matches!(row.status, Status::Unmanaged | Status::Undetermined);
        let rows: Vec<&Row> = match options.all {
            true => report.resources.iter().filter(is_open).filter(|row| !row.ignored).collect(),
            false => {
                let named = named(&report.resources, &options.ids)?;
                let is_named = |row: &Row| named.iter().any(|it| std::ptr::eq(*it, row));
                let is_part = |row: &Row| is_open(&row) && named.iter().any(|whole| row.is_part_of(whole));
                report.resources.iter().filter(|row| is_named(row) || is_part(row)).collect()
            }
        };
        if rows.windows(2).any(|pair| pair[0].account != pair[1].account) {
            return Err("those are in several accounts, and one provider reaches one; choose with --account".into());
        }
        let workspaces: Vec<&Workspace> = estate.accounts.iter().flat_map(|(account, _)| &account.workspaces).collect();
        let blocks = import_blocks(&rows, &workspaces);
        match &options.output {
            Some(path) => {
                let written = File::create_new(path).and_then(|mut file| file.write_all(blocks.hcl.as_bytes()));
                written.map_err(|error| format!("cannot write {}: {error}; give another path", path.display()))?;
                self.console.note(&format!("wrote {} import block(s) to {}", blocks.imported.len(), path.display()));
            }
            None if self.console.is_json => {}
            None => self.console.print(&blocks.hcl),
        }
        self.console.json(&blocks);
        self.warn_of(&blocks.left_out, |name, why| format!("{name} is left out, as {why}"));
        self.warn_of(&blocks.incomplete, |name, what| {
            format!("the stanza of {name} lacks its {what}; add that by hand")
        });
        let unseen = report.coverage_gaps.iter().filter(|gap| options.all && !gap.is_of_an_unmapped_type()).count();
        if unseen > 0 {
            self.console.warn(&format!("there are {unseen} coverage gap(s); `driftfold terraform status` shows them"));
        } else if rows.is_empty() {
            self.console.note("nothing is unmanaged");
        }
        let is_whole = blocks.left_out.is_empty() && blocks.incomplete.is_empty() && unseen == 0;
        Ok(if options.strict && !is_whole { Exit::Findings } else { Exit::Success })
    }

    fn warn_of(&self, remarks: &[Remark], line: impl Fn(String, &str) -> String) {
        for Remark { id, type_name, detail } in remarks.iter().take(MOST_WARNINGS) {
            self.console.warn(&line(format!("{type_name} {id}"), detail));
        }
        if let more @ 1.. = remarks.len().saturating_sub(MOST_WARNINGS) {
            self.console.warn(&format!("the document's comments tell of {more} more like that"));
        }
    }
}

/// Each name must fit some row.
pub(super) fn named<'r, 'a>(rows: &'r [Row<'a>], names: &[String]) -> Result<Vec<&'r Row<'a>>, String> {
    match names.iter().find(|name| !rows.iter().any(|row| row.is_named(name))) {
        Some(name) => {
            Err(format!("there is no resource `{name}`; `driftfold terraform status --verbose` gives the ids"))
        }
        None => Ok(rows.iter().filter(|row| names.iter().any(|name| row.is_named(name))).collect()),
    }
}
