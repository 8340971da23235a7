//! A notice in Slack's Block Kit.

use driftfold_model::value::items;
use serde_json::{Value, json};

use super::markup::{chat, escaped};
use super::{Detail, Line, Notice};

const HEADER_BYTES: usize = 150;
const SECTION_BYTES: usize = 3000;
const VALUE_BYTES: usize = 500;
const COMMAND_BYTES: usize = 2000;
/// Slack refuses a message whose blocks hold too much text in all. It names no limit, and has refused 11,341 characters.
const MESSAGE_BYTES: usize = 10_000;
/// What a list keeps for itself when the details would take everything.
const MIN_LIST_BYTES: usize = 1000;
/// For a list's heading and its count of the rest.
const LIST_MARGIN: usize = 200;

pub fn message(notice: &Notice, has_buttons: bool) -> Value {
    let title = escaped(&notice.title, HEADER_BYTES);
    let mut blocks = vec![json!({ "type": "header", "text": { "type": "plain_text", "text": title, "emoji": false } })];
    // A header that is cut short may have lost who made the change.
    let whole_title = Line::default().code(&notice.title);
    blocks.extend((title.ends_with('…')).then(|| section(chat(&whole_title))));
    blocks.extend(context(&notice.context));
    let command = |(purpose, line): &(&str, String)| format!("To {purpose}:\n```{}```", escaped(line, usize::MAX));
    // A command that is cut short could do something else.
    let commands = notice.commands.iter().map(command);
    let mut ending: Vec<Value> =
        packed(commands.filter(|text| text.len() <= COMMAND_BYTES)).into_iter().map(section).collect();
    ending.extend(context(&notice.footer));
    let room = |blocks: &[Value]| MESSAGE_BYTES.saturating_sub(blocks.iter().chain(&ending).map(text_bytes).sum());

    let for_details = room(&blocks).saturating_sub(notice.lists.len() * MIN_LIST_BYTES);
    let (shown, rest) = details(&notice.details, for_details);
    for (block, detail) in shown.into_iter().zip(&notice.details) {
        blocks.push(block);
        blocks.extend(detail.choice.as_ref().filter(|_| has_buttons).map(super::buttons::block));
    }
    blocks.extend(rest);
    for (index, list) in notice.lists.iter().enumerate() {
        let for_later = (notice.lists.len() - index - 1) * MIN_LIST_BYTES;
        let lines = list.fitted(room(&blocks).saturating_sub(for_later + LIST_MARGIN), chat);
        blocks.extend(packed([format!("*{}*", list.heading)].into_iter().chain(lines)).into_iter().map(section));
    }
    blocks.extend(ending);
    json!({ "text": format!("driftfold: {title}"), "blocks": blocks, "unfurl_links": false, "unfurl_media": false })
}

fn text_bytes(block: &Value) -> usize {
    let parts = [&block["text"]].into_iter().chain(items(&block["fields"])).chain(items(&block["elements"]));
    parts.filter_map(|part| part["text"].as_str()).map(str::len).sum()
}

/// The last ones lose their values first. Those that still do not fit are counted.
fn details(details: &[Detail], room: usize) -> (Vec<Value>, Option<Value>) {
    let mut blocks: Vec<Value> = details.iter().map(detail).collect();
    let is_too_long = |blocks: &[Value]| blocks.iter().map(text_bytes).sum::<usize>() + LIST_MARGIN > room;
    for index in (0..blocks.len()).rev() {
        if is_too_long(&blocks) {
            blocks[index].as_object_mut().and_then(|block| block.remove("fields"));
        }
    }
    while is_too_long(&blocks) && blocks.pop().is_some() {}
    let left = details.len() - blocks.len();
    (blocks, (left > 0).then(|| section(format!("… and {left} more"))))
}

fn detail(detail: &Detail) -> Value {
    let mut block = section(packed(detail.lines.iter().map(chat)).into_iter().next().unwrap_or_default());
    let field = |(name, value): &(&str, String)| markdown(format!("*{name}*\n```{}```", escaped(value, VALUE_BYTES)));
    if !detail.values.is_empty() {
        block["fields"] = detail.values.iter().map(field).collect();
    }
    block
}

/// Whole lines, in as few texts as fit a section.
fn packed(lines: impl Iterator<Item = String>) -> Vec<String> {
    lines.fold(Vec::new(), |mut texts: Vec<String>, line| {
        match texts.last_mut().filter(|text| text.len() + line.len() < SECTION_BYTES) {
            Some(text) => text.extend(["\n", &line]),
            None => texts.push(line),
        }
        texts
    })
}

/// Slack refuses an empty text.
fn section(text: String) -> Value {
    json!({ "type": "section", "text": markdown(if text.is_empty() { "…".to_owned() } else { text }) })
}

pub(super) fn context(line: &Line) -> Option<Value> {
    (!line.0.is_empty()).then(|| json!({ "type": "context", "elements": [markdown(chat(line))] }))
}

/// `verbatim` keeps `@channel` and bare URLs from coming alive.
fn markdown(text: String) -> Value {
    json!({ "type": "mrkdwn", "text": text, "verbatim": true })
}
