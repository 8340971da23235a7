//! How the stacks stand, in all and by account and region.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use chrono::{DateTime, Utc};
use driftfold_model::{Scan, Severity};

use crate::target_report::{TargetReport, TargetStatus};

pub(super) struct Overview<'a> {
    pub all: Totals,
    /// The worst first.
    pub places: Vec<AccountRegion<'a>>,
}

pub(super) struct AccountRegion<'a> {
    pub account: &'a str,
    pub region: &'a str,
    pub totals: Totals,
}

#[derive(Default)]
pub(super) struct Totals {
    /// In the order of [`TargetStatus::ALL`].
    counts: [usize; 4],
    pub compared: usize,
    pub resources: usize,
    pub open: usize,
    pub high: usize,
    pub oldest: Option<DateTime<Utc>>,
}

/// One standing's part of a bar that is 100 wide.
pub(super) struct Share {
    pub name: &'static str,
    pub meaning: &'static str,
    pub count: usize,
    pub start: f64,
    pub width: f64,
}

impl<'a> Overview<'a> {
    pub fn of(stacks: &'a [TargetReport]) -> Self {
        let (mut all, mut by_place) = (Totals::default(), BTreeMap::<_, Totals>::new());
        for examined in stacks {
            let add = if examined.target.is_stack() { Totals::add } else { Totals::add_findings };
            add(&mut all, examined);
            add(by_place.entry((&*examined.target.account, &*examined.target.region)).or_default(), examined);
        }
        let places = by_place.into_iter().map(|((account, region), totals)| AccountRegion { account, region, totals });
        let mut places: Vec<AccountRegion> = places.collect();
        places.sort_by_key(|place| Reverse((place.totals.counts[0], place.totals.counts[1])));
        Self { all, places }
    }
}

impl Totals {
    fn add(&mut self, examined: &TargetReport) {
        let (compared, resources) = examined.compared();
        self.counts[examined.standing() as usize] += 1;
        self.compared += compared;
        self.resources += resources;
        if let Some(result) = &examined.result {
            self.oldest = Some(self.oldest.map_or(result.checked_at, |oldest| oldest.min(result.checked_at)));
        }
        self.add_findings(examined);
    }

    fn add_findings(&mut self, examined: &TargetReport) {
        for finding in examined.result.iter().flat_map(Scan::open) {
            self.open += 1;
            self.high += usize::from(finding.severity == Severity::High);
        }
    }

    pub fn stacks(&self) -> usize {
        self.counts.iter().sum()
    }

    /// Rounded down, so that it is 100 only when nothing was missed.
    pub fn percent_compared(&self) -> usize {
        (self.compared * 100).checked_div(self.resources).unwrap_or_default()
    }

    pub fn shares(&self) -> [Share; 4] {
        let mut end = 0.0;
        TargetStatus::ALL.map(|standing| {
            let count = self.counts[standing as usize];
            let (start, width) = (end, 100.0 * count as f64 / self.stacks().max(1) as f64);
            end += width;
            let meaning = match standing {
                TargetStatus::Drifted => "differ from their code or baseline",
                TargetStatus::Unchecked => "could not be read in full",
                TargetStatus::Unwatched => "have values that no baseline watches",
                TargetStatus::Clean => "match in all that was compared",
            };
            Share { name: standing.name(), meaning, count, start, width }
        })
    }
}
