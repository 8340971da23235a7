//! Reads `ignore.yaml`, and adds to it without changing a byte that someone wrote.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;
use serde_json::Value;
use serde_saphyr::Spanned;

use super::glob::PathGlob;
use super::{Expiry, IgnoreRule, IgnoreRules, Loaded};
use crate::text::decode;
use crate::text::decode_up_to;

const FORMAT_VERSION: u64 = 1;

const LARGEST_MIB: usize = 2;
const HEADER: &str = "\
# Findings that driftfold should not report.
# Each rule is { path, stack?, account?, region?, reason?, until? }.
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
    NotText(#[from] crate::text::NotText),
    #[error("it has formatVersion {0}, which only a newer driftfold can read")]
    NewerVersion(u64),
    #[error("line {0}: no rule can follow this; end the file with the `ignore:` list, one `- path:` for each rule")]
    CannotAppend(usize),
}

/// A key with no value must not pass for a key that was left out, which would match everything.
pub(super) fn scope<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Some(Option::<String>::deserialize(deserializer)?.unwrap_or_default()))
}

/// As with a scope, an `until` with no value must not mean for ever.
pub(super) fn expiry<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Option<Expiry>, D::Error> {
    scope(deserializer)?.map(|text| text.parse().map_err(serde::de::Error::custom)).transpose()
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct IgnoreFile {
    #[serde(rename = "formatVersion")]
    _version: Option<u64>,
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
        let text = decode_up_to(LARGEST_MIB, bytes)?;
        let version =
            serde_saphyr::from_str::<Option<Header>>(&text).ok().flatten().and_then(|header| header.format_version);
        if let Some(newer) = version.filter(|version| *version > FORMAT_VERSION) {
            return Err(IgnoreError::NewerVersion(newer));
        }
        let file: Option<IgnoreFile> = serde_saphyr::from_str(&text).map_err(|error| {
            let message = error.without_snippet().to_string();
            let problem = message.rsplit_once(" at line ").map_or(message.as_str(), |(problem, _)| problem).to_owned();
            IgnoreError::Invalid { line: error.location().map_or(1, |location| location.line()), problem }
        })?;
        let rules = file.and_then(|file| file.ignore).unwrap_or_default().into_iter().map(|rule| {
            let line = rule.referenced.line();
            let invalid = |problem: &str| IgnoreError::Invalid { line, problem: problem.to_owned() };
            if rule.value.scopes().any(|(_, glob)| glob.trim().is_empty()) {
                return Err(invalid(
                    "an empty stack, account or region matches nothing; leave the key out to match all",
                ));
            }
            let glob = PathGlob::new(&rule.value.path)
                .ok_or_else(|| invalid("the path must name something, not only wildcards"))?;
            Ok(Loaded::new(rule.value, glob, format!("{name} line {line}")))
        });
        Ok(Self { rules: rules.collect::<Result<_, _>>()? })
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
            let remarks = [("reason", rule.reason.as_deref()), ("until", until.as_deref())];
            let fields = rule.scopes().chain(remarks.into_iter().filter_map(|(name, text)| Some((name, text?))));
            addition.push_str(&format!("{indent}- path: {}\n", quoted(&rule.path)));
            addition.extend(fields.map(|(name, text)| format!("{indent}  {name}: {}\n", quoted(text))));
        }
        text.push_str(&addition.replace('\n', newline));
        match Self::parse("", text.as_bytes()) {
            Ok(after) if after.rules().eq(before.rules().chain(new)) => {
                Ok(if existing.starts_with("\u{FEFF}".as_bytes()) { format!("\u{FEFF}{text}") } else { text })
            }
            _ => Err(IgnoreError::CannotAppend(last_line)),
        }
    }
}

fn quoted(text: &str) -> String {
    crate::text::json_literal(&Value::from(text))
}
