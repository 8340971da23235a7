//! One binary, since each costs a link.
#![cfg(test)]

mod alerts;
mod text;

use chrono::DateTime;
use driftfold_model::finding::FindingJson;
use driftfold_model::{Finding, Scan, Severity, StackId, Tier, Trigger};
use serde_json::Value;

fn result(findings: Vec<FindingJson>) -> Scan {
    let stack = StackId::from_arn("arn:aws:cloudformation:eu-west-1:111122223333:stack/shop/1").unwrap();
    let findings = findings.into_iter().map(Finding::from).collect();
    Scan { baseline: true, resources: 3, findings, ..Scan::new(stack.into(), Trigger::Sweep, DateTime::UNIX_EPOCH) }
}

fn finding(tier: Tier, path: &str, actual: Value) -> FindingJson {
    let (logical_id, resource_type) = ("Queue".to_owned(), "AWS::SQS::Queue".to_owned());
    let (path, actual) = (path.to_owned(), Some(actual));
    FindingJson {
        id: "9a41c07d".to_owned(),
        tier,
        severity: Severity::Medium,
        logical_id,
        resource_type,
        path,
        actual,
        ..FindingJson::default()
    }
}
