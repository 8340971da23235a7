//! A target as a report of many sees it: checked or not, and where each of its findings belongs.

use driftfold_alerts::alert::Commands;
use driftfold_model::{Finding, Scan, Target, Tier};
use serde::Serialize;

#[derive(Clone, Debug, Default)]
pub struct TargetReport {
    pub target: Target,
    /// The last one.
    pub result: Option<Scan>,
    /// Why there is no result, or why it may be out of date.
    pub problem: Option<String>,
    pub commands: Option<Commands>,
}

/// The first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum TargetStatus {
    Drifted,
    /// Some or all of it could not be read.
    Unchecked,
    /// No baseline watches some or all of what its template leaves out.
    Unwatched,
    Clean,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum FindingGroup {
    Confirmed,
    Potential,
    Gap,
    Ignored,
}

impl TargetReport {
    pub fn of(result: Scan) -> Self {
        Self { target: result.target.clone(), result: Some(result), ..Self::default() }
    }

    pub fn failed(target: Target, problem: String) -> Self {
        Self { target, problem: Some(problem), ..Self::default() }
    }

    pub(crate) fn standing(&self) -> TargetStatus {
        match &self.result {
            Some(result) if result.drifted() > 0 => TargetStatus::Drifted,
            Some(result) if result.unchecked() == 0 && self.problem.is_none() => {
                let is_watched =
                    (result.baseline || !self.target.is_stack()) && result.potential() == 0 && !result.has_gaps();
                if is_watched { TargetStatus::Clean } else { TargetStatus::Unwatched }
            }
            _ => TargetStatus::Unchecked,
        }
    }

    /// The most urgent first, and without the folded ones.
    pub(crate) fn findings(&self) -> Vec<(FindingGroup, &Finding)> {
        let all = self.result.iter().flat_map(|result| &result.findings);
        let mut shelved: Vec<_> = all.filter_map(|finding| Some((FindingGroup::of(finding)?, finding))).collect();
        shelved.sort_by_key(|(shelf, finding)| (*shelf, std::cmp::Reverse(finding.severity)));
        shelved
    }

    /// How many resources were read in full, and how many there are.
    pub(crate) fn compared(&self) -> (usize, usize) {
        let Some(result) = &self.result else { return (0, 0) };
        (if self.problem.is_some() { 0 } else { result.compared() }, result.resources)
    }
}

impl TargetStatus {
    pub const ALL: [Self; 4] = [Self::Drifted, Self::Unchecked, Self::Unwatched, Self::Clean];

    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl FindingGroup {
    fn of(finding: &Finding) -> Option<Self> {
        match finding.tier() {
            _ if finding.is_confirmed() => Some(Self::Confirmed),
            _ if finding.is_potential() => Some(Self::Potential),
            Tier::Ignored => Some(Self::Ignored),
            tier => (!tier.is_folded()).then_some(Self::Gap),
        }
    }

    pub fn name(self) -> &'static str {
        self.into()
    }
}
