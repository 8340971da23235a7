//! CloudFormation's YAML: version 1.1 scalars without dates or other bases, and short tags for functions.

use std::collections::{HashMap, HashSet};

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError, Span, Tag};
use serde_json::{Map, Value, json};

use super::{Expansion, MAX_DEPTH, MAX_REPEATED_KEYS, Skipped, TemplateError, is_deeper_than};
use crate::value::{items, scalar_text};

/// A list or mapping that is still being read.
struct Open {
    value: Value,
    anchor: usize,
    tag: Option<Tag>,
    key: Option<String>,
    /// Those that only a merge key has set, which may be set again.
    merged_keys: HashSet<String>,
}

impl Open {
    /// The key or index of the value that is being read.
    fn step(&self) -> String {
        self.key.clone().unwrap_or_else(|| items(&self.value).len().to_string())
    }

    fn has_own(&self, key: &str) -> bool {
        self.value.get(key).is_some() && !self.merged_keys.contains(key)
    }
}

pub fn parse(body: &str) -> Result<(Value, Vec<Skipped>), TemplateError> {
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, Value> = HashMap::new();
    let expansion = Expansion::default();
    let (mut parser, mut skipped) = (Parser::new_from_str(body), Vec::new());
    while let Some(step) = parser.next() {
        let (event, span) = step.map_err(|error| match error.info() {
            "recursion limit exceeded" => TemplateError::TooDeep,
            problem => syntax(problem, error.marker().line()),
        })?;
        let line = span.start.line();
        let expects_key = open.last().is_some_and(|parent| parent.value.is_object() && parent.key.is_none());
        let (value, anchor) = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() == MAX_DEPTH => {
                return Err(TemplateError::TooDeep);
            }
            Event::SequenceStart(anchor, ref tag) | Event::MappingStart(anchor, ref tag) => {
                let value = if matches!(event, Event::SequenceStart(..)) { json!([]) } else { json!({}) };
                open.push(Open { value, anchor, tag: tag.as_deref().cloned(), key: None, merged_keys: HashSet::new() });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(closed) = open.pop() else { continue };
                (tagged(closed.value, closed.tag.as_ref()), closed.anchor)
            }
            Event::Scalar(text, style, anchor, tag) => {
                let is_text = tag.as_deref().is_some_and(|tag| !tag.is_yaml_core_schema() || tag.suffix == "str");
                let is_typed = style == ScalarStyle::Plain && !is_text && !expects_key;
                (tagged(if is_typed { typed(&text) } else { Value::from(text) }, tag.as_deref()), anchor)
            }
            Event::Alias(anchor) => match anchors.get(&anchor) {
                Some(value) if is_deeper_than(value, MAX_DEPTH - open.len()) => return Err(TemplateError::TooDeep),
                Some(value) => (expansion.copy(value)?, 0),
                None => {
                    return Err(TemplateError::Cyclic(format!("the alias on line {line} is inside its own anchor")));
                }
            },
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, expansion.copy(&value)?);
        }
        let Some(parent) = open.last_mut() else {
            skipped.extend(second_document(parser));
            return Ok((value, skipped));
        };
        match (&mut parent.value, parent.key.take()) {
            (Value::Array(list), _) => list.push(value),
            (Value::Object(fields), Some(key)) => insert(fields, &mut parent.merged_keys, key, value),
            _ => {
                let key = scalar_text(&value).ok_or_else(|| syntax("a key must be text", line))?.into_owned();
                let is_repeated = parent.has_own(&key);
                parent.key = Some(key);
                if is_repeated && skipped.len() < MAX_REPEATED_KEYS {
                    let path = open.iter().map(Open::step).collect::<Vec<_>>().join(".");
                    skipped.push(Skipped::RepeatedKey { path, line: Some(line) });
                }
            }
        }
    }
    Ok((Value::Null, skipped))
}

/// An empty one, as after a last `---`, loses nothing.
fn second_document<'a>(mut rest: impl Iterator<Item = Result<(Event<'a>, Span), ScanError>>) -> Option<Skipped> {
    let line = rest.find_map(|step| match step {
        Ok((Event::Scalar(text, ScalarStyle::Plain, ..), _)) if typed(&text).is_null() => None,
        Ok((Event::Scalar(..) | Event::SequenceStart(..) | Event::MappingStart(..), span)) => Some(span.start.line()),
        Ok(_) => None,
        Err(error) => Some(error.marker().line()),
    });
    line.map(|line| Skipped::SecondDocument { line })
}

fn syntax(problem: &str, line: usize) -> TemplateError {
    TemplateError::Syntax { language: "YAML", message: format!("{problem} at line {line}") }
}

/// The last of two equal keys wins, but a merge key never overrides.
fn insert(fields: &mut Map<String, Value>, merged_keys: &mut HashSet<String>, key: String, value: Value) {
    if key != "<<" {
        merged_keys.remove(&key);
        fields.insert(key, value);
        return;
    }
    for (key, merged) in items(&value).iter().filter_map(Value::as_object).flatten() {
        if !fields.contains_key(key) {
            fields.insert(key.clone(), merged.clone());
            merged_keys.insert(key.clone());
        }
    }
}

fn tagged(value: Value, tag: Option<&Tag>) -> Value {
    match tag.filter(|tag| tag.handle == "!").map(|tag| tag.suffix.as_str()) {
        None | Some("") => value,
        Some(name @ ("Ref" | "Condition")) => json!({ name: value }),
        Some(name) => json!({ format!("Fn::{name}"): value }),
    }
}

fn typed(text: &str) -> Value {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Value::Null,
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Value::Bool(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Value::Bool(false),
        // JSON's grammar leaves out leading zeros, dates and other bases. An id such as 12e345 stays text too.
        _ => match text.parse::<serde_json::Number>() {
            Ok(number) if !number.is_f64() || text.contains('.') => Value::Number(number),
            _ => Value::from(text),
        },
    }
}
