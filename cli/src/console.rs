//! Standard output for results, and standard error for everything else.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::sync::OnceLock;
use std::time::Duration;

use anstyle::{AnsiColor, Style};
use driftfold_aws::Progress;
use driftfold_model::text::TerminalSafe;
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;

use crate::prompt::terminal;

/// The worst outcome of a run is its exit code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    Success = 0,
    Findings = 1,
    Error = 2,
}

pub struct Console {
    pub is_json: bool,
    /// Whether there is a person to ask.
    pub is_interactive: bool,
    /// It draws only when standard error is a terminal.
    pub progress: ProgressBar,
    failed_write: OnceLock<std::io::Error>,
}

impl Console {
    pub fn new(is_json: bool) -> Self {
        let style = ProgressStyle::with_template("{spinner} reading {pos}/{len} resources");
        let progress = ProgressBar::new(0).with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        Self { is_json, is_interactive: !is_json && terminal::is_attended(), progress, failed_write: OnceLock::new() }
    }

    /// What a person reads. With `--json` it goes to standard error.
    pub fn say(&self, text: impl Display) {
        if self.is_json { self.aside(text) } else { self.write(&format!("{text}\n")) }
    }

    /// A document, as it is.
    pub fn print(&self, text: &str) {
        self.write(text);
    }

    pub fn json(&self, value: &impl Serialize) {
        if self.is_json {
            self.write(&(serde_json::to_string_pretty(value).unwrap_or_default() + "\n"));
        }
    }

    pub fn note(&self, text: &str) {
        self.labelled(Style::new().bold(), "note", text);
    }

    pub fn warn(&self, text: &str) {
        self.labelled(AnsiColor::Yellow.on_default().bold(), "warning", text);
    }

    pub fn error(&self, text: &str) -> Exit {
        self.labelled(AnsiColor::Red.on_default().bold(), "error", text);
        Exit::Error
    }

    fn labelled(&self, style: Style, label: &str, text: &str) {
        self.aside(format_args!("{style}{label}:{style:#} {}", TerminalSafe(text)));
    }

    pub fn progress_line(&self, text: &str) {
        self.aside(TerminalSafe(text));
    }

    pub fn aside(&self, text: impl Display) {
        // There is nowhere left to report a failure to write here.
        self.above_progress(|| drop(anstream::stderr().write_all(terminal::lines(&format!("{text}\n")).as_bytes())));
    }

    /// A reader that has seen enough, such as `head`, is no error.
    fn write(&self, text: &str) {
        self.above_progress(|| {
            let written = match self.is_json {
                true => std::io::stdout().write_all(text.as_bytes()),
                false => anstream::stdout().write_all(text.as_bytes()),
            };
            if let Some(error) = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe) {
                self.failed_write.get_or_init(|| error);
            }
        });
    }

    /// Until the next read.
    pub fn end_progress(&self) {
        self.progress.finish_and_clear();
        self.progress.set_length(0);
    }

    fn above_progress(&self, write: impl FnOnce()) {
        if self.progress.length() == Some(0) { write() } else { self.progress.suspend(write) }
    }

    pub fn finish(&self, exit: Exit) -> Exit {
        self.progress.finish_and_clear();
        self.failed_write.get().map_or(exit, |error| self.error(&format!("cannot write the output: {error}")))
    }
}

impl Progress for Console {
    fn expect(&self, reads: usize) {
        if self.progress.is_finished() {
            self.progress.reset();
        }
        self.progress.inc_length(reads as u64);
        if !self.progress.is_hidden() {
            self.progress.enable_steady_tick(Duration::from_millis(100));
        }
    }

    fn advance(&self) {
        self.progress.inc(1);
    }
}
