//! An ignore rule or a recorded value, as someone who reviews them sees it.

use chrono::{DateTime, Utc};
use driftfold_model::value::short_digest;
use driftfold_model::{Attribution, Finding, Severity, Source, Target};
use serde::{Deserialize, Serialize};

use crate::ignore::IgnoreRule;

const ID_DIGITS: usize = 10;
const MAX_NAMED: usize = 20;

/// An element of `exceptions --json`, so fields may be added but never removed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Exception {
    pub id: String,
    pub kind: ExceptionKind,
    /// These three may be globs. `None` means all.
    pub stack: Option<String>,
    pub account: Option<String>,
    pub region: Option<String>,
    pub path: String,
    pub by: Option<String>,
    pub at: Option<DateTime<Utc>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<String>,
    /// How many findings it hides now. `None` when nothing that it is for was looked at.
    pub matches: Option<usize>,
    /// The first of them.
    #[serde(default)]
    pub hides: Vec<Hidden>,
    #[serde(default)]
    pub flags: Vec<Flag>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum ExceptionKind {
    Ignore,
    Record,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hidden {
    pub id: String,
    pub label: String,
    pub stack: Target,
}

/// A reason to look at an exception again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Flag {
    Expired,
    Unused,
    /// It covers any value of any severity, in more than one place.
    TooWide,
}

impl Flag {
    pub fn label(self) -> &'static str {
        match self {
            Self::Expired => "expired",
            Self::Unused => "unused",
            Self::TooWide => "too wide",
        }
    }
}

impl Exception {
    pub fn id_of(rule: &IgnoreRule) -> String {
        short_digest(format!("{rule}{} {:?} {:?}", rule.conditions(), rule.value_hash, rule.reason), ID_DIGITS)
    }

    /// `hidden` is `None` when nothing that the rule is for was looked at.
    pub fn of_rule(rule: &IgnoreRule, hidden: Option<&[(&Target, &Finding)]>, now: DateTime<Utc>) -> Self {
        let has_expired = rule.until.is_some_and(|until| until.has_passed(now));
        let is_glob = |text: &str| text.replace("\\*", "").replace("\\?", "").contains(['*', '?']);
        let has_one_stack =
            rule.stack.as_deref().map_or(rule.source.is_some_and(|it| it != Source::Stack), |it| !is_glob(it));
        let is_unbound = rule.value_hash.is_none() && rule.max_severity.is_none_or(|max| max == Severity::High);
        let flags = [
            (Flag::Expired, has_expired),
            (Flag::Unused, !has_expired && hidden.is_some_and(<[_]>::is_empty)),
            (Flag::TooWide, is_unbound && (is_glob(&rule.path) || !has_one_stack)),
        ];
        let named = |(target, finding): &(&Target, &Finding)| Hidden {
            id: finding.id.clone(),
            label: finding.label(&target.name),
            stack: Target::clone(target),
        };
        Self {
            id: Self::id_of(rule),
            kind: ExceptionKind::Ignore,
            stack: rule
                .stack
                .clone()
                .or_else(|| Some(rule.source.filter(|it| *it != Source::Stack)?.name().to_owned())),
            account: rule.account.clone(),
            region: rule.region.clone(),
            path: rule.path.clone(),
            by: rule.by.clone(),
            at: rule.at,
            reason: rule.reason.clone(),
            until: rule.until.map(|until| until.to_string()),
            matches: hidden.map(<[_]>::len).or(has_expired.then_some(0)),
            hides: hidden.into_iter().flatten().take(MAX_NAMED).map(named).collect(),
            flags: flags.into_iter().filter_map(|(flag, applies)| applies.then_some(flag)).collect(),
        }
    }

    /// `still_holds` is `None` when the target was not looked at.
    pub fn of_record(target: &Target, path: &str, attribution: &Attribution, still_holds: Option<bool>) -> Self {
        let Target { name, account, region, source, .. } = target;
        Self {
            id: short_digest(format!("{source:?} {name} {account} {region} {path}"), ID_DIGITS),
            kind: ExceptionKind::Record,
            stack: Some(name.clone()),
            account: Some(account.clone()),
            region: Some(region.clone()),
            path: path.to_owned(),
            by: Some(attribution.by.clone()),
            at: Some(attribution.at),
            reason: attribution.reason.clone(),
            until: None,
            matches: still_holds.map(usize::from),
            hides: Vec::new(),
            flags: Vec::from_iter((still_holds == Some(false)).then_some(Flag::Unused)),
        }
    }

    /// `shop 111122223333 eu-west-1`, or `everywhere`.
    pub fn scope(&self) -> String {
        let parts: Vec<&str> =
            [&self.stack, &self.account, &self.region].into_iter().filter_map(|it| it.as_deref()).collect();
        if parts.is_empty() { "everywhere".to_owned() } else { parts.join(" ") }
    }
}
