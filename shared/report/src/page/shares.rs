//! Each account's share under code, over time.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use driftfold_inventory::account::Share;

/// The counts of each day, for each region of an account.
pub type RegionShares = Vec<BTreeMap<NaiveDate, Share>>;

pub(super) struct AccountShare<'a> {
    pub account: &'a str,
    pub now: Share,
    pub since: NaiveDate,
    /// Of each day on which something was counted.
    percents: Vec<(NaiveDate, usize)>,
}

impl<'a> AccountShare<'a> {
    /// A region that was not counted on a day stands at its last count.
    pub fn of(account: &'a str, regions: &RegionShares) -> Option<Self> {
        let days: BTreeSet<NaiveDate> = regions.iter().flat_map(BTreeMap::keys).copied().collect();
        let on = |day: NaiveDate| regions.iter().filter_map(|it| Some(*it.range(..=day).next_back()?.1)).sum::<Share>();
        let percents = days.iter().filter_map(|day| Some((*day, on(*day).percent_managed()?))).collect();
        Some(Self { account, now: on(*days.last()?), since: *days.first()?, percents })
    }

    pub fn first_percent(&self) -> Option<usize> {
        self.percents.first().map(|(_, percent)| *percent)
    }

    /// The points of a line in a box of 100 by 100.
    pub fn line(&self) -> String {
        let (Some((_, first)), Some((end, _))) = (self.percents.first(), self.percents.last()) else {
            return String::new();
        };
        let days = (*end - self.since).num_days();
        let x = |day: NaiveDate| ((day - self.since).num_days() * 100).checked_div(days).unwrap_or(100);
        let points = self.percents.iter().map(|(day, percent)| format!(" {},{}", x(*day), 100 - percent));
        format!("0,{}{}", 100 - first, points.collect::<String>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_region_that_missed_a_day_stands_at_its_last_count() {
        let count = |day, managed, unmanaged| {
            (NaiveDate::from_ymd_opt(2027, 1, day).unwrap(), Share { managed, unmanaged, ..Share::default() })
        };
        let regions = vec![[count(1, 1, 3), count(2, 2, 2), count(5, 4, 0)].into(), [count(1, 4, 2)].into()];
        assert_eq!(AccountShare::of("111122223333", &regions).unwrap().line(), "0,50 0,50 25,40 100,20");
    }
}
