//! An alert as a custom notification of Amazon Q Developer in chat applications.

use serde_json::{Value, json};

use super::Notice;
use super::markup::{chat, escaped};
use crate::alert::Alert;

const TITLE_BYTES: usize = 250;
const DESCRIPTION_BYTES: usize = 8000;
const STEP_BYTES: usize = 350;
const VALUE_BYTES: usize = 200;
const LIST_BYTES: usize = 1500;

pub fn message(alert: &Alert) -> Value {
    let notice = Notice::of(alert);
    let mut paragraphs = vec![chat(&notice.context)];
    let lists = notice.lists.iter().map(|it| format!("*{}*\n{}", it.heading, it.fitted(LIST_BYTES, chat).join("\n")));
    let details = notice.details.iter().map(|detail| {
        let values = detail.values.iter().map(|(name, value)| format!("{name}: `{}`", escaped(value, VALUE_BYTES)));
        detail.lines.iter().map(chat).chain(values).collect::<Vec<_>>().join("\n")
    });
    // A command that is cut short could do something else, so a long one goes into the description.
    let commands =
        notice.commands.iter().map(|(purpose, line)| format!("To {purpose}: `{}`", escaped(line, usize::MAX)));
    let (steps, long): (Vec<String>, Vec<String>) =
        commands.map(|it| quiet(&it)).partition(|it| it.len() <= STEP_BYTES);
    let closing: Vec<String> = lists.chain(long).map(|it| quiet(&it)).collect();
    let mut room =
        DESCRIPTION_BYTES.saturating_sub(closing.iter().chain(&paragraphs).map(|it| it.len() + 2).sum::<usize>() + 100);
    for (index, detail) in details.map(|it| quiet(&it)).enumerate() {
        let Some(left) = room.checked_sub(detail.len() + 2) else {
            paragraphs.push(format!("… and {} more, which `driftfold history` shows", notice.details.len() - index));
            break;
        };
        room = left;
        paragraphs.push(detail);
    }
    paragraphs.extend(closing);
    let title = escaped(&alert.subject(), TITLE_BYTES);
    let thread =
        alert.target().map_or(alert.account.clone(), |it| format!("{}.{}.{}", it.title(), it.account, it.region));
    let mut content = json!({ "textType": "client-markdown", "title": title, "description": paragraphs.join("\n\n") });
    if !steps.is_empty() {
        content["nextSteps"] = steps.into();
    }
    json!({
        "version": "1.0", "source": "custom", "id": alert.id, "content": content,
        "metadata": { "threadId": thread, "summary": title, "enableCustomActions": false },
    })
}

/// Here a bare `@channel` is live, and nothing turns that off. An invisible joiner breaks it up.
fn quiet(text: &str) -> String {
    text.replace('@', "@\u{2060}")
}
