//! Open findings over time, worked back from today's count through the history.

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_tracking::history::{Entry, Event};
use driftfold_tracking::lifecycle::TransitionKind;

use super::History;

/// The chart is this wide and 100 high.
const STEPS: i32 = 60;

pub(super) struct Chart {
    pub points: Vec<Point>,
    /// The count at the top edge.
    pub top: usize,
    pub since: DateTime<Utc>,
}

pub(super) struct Point {
    pub at: DateTime<Utc>,
    pub open: usize,
}

impl Chart {
    pub fn of(history: &History, open_now: usize, now: DateTime<Utc>) -> Option<Self> {
        let changes: Vec<(DateTime<Utc>, isize)> = history.entries.iter().filter_map(change).collect();
        let (whole_since, first) = (history.whole_since?, changes.iter().map(|(at, _)| *at).min());
        let first = first.or((open_now > 0).then_some(whole_since))?;
        // A little of the time before the first change, so that it shows as one.
        let since = (first - (now - first) / 20).max(whole_since).min(now - TimeDelta::minutes(1));
        let point = |step| {
            let at = since + (now - since) * step / STEPS;
            let later: isize = changes.iter().filter(|(when, _)| *when > at).map(|(_, by)| by).sum();
            Point { at, open: open_now.saturating_add_signed(-later) }
        };
        let points: Vec<Point> = (1..=STEPS).map(point).collect();
        Some(Self { top: round_above(points.iter().map(|it| it.open).max()?), points, since })
    }

    /// The corners of the steps.
    pub fn line(&self) -> String {
        let step = |(x, point): (usize, &Point)| {
            let y = 100.0 - 100.0 * point.open as f64 / self.top as f64;
            format!("{x},{y:.1} {},{y:.1}", x + 1)
        };
        self.points.iter().enumerate().map(step).collect::<Vec<_>>().join(" ")
    }
}

fn change(entry: &Entry) -> Option<(DateTime<Utc>, isize)> {
    let Event::Check { findings, .. } = &entry.event else { return None };
    let by = findings.iter().map(|transition| match transition.kind {
        TransitionKind::Opened | TransitionKind::Reopened => 1,
        TransitionKind::Changed => 0,
        TransitionKind::Resolved => -1,
    });
    Some((entry.attribution.at, by.sum()))
}

/// An even number with few digits that matter, so that its half can be a label too.
fn round_above(count: usize) -> usize {
    let unit = 10usize.pow(count.max(1).ilog10());
    let unit = if count < 10 {
        2
    } else if count < 4 * unit {
        unit / 5 * 2
    } else {
        unit
    };
    (count + 1).next_multiple_of(unit)
}
