//! Where an alert goes, and what it looks like there.

use driftfold_alerts::alert::Alert;
use driftfold_alerts::notice::{Notice, amazon_q, email};
use serde::{Deserialize, Serialize};

/// One of the topics.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Sink {
    Json,
    Email,
    Chat,
}

impl Sink {
    pub const ALL: [Self; 3] = [Self::Json, Self::Email, Self::Chat];

    pub fn body(self, alert: &Alert) -> String {
        match self {
            Self::Json => serde_json::to_string(alert).unwrap_or_default(),
            Self::Email => email::body(&Notice::of(alert)),
            Self::Chat => amazon_q::message(alert).to_string(),
        }
    }
}
