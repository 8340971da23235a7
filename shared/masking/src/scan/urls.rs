//! The credentials that a URL can carry: a password, a query value, and a path segment that is a token.

use std::ops::Range;

use super::{OPAQUE, Spans, end_of, is_quote};
use crate::names::{is_secret_query_name, secret_names};

/// What a service returns in place of a URL's password.
const HIDDEN: &str = "****";
const MIN_TOKEN_RUN: usize = 20;
const ORACLE: &[u8] = b"jdbc:oracle:thin:";

pub(super) fn scan(text: &[u8], spans: &mut Spans) {
    if !text.contains(&b':') {
        return;
    }
    let mut at = 0;
    while at < text.len() {
        let end = end_of(text, at, |byte| byte.is_ascii_whitespace() || byte == b'"' || byte == b'`');
        let closing = text[at..end].iter().rev().take_while(|byte| b",)\\".contains(byte) || is_quote(**byte)).count();
        scan_word(text, at..end - closing, spans);
        at = end + 1;
    }
}

/// A word may hold several URLs, as a list does, or a query that names another.
fn scan_word(text: &[u8], word: Range<usize>, spans: &mut Spans) {
    let marks = text[word.clone()].windows(3).enumerate().filter(|(_, it)| *it == b"://");
    let marks: Vec<usize> = marks.map(|(offset, _)| word.start + offset).collect();
    for (index, mark) in marks.iter().enumerate() {
        let scheme = &text[word.start..*mark];
        let is_web = scheme.ends_with(b"http") || scheme.ends_with(b"https");
        scan_url(text, mark + 3..marks.get(index + 1).map_or(word.end, |next| *next), is_web, spans);
    }
    spans.extend(without_scheme(&text[word.clone()]).map(|at| word.start + at.start..word.start + at.end));
}

/// Oracle's `jdbc:oracle:thin:user/password@host`, and Go's `user:password@tcp(host)`.
fn without_scheme(word: &[u8]) -> Option<Range<usize>> {
    let sign = word.iter().rposition(|byte| *byte == b'@')?;
    let separator = match word[..sign].windows(ORACLE.len()).position(|it| it == ORACLE) {
        Some(start) => end_of(word, start, |byte| byte == b'/'),
        None if word[sign..].starts_with(b"@tcp(") && !word.windows(3).any(|it| it == b"://") => {
            end_of(word, 0, |byte| byte == b':')
        }
        None => return None,
    };
    (separator < sign).then_some(separator + 1..sign)
}

/// `url` is what follows `://`.
fn scan_url(text: &[u8], url: Range<usize>, is_web: bool, spans: &mut Spans) {
    let text = &text[..url.end];
    let credential = credential(text, url.start);
    let host = credential.as_ref().map_or(url.start, |credential| credential.end + 1);
    // With no colon it is a user's name, as in ssh://git@host.
    spans.extend(credential.filter(|it| it.start > url.start || is_token(&text[it.clone()])));
    let mut at = end_of(text, host, |byte| b"/?#".contains(&byte));
    let has_tokens = is_web && !has_public_ids(&text[host..at]);
    let mut is_in_query = false;
    while at < text.len() {
        is_in_query |= text[at] != b'/';
        let start = at + 1;
        at = end_of(text, start, |byte| b"?&#".contains(&byte) || byte == b'/' && !is_in_query);
        let sign = text[start..at].iter().position(|byte| *byte == b'=').filter(|_| is_in_query);
        let value = sign.map_or(start, |sign| start + sign + 1)..at;
        let is_named = sign.is_some_and(|sign| is_secret_query_name(&text[start..start + sign]));
        if is_named || has_tokens && is_token(&text[value.clone()]) {
            spans.push(value);
        }
    }
}

/// The password, or with none the user. A password may hold `/`, `?`, `#` and `@` unescaped.
fn credential(text: &[u8], start: usize) -> Option<Range<usize>> {
    let user_end = end_of(text, start, |byte| b":/?#;[".contains(&byte));
    if text.get(user_end) != Some(&b':') {
        return text[start..user_end].iter().rposition(|byte| *byte == b'@').map(|sign| start..start + sign);
    }
    // A port may be a placeholder or an unknown.
    let is_of_port = |byte: u8| byte.is_ascii_digit() || !byte.is_ascii() || byte == OPAQUE;
    let after_port = end_of(text, user_end + 1, |byte| !is_of_port(byte));
    let is_port = after_port > user_end + 1 && text.get(after_port).is_none_or(|byte| b"/?#;,".contains(byte));
    let first_sign = end_of(text, user_end, |byte| byte == b'@');
    if is_port || first_sign == text.len() {
        return None;
    }
    // The host is what first has a dot or a port, or else the last that could be one.
    let last_sign_before = |end: usize| text[..end].iter().rposition(|byte| *byte == b'@');
    let host_end = end_of(text, first_sign, |byte| b"/?;".contains(&byte));
    let sign = last_sign_before(host_end)?;
    let is_host = text[sign..host_end].iter().any(|byte| b".:".contains(byte));
    Some(user_end + 1..if is_host { sign } else { last_sign_before(text.len())? })
}

/// AWS's own paths are full of ids and digests, and none is a credential.
fn has_public_ids(host: &[u8]) -> bool {
    let host = String::from_utf8_lossy(host);
    host.contains(".amazonaws.") || host.ends_with(".aws") || secret_names().public_hosts.iter().any(|it| *it == host)
}

fn is_token(segment: &[u8]) -> bool {
    let has = |test: fn(&u8) -> bool| segment.iter().any(test);
    let runs = || segment.split(|byte| !byte.is_ascii_alphanumeric());
    let is_random = has(u8::is_ascii_digit) || has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
    is_random && runs().any(|run| run.len() >= MIN_TOKEN_RUN) || segment.windows(36).any(is_uuid)
}

fn is_uuid(text: &[u8]) -> bool {
    let fits =
        |(at, byte): (usize, &u8)| if [8, 13, 18, 23].contains(&at) { *byte == b'-' } else { byte.is_ascii_hexdigit() };
    text.iter().enumerate().all(fits)
}

/// Whether `live` is the declared URL with its password starred out.
pub fn hides_password_of(declared: &str, live: &str) -> bool {
    let Some((before, after)) = live.split_once(&format!(":{HIDDEN}@")) else { return false };
    let password =
        declared.strip_prefix(before).and_then(|rest| rest.strip_prefix(':')?.strip_suffix(after)?.strip_suffix('@'));
    password.is_some_and(|password| !password.contains('/'))
}
