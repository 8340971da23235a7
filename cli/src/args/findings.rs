//! `--finding`.

use std::collections::HashSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use clap::Args;
use driftfold_model::Finding;

#[derive(Args, Default)]
pub struct Findings {
    /// Only the finding with this id, as an alert or --json gives it. May be repeated
    #[arg(long = "finding", value_name = "ID")]
    pub ids: Vec<String>,

    /// Those that some stack of the run has had.
    #[arg(skip)]
    met: Mutex<HashSet<String>>,
}

impl Findings {
    pub fn admits(&self, finding: &Finding) -> bool {
        let is_named = self.ids.contains(&finding.id);
        self.met().extend(is_named.then(|| finding.id.clone()));
        is_named || self.ids.is_empty()
    }

    pub fn unmet(&self) -> Vec<&str> {
        self.ids.iter().filter(|id| !self.met().contains(*id)).map(String::as_str).collect()
    }

    fn met(&self) -> MutexGuard<'_, HashSet<String>> {
        self.met.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
