//! Reading JSON that may be nested deeper than serde_json's limit of 128 levels.
//!
//! That limit holds for each value that comes from AWS. The documents that driftfold makes of them are deeper.

use serde::de::{DeserializeOwned, Error};

/// How deep a value from AWS, or a template, may be nested.
pub const MAX_DEPTH: usize = 128;
/// Room for a value of 128 levels, for the JSON that its texts hold, and for the document around it.
pub const MAX_DOCUMENT_DEPTH: usize = 320;

pub fn parse<T: DeserializeOwned>(text: &str, max_depth: usize) -> serde_json::Result<T> {
    match serde_json::from_str(text) {
        Err(error) if is_recursion_limit(&error) => parse_deep(text, max_depth),
        parsed => parsed,
    }
}

/// The error's message, without the value that serde quotes, which may be a secret.
pub fn without_value(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let quotes_value = ["invalid type:", "invalid value:", "unknown variant"].iter().any(|it| message.starts_with(it));
    match message.rsplit_once(", expected ").filter(|_| quotes_value) {
        Some((_, expected)) => format!("expected {expected}"),
        None => message,
    }
}

pub fn is_recursion_limit(error: &serde_json::Error) -> bool {
    error.to_string().starts_with("recursion limit")
}

fn parse_deep<T: DeserializeOwned>(text: &str, max_depth: usize) -> serde_json::Result<T> {
    if depth(text) > max_depth {
        return Err(Error::custom(format!("it is nested deeper than {max_depth} levels")));
    }
    let mut deserializer = serde_json::Deserializer::from_str(text);
    deserializer.disable_recursion_limit();
    let parsed = T::deserialize(&mut deserializer)?;
    deserializer.end()?;
    Ok(parsed)
}

fn depth(text: &str) -> usize {
    let (mut open, mut deepest, mut is_in_string) = (0usize, 0, false);
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match (byte, is_in_string) {
            (b'"', _) => is_in_string = !is_in_string,
            (b'\\', true) => _ = bytes.next(),
            (b'[' | b'{', false) => open += 1,
            (b']' | b'}', false) => open = open.saturating_sub(1),
            _ => {}
        }
        deepest = deepest.max(open);
    }
    deepest
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    #[test]
    fn the_limit_counts_brackets_outside_strings() {
        let nested = |levels| format!(r#"{}"\\", "\"[[{{"{}"#, "[".repeat(levels), "]".repeat(levels));
        assert_eq!(parse::<Value>(&nested(200), 200).unwrap().to_string(), nested(200).replace(' ', ""));
        assert!(parse::<Value>(&(nested(200) + "x"), 200).is_err());
        for levels in [201, 1_000_000] {
            assert!(parse::<Value>(&nested(levels), 200).unwrap_err().to_string().contains("deeper than 200"));
        }
    }
}
