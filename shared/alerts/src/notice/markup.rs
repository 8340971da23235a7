//! Lines as plain text, and as chat markup in which an account's text stays text. Lengths are in bytes, after escaping.

use driftfold_model::text::{TerminalSafe, is_unprintable};

use super::{Line, List, Span};

const MAX_SPAN_LENGTH: usize = 400;
const MAX_URL_LENGTH: usize = 600;

pub(super) fn plain(Line(spans): &Line) -> String {
    let text = |span: &Span| match span {
        Span::Prose(text) | Span::Strong(text) | Span::Code(text) => TerminalSafe(text).to_string(),
        Span::Link(name, url) => format!("{name}: {url}"),
    };
    spans.iter().map(text).collect()
}

pub(super) fn chat(Line(spans): &Line) -> String {
    let text = |span: &Span| match span {
        Span::Prose(text) => escaped(text, MAX_SPAN_LENGTH),
        Span::Strong(text) => format!("*{}*", escaped(text, MAX_SPAN_LENGTH)),
        Span::Link(name, url) if url.len() > MAX_URL_LENGTH => (*name).to_owned(),
        Span::Link(name, url) => format!("<{}|{name}>", escaped(url, usize::MAX)),
        Span::Code(text) if text.is_empty() => String::new(),
        Span::Code(text) => format!("`{}`", escaped(text, MAX_SPAN_LENGTH)),
    };
    spans.iter().map(text).collect()
}

/// `<` starts a mention or a link, and a backtick would end the code that the text is in.
pub(super) fn escaped(text: &str, max_bytes: usize) -> String {
    let mut out = String::new();
    for c in text.chars() {
        let spelled = match c {
            '&' => "&amp;".to_owned(),
            '<' => "&lt;".to_owned(),
            '>' => "&gt;".to_owned(),
            c if c == '`' || is_unprintable(c) => format!("\\u{:04x}", u32::from(c)),
            c => c.to_string(),
        };
        if out.len() + spelled.len() + '…'.len_utf8() > max_bytes {
            return out + "…";
        }
        out.push_str(&spelled);
    }
    out
}

impl List {
    /// As many lines as fit, and then a count of the rest.
    pub(super) fn fitted(&self, max_bytes: usize, render: impl Fn(&Line) -> String) -> Vec<String> {
        let mut used = 0;
        let fits = |line: &String| {
            used += line.len() + 1;
            used <= max_bytes
        };
        let mut lines: Vec<String> =
            self.lines.iter().map(|line| format!("• {}", render(line))).take_while(fits).collect();
        let left = self.total - lines.len();
        lines.extend((left > 0).then(|| format!("… and {left} more")));
        lines
    }
}
