//! A notice as plain text.

use driftfold_model::text::TerminalSafe;

use super::Notice;
use super::markup::plain;

const MAX_VALUE_LENGTH: usize = 2000;
const LIST_BYTES: usize = 40_000;

pub fn body(notice: &Notice) -> String {
    let mut paragraphs = vec![format!("{}\n{}", TerminalSafe(&notice.title), plain(&notice.context))];
    for detail in &notice.details {
        let values = detail.values.iter().map(|(name, value)| format!("{name}: {value}"));
        let lines = detail.lines.iter().map(plain).chain(values).map(clipped);
        paragraphs.push(lines.collect::<Vec<_>>().join("\n  "));
    }
    let lists =
        notice.lists.iter().map(|list| format!("{}\n{}", list.heading, list.fitted(LIST_BYTES, plain).join("\n")));
    paragraphs.extend(lists);
    paragraphs.extend(notice.commands.iter().map(|(purpose, line)| format!("To {purpose}:\n  {}", TerminalSafe(line))));
    paragraphs.push(plain(&notice.footer));
    paragraphs.join("\n\n") + "\n"
}

fn clipped(mut line: String) -> String {
    if line.len() > MAX_VALUE_LENGTH {
        line.replace_range(line.floor_char_boundary(MAX_VALUE_LENGTH).., "…");
    }
    line
}
