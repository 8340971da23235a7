//! Text cut to what a sink takes.

/// Unprintable characters are dropped, as JSON would spell each in six bytes.
pub(crate) fn clipped(text: &str, max_bytes: usize) -> String {
    let text: String = text.chars().filter(|c| !c.is_control()).collect();
    match text.len() > max_bytes {
        true => format!("{}…", &text[..text.floor_char_boundary(max_bytes - '…'.len_utf8())]),
        false => text,
    }
}
