//! When a target was checked. Checks that follow each other closely are one period, so a year takes a few lines.

use chrono::{DateTime, SubsecRound, TimeDelta, Utc};
use serde::{Deserialize, Serialize};

/// Just over two sweeps of the default schedule.
pub const MAX_PAUSE: TimeDelta = TimeDelta::hours(13);
const KEPT_FOR: TimeDelta = TimeDelta::days(800);
const MAX_PERIODS: usize = 800;

/// Oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CheckLog(pub Vec<Period>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Period {
    pub from: DateTime<Utc>,
    pub to: DateTime<Utc>,
    pub checks: u32,
    /// Each check read everything.
    pub complete: bool,
}

/// A time in which an account, or a part of it, could not be read.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Outage {
    pub scope: String,
    pub cause: String,
    pub from: DateTime<Utc>,
    /// `None` while it lasts.
    pub to: Option<DateTime<Utc>>,
}

impl CheckLog {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn add(&mut self, at: DateTime<Utc>, complete: bool) {
        let at = at.trunc_subsecs(0);
        match self.0.last_mut().filter(|last| last.complete == complete && at - last.to <= MAX_PAUSE) {
            Some(last) => (last.to, last.checks) = (at.max(last.to), last.checks + 1),
            None => self.0.push(Period { from: at, to: at, checks: 1, complete }),
        }
        self.0.retain(|period| at - period.to < KEPT_FOR);
        self.0.drain(..self.0.len().saturating_sub(MAX_PERIODS));
    }

    /// The stretches between the two times that are longer than `MAX_PAUSE`, and have no check.
    pub fn pauses(&self, from: DateTime<Utc>, to: DateTime<Utc>) -> Vec<(DateTime<Utc>, DateTime<Utc>)> {
        let starts = [from].into_iter().chain(self.0.iter().map(|period| period.to));
        let ends = self.0.iter().map(|period| period.from).chain([to]);
        let long = starts.zip(ends).filter(|(start, end)| *end - *start > MAX_PAUSE);
        long.map(|(start, end)| (start.max(from), end.min(to))).filter(|(start, end)| start < end).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_year_of_sweeps_with_one_lost_day_is_two_periods_and_that_pause() {
        let (hour, mut log) = (|count: i64| DateTime::UNIX_EPOCH + TimeDelta::hours(count), CheckLog::default());
        (0..=8760).step_by(6).filter(|it| !(1201..1224).contains(it)).for_each(|it| log.add(hour(it), true));

        assert_eq!(log.0.iter().map(|period| period.checks).collect::<Vec<_>>(), [201, 1257]);
        assert_eq!(log.pauses(hour(0), hour(8770)), [(hour(1200), hour(1224))]);
        assert_eq!(log.pauses(hour(1220), hour(2000)), [(hour(1220), hour(1224))]);
        assert_eq!(log.pauses(hour(8000), hour(8800)), [(hour(8760), hour(8800))]);
        assert_eq!(CheckLog::default().pauses(hour(0), hour(24)), [(hour(0), hour(24))]);
    }
}
