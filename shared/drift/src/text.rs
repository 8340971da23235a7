//! Reading text files as editors and shells save them.

use std::borrow::Cow;

#[derive(Debug, thiserror::Error)]
#[error("line {line} is not UTF-8 text; save the file as UTF-8")]
pub struct NotText {
    line: usize,
}

/// Decodes UTF-8, with or without a byte order mark, or the UTF-16 that a PowerShell redirect writes.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => std::str::from_utf8(rest)
            .map(Cow::Borrowed)
            .map_err(|error| NotText { line: line_at(rest, error.valid_up_to()) }),
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<Cow<'static, str>, NotText> {
    let mut text = String::new();
    for decoded in char::decode_utf16(bytes.as_chunks().0.iter().map(|pair| unit(*pair))) {
        text.push(decoded.map_err(|_| NotText { line: line_at(text.as_bytes(), text.len()) })?);
    }
    Ok(Cow::Owned(text))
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
