//! `routes.yaml`.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use chrono::{TimeDelta, Weekday};
use driftfold_model::is_account;
use driftfold_model::text::{NotText, decode_up_to};
use serde::de::{Error as _, IntoDeserializer, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_saphyr::Spanned;

use super::{AccountInfo, Route};

const MAX_MIB: usize = 1;
const OFF: [&str; 2] = ["off", "false"];
const KINDS: [&str; 14] = [
    "drift",
    "resolved",
    "reminder",
    "expiring",
    "digest",
    "inventory",
    "coverage",
    "ownership",
    "configuration",
    "test",
    "added",
    "declared",
    "deleted",
    "undeclared",
];

#[derive(Debug, thiserror::Error)]
pub enum RoutingError {
    #[error("line {line}: {problem}")]
    Invalid { line: u64, problem: String },
    #[error(transparent)]
    NotText(#[from] NotText),
}

#[derive(Clone, Debug, Default)]
pub struct Routing {
    pub routes: Vec<Route>,
    pub accounts: BTreeMap<String, AccountInfo>,
    /// Where people open the page.
    pub page_url: Option<String>,
    pub reminders: Reminders,
}

/// Each is `None` when it is off.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase", default)]
pub struct Reminders {
    #[serde(deserialize_with = "duration")]
    pub still_open: Option<TimeDelta>,
    #[serde(deserialize_with = "duration")]
    pub expiring: Option<TimeDelta>,
    #[serde(deserialize_with = "weekday")]
    pub summary: Option<Weekday>,
}

impl Default for Reminders {
    fn default() -> Self {
        Self { still_open: Some(TimeDelta::days(1)), expiring: Some(TimeDelta::days(1)), summary: Some(Weekday::Mon) }
    }
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct File {
    routes: Option<Vec<Spanned<Route>>>,
    accounts: Option<BTreeMap<String, Spanned<AccountInfo>>>,
    page_url: Option<Spanned<String>>,
    reminders: Option<Reminders>,
}

impl Routing {
    pub const KEY: &str = "routes.yaml";

    pub fn parse(bytes: &[u8]) -> Result<Self, RoutingError> {
        let file: Option<File> = serde_saphyr::from_str(&decode_up_to(MAX_MIB, bytes)?).map_err(|error| {
            let (line, problem) = crate::ignore::line_and_problem(&error);
            RoutingError::Invalid { line, problem }
        })?;
        let File { routes, accounts, page_url, reminders } = file.unwrap_or_default();
        let mut routing = Self { reminders: reminders.unwrap_or_default(), ..Self::default() };
        for Spanned { value: route, referenced, .. } in routes.into_iter().flatten() {
            let line = referenced.line();
            if let Some(kind) = route.kind.iter().find(|kind| !KINDS.contains(&kind.as_str())) {
                return Err(RoutingError::Invalid {
                    line,
                    problem: format!("kind {kind:?} is not one of {}", KINDS.join(", ")),
                });
            }
            routing.routes.push(Route { origin: format!("{} line {line}", Self::KEY), ..route });
        }
        for (id, info) in accounts.into_iter().flatten() {
            if !is_account(&id) {
                return Err(RoutingError::Invalid {
                    line: info.referenced.line(),
                    problem: format!("{id:?} is not an account's 12 digits"),
                });
            }
            routing.accounts.insert(id, info.value);
        }
        if let Some(url) = page_url {
            if !url.value.starts_with("https://")
                || url.value.contains(|c: char| !c.is_ascii_graphic() || "<>|#".contains(c))
            {
                return Err(RoutingError::Invalid {
                    line: url.referenced.line(),
                    problem: "pageUrl must be an https URL with no #".to_owned(),
                });
            }
            routing.page_url = Some(url.value);
        }
        Ok(routing)
    }
}

fn duration<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<TimeDelta>, D::Error> {
    let text = String::deserialize(deserializer)?;
    let parsed = humantime::parse_duration(&text).ok().and_then(|it| TimeDelta::from_std(it).ok());
    match parsed.filter(|length| length.num_days() <= 365) {
        None if !OFF.contains(&text.as_str()) => {
            Err(D::Error::custom("give a duration of up to a year such as 12h, or off"))
        }
        length => Ok(length),
    }
}

fn weekday<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Weekday>, D::Error> {
    match String::deserialize(deserializer)? {
        text if OFF.contains(&text.as_str()) => Ok(None),
        text => text.parse().map(Some).map_err(|_| D::Error::custom("give a day such as monday, or off")),
    }
}

/// A key with no value must not pass for one that was left out, which would admit everything.
pub(super) fn one_or_more<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
    struct OneOrMore<T>(PhantomData<T>);

    impl<'de, T: Deserialize<'de>> Visitor<'de> for OneOrMore<T> {
        type Value = Vec<T>;

        fn expecting(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            out.write_str("a text, or a list of one or more")
        }

        fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Vec<T>, E> {
            T::deserialize(text.into_deserializer()).map(|one| vec![one])
        }

        /// YAML takes an account's id for a number.
        fn visit_u64<E: serde::de::Error>(self, number: u64) -> Result<Vec<T>, E> {
            self.visit_str(&if number >= 100_000_000 { format!("{number:012}") } else { number.to_string() })
        }

        /// And one that starts with a zero for a fraction.
        fn visit_f64<E: serde::de::Error>(self, number: f64) -> Result<Vec<T>, E> {
            self.visit_str(&format!("{number:012}"))
        }

        fn visit_seq<S: SeqAccess<'de>>(self, mut list: S) -> Result<Vec<T>, S::Error> {
            let all: Vec<T> = std::iter::from_fn(|| list.next_element().transpose()).collect::<Result<_, _>>()?;
            if all.is_empty() { Err(S::Error::invalid_length(0, &self)) } else { Ok(all) }
        }
    }

    deserializer.deserialize_any(OneOrMore(PhantomData))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mistake_is_named_with_its_line() {
        for (text, cause) in [
            ("routes:\n  - to: slack\n  - to: teams\n", "line 3"),
            ("routes:\n  - to: slack\n    stacks: shop\n", "stacks"),
            ("routes:\n  - to: slack\n    team:\n", "a text, or a list"),
            ("routes:\n  - to: slack\n    severity: critical\n", "critical"),
            ("routes:\n  - to: slack\n    kind: drfit\n", "drfit"),
            ("routes:\n  - team: payments\n", "to"),
            ("accounts:\n  prod: {name: prod}\n", "12 digits"),
            ("reminders: {stillOpen: soon}\n", "duration"),
            ("pageUrl: javascript:alert(1)\n", "https"),
        ] {
            let error = Routing::parse(text.as_bytes()).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn a_file_may_be_empty_and_have_windows_line_endings_and_unquoted_ids() {
        assert!(Routing::parse(b"# none yet\n").unwrap().routes.is_empty());
        let text = "\u{FEFF}accounts:\r\n  012345678901: {name: prod}\r\nreminders:\r\n  summary: off\r\nroutes:\r\n  - {to: none, account: [012345678901]}\r\n";
        let routing = Routing::parse(text.as_bytes()).unwrap();
        assert!(routing.accounts.contains_key("012345678901") && routing.reminders.summary.is_none());
        assert_eq!(routing.routes[0].account, ["012345678901"]);
    }
}
