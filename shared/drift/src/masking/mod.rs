//! Replaces secrets before anything is compared, so that no finding, snapshot or baseline can hold one.

mod echoes;
mod ids;
mod leaves;
mod ruled;
mod urls;
mod vault;

use serde_json::Value;

pub(crate) use echoes::mask_echoes;
pub(crate) use ids::mask_id;
pub(crate) use ruled::mask_ruled;
pub(crate) use urls::hides_password_of;
pub use vault::Vault;

use crate::value::{any_leaf, short_digest};

const OPENING: &str = "<redacted:";
/// Stands for a secret of which not even the length and digest are known.
pub const UNKNOWN_SECRET: &str = "<redacted>";

/// `<redacted:LENGTH chars:DIGEST>`. The same text always gives the same mask, so a change still shows.
pub fn mask(text: &str) -> String {
    match first_mask(text) {
        Some(("", _, "")) => text.to_owned(),
        _ if text == UNKNOWN_SECRET => text.to_owned(),
        _ => format!("{OPENING}{} chars:{}>", text.chars().count(), short_digest(text, 8)),
    }
}

pub fn names_a_secret(name: &str) -> bool {
    crate::catalog::common().names_a_secret(name)
}

/// For a text of no known type: its mask if its name suggests a secret, or a URL with its secrets masked.
pub fn masked_by_name(name: &str, text: &str) -> Option<String> {
    if could_be_secret(text) && !text.is_empty() && names_a_secret(name) {
        Some(mask(text))
    } else {
        urls::masked(text)
    }
}

fn could_be_secret(text: &str) -> bool {
    !text.starts_with("arn:") && !matches!(text, "true" | "false")
}

/// The text before the first mask, the length and digest of what it hides, and the text after it.
fn first_mask(text: &str) -> Option<(&str, (usize, &str), &str)> {
    let (before, rest) = text.split_once(OPENING)?;
    let (length, rest) = rest.split_once(" chars:")?;
    let (digest, after) = rest.split_once('>')?;
    (digest.len() == 8).then_some((before, (length.parse().ok()?, digest), after))
}

/// In whole or in part.
pub fn is_masked(text: &str) -> bool {
    first_mask(text).is_some() || text.contains(UNKNOWN_SECRET)
}

pub(crate) fn holds_mask(value: &Value) -> bool {
    any_leaf(value, &mut |leaf| leaf.as_str().and_then(first_mask).is_some())
}

/// Equal, although one side may be masked in whole or in part.
pub(crate) fn same_text(left: &str, right: &str) -> bool {
    left == right || hidden_parts(left, right).is_some() || hidden_parts(right, left).is_some()
}

/// The parts of `plain` that the masks stand for, if `masked` is a form of it.
fn hidden_parts<'p>(mut masked: &str, mut plain: &'p str) -> Option<Vec<&'p str>> {
    let mut parts = Vec::new();
    while let Some((before, (length, digest), after)) = first_mask(masked) {
        let rest = plain.strip_prefix(before)?;
        let (hidden, rest) = rest.split_at(rest.char_indices().nth(length).map_or(rest.len(), |(offset, _)| offset));
        parts.push(Some(hidden).filter(|hidden| short_digest(hidden, 8) == digest)?);
        (masked, plain) = (after, rest);
    }
    (masked == plain).then_some(parts)
}
