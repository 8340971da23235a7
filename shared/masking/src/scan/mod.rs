//! Finds the secrets inside a text. Each scanner passes over the text once.
//!
//! They work on bytes, and cut only at ASCII. A mask or an unknown that is already there reads as one opaque word.

pub mod commands;
mod pairs;
mod tokens;
pub mod urls;

use std::borrow::Cow;
use std::ops::Range;

use driftfold_model::unknown::Unknown;

pub(crate) use self::urls::hides_password_of;
use crate::key::MaskKey;
use crate::masks::{masks_in, splice};
use crate::names::is_reference;

/// Takes the place of each byte of a mask.
const OPAQUE: u8 = 1;
/// No text that is shorter holds both a secret and what marks it as one.
const MIN_LENGTH: usize = 4;

type Spans = Vec<Range<usize>>;

pub fn masked<'t>(key: &MaskKey, text: &'t str) -> Cow<'t, str> {
    if text.len() < MIN_LENGTH {
        return Cow::Borrowed(text);
    }
    let mut bytes = Cow::Borrowed(text.as_bytes());
    masks_in(text).for_each(|mask| bytes.to_mut()[mask.at].fill(OPAQUE));
    let mut spans = Spans::new();
    for scanner in [urls::scan, pairs::scan, commands::scan, tokens::scan] {
        scanner(&bytes, &mut spans);
    }
    spans.retain(|at| text.get(at.clone()).is_some_and(|part| !is_reference(part)));
    let edits = merged(spans).into_iter().map(|at| (at.clone(), hide(key, &text[at])));
    splice(text, edits.filter(|(at, hidden)| text[at.clone()] != *hidden))
}

/// `None` if what follows the offset is no secret after all.
pub fn masked_from(key: &MaskKey, text: &str, offset: usize) -> Option<String> {
    let (shown, secret) = text.split_at_checked(offset)?;
    // The offset was found before an earlier masking, and may lie in its mask.
    let is_in_mask = masks_in(text).any(|mask| mask.at.start < offset && offset < mask.at.end);
    (!is_in_mask && !is_reference(secret)).then(|| format!("{shown}{}", hide(key, secret)))
}

/// A secret that is partly unknown becomes wholly unknown, since its mask could never be matched with the live one.
pub fn hide(key: &MaskKey, secret: &str) -> String {
    Unknown::in_text(secret).map_or_else(|| key.mask(secret), |unknown| unknown.mark().to_string())
}

fn merged(mut spans: Spans) -> Spans {
    spans.sort_by_key(|at| at.start);
    spans.dedup_by(|next, kept| {
        let overlaps = next.start < kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    spans
}

/// The offset of the first byte from `start` on that `is_end` accepts, or else the text's length.
fn end_of(text: &[u8], start: usize, is_end: impl Fn(u8) -> bool) -> usize {
    text.iter().skip(start).position(|byte| is_end(*byte)).map_or(text.len(), |length| start + length)
}

fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// What is inside the quotes that open at `start`. They may be escaped, as in JSON that holds JSON.
fn quoted(text: &[u8], start: usize) -> Option<Range<usize>> {
    let escapes = text.get(start..)?.iter().take(3).take_while(|byte| **byte == b'\\').count();
    let quote = *text.get(start + escapes).filter(|byte| is_quote(**byte))?;
    let (inside, mut slashes) = (start + escapes + 1, 0);
    for (at, byte) in text.iter().enumerate().skip(inside) {
        match *byte {
            byte if byte == quote && slashes == escapes => return Some(inside..at - escapes),
            b'\n' => return Some(inside..at),
            byte => slashes = if byte == b'\\' { slashes + 1 } else { 0 },
        }
    }
    Some(inside..text.len())
}
