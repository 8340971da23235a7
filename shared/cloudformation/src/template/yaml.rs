//! CloudFormation's YAML: version 1.1 scalars without dates or other bases, and short tags for functions.

use std::collections::{HashMap, HashSet};

use driftfold_model::json::MAX_DEPTH;
use driftfold_model::value::{items, scalar_text};
use libyaml_safer::{EventData, ScalarStyle};
use serde_json::{Map, Value, json};

use super::skipped::Skipped;
use super::yaml_events::{Event, Events};
use super::{Expansion, MAX_REPEATED_KEYS, TemplateError, is_deeper_than};

/// A list or mapping that is still being read.
struct Open {
    value: Value,
    anchor: Option<String>,
    tag: Option<String>,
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

/// GetTemplate puts `?` for each character outside ASCII, so one that starts a text seldom marks a key.
pub fn parse(body: &str) -> Result<(Value, Vec<Skipped>), TemplateError> {
    match parse_events(Events::new(body, true)) {
        Err(error @ TemplateError::Syntax { .. }) if body.contains('?') => {
            parse_events(Events::new(body, false)).map_err(|_| error)
        }
        parsed => parsed,
    }
}

fn parse_events(mut events: Events) -> Result<(Value, Vec<Skipped>), TemplateError> {
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<String, Value> = HashMap::new();
    let (expansion, mut skipped) = (Expansion::default(), Vec::new());
    while let Some(step) = events.next() {
        let Event { data, line } = step.map_err(|(problem, line)| syntax(problem, line))?;
        let expects_key = open.last().is_some_and(|parent| parent.value.is_object() && parent.key.is_none());
        let is_list = matches!(data, EventData::SequenceStart { .. });
        let (value, anchor) = match data {
            EventData::SequenceStart { .. } | EventData::MappingStart { .. } if open.len() == MAX_DEPTH => {
                return Err(TemplateError::TooDeep);
            }
            EventData::SequenceStart { anchor, tag, .. } | EventData::MappingStart { anchor, tag, .. } => {
                let value = if is_list { json!([]) } else { json!({}) };
                open.push(Open { value, anchor, tag, key: None, merged_keys: HashSet::new() });
                continue;
            }
            EventData::SequenceEnd | EventData::MappingEnd => {
                let Some(closed) = open.pop() else { continue };
                (tagged(closed.value, closed.tag.as_deref()), closed.anchor)
            }
            EventData::Scalar { value, style, anchor, tag, .. } => {
                let is_text = tag.as_deref().is_some_and(|tag| tag.starts_with('!') || tag.ends_with(":str"));
                let is_typed = style == ScalarStyle::Plain && !is_text && !expects_key;
                (tagged(if is_typed { typed(&value) } else { Value::from(value) }, tag.as_deref()), anchor)
            }
            EventData::Alias { anchor } if open.iter().any(|above| above.anchor.as_ref() == Some(&anchor)) => {
                return Err(TemplateError::Cyclic(format!("the alias on line {line} is inside its own anchor")));
            }
            EventData::Alias { anchor } => match anchors.get(&anchor) {
                Some(value) if is_deeper_than(value, MAX_DEPTH - open.len()) => return Err(TemplateError::TooDeep),
                Some(value) => (expansion.copy(value)?, None),
                None => return Err(syntax("an alias has no anchor", line)),
            },
            _ => continue,
        };
        if let Some(anchor) = anchor {
            anchors.insert(anchor, expansion.copy(&value)?);
        }
        let Some(parent) = open.last_mut() else {
            skipped.extend(second_document(events));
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
fn second_document(mut rest: Events) -> Option<Skipped> {
    let line = rest.find_map(|step| match step {
        Ok(Event { data: EventData::Scalar { value, style: ScalarStyle::Plain, .. }, .. })
            if typed(&value).is_null() =>
        {
            None
        }
        Ok(Event {
            data: EventData::Scalar { .. } | EventData::SequenceStart { .. } | EventData::MappingStart { .. },
            line,
        })
        | Err((_, line)) => Some(line),
        Ok(_) => None,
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

fn tagged(value: Value, tag: Option<&str>) -> Value {
    match tag.and_then(|tag| tag.strip_prefix('!')) {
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
