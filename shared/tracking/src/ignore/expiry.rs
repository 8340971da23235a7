//! The `until` of an ignore rule.

use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, NaiveDate, NaiveTime, SecondsFormat, Utc};
use serde::Deserialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(try_from = "String")]
pub enum Expiry {
    /// To the end of that day, in UTC.
    Day(NaiveDate),
    Time(DateTime<Utc>),
}

impl Expiry {
    pub fn end(self) -> DateTime<Utc> {
        match self {
            Self::Day(day) => day.succ_opt().unwrap_or(day).and_time(NaiveTime::MIN).and_utc(),
            Self::Time(time) => time,
        }
    }

    pub fn has_passed(self, now: DateTime<Utc>) -> bool {
        match self {
            Self::Day(day) => now.date_naive() > day,
            Self::Time(time) => now >= time,
        }
    }
}

impl FromStr for Expiry {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let day = NaiveDate::from_str(text).ok().filter(|day| day.and_time(NaiveTime::MIN).and_utc().timestamp() > 0);
        day.map(Self::Day).or_else(|| text.parse().ok().map(Self::Time)).ok_or_else(|| {
            format!("`{text}` is not a date such as 2027-01-31, or a time with its zone such as 2027-01-31T18:00:00Z")
        })
    }
}

impl TryFrom<String> for Expiry {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Expiry {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Day(day) => day.fmt(out),
            Self::Time(time) => out.write_str(&time.to_rfc3339_opts(SecondsFormat::AutoSi, true)),
        }
    }
}
