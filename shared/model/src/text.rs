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
    let (text, _, has_errors) = encoding_rs::UTF_8.decode(bytes);
    match text.find(char::REPLACEMENT_CHARACTER).filter(|_| has_errors) {
        Some(offset) => Err(NotText::Encoding { line: line_at(text.as_bytes(), offset) }),
        None => Ok(text),
    }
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
