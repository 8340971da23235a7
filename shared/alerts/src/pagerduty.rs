//! A finding as an event of PagerDuty's Events API v2.

use driftfold_model::{Finding, Severity, Target};
use serde_json::{Value, json};

use crate::alert::Alert;
use crate::notice::{time, values_text};
use crate::text::clipped;

const MAX_SUMMARY_BYTES: usize = 1024;
const MAX_VALUES_BYTES: usize = 4000;

pub fn trigger(alert: &Alert, target: &Target, finding: &Finding) -> Value {
    let links = alert.links_of(finding).named().map(|(text, href)| json!({ "href": href, "text": text }));
    json!({
        "event_action": "trigger",
        "dedup_key": key(&finding.id),
        "client": "driftfold",
        "links": links.collect::<Value>(),
        "payload": {
            "summary": clipped(&alert.headline_of(finding), MAX_SUMMARY_BYTES),
            "severity": match finding.severity {
                Severity::High => "critical",
                Severity::Medium => "warning",
                Severity::Low | Severity::Info => "info",
            },
            "timestamp": time(finding.opened_at.unwrap_or(alert.time)),
            "source": format!("{} {}", alert.account_name(), target.region),
            "group": target.title(),
            "class": finding.resource.resource_type,
            "custom_details": {
                "finding": finding.id,
                "account": target.account,
                "team": alert.team_of(Some(finding)),
                "values": clipped(&values_text(finding), MAX_VALUES_BYTES),
            },
        },
    })
}

pub fn resolve(finding_id: &str) -> Value {
    json!({ "event_action": "resolve", "dedup_key": key(finding_id) })
}

/// A finding's id is the same for as long as it is about the same place.
fn key(finding_id: &str) -> String {
    format!("driftfold/{finding_id}")
}
