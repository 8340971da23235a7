//! Parsers of options' values. An error says what to give instead.

use std::time::Duration;

use chrono::{DateTime, NaiveDate, NaiveTime, SubsecRound, TimeDelta, Utc};
use driftfold_model::{Severity, is_account, is_region};
use driftfold_tracking::ignore::Expiry;

pub(super) fn region(text: &str) -> Result<String, String> {
    if is_region(text) { Ok(text.to_owned()) } else { Err("give a region's name, such as eu-west-1".to_owned()) }
}

pub(super) fn account(text: &str) -> Result<String, String> {
    if is_account(text) { Ok(text.to_owned()) } else { Err("give the account's 12 digits".to_owned()) }
}

pub(super) fn label(text: &str) -> Result<String, String> {
    let is_valid = |label: &&str| (1..=200).contains(&label.chars().count()) && !label.contains(char::is_control);
    Some(text.trim())
        .filter(is_valid)
        .map(str::to_owned)
        .ok_or_else(|| "give one line of 1 to 200 characters".to_owned())
}

pub(super) fn key_and_value(text: &str) -> Result<(String, String), String> {
    let pair = text.split_once('=').filter(|(key, _)| !key.is_empty());
    pair.map(|(key, value)| (key.to_owned(), value.to_owned())).ok_or_else(|| "give KEY=VALUE".to_owned())
}

/// A bare number is seconds.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let parsed = text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text));
    parsed.map_err(|_| "give a duration such as 90s, 5m or 1h".to_owned())
}

pub(super) fn expiry(text: &str) -> Result<Expiry, String> {
    let now = Utc::now().trunc_subsecs(0);
    let later = |wait| now.checked_add_signed(chrono::Duration::from_std(wait).ok()?).map(Expiry::Time);
    let until = match humantime::parse_duration(text).ok().and_then(later) {
        Some(until) => until,
        None => text.parse().map_err(|problem| format!("{problem}, or a duration such as 4h"))?,
    };
    if until.has_passed(now) { Err("that has passed already".to_owned()) } else { Ok(until) }
}

/// A day means its start.
pub(super) fn start_time(text: &str) -> Result<DateTime<Utc>, String> {
    past_time(text, |day| day.and_time(NaiveTime::MIN).and_utc())
}

/// A day means its end.
pub(super) fn end_time(text: &str) -> Result<DateTime<Utc>, String> {
    past_time(text, |day| Expiry::Day(day).end())
}

fn past_time(text: &str, of_day: fn(NaiveDate) -> DateTime<Utc>) -> Result<DateTime<Utc>, String> {
    let ago = |length| Utc::now().checked_sub_signed(TimeDelta::from_std(length).ok()?);
    match (humantime::parse_duration(text).ok().and_then(ago), text.parse()) {
        (Some(time), _) | (None, Ok(Expiry::Time(time))) => Ok(time),
        (None, Ok(Expiry::Day(day))) => Ok(of_day(day)),
        (None, Err(problem)) => Err(format!("{problem}, or an age such as 7d")),
    }
}

pub(super) fn severity(text: &str) -> Result<Severity, String> {
    let mut severities = [Severity::Low, Severity::Medium, Severity::High].into_iter();
    severities.find(|it| it.name().eq_ignore_ascii_case(text)).ok_or_else(|| "give low, medium or high".to_owned())
}

/// `TYPE:ID`. The id may have colons of its own.
pub(super) fn resource(text: &str) -> Result<(String, String), String> {
    let parts: Vec<&str> = text.splitn(3, "::").collect();
    match (&parts[..], parts.last().and_then(|last| last.split_once(':'))) {
        ([vendor, service, _], Some((noun, id))) if !id.is_empty() => {
            Ok((format!("{vendor}::{service}::{noun}"), id.to_owned()))
        }
        _ => Err("give a CloudFormation type, a colon and an id, such as AWS::IAM::Role:deployer".to_owned()),
    }
}
