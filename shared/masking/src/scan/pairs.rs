//! `password=x`, `"token": "x"`, `Authorization: Bearer x` and `<password>x</password>`.

use std::ops::Range;

use super::{Spans, end_of, is_quote, quoted};
use crate::names::{MAX_NAME, suggests_a_secret};

const SCHEMES: [&[u8]; 6] = [b"bearer ", b"basic ", b"token ", b"apikey ", b"splunk ", b"key "];
/// White space, quotes and escapes between a name, its sign and its value.
const MAX_PADDING: usize = 8;

pub(super) fn scan(text: &[u8], spans: &mut Spans) {
    let mut at = 0;
    while let sign = end_of(text, at, |byte| matches!(byte, b'=' | b':' | b'>'))
        && sign < text.len()
    {
        let name = name_before(text, sign);
        let value = suggests_a_secret(&text[name.clone()]).then(|| value_after(text, name, sign)).flatten();
        at = value.as_ref().map_or(sign, |value| value.end).max(sign + 1);
        spans.extend(value);
    }
}

fn is_of_name(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.-".contains(byte)
}

fn name_before(text: &[u8], sign: usize) -> Range<usize> {
    let is_padding = |byte: &&u8| matches!(**byte, b' ' | b'\t' | b'\\' | b']') || is_quote(**byte);
    let end = sign - text[..sign].iter().rev().take(MAX_PADDING).take_while(is_padding).count();
    end - text[..end].iter().rev().take(MAX_NAME).take_while(|byte| is_of_name(byte)).count()..end
}

fn value_after(text: &[u8], name: Range<usize>, sign: usize) -> Option<Range<usize>> {
    let before = text[..name.start].last().copied();
    let after_sign = match (text[sign], text.get(sign + 1)) {
        (b'>', _) => return (before == Some(b'<')).then(|| sign + 1..end_of(text, sign + 1, |byte| byte == b'<')),
        // An ARN, a path, an IAM action or a URL's user, in which the name is only a segment.
        (b':', _) if matches!(before, Some(b':' | b'/')) => return None,
        (b':', Some(b':' | b'/')) | (b'=', Some(b'=')) => return None,
        (b':', Some(b'=')) | (b'=', Some(b'>')) => sign + 2,
        _ => sign + 1,
    };
    let spaces = text[after_sign..].iter().take(MAX_PADDING).take_while(|byte| matches!(byte, b' ' | b'\t')).count();
    // `PASSWORD= next` has no value, and `password = x` has one.
    if text[sign] == b'=' && spaces > 0 && name.end == sign {
        return None;
    }
    let start = after_sign + spaces;
    // `tcp://host` and `image:tag` are spelled as a header without its space is, but are in no quotes.
    if text[sign] == b':' && spaces == 0 && !before.is_some_and(is_quote) && !text[name.clone()].contains(&b'-') {
        return None;
    }
    let value = quoted(text, start).or_else(|| bare_value(text, name.start, start))?;
    Some(value.start + scheme_length(&text[value.clone()])..value.end)
}

fn scheme_length(value: &[u8]) -> usize {
    let starts_it = |scheme: &&[u8]| value.get(..scheme.len()).is_some_and(|it| it.eq_ignore_ascii_case(scheme));
    SCHEMES.into_iter().find(starts_it).map_or(0, <[u8]>::len)
}

fn bare_value(text: &[u8], name: usize, start: usize) -> Option<Range<usize>> {
    let before = text[..name].last().copied();
    let is_line_end = |byte: u8| byte == b'\n' || byte == b'\r';
    let end = match (before, text.get(start)?) {
        // An ODBC value with `;` in it.
        (Some(b';'), b'{') => end_of(text, start, |byte| byte == b'}' || is_line_end(byte)),
        // A structure, or a YAML block.
        (_, b'{' | b'[' | b'|' | b'>') if text[start - 1] != b'=' => return None,
        (Some(b'?' | b'&' | b'#'), _) => {
            end_of(text, start, |byte| matches!(byte, b'&' | b'#') || is_quote(byte) || byte.is_ascii_whitespace())
        }
        (Some(quote), _) if is_quote(quote) && !text[name..start].contains(&quote) => {
            end_of(text, start, |byte| byte == quote || is_line_end(byte))
        }
        // In a connection string it may hold spaces.
        (Some(b';'), _) => end_of(text, start, |byte| byte == b';' || byte == b'"' || is_line_end(byte)),
        _ => word_end(text, start + scheme_length(&text[start..])),
    };
    Some(start..end)
}

/// At white space, or where the next pair starts. The punctuation of what it stands in is left out.
fn word_end(text: &[u8], start: usize) -> usize {
    let starts_a_pair = |at: usize| {
        let length = text[at..].iter().take(MAX_NAME).take_while(|byte| is_of_name(byte) || **byte == b' ').count();
        length > 0 && text.get(at + length) == Some(&b'=')
    };
    let is_end = |at: &usize| text[*at].is_ascii_whitespace() || b";&,".contains(&text[*at]) && starts_a_pair(at + 1);
    let end = (start..text.len()).find(is_end).unwrap_or(text.len());
    end - text[start..end].iter().rev().take_while(|byte| b";,\\".contains(byte) || is_quote(**byte)).count()
}
