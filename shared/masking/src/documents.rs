//! JSON or YAML that is held in a text. Its values can be masked, and its layout stays.

use std::ops::Range;

use driftfold_model::value::{any_leaf, embedded_json, for_each_leaf};
use saphyr_parser::{Event, Parser};
use serde_json::{Map, Value};

use crate::key::MaskKey;
use crate::masks::{hidden_parts, splice};
use crate::scan;

const MAX_YAML_DEPTH: usize = 64;

pub struct Document<'t> {
    text: &'t str,
    pub value: Value,
    /// Of YAML: where each scalar of `value` is, in their order.
    spans: Option<Vec<Range<usize>>>,
}

impl<'t> Document<'t> {
    pub fn parse(text: &'t str) -> Option<Self> {
        if let Some(value) = embedded_json(text) {
            return Some(Self { text, value, spans: None });
        }
        let (value, spans) = (text.contains('\n') && text.contains(':')).then(|| parse_yaml(text))??;
        Some(Self { text, value, spans: Some(spans) })
    }

    pub fn is_json(&self) -> bool {
        self.spans.is_none()
    }

    /// The text, with the scalars of `masked`. `None` if they are the same.
    pub fn with_masks(&self, key: &MaskKey, masked: &Value) -> Option<String> {
        let pairs: Vec<(&Value, &Value)> = leaves(&self.value).into_iter().zip(leaves(masked)).collect();
        let Some(spans) = &self.spans else {
            let spans = json_spans(self.text);
            // Of a repeated key only the last value was parsed, and the others must not stay.
            if spans.len() != pairs.len() {
                return Some(masked.to_string());
            }
            return self.edited(spans, &pairs, |_, _, masked| masked.to_string());
        };
        self.edited(spans.clone(), &pairs, |written, plain, masked| {
            let parts = plain.as_str().zip(masked.as_str()).and_then(|texts| with_same_masks(written, texts));
            parts.unwrap_or_else(|| scan::hide(key, written))
        })
    }

    fn edited(
        &self,
        spans: Vec<Range<usize>>,
        pairs: &[(&Value, &Value)],
        replacement: impl Fn(&str, &Value, &Value) -> String,
    ) -> Option<String> {
        let changed = spans.into_iter().zip(pairs).filter(|(_, (plain, masked))| plain != masked);
        let edits: Vec<_> =
            changed.map(|(at, (plain, masked))| (at.clone(), replacement(&self.text[at], plain, masked))).collect();
        (!edits.is_empty()).then(|| splice(self.text, edits).into_owned())
    }
}

/// Changes each text in a value, and each that is in the JSON which a text holds. `change` gives a mask, or `None`.
pub fn rewrite_texts(key: &MaskKey, value: &mut Value, change: &dyn Fn(&str) -> Option<String>) {
    for_each_leaf(value, &mut |leaf| {
        let Some(text) = leaf.as_str() else { return };
        let inside = || {
            let document = Document { text, value: embedded_json(text)?, spans: None };
            let mut changed = document.value.clone();
            rewrite_texts(key, &mut changed, change);
            (changed != document.value).then(|| document.with_masks(key, &changed))?
        };
        if let Some(changed) = change(text).or_else(inside) {
            *leaf = changed.into();
        }
    });
}

fn leaves(value: &Value) -> Vec<&Value> {
    let mut all = Vec::new();
    any_leaf(value, &mut |leaf| {
        all.push(leaf);
        false
    });
    all
}

/// A YAML scalar is written with quotes or indentation, so each hidden part is sought in it. `None` if one is not there.
fn with_same_masks(written: &str, (plain, masked): (&str, &str)) -> Option<String> {
    let (mut edits, mut done, mut shown) = (Vec::new(), 0, 0);
    for (mask, hidden) in hidden_parts(masked, plain)? {
        // The text before it on its line tells it from an earlier, harmless use of the same word.
        let before = masked[shown..mask.at.start].rsplit('\n').next().unwrap_or_default();
        let start = done + written[done..].find(&format!("{before}{hidden}"))? + before.len();
        (done, shown) = (start + hidden.len(), mask.at.end);
        edits.push((start..done, masked[mask.at].to_owned()));
    }
    Some(splice(written, edits).into_owned())
}

/// Where each value that is a scalar stands. `json` is valid.
fn json_spans(json: &str) -> Vec<Range<usize>> {
    let (bytes, mut spans, mut at) = (json.as_bytes(), Vec::new(), 0);
    let is_structure = |byte: &u8| byte.is_ascii_whitespace() || b"[]{},:".contains(byte);
    while let Some(byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b':' => _ = spans.pop(),
            b'"' => {
                while bytes.get(at).is_some_and(|byte| *byte != b'"') {
                    at += if bytes[at] == b'\\' { 2 } else { 1 };
                }
                at += 1;
                spans.push(start..at);
            }
            _ if is_structure(byte) => {}
            _ => {
                at += bytes[at..].iter().take_while(|byte| !is_structure(byte)).count();
                spans.push(start..at);
            }
        }
    }
    spans
}

/// A list of its documents. Every scalar is text, and an alias is nothing. `None` for what is no YAML of ours.
fn parse_yaml(text: &str) -> Option<(Value, Vec<Range<usize>>)> {
    // Each collection that is being read, and the key that its next value has.
    let mut open: Vec<(Value, Option<String>)> = vec![(Value::Array(Vec::new()), None)];
    let (mut spans, mut offsets) = (Vec::new(), ByteOffsets { text, chars: 0, bytes: 0 });
    for step in Parser::new_from_str(text) {
        let (event, span) = step.ok()?;
        let awaits_key = open.last().is_some_and(|(value, key)| value.is_object() && key.is_none());
        let value = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) | Event::Alias(_) if awaits_key => return None,
            Event::SequenceStart(..) | Event::MappingStart(..) if open.len() > MAX_YAML_DEPTH => return None,
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                let is_list = matches!(event, Event::SequenceStart(..));
                open.push((if is_list { Value::Array(Vec::new()) } else { Value::Object(Map::new()) }, None));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => open.pop()?.0,
            Event::Scalar(..) if open.len() == 1 => return None,
            Event::Scalar(name, ..) if awaits_key => {
                open.last_mut()?.1 = Some(name.into_owned());
                continue;
            }
            Event::Scalar(scalar, ..) => {
                spans.push(offsets.of(span.start.index())..offsets.of(span.end.index()));
                Value::from(scalar.into_owned())
            }
            Event::Alias(_) => Value::Array(Vec::new()),
            _ => continue,
        };
        match open.last_mut()? {
            (Value::Array(list), _) => list.push(value),
            (Value::Object(fields), key) => {
                let name = key.take()?;
                // A repeated key has a value of its own to mask.
                let unique = if fields.contains_key(&name) { format!("{} {name}", fields.len()) } else { name };
                fields.insert(unique, value).is_none().then_some(())?;
            }
            _ => return None,
        }
    }
    Some((open.pop()?.0, spans))
}

/// The parser counts in characters. They are asked for in order.
struct ByteOffsets<'t> {
    text: &'t str,
    chars: usize,
    bytes: usize,
}

impl ByteOffsets<'_> {
    fn of(&mut self, chars: usize) -> usize {
        let passed = self.text[self.bytes..].chars().take(chars.saturating_sub(self.chars));
        self.bytes += passed.map(char::len_utf8).sum::<usize>();
        self.chars = self.chars.max(chars);
        self.bytes
    }
}
