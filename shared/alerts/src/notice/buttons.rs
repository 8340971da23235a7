//! The buttons of a Slack message, the dialog that asks for a reason, and what takes their place afterwards.

use chrono::TimeDelta;
use driftfold_model::{Decision, Target};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use strum::VariantArray;

use super::{Line, findings, slack};
use crate::text::clipped;

/// The id of the dialog's one block, and of its field.
pub const REASON: &str = "reason";
const MAX_REASON_LENGTH: usize = 300;
/// A button's value holds 2,000 characters.
const MAX_SUMMARY_BYTES: usize = 200;

/// What a button is about: one value of one finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Choice {
    pub target: Target,
    pub finding: String,
    pub value_hash: String,
    pub summary: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, VariantArray)]
#[serde(rename_all = "kebab-case")]
pub enum Answer {
    SnoozeDay,
    SnoozeWeek,
    Accept,
}

impl Answer {
    fn label(self) -> &'static str {
        match self {
            Self::SnoozeDay => "Snooze for a day",
            Self::SnoozeWeek => "Snooze for a week",
            Self::Accept => "Accept",
        }
    }

    /// `None` for good.
    pub fn length(self) -> Option<TimeDelta> {
        match self {
            Self::SnoozeDay => Some(TimeDelta::days(1)),
            Self::SnoozeWeek => Some(TimeDelta::weeks(1)),
            Self::Accept => None,
        }
    }
}

fn plain(text: &str) -> Value {
    json!({ "type": "plain_text", "text": text, "emoji": false })
}

pub(super) fn block(choice: &Choice) -> Value {
    let value = json!(Choice { summary: clipped(&choice.summary, MAX_SUMMARY_BYTES), ..choice.clone() }).to_string();
    let button = |it: &Answer| json!({ "type": "button", "action_id": it, "text": plain(it.label()), "value": value });
    json!({ "type": "actions", "block_id": choice.finding, "elements": Answer::VARIANTS.iter().map(button).collect::<Value>() })
}

/// Slack gives `metadata` back with the submission.
pub fn dialog(answer: Answer, choice: &Choice, metadata: &str) -> Value {
    let field = json!({ "type": "plain_text_input", "action_id": REASON, "max_length": MAX_REASON_LENGTH });
    json!({
        "type": "modal",
        "title": plain(answer.label()),
        "submit": plain("Confirm"),
        "private_metadata": metadata,
        "blocks": [
            { "type": "section", "text": plain(&format!("{}. Any other value is still reported.", choice.summary)) },
            { "type": "input", "block_id": REASON, "label": plain("Why?"), "element": field },
        ],
    })
}

/// Keeps the dialog open, with this below its field.
pub fn refusal(why: &str) -> Value {
    json!({ "response_action": "errors", "errors": { REASON: why } })
}

/// Puts a line in place of the finding's buttons. Returns whether the message had them.
pub fn settle(message: &mut Value, finding: &str, outcome: &str, decision: Option<&Decision>) -> bool {
    let line = decision.map_or_else(|| Line::of(outcome), |decision| findings::decided(outcome, decision));
    let mut blocks = message["blocks"].as_array_mut().into_iter().flatten();
    let buttons = blocks.find(|block| block["type"] == "actions" && block["block_id"] == finding);
    buttons.zip(slack::context(&line)).map(|(buttons, line)| *buttons = line).is_some()
}
