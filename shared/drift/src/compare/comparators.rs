//! The comparators that a rule can name for a text.

use std::collections::BTreeMap;

use driftfold_catalog::Comparator;

/// The form that all spellings of the value share, for comparators that have one.
pub(super) fn canonical(comparator: Comparator, text: &str) -> Option<String> {
    Some(match comparator {
        Comparator::Case => text.to_lowercase(),
        Comparator::TrailingDot => text.trim_end_matches('.').to_owned(),
        Comparator::TrailingSlash => text.trim_end_matches('/').to_owned(),
        Comparator::Whitespace => text.split_whitespace().collect::<Vec<_>>().join(" "),
        Comparator::OnOff => match text.to_lowercase().as_str() {
            "on" | "true" | "yes" | "1" => "on".to_owned(),
            "off" | "false" | "no" | "0" => "off".to_owned(),
            _ => return None,
        },
        Comparator::Decimal => text.parse::<f64>().ok()?.to_string(),
        Comparator::Words => {
            let mut words: Vec<&str> = text.split([' ', ',', '\n']).filter(|word| !word.is_empty()).collect();
            words.sort_unstable();
            words.join(" ")
        }
        // The algorithm and the key. The comment after them is the service's to change.
        Comparator::SshKey => text.split_whitespace().take(2).collect::<Vec<_>>().join(" "),
        Comparator::Properties => format!("{:?}", java_properties(text)),
        Comparator::Rate => format!("rate({} minutes)", rate_in_minutes(text)?),
        Comparator::EpochHour => (text.parse::<f64>().ok()? / 3600.0).floor().to_string(),
        _ => return None,
    })
}

/// For comparators where the live value may go beyond the declared one.
pub(super) fn accepts(comparator: Comparator, declared: &str, live: &str) -> bool {
    match comparator {
        Comparator::VersionPrefix => {
            let extends =
                |long: &str, short: &str| long.strip_prefix(short).is_some_and(|rest| rest.starts_with(['.', '-']));
            extends(live, declared.trim_end_matches(".x")) || extends(declared, live)
        }
        Comparator::MinorUpgrade => is_minor_upgrade(declared, live),
        Comparator::PlatformUpdate => is_platform_update(declared, live),
        Comparator::Grows => declared.parse::<f64>().is_ok_and(|floor| live.parse().is_ok_and(|now: f64| now >= floor)),
        Comparator::AnyRevision => family(declared) == family(live),
        _ => false,
    }
}

/// The major version is the first number of a version that has two, and the first two of a longer one.
fn is_minor_upgrade(declared: &str, live: &str) -> bool {
    let numbers = |text: &str| -> Vec<u64> {
        text.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect()
    };
    let (before, after) = (numbers(declared), numbers(live));
    let major = if after.len() > 2 { 2 } else { 1 };
    before.get(..major).is_some_and(|release| after.starts_with(release)) && after > before
}

/// Two names of a platform that differ only in its three-part version, which has risen within one major release.
fn is_platform_update(declared: &str, live: &str) -> bool {
    let version = |word: &str| -> Option<[u64; 3]> {
        let numbers: Result<Vec<u64>, _> = word.trim_start_matches('v').split('.').map(str::parse).collect();
        numbers.ok()?.try_into().ok()
    };
    let has_risen = |before, after| version(before).zip(version(after)).is_some_and(|(a, b)| a[0] == b[0] && a < b);
    let [before, after] = [declared, live].map(|name| name.split([' ', '/']).collect::<Vec<_>>());
    before.len() == after.len() && before.into_iter().zip(after).all(|(a, b)| a == b || has_risen(a, b))
}

/// `arn:…:task-definition/web:23` and `web:2` are both of the family `web`.
fn family(text: &str) -> &str {
    let name = text.rsplit('/').next().unwrap_or(text);
    name.rsplit_once(':').filter(|(_, revision)| revision.parse::<u64>().is_ok()).map_or(name, |(family, _)| family)
}

fn java_properties(text: &str) -> BTreeMap<&str, &str> {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with(['#', '!']));
    lines
        .map(|line| line.split_once(['=', ':']).unwrap_or((line, "")))
        .map(|(key, value)| (key.trim(), value.trim()))
        .collect()
}

fn rate_in_minutes(text: &str) -> Option<u64> {
    let (count, unit) = text.trim().strip_prefix("rate(")?.strip_suffix(')')?.trim().split_once(' ')?;
    let minutes = match unit.trim().trim_end_matches('s') {
        "minute" => 1,
        "hour" => 60,
        "day" => 24 * 60,
        _ => return None,
    };
    count.parse::<u64>().ok()?.checked_mul(minutes)
}
