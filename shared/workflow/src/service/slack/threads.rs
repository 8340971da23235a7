//! The messages that the app has posted about a target, so that they can be updated and answered.

use chrono::{DateTime, Utc};
use driftfold_alerts::alert::FindingsAlert;
use driftfold_model::Target;
use driftfold_model::value::short_digest;
use driftfold_store::State;
use serde::{Deserialize, Serialize};
use serde_json::Value;

const MAX_MESSAGES: usize = 30;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Threads {
    /// Newest first.
    pub messages: Vec<Message>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Message {
    /// The channel's id.
    pub channel: String,
    pub ts: String,
    /// The `ts` of its thread's first message.
    pub thread: String,
    pub findings: Vec<String>,
    pub content: Value,
    /// That of the check which it tells of.
    pub time: DateTime<Utc>,
}

impl State for Threads {
    const FOLDER: &str = "slack";
}

impl Threads {
    pub fn name(target: &Target) -> String {
        format!("threads {}", short_digest(&target.id, 24))
    }

    /// The thread that has told of all of the alert's findings.
    pub fn thread_of(&self, channel: &str, body: &FindingsAlert) -> Option<&str> {
        let of_finding =
            |id: &String| self.messages.iter().find(|it| it.channel == channel && it.findings.contains(id));
        let mut threads =
            body.findings.iter().map(|it| of_finding(&it.finding.id).map(|message| message.thread.as_str()));
        let first = threads.next()??;
        threads.all(|thread| thread == Some(first)).then_some(first)
    }

    pub fn add(&mut self, message: Message) {
        self.messages.retain(|known| (&known.channel, &known.ts) != (&message.channel, &message.ts));
        self.messages.insert(0, message);
        self.messages.sort_by_key(|message| std::cmp::Reverse(message.time));
        self.messages.truncate(MAX_MESSAGES);
    }
}
