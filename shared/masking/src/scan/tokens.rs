//! The secrets that are known by their shape: an issuer's prefix, a JSON Web Token, a private key, a bearer token.

use std::sync::LazyLock;

use super::{Spans, end_of};
use crate::names::secret_names;

const MIN_TOKEN: usize = 16;
const MIN_BEARER: usize = 8;
const MAX_PEM_LABEL: usize = 48;

/// With the fewest characters that follow it.
type Prefix = (&'static [u8], usize);

/// By their first byte.
static PREFIXES: LazyLock<Vec<Vec<Prefix>>> = LazyLock::new(|| {
    let mut table = vec![Vec::new(); 256];
    for (length, prefixes) in &secret_names().token_prefixes {
        for prefix in prefixes.iter().map(String::as_bytes) {
            table[usize::from(prefix[0])].push((prefix, *length));
        }
    }
    table
});

fn is_of_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)
}

pub(super) fn scan(text: &[u8], spans: &mut Spans) {
    let mut at = 0;
    while let start = end_of(text, at, is_of_token)
        && start + MIN_BEARER < text.len()
    {
        at = end_of(text, start, |byte| !is_of_token(byte));
        let word = &text[start..at];
        let secret = if word.eq_ignore_ascii_case(b"bearer") && text.get(at) == Some(&b' ') {
            let end = end_of(text, at + 1, |byte| byte.is_ascii_whitespace() || b"\"'\\,;".contains(&byte));
            // In a sentence, a plain word follows.
            let is_word = text[at + 1..end].iter().skip(1).all(|byte| byte.is_ascii_lowercase() || *byte == b'.');
            (end - at > MIN_BEARER && !is_word).then_some(at + 1..end)
        } else if word == b"-----BEGIN" {
            private_key(text, at)
        } else if word.len() >= MIN_TOKEN && (has_known_prefix(word) || is_web_token(word)) {
            let end = end_of(text, at, |byte| !is_of_token(byte) && !b"+=".contains(&byte));
            Some(start..end - usize::from(text[end - 1] == b'.'))
        } else {
            None
        };
        at = secret.as_ref().map_or(at, |secret| secret.end.max(at));
        spans.extend(secret);
    }
}

/// A name such as `npm_package_config_registry_for_builds` starts as a token does, and has no long run.
fn has_known_prefix(word: &[u8]) -> bool {
    PREFIXES[usize::from(word[0])].iter().any(|(prefix, length)| {
        let Some(rest) = word.strip_prefix(*prefix).filter(|rest| rest.len() >= *length) else { return false };
        let mut runs = rest.split(|byte| !byte.is_ascii_alphanumeric());
        runs.any(|run| run.len() >= 10 && !run.iter().all(u8::is_ascii_lowercase))
    })
}

fn is_web_token(word: &[u8]) -> bool {
    let mut parts = word.split(|byte| *byte == b'.');
    parts.by_ref().take(2).all(|part| part.starts_with(b"ey") && part.len() >= MIN_TOKEN) && parts.next().is_some()
}

/// What is between the two markers. `label` is where the first one's label starts.
fn private_key(text: &[u8], label: usize) -> Option<std::ops::Range<usize>> {
    let dashes = label + text[label..].iter().take(MAX_PEM_LABEL).position(|byte| *byte == b'-')?;
    let is_private = text[label..dashes].windows(11).any(|words| words == b"PRIVATE KEY");
    let start = end_of(text, dashes, |byte| byte != b'-');
    let length = is_private.then(|| text[start..].windows(8).position(|marker| marker == b"-----END"))?;
    Some(start..length.map_or(text.len(), |length| start + length))
}
