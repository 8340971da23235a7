//! Where a value sits in a resource.

use serde_json::Value;

use crate::value::{field_of, items, scalar_text};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step<'a> {
    /// AWS returns a few properties under another name.
    Key {
        declared: &'a str,
        live: &'a str,
    },
    Item(Item<'a>),
}

/// A list element. AWS reorders lists, so its position may differ between the two sides.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Item<'a> {
    pub declared: Option<usize>,
    pub live: Option<usize>,
    pub identity: Option<&'a str>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Path<'a>(pub Vec<Step<'a>>);

impl<'a> Path<'a> {
    /// The top-level property that the path is in.
    pub fn property(&self) -> &'a str {
        match self.0.first() {
            Some(Step::Key { declared, .. }) => declared,
            _ => "",
        }
    }

    /// `Indexes[by-date].Projection`: how a live-only value is named.
    pub fn by_identity(&self) -> String {
        self.render(true)
    }

    /// `Indexes.0.Projection`: how a declared value is named.
    pub fn by_position(&self) -> String {
        self.render(false)
    }

    fn render(&self, by_identity: bool) -> String {
        let mut text = String::with_capacity(48);
        for (depth, step) in self.0.iter().enumerate() {
            match *step {
                Step::Key { declared, live } => {
                    text.extend([if depth == 0 { "" } else { "." }, if by_identity { live } else { declared }]);
                }
                Step::Item(Item { identity: Some(identity), declared, .. }) if by_identity || declared.is_none() => {
                    text.extend(["[", identity, "]"]);
                }
                Step::Item(Item { declared, live, .. }) => {
                    text.extend([".", &declared.or(live).unwrap_or_default().to_string()]);
                }
            }
        }
        text
    }
}

/// One step of a path as rule files write it: `Name`, `*` or `[identity]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Selector<'a> {
    Key(&'a str),
    Each,
    Identity(&'a str),
}

pub fn selectors(mut path: &str) -> impl Iterator<Item = Selector<'_>> {
    std::iter::from_fn(move || {
        path = path.strip_prefix('.').unwrap_or(path);
        if let Some(inside) = path.strip_prefix('[') {
            let identity;
            (identity, path) = inside.split_once(']').unwrap_or((inside, ""));
            return Some(Selector::Identity(identity));
        }
        let name;
        (name, path) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
        match name {
            "" => None,
            "*" => Some(Selector::Each),
            name => Some(Selector::Key(name)),
        }
    })
}

/// Every value that a rule path names.
pub fn select<'v>(root: &'v Value, path: &str) -> Vec<&'v Value> {
    selectors(path).fold(vec![root], |found, selector| {
        let mut next = Vec::new();
        for value in found {
            match (selector, value) {
                (Selector::Key(name), Value::Array(list)) => {
                    next.extend(name.parse().ok().and_then(|n: usize| list.get(n)))
                }
                (Selector::Key(name), _) => next.extend(field_of(value, name)),
                (Selector::Each, Value::Object(fields)) => next.extend(fields.values()),
                (Selector::Each, _) => next.extend(items(value)),
                (Selector::Identity(identity), _) => {
                    next.extend(items(value).iter().filter(|item| is_named(item, identity)))
                }
            }
        }
        next
    })
}

/// The top-level property that a written path is in.
pub fn top_property(path: &str) -> &str {
    &path[..path.bytes().position(|byte| matches!(byte, b'.' | b'[')).unwrap_or(path.len())]
}

/// Whether a written path is `above`, or lies inside it.
pub fn is_within(path: &str, above: &str) -> bool {
    path.strip_prefix(above).is_some_and(ends_a_step)
}

/// Whether a written path can be cut before `rest`.
pub fn ends_a_step(rest: &str) -> bool {
    rest.is_empty() || rest.starts_with(['.', '['])
}

/// Whether each `|`-separated part of `identity` is the value of one of the element's fields.
fn is_named(element: &Value, identity: &str) -> bool {
    let has = |part| element.as_object().is_some_and(|e| e.values().any(|v| scalar_text(v).is_some_and(|t| t == part)));
    identity.split('|').all(has)
}
