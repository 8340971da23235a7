//! Reads `ignore.yaml`, and adds to it without changing a byte that someone wrote.

use std::sync::LazyLock;

use driftfold_drift::diff::fingerprint::HASH_DIGITS;
use driftfold_model::text::decode;
use driftfold_model::{Severity, Source};
use regex::Regex;
use serde::Deserialize;
use serde::de::{DeserializeOwned, Error as _};
use serde_json::Value;
use serde_saphyr::Spanned;

use super::expiry::Expiry;
use super::glob::PathGlob;
use super::rule::IgnoreRule;
use super::{IgnoreRules, Loaded};

const FORMAT_VERSION: u64 = 1;

/// About 50,000 rules as `ignore` writes them.
const MAX_MIB: usize = 8;
const MAX_BYTES: usize = MAX_MIB << 20;
const HEADER: &str = "\
# Findings that driftfold should not report.
# Each rule is { path, stack?, account?, region?, valueHash?, maxSeverity?, reason?, until?, by?, at? }.
formatVersion: 1
";

/// The ways to write a list with nothing in it, after which no rule could stand.
static NO_RULES: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?<start>^|[\r\n])ignore:[ \t]+(\[[ \t]*\]|~|null\b)").expect("a test appends"));

#[derive(Debug, thiserror::Error)]
pub enum IgnoreError {
    #[error("line {line}: {problem}")]
    Invalid { line: u64, problem: String },
    #[error(transparent)]
    NotText(#[from] driftfold_model::text::NotText),
    #[error("it has formatVersion {0}, which only a newer driftfold can read")]
    NewerVersion(u64),
    #[error("line {0}: no rule can follow this; end the file with the `ignore:` list, one `- path:` for each rule")]
    CannotAppend(usize),
    #[error("line {0}: the rule there is written in a way that cannot be changed safely; edit it by hand")]
    CannotEdit(usize),
    #[error("it is over the limit of {MAX_MIB} MiB; remove rules, or replace many with one that has a wildcard")]
    TooLarge,
    #[error(
        "{0} more rule(s) would take it over the limit of {MAX_MIB} MiB, so none was added; \
        accept values with `record`, or cover many with one rule that has a wildcard"
    )]
    WouldBeTooLarge(usize),
}

/// A key with no value must not pass for a key that was left out, which would match everything.
pub(super) fn scope<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::<String>::deserialize(deserializer)?.unwrap_or_default()))
}

/// As with a scope, an `until` with no value must not mean for ever.
pub(super) fn expiry<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Expiry>, D::Error> {
    scope(deserializer)?.map(|text| text.parse().map_err(D::Error::custom)).transpose()
}

pub(super) fn source<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Source>, D::Error> {
    scope(deserializer)?.unwrap_or_default().trim().parse().map(Some).map_err(|_| {
        let names: Vec<&str> = <Source as strum::VariantArray>::VARIANTS.iter().map(|source| source.name()).collect();
        D::Error::custom(format!("source must be one of {}", names.join(", ")))
    })
}

pub(super) fn value_hash<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    let hash = scope(deserializer)?.unwrap_or_default().trim().to_ascii_lowercase();
    if hash.len() != HASH_DIGITS || !hash.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return Err(D::Error::custom(format!(
            "valueHash must be the {HASH_DIGITS} hex digits that `driftfold ignore` wrote; leave the key out to cover any value"
        )));
    }
    Ok(Some(hash))
}

