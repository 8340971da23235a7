//! Learns the rate that a service accepts. Until it first throttles, only the number of calls at once is limited.

use std::collections::VecDeque;
use std::time::Duration;

use tokio::time::Instant;

use crate::error::{CallError, ErrorKind};

const SECOND: Duration = Duration::from_secs(1);
/// Calls a second.
const SLOWEST: f64 = 1.5;
const FASTEST: f64 = 1000.0;
const KEPT_AFTER_A_THROTTLE: f64 = 0.8;
/// For each answer, and again for each second since the last throttle. So about one call in 40 finds the limit.
const GROWTH: f64 = 0.002;
/// A service that has only throttled, or not answered, for this long and this often is left alone for a while.
const HOPELESS_AFTER: (Duration, usize) = (Duration::from_secs(20), 8);
/// Longer than any pause between tries, so that every call that is waiting learns of it.
const LEFT_ALONE_FOR: Duration = Duration::from_secs(10);

pub(super) enum Turn {
    Now,
    NotBefore(Instant),
    Never(CallError),
}

pub(super) struct AdaptiveRateLimiter {
    /// A slot is added for every second answer.
    answers_until_widest: usize,
    /// Those of the last second.
    answers: VecDeque<Instant>,
    limit: Option<Limit>,
    outage: Option<Outage>,
}

struct Limit {
    per_second: f64,
    cut_at: Instant,
    next_turn: Instant,
}

struct Outage {
    since: Instant,
    latest: Instant,
    failures: usize,
    cause: CallError,
}

impl AdaptiveRateLimiter {
    pub fn new(slots_to_add: usize) -> Self {
        Self { answers_until_widest: 2 * slots_to_add, answers: VecDeque::new(), limit: None, outage: None }
    }

    pub fn turn(&mut self, now: Instant) -> Turn {
        self.outage.take_if(|outage| outage.is_hopeless() && now - outage.latest > LEFT_ALONE_FOR);
        match (&self.outage, &mut self.limit) {
            (Some(outage), _) if outage.is_hopeless() => Turn::Never(outage.cause.clone()),
            (_, Some(limit)) if limit.next_turn > now => Turn::NotBefore(limit.next_turn),
            (_, Some(limit)) => {
                limit.next_turn = now + SECOND.div_f64(limit.per_second);
                Turn::Now
            }
            (_, None) => Turn::Now,
        }
    }

    /// Returns whether one more call may run at once.
    pub fn learn(&mut self, started: Instant, now: Instant, error: Option<&CallError>) -> bool {
        while self.answers.pop_front_if(|at| now - *at > SECOND).is_some() {}
        let is_unanswered = |error: &CallError| error.kind == ErrorKind::Transient && error.code.is_empty();
        let Some(cause) = error.filter(|error| error.kind == ErrorKind::Throttled || is_unanswered(error)) else {
            return self.answered(now);
        };
        if cause.kind == ErrorKind::Throttled {
            self.slow_down(started, now);
        }
        let ongoing = self.outage.take().filter(|outage| started < outage.latest + LEFT_ALONE_FOR);
        let (since, failures) = ongoing.map_or((started, 0), |outage| (outage.since, outage.failures));
        self.outage = Some(Outage { since, latest: now, failures: failures + 1, cause: cause.clone() });
        false
    }

    fn answered(&mut self, now: Instant) -> bool {
        self.outage = None;
        self.answers.push_back(now);
        if let Some(limit) = &mut self.limit {
            limit.per_second *= (1.0 + GROWTH * (1.0 + (now - limit.cut_at).as_secs_f64())).min(2.0);
        }
        self.limit.take_if(|limit| limit.per_second > FASTEST);
        let left = self.answers_until_widest;
        self.answers_until_widest = left.saturating_sub(1);
        left % 2 == 1
    }

    /// The calls that were under way at the last cut say nothing of the rate since.
    fn slow_down(&mut self, started: Instant, now: Instant) {
        let (accepted, pause) = match &self.limit {
            Some(limit) if started < limit.cut_at => return,
            Some(limit) => (limit.per_second.min(2.0 * self.answers.len() as f64 + limit.per_second / 2.0), SECOND / 4),
            // With nothing to go by, it is as if CloudFormation's quota held.
            None => (self.answers.len().max(10) as f64, SECOND),
        };
        let per_second = (accepted * KEPT_AFTER_A_THROTTLE).max(SLOWEST);
        self.limit = Some(Limit { per_second, cut_at: now, next_turn: now + pause });
    }
}

impl Outage {
    fn is_hopeless(&self) -> bool {
        self.latest - self.since >= HOPELESS_AFTER.0 && self.failures >= HOPELESS_AFTER.1
    }
}
