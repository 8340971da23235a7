//! Reading text files as editors and shells save them.

use std::borrow::Cow;
use std::fmt::{self, Display, Formatter};

#[derive(Debug, thiserror::Error)]
pub enum NotText {
    #[error("line {line} is not UTF-8 text; save the file as UTF-8")]
    Encoding { line: usize },
    #[error("it is over the limit of {0} MiB; check that it is the right file, or shorten it")]
    TooLarge(usize),
}

pub fn decode_up_to(mebibytes: usize, bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    if bytes.len() > mebibytes << 20 { Err(NotText::TooLarge(mebibytes)) } else { decode(bytes) }
}

/// Decodes UTF-8, with or without a byte order mark, or the UTF-16 that a PowerShell redirect writes.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => std::str::from_utf8(rest)
            .map(Cow::Borrowed)
            .map_err(|error| NotText::Encoding { line: line_at(rest, error.valid_up_to()) }),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, NotText> {
    let mut text = String::new();
    for decoded in char::decode_utf16(bytes.as_chunks().0.iter().map(|pair| unit(*pair))) {
        text.push(decoded.map_err(|_| NotText::Encoding { line: line_at(text.as_bytes(), text.len()) })?);
    }
    Ok(Cow::Owned(text))
}

/// Whether a document starts as XML, and does not close its root element.
pub fn is_cut_short_xml(bytes: &[u8]) -> bool {
    let Some(rest) = bytes.trim_ascii().strip_prefix(b"<") else { return false };
    let mut tags = rest.split(|byte| *byte == b'<').skip_while(|tag| tag.starts_with(b"?") || tag.starts_with(b"!"));
    let Some(root) = tags.next() else { return true };
    let name = root.split(|byte| b"/> \t\r\n".contains(byte)).next().unwrap_or_default();
    tags.last().map_or(!root.ends_with(b"/>"), |last| last != [b"/", name, b">"].concat())
}

/// The line, counted from 1, that holds a byte offset.
pub fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|byte| **byte == b'\n').count()
}

/// Whether a character could steer a terminal, or break a line in YAML or JavaScript.
pub fn is_unprintable(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{FEFF}' | '\u{FFFE}' | '\u{FFFF}')
}

/// One line of JSON that means the same in YAML and JavaScript, and is safe to print.
pub fn json_literal(value: &serde_json::Value) -> String {
    let escaped = |c: char| if is_unprintable(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() };
    value.to_string().chars().map(escaped).collect()
}

/// Text from an account, with whatever could steer a terminal written out as an escape.
pub struct TerminalSafe<'a>(pub &'a str);

impl Display for TerminalSafe<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            if is_unprintable(c) { write!(out, "{}", c.escape_default()) } else { write!(out, "{c}") }
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn xml_is_whole_only_at_its_end() {
        for whole in ["<?xml version=\"1.0\"?>\n<A xmlns=\"x/y\"><B/><AB>1</AB></A>", "<A/>"] {
            assert!(!super::is_cut_short_xml(format!("{whole}\n").as_bytes()));
            assert!((1..whole.len()).all(|end| super::is_cut_short_xml(&whole.as_bytes()[..end])));
        }
        assert!(!super::is_cut_short_xml(b"{\"a\": \"<b>\"}"));
    }
}
