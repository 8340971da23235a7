//! The shape of a mask, `<redacted:LENGTH chars:DIGEST>`, and finding masks in a text.

use std::borrow::Cow;
use std::ops::Range;

use driftfold_model::value::any_leaf;
use serde_json::Value;

const OPENING: &str = "<redacted:";
const MAX_LENGTH_DIGITS: usize = 10;
/// Stands for a secret of which not even the length and digest are known.
pub const UNKNOWN_SECRET: &str = "<redacted>";
/// The digest of a mask that cannot be compared, for want of the key.
pub const UNREADABLE: &str = "????????";

pub struct Mask<'t> {
    pub at: Range<usize>,
    /// In characters.
    pub length: usize,
    pub digest: &'t str,
}

pub fn write_mask(length: usize, digest: &str) -> String {
    format!("{OPENING}{length} chars:{digest}>")
}

pub fn masks_in(text: &str) -> impl Iterator<Item = Mask<'_>> {
    text.match_indices('<').filter_map(|(start, _)| {
        let rest = text[start..].strip_prefix(OPENING)?;
        let digits = rest.bytes().take(MAX_LENGTH_DIGITS).take_while(u8::is_ascii_digit).count();
        let (digest, after) = rest[digits..].strip_prefix(" chars:")?.split_at_checked(UNREADABLE.len())?;
        let end = text.len() - after.strip_prefix('>')?.len();
        let is_digest = digest == UNREADABLE || digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_digest.then_some(Mask { at: start..end, length: rest[..digits].parse().ok()?, digest })
    })
}

pub fn has_mask(text: &str) -> bool {
    masks_in(text).next().is_some()
}

/// In whole or in part.
pub fn is_masked(text: &str) -> bool {
    has_mask(text) || text.contains(UNKNOWN_SECRET)
}

pub fn holds_mask(value: &Value) -> bool {
    any_leaf(value, &mut |leaf| leaf.as_str().is_some_and(has_mask))
}

pub fn holds_unreadable_mask(value: &Value) -> bool {
    any_leaf(value, &mut |leaf| leaf.as_str().is_some_and(has_unreadable_mask))
}

pub fn has_unreadable_mask(text: &str) -> bool {
    masks_in(text).any(|mask| mask.digest == UNREADABLE)
}

/// `replacement` gives what takes a mask's place, or `None` to keep it.
pub fn replace_masks(text: &str, mut replacement: impl FnMut(&Mask) -> Option<String>) -> Cow<'_, str> {
    splice(text, masks_in(text).filter_map(|mask| Some((mask.at.clone(), replacement(&mask)?))))
}

/// The ranges are in order, and do not overlap.
pub fn splice(text: &str, edits: impl IntoIterator<Item = (Range<usize>, String)>) -> Cow<'_, str> {
    let (mut result, mut done) = (None::<String>, 0);
    for (at, replacement) in edits {
        result.get_or_insert_default().extend([&text[done..at.start], &replacement]);
        done = at.end;
    }
    result.map_or(Cow::Borrowed(text), |result| Cow::Owned(result + &text[done..]))
}

/// The same under any key.
pub fn without_digests(text: &str) -> Cow<'_, str> {
    replace_masks(text, |mask| Some(write_mask(mask.length, UNREADABLE)))
}

/// What each mask stands for, going by the lengths alone. `None` if the text around the masks is not that of `plain`.
pub fn hidden_parts<'m, 'p>(masked: &'m str, mut plain: &'p str) -> Option<Vec<(Mask<'m>, &'p str)>> {
    let (mut parts, mut done) = (Vec::new(), 0);
    for mask in masks_in(masked) {
        let rest = plain.strip_prefix(&masked[done..mask.at.start])?;
        let end = rest.char_indices().map(|(offset, _)| offset).chain([rest.len()]).nth(mask.length)?;
        (done, plain) = (mask.at.end, &rest[end..]);
        parts.push((mask, &rest[..end]));
    }
    (masked[done..] == *plain).then_some(parts)
}

/// Whether the two are all masks, and could be one text that was cut in different places.
///
/// That is how a stored text looks when it was masked in part, and its whole has become a secret since.
pub fn is_split_form(left: &str, right: &str) -> bool {
    let lengths = |text: &str| {
        let is_all_masks = masks_in(text).map(|mask| mask.at.len()).sum::<usize>() == text.len();
        is_all_masks.then(|| masks_in(text).map(|mask| mask.length).collect::<Vec<_>>())
    };
    let Some((left, right)) = lengths(left).zip(lengths(right)) else { return false };
    (left.len() == 1) != (right.len() == 1) && left.iter().sum::<usize>() == right.iter().sum::<usize>()
}
