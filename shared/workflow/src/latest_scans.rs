//! What the service last saw of every target, under today's ignore rules.

use chrono::Utc;
use driftfold_model::{Scan, Source, Target};
use driftfold_report::triage::OpenFinding;
use driftfold_store::Store;
use driftfold_tracking::IgnoreRules;
use strum::VariantArray;

use crate::error::Error;
use crate::service::directory::Directory;
use crate::service::stored::last_scans;

pub struct LatestScans {
    pub scans: Vec<Scan>,
    pub rules: IgnoreRules,
    /// The results that could not be read.
    pub problems: Vec<String>,
    directory: Directory,
}

impl LatestScans {
    pub async fn load(store: &Store, is_wanted: impl Fn(&Target) -> bool) -> Result<Self, Error> {
        let (mut rules, mut scans, mut problems) = (IgnoreRules::default(), Vec::new(), Vec::new());
        rules.merge(store.ignore_rules().await?, Utc::now());
        for (_, scan) in last_scans(store, Source::VARIANTS, is_wanted).await? {
            match scan {
                Ok(scan) => scans.push(scan),
                Err(error) => problems.push(error.to_string()),
            }
        }
        // A rule that was made since a check takes effect at once.
        scans.iter_mut().for_each(|scan| rules.apply(&scan.target, &mut scan.findings));
        Ok(Self { scans, rules, problems, directory: Directory::load(store, "").await? })
    }

    pub fn open(&self) -> impl Iterator<Item = OpenFinding<'_>> {
        self.scans.iter().flat_map(|scan| self.directory.open_in(scan))
    }
}
