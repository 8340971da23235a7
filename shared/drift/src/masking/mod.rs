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
pub(crate) const UNKNOWN_SECRET: &str = "<redacted>";

/// `<redacted:LENGTH chars:DIGEST>`. The same text always gives the same mask, so a change still shows.
pub fn mask(text: &str) -> String {
    match first_mask(text) {
        Some(("", _, "")) => text.to_owned(),
        _ if text == UNKNOWN_SECRET => text.to_owned(),
        _ => format!("{OPENING}{} chars:{}>", text.chars().count(), short_digest(text, 8)),
    }
}

/// The text before the first mask, the length and digest of what it hides, and the text after it.
fn first_mask(text: &str) -> Option<(&str, (usize, &str), &str)> {
    let (before, rest) = text.split_once(OPENING)?;
    let (length, rest) = rest.split_once(" chars:")?;
    let (digest, after) = rest.split_once('>')?;
    (digest.len() == 8).then_some((before, (length.parse().ok()?, digest), after))
}

pub(crate) fn holds_mask(value: &Value) -> bool {
    any_leaf(value, &mut |leaf| leaf.as_str().and_then(first_mask).is_some())
}

/// Equal, although one side may be masked in whole or in part.
pub(crate) fn same_text(left: &str, right: &str) -> bool {
    left == right || is_masked_form(left, right) || is_masked_form(right, left)
}

fn is_masked_form(mut masked: &str, mut plain: &str) -> bool {
    while let Some((before, (length, digest), after)) = first_mask(masked) {
        let Some(rest) = plain.strip_prefix(before) else { return false };
        let (hidden, rest) = rest.split_at(rest.char_indices().nth(length).map_or(rest.len(), |(offset, _)| offset));
        if short_digest(hidden, 8) != digest {
            return false;
        }
        (masked, plain) = (after, rest);
    }
    masked == plain
}
