//! `terraform status` and `terraform import-blocks`.

use std::collections::HashSet;
use std::fs::File;
use std::io::Write;

use driftfold_report::terraform::StatusReport;
use driftfold_terraform::{Remark, Row, import_blocks};

use super::Run;
use crate::args::{ImportBlocks, TerraformStatus};
use crate::commands::Outcome;
use crate::console::Exit;

/// The rest are only in the document.
const MAX_WARNINGS: usize = 10;

impl Run<'_> {
    pub(super) async fn status(&self, options: &TerraformStatus) -> Outcome<Exit> {
        let loaded = self.loaded(&options.inventories).await?;
        let reconciled = loaded.reconcile();
        let is_severe =
            |least| reconciled.iter().flat_map(|it| it.findings()).any(|it| it.is_drift() && it.severity >= least);
        let has_severe = options.fail_on.is_some_and(is_severe);
        let mut report = StatusReport::new(reconciled, loaded.uploads());
        report.verbose = options.verbose;
        match self.console.is_json {
            true => self.console.json(&report),
            false => self.console.say(&report),
        }
        let has_failed = has_severe || options.fail && report.has_findings() || options.strict && report.has_gaps();
        Ok(if has_failed { Exit::Findings } else { Exit::Success })
    }

    pub(super) async fn import_blocks(&self, options: &ImportBlocks) -> Outcome<Exit> {
        if let Some(path) = options.output.as_ref().filter(|path| path.exists()) {
            return Err(
                format!("{} exists, and may hold your edits; move it, or give another name", path.display()).into()
            );
        }
        let loaded = self.loaded(&options.inventories).await?;
        let report = StatusReport::new(loaded.reconcile(), loaded.uploads());
        let rows = chosen(&report.resources, options)?;
        if rows.windows(2).any(|pair| pair[0].account != pair[1].account) {
            return Err("those are in several accounts, and one provider reaches one; choose with --account".into());
        }
        let account = rows.first().map_or("", |row| row.account);
        let of_account: Vec<&Row> = report.resources.iter().filter(|row| row.account == account).collect();
        let is_chosen: HashSet<*const Row> = rows.iter().map(|row| std::ptr::from_ref(*row)).collect();
        let blocks = import_blocks(&of_account, loaded.workspaces_of(account), |row| {
            is_chosen.contains(&std::ptr::from_ref(row).cast())
        });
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
        for Remark { id, type_name, detail } in remarks.iter().take(MAX_WARNINGS) {
            self.console.warn(&line(format!("{type_name} {id}"), detail));
        }
        if let more @ 1.. = remarks.len().saturating_sub(MAX_WARNINGS) {
            self.console.warn(&format!("the document's comments tell of {more} more like that"));
        }
    }
}

/// What is named, with its unclaimed parts.
fn chosen<'r, 'a>(rows: &'r [Row<'a>], options: &ImportBlocks) -> Result<Vec<&'r Row<'a>>, String> {
    if options.all {
        return Ok(rows.iter().filter(|row| row.is_unclaimed() && !row.ignored).collect());
    }
    let named: HashSet<_> = named(rows, &options.ids)?.into_iter().map(std::ptr::from_ref).collect();
    let is_named = |row: &Row<'a>| named.contains(&std::ptr::from_ref(row));
    let with_wholes = rows.iter().zip(Row::wholes(&Vec::from_iter(rows)));
    let is_part = |row: &Row, whole: Option<usize>| row.is_unclaimed() && whole.is_some_and(|at| is_named(&rows[at]));
    Ok(with_wholes.filter(|(row, whole)| is_named(row) || is_part(row, *whole)).map(|(row, _)| row).collect())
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
