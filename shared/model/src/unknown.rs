//! Values that a template names but that we cannot know.
//!
//! An unknown is one Unicode noncharacter inside a string. So it survives `Fn::Join`, `Fn::Sub` and JSON parsing,
//! and the known text around it can still be compared.

use std::borrow::Cow;
use std::ops::Range;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde_json::Value;

use crate::value::{any_leaf, for_each_leaf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Unknown {
    NoEcho,
    DynamicReference,
    Secret,
    Parameter,
    Attribute,
    Export,
    Function,
    NonAscii,
    Lookup,
    /// Comparing it would take more work than a check may spend.
    Limit,
    /// An attribute that may have changed since the deploy that used it.
    ChangingAttribute,
}

/// Starts a string whose rest, unknowns included, is the text that `Fn::Base64` encodes.
pub const BASE64_OF: char = '\u{FDEF}';
pub const BASE64_LABEL: &str = "<base64 of>";

const KINDS: [(Unknown, char, &str); 11] = [
    (Unknown::NoEcho, '\u{FDD0}', "NoEcho parameter"),
    (Unknown::DynamicReference, '\u{FDD1}', "dynamic reference"),
    (Unknown::Secret, '\u{FDD2}', "secret"),
    (Unknown::Parameter, '\u{FDD3}', "parameter"),
    (Unknown::Attribute, '\u{FDD4}', "resource attribute"),
    (Unknown::Export, '\u{FDD5}', "export"),
    (Unknown::Function, '\u{FDD6}', "function result"),
    (Unknown::NonAscii, '\u{FDD7}', "non-ASCII text"),
    (Unknown::Lookup, '\u{FDD8}', "account lookup"),
    (Unknown::Limit, '\u{FDD9}', "too large to compare"),
    (Unknown::ChangingAttribute, '\u{FDDA}', "attribute that can change"),
];

impl Unknown {
    pub fn mark(self) -> char {
        KINDS[self as usize].1
    }

    pub fn label(self) -> &'static str {
        KINDS[self as usize].2
    }

    pub fn value(self) -> Value {
        Value::String(self.mark().to_string())
    }

    pub fn is_secret(self) -> bool {
        matches!(self, Self::NoEcho | Self::DynamicReference | Self::Secret)
    }

    /// Whether the template itself puts such a value beyond knowing, and not a read that failed.
    pub fn is_lasting(self) -> bool {
        !matches!(self, Self::Attribute | Self::Export | Self::Lookup | Self::Limit)
    }

    pub(crate) fn is_label_of_lasting(label: &str) -> bool {
        KINDS.iter().any(|kind| kind.2 == label && kind.0.is_lasting())
    }

    fn of(mark: char) -> Option<Self> {
        KINDS.get((mark as usize).checked_sub(KINDS[0].1 as usize)?).map(|kind| kind.0)
    }

    /// The unknown in a text, a secret one if there is a choice.
    pub fn in_text(text: &str) -> Option<Self> {
        if text.is_ascii() {
            return None;
        }
        text.chars().filter_map(Self::of).min_by_key(|unknown| !unknown.is_secret())
    }

    /// The unknown anywhere in a value, a secret one if there is a choice.
    pub fn within(value: &Value) -> Option<Self> {
        let mut found = None;
        any_leaf(value, &mut |leaf| {
            found = leaf.as_str().and_then(Self::in_text).or(found);
            found.is_some_and(Self::is_secret)
        });
        found
    }

    /// Set when the whole value is one unknown, and so could be of any shape, or absent.
    pub fn whole(value: &Value) -> Option<Self> {
        let mut marks = value.as_str()?.chars();
        Self::of(marks.next()?).filter(|_| marks.next().is_none())
    }
}

/// The parts of `text` that the unknowns in `pattern` stand for, if the known parts agree.
pub fn spans(pattern: &str, text: &str) -> Option<Vec<Range<usize>>> {
    let known: Vec<&str> = pattern.split(|mark| Unknown::of(mark).is_some()).collect();
    let [first, middle @ .., last] = known.as_slice() else { return (pattern == text).then(Vec::new) };
    let end = first.len() + text.strip_prefix(first)?.strip_suffix(last)?.len();
    let mut start = first.len();
    let mut spans = Vec::new();
    for part in middle.iter().filter(|part| !part.is_empty()) {
        let found = start + text[start..end].find(part)?;
        spans.push(start..found);
        start = found + part.len();
    }
    spans.push(start..end);
    Some(spans)
}

