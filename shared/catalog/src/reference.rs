//! How a rule names another value, in a `when` and in a `${...}` placeholder.

use std::borrow::Cow;

use driftfold_model::arn::last_segment;
use driftfold_model::value::{any_leaf, scalar_text};
use serde_json::Value;

#[derive(Clone, Copy)]
pub enum Reference<'a> {
    /// `.`: the live value that the rule is on.
    Own,
    /// `.Name` is a property beside it, and `..Name` one beside its parent.
    Near { levels: usize, path: &'a str },
    /// A path from the top of the resource.
    Property(&'a str),
    /// A pseudo parameter, an id of the resource, or an account setting.
    Fact(&'a str),
}

impl<'a> Reference<'a> {
    pub fn parse(name: &'a str) -> Self {
        let path = name.trim_start_matches('.');
        match name {
            "." => Self::Own,
            "PhysicalId" | "PhysicalName" | "LogicalId" => Self::Fact(name),
            "AWS::AccountId" | "AWS::Partition" | "AWS::Region" | "AWS::StackId" | "AWS::StackName"
            | "AWS::URLSuffix" => Self::Fact(name),
            _ if name.starts_with("Account.") => Self::Fact(name),
            _ if path.len() < name.len() => Self::Near { levels: name.len() - path.len(), path },
            _ => Self::Property(name),
        }
    }
}

/// The text before the first placeholder, what the placeholder holds, and the rest. `${!x}` is not one.
fn split(text: &str) -> Option<(&str, &str, &str)> {
    let (start, _) = text.match_indices("${").find(|(start, _)| !text[start + 2..].starts_with('!'))?;
    let (inside, after) = text[start + 2..].split_once('}')?;
    Some((&text[..start], inside, after))
}

/// Splits off a trailing `|name` or `|lower`.
fn filtered(inside: &str) -> (&str, Option<&str>) {
    match inside.rsplit_once('|') {
        Some((name, filter @ ("name" | "lower"))) => (name, Some(filter)),
        _ => (inside, None),
    }
}

pub(crate) fn named_in(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let inside;
        (_, inside, text) = split(text)?;
        Some(filtered(inside).0)
    })
}

/// `None` when a placeholder has no value. `part` gets all that a placeholder holds.
pub fn fill_text(mut text: &str, part: impl Fn(&str) -> Option<String>) -> Option<String> {
    let mut filled = String::new();
    while let Some((before, inside, after)) = split(text) {
        filled.push_str(&before.replace("${!", "${"));
        filled.push_str(&part(inside)?);
        text = after;
    }
    Some(filled + &text.replace("${!", "${"))
}

pub fn placeholder(inside: &str, look_up: &impl Fn(&str) -> Option<Value>) -> Option<Value> {
    let (name, filter) = filtered(inside);
    let value = look_up(name)?;
    Some(match filter {
        Some("name") => Value::from(last_segment(&scalar_text(&value)?)),
        Some(_) => Value::from(scalar_text(&value)?.to_lowercase()),
        None => value,
    })
}

/// A lone placeholder keeps its value's type. A field or item whose placeholder has no value is left out.
pub fn fill<'v>(value: &'v Value, look_up: &impl Fn(&str) -> Option<Value>) -> Option<Cow<'v, Value>> {
    if !any_leaf(value, &mut |leaf| leaf.as_str().is_some_and(|text| text.contains("${"))) {
        return Some(Cow::Borrowed(value));
    }
    let owned = |value| fill(value, look_up).map(Cow::into_owned);
    let filled = match value {
        Value::Array(items) => items.iter().filter_map(owned).collect(),
        Value::Object(fields) => fields.iter().filter_map(|(key, field)| Some((key.clone(), owned(field)?))).collect(),
        text => match split(text.as_str()?) {
            Some(("", inside, "")) => placeholder(inside, look_up)?,
            _ => fill_text(text.as_str()?, |inside| Some(scalar_text(&placeholder(inside, look_up)?)?.into_owned()))?
                .into(),
        },
    };
    Some(Cow::Owned(filled))
}
