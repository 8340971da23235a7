//! The largest matching of declared with live elements, with as few trials as it takes.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foldhash::HashMap;

use super::index::Index;

/// Elements are known by their positions.
pub(super) struct Matching<F> {
    trials: Trials<F>,
    free: BTreeSet<usize>,
    /// For each live element that is paired, its declared one, and the reverse.
    owners: BTreeMap<usize, usize>,
    partners: HashMap<usize, usize>,
}

struct Trials<F> {
    agrees: F,
    outcomes: HashMap<(usize, usize), bool>,
}

/// The search was given up, so nothing is known of the element.
pub(super) struct OverLimit;

impl<F: Fn(usize, usize) -> bool> Trials<F> {
    fn run(&mut self, declared: usize, live: usize, limit: usize) -> Result<bool, OverLimit> {
        if let Some(outcome) = self.outcomes.get(&(declared, live)) {
            return Ok(*outcome);
        }
        if self.outcomes.len() >= limit {
            return Err(OverLimit);
        }
        let outcome = (self.agrees)(declared, live);
        self.outcomes.insert((declared, live), outcome);
        Ok(outcome)
    }
}

impl<F: Fn(usize, usize) -> bool> Matching<F> {
    pub fn new(live: Vec<usize>, agrees: F) -> Self {
        Self {
            trials: Trials { agrees, outcomes: HashMap::default() },
            free: live.into_iter().collect(),
            owners: BTreeMap::new(),
            partners: HashMap::default(),
        }
    }

    /// Pairs each element with the first of its candidates that agrees. These few trials count against no limit.
    pub fn pair_by_key(&mut self, mut index: Index) {
        for declared in index.declared() {
            let found = index.candidates(declared).find(|live| (self.trials.agrees)(declared, *live));
            if let Some(live) = found {
                index.remove(live);
                self.pair(declared, live);
            }
        }
    }

    /// Whether the element has a partner or can be given one, if need be by moving others to partners that suit them too.
    pub fn search(&mut self, declared: usize, max_trials: usize) -> Result<bool, OverLimit> {
        if self.partners.contains_key(&declared) {
            return Ok(true);
        }
        // For each paired live element that was reached, who would take it from its owner.
        let mut takers: HashMap<usize, usize> = HashMap::default();
        let mut seekers = VecDeque::from([declared]);
        while let Some(seeker) = seekers.pop_front().filter(|_| !self.free.is_empty()) {
            if let Some(live) = self.free_partner(seeker, max_trials)? {
                let mut vacated = self.pair(seeker, live);
                while let Some(live) = vacated {
                    vacated = self.pair(takers[&live], live);
                }
                return Ok(true);
            }
            for (live, owner) in &self.owners {
                if !takers.contains_key(live) && self.trials.run(seeker, *live, max_trials)? {
                    takers.insert(*live, seeker);
                    seekers.push_back(*owner);
                }
            }
        }
        Ok(false)
    }

    /// Each is a declared and a live element.
    pub fn into_pairs(self) -> Vec<(usize, usize)> {
        self.partners.into_iter().collect()
    }

    fn free_partner(&mut self, declared: usize, max_trials: usize) -> Result<Option<usize>, OverLimit> {
        for live in &self.free {
            if self.trials.run(declared, *live, max_trials)? {
                return Ok(Some(*live));
            }
        }
        Ok(None)
    }

    /// Returns the partner that the declared element had before.
    fn pair(&mut self, declared: usize, live: usize) -> Option<usize> {
        self.free.remove(&live);
        self.owners.insert(live, declared);
        self.partners.insert(declared, live)
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn others_are_moved_along_to_make_room() {
        let suits: [&[usize]; 4] = [&[0, 1], &[1, 2], &[0], &[0]];
        let mut matching = Matching::new(vec![0, 1, 2, 3], |declared, live| suits[declared].contains(&live));
        let found = [0, 1, 2, 3].map(|declared| matching.search(declared, usize::MAX).ok());
        assert_eq!(found, [Some(true), Some(true), Some(true), Some(false)]);
        let mut pairs = matching.into_pairs();
        pairs.sort_unstable();
        assert_eq!(pairs, [(0, 1), (1, 2), (2, 0)]);
    }

    #[test]
    fn the_key_finds_each_partner_in_one_trial() {
        type Spelling = fn(usize) -> Value;
        const COUNT: usize = 2000;
        let spellings: [(Spelling, Spelling); 7] = [
            (|n| json!(format!("2001:0DB8:{n:04X}::1/48")), |n| json!(format!("2001:db8:{n:x}::/48"))),
            (|n| json!(format!("*.H{n}.example.com")), |n| json!(format!("\\052.h{n}.example.com."))),
            (
                |n| json!(format!("t-{}-{}", n / 50, n % 50)),
                |n| json!(format!("arn:aws:sns:::t-{}-{}", n / 50, n % 50)),
            ),
            (|n| json!(format!(r#"{{"a": {n}}}"#)), |n| json!({ "a": n })),
            (|n| json!({ "In": { "Any": [format!("{n}.0")] } }), |n| json!({ "In": { "Any": n }, "Id": n + 7 })),
            // No field tells these apart by itself.
            (
                |n| json!({ "Protocol": "6", "Port": (n % 40).to_string(), "Cidr": format!("10.{}.0.0/16", n / 40) }),
                |n| json!({ "Protocol": "tcp", "Port": n % 40, "Cidr": format!("10.{}.0.0/16", n / 40) }),
            ),
            // Each states another of the fields that all have.
            (
                |n| json!({ "Id": n.to_string(), format!("F{}", n % 50): "on" }),
                |n| (0..50).map(|field| (format!("F{field}"), json!("ON"))).chain([("Id".into(), json!(n))]).collect(),
            ),
        ];
        for (ours, theirs) in spellings {
            let declared: Vec<Value> = (0..COUNT).map(ours).collect();
            let live: Vec<Value> = (0..COUNT).rev().map(theirs).collect();
            let trials = Cell::new(0);
            let mut matching = Matching::new((0..COUNT).collect(), |declared, live| {
                trials.set(trials.get() + 1);
                declared + live == COUNT - 1
            });
            matching.pair_by_key(Index::new(declared.iter().enumerate(), live.iter().enumerate()));
            assert_eq!((matching.into_pairs().len(), trials.get()), (COUNT, COUNT), "{}", declared[1]);
        }
    }
}