/// Why `declared` could be `live` although the two differ as text.
pub fn could_be(declared: &str, live: &str) -> Option<Unknown> {
    if let Some(plain) = declared.strip_prefix(BASE64_OF) {
        if let Some(masked) = live.strip_prefix(BASE64_LABEL) {
            return could_be(plain, masked);
        }
        let decoded = BASE64_STANDARD.decode(live).ok()?;
        return could_be(plain, &String::from_utf8_lossy(&decoded));
    }
    let unknown = Unknown::in_text(declared);
    if unknown.is_some() && spans(declared, live).is_some() {
        return unknown;
    }
    // GetTemplate writes `?` for each non-ASCII character, or for each of its UTF-16 units.
    let widths: [fn(char) -> usize; 2] = [|_| 1, char::len_utf16];
    let masked = declared.contains('?')
        && !live.is_ascii()
        && widths.iter().any(|width| spans(&question_marks(declared, width), &question_marks(live, width)).is_some());
    masked.then_some(unknown.unwrap_or(Unknown::NonAscii))
}

fn question_marks(text: &str, width: &fn(char) -> usize) -> String {
    let masked = |c: char| match c.is_ascii() || Unknown::of(c).is_some() {
        true => std::iter::repeat_n(c, 1),
        false => std::iter::repeat_n('?', width(c)),
    };
    text.chars().flat_map(masked).collect()
}

/// Whether `live` is exactly the encoding of a text that was kept unencoded because it holds a `?`.
pub fn is_encoding_of(declared: &str, live: &str) -> bool {
    declared.strip_prefix(BASE64_OF).is_some_and(|plain| BASE64_STANDARD.encode(plain) == live)
}

/// The text with each unknown spelled out, as `<unknown:export>`.
pub fn spelled(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return Cow::Borrowed(text);
    }
    let text = text.replace(BASE64_OF, BASE64_LABEL);
    Cow::Owned(KINDS.iter().fold(text, |text, (_, mark, label)| text.replace(*mark, &format!("<unknown:{label}>"))))
}

/// A copy fit to be shown or stored.
pub fn spelled_out(value: &Value) -> Value {
    let mut copy = value.clone();
    for_each_leaf(&mut copy, &mut |leaf| {
        if let Some(Cow::Owned(text)) = leaf.as_str().map(spelled) {
            *leaf = Value::String(text);
        }
    });
    copy
}

/// Undoes [`spelled_out`], and marks dynamic references as unknown.
pub fn mark_unknowns(value: &mut Value) {
    for_each_leaf(value, &mut |leaf| {
        let Value::String(text) = leaf else { return };
        if text.contains("<unknown:") {
            for (_, mark, label) in KINDS {
                *text = text.replace(&format!("<unknown:{label}>"), mark.encode_utf8(&mut [0; 4]));
            }
        }
        if let Some(plain) = text.strip_prefix(BASE64_LABEL) {
            *text = format!("{BASE64_OF}{plain}");
        }
        if text.contains("{{resolve:") {
            *text = without_dynamic_references(text);
        }
    });
}

fn without_dynamic_references(mut rest: &str) -> String {
    let mut marked = String::new();
    while let Some((before, reference)) = rest.split_once("{{resolve:")
        && let Some((_, after)) = reference.split_once("}}")
    {
        marked.push_str(before);
        marked.push(Unknown::DynamicReference.mark());
        rest = after;
    }
    marked + rest
}

/// A rule's description of a value, in which `%` stands for any text. `*` is common in real values.
pub fn from_glob(described: &Value) -> Value {
    let mut pattern = described.clone();
    for_each_leaf(&mut pattern, &mut |leaf| {
        if let Value::String(text) = leaf {
            *text = text.replace('%', Unknown::Function.mark().encode_utf8(&mut [0; 4]));
        }
    });
    pattern
}