pub(super) fn max_severity<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Severity>, D::Error> {
    let name = scope(deserializer)?.unwrap_or_default();
    let severities = [Severity::Low, Severity::Medium, Severity::High];
    let found = severities.into_iter().find(|severity| severity.name().eq_ignore_ascii_case(name.trim()));
    found
        .map(Some)
        .ok_or_else(|| D::Error::custom("maxSeverity must be low, medium or high; leave the key out to cover any"))
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct IgnoreFile {
    format_version: Option<u64>,
    ignore: Option<Vec<Spanned<IgnoreRule>>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Header {
    format_version: Option<u64>,
}

impl IgnoreRules {
    /// `name` is what messages call the file.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, IgnoreError> {
        if bytes.len() > MAX_BYTES {
            return Err(IgnoreError::TooLarge);
        }
        let text = decode(bytes)?;
        let file = read::<IgnoreFile>(&text);
        // A newer format may have keys that this one refuses.
        let version = match &file {
            Ok(file) => file.as_ref().and_then(|file| file.format_version),
            Err(_) => read::<Header>(&text).ok().flatten().and_then(|header| header.format_version),
        };
        if let Some(newer) = version.filter(|version| *version > FORMAT_VERSION) {
            return Err(IgnoreError::NewerVersion(newer));
        }
        let rules = file?.and_then(|file| file.ignore).unwrap_or_default().into_iter().map(|rule| {
            let line = rule.referenced.line();
            let invalid = |problem: &str| IgnoreError::Invalid { line, problem: problem.to_owned() };
            if rule.value.scopes().any(|(_, glob)| glob.trim().is_empty()) {
                return Err(invalid(
                    "an empty stack, account or region matches nothing; leave the key out to match all",
                ));
            }
            let glob = PathGlob::new(&rule.value.path)
                .ok_or_else(|| invalid("the path must name something, not only wildcards"))?;
            Ok(Loaded::new(rule.value, glob, name, line as usize))
        });
        Ok(Self::new(rules.collect::<Result<_, _>>()?))
    }

    /// The file with rules added at its end.
    pub fn append(existing: &[u8], new: &[IgnoreRule]) -> Result<String, IgnoreError> {
        let before = Self::parse("", existing)?;
        let mut text = decode(existing)?.into_owned();
        let newline = ["\r\n", "\n", "\r"].into_iter().find(|newline| text.contains(newline)).unwrap_or("\n");
        if text.trim().is_empty() {
            text = HEADER.replace('\n', newline);
        }
        let last_line = text.trim_end().split(newline).count();
        text = NO_RULES.replace(&text, "${start}ignore:").into_owned();
        let lines = || text.split(['\r', '\n']);
        let item = lines().find(|line| line.trim_start().split(' ').next() == Some("-"));
        let indent = " ".repeat(item.map_or(2, |line| line.len() - line.trim_start().len()));
        let mut addition = String::from(if text.ends_with(['\r', '\n']) { "" } else { "\n" });
        if before.rules.is_empty() && !lines().any(|line| line.starts_with("ignore:")) {
            addition.push_str("ignore:\n");
        }
        for rule in new {
            let until = rule.until.map(|until| until.to_string());
            let at = rule.at.map(|at| Expiry::Time(at).to_string());
            let terms = [
                ("valueHash", rule.value_hash.as_deref()),
                ("maxSeverity", rule.max_severity.map(Severity::name)),
                ("reason", rule.reason.as_deref()),
                ("until", until.as_deref()),
                ("by", rule.by.as_deref()),
                ("at", at.as_deref()),
            ];
            let fields = rule.scopes().chain(terms.into_iter().filter_map(|(name, text)| Some((name, text?))));
            addition.push_str(&format!("{indent}- path: {}\n", quoted(&rule.path)));
            addition.extend(fields.map(|(name, text)| format!("{indent}  {name}: {}\n", quoted(text))));
        }
        text.push_str(&addition.replace('\n', newline));
        if existing.starts_with("\u{FEFF}".as_bytes()) {
            text.insert(0, '\u{FEFF}');
        }
        match Self::parse("", text.as_bytes()) {
            Ok(after) if after.rules().eq(before.rules().chain(new)) => Ok(text),
            Err(IgnoreError::TooLarge) => Err(IgnoreError::WouldBeTooLarge(new.len())),
            _ => Err(IgnoreError::CannotAppend(last_line)),
        }
    }
}

/// `None` for an empty file.
fn read<T: DeserializeOwned>(text: &str) -> Result<Option<T>, IgnoreError> {
    // The parser's own budget would end at about 20,000 rules.
    let budget = serde_saphyr::budget! { max_nodes: MAX_BYTES, max_events: MAX_BYTES };
    serde_saphyr::from_str_with_options(text, serde_saphyr::options! { budget: budget }).map_err(|error| {
        let (line, problem) = line_and_problem(&error);
        IgnoreError::Invalid { line, problem }
    })
}

pub(super) fn quoted(text: &str) -> String {
    driftfold_model::text::json_literal(&Value::from(text))
}

pub(crate) fn line_and_problem(error: &serde_saphyr::Error) -> (u64, String) {
    let message = error.without_snippet().to_string();
    let problem = message.rsplit_once(" at line ").map_or(message.as_str(), |(problem, _)| problem);
    (error.location().map_or(1, |location| location.line()), problem.to_owned())
}
