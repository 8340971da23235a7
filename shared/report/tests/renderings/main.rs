//! One binary, since each costs a link.
#![cfg(test)]

mod alerts;
mod text;

use chrono::DateTime;
use driftfold_model::{Finding, Scan, Severity, StackId, Tier, Trigger};
use serde_json::Value;

fn result(findings: Vec<Finding>) -> Scan {
    Scan {
        stack_deleted: false,
        stack: StackId::from_arn("arn:aws:cloudformation:eu-west-1:111122223333:stack/shop/1").unwrap(),
        status: None,
        managed_by: None,
        checked_at: DateTime::UNIX_EPOCH,
        trigger: Trigger::Sweep,
        baseline: true,
        resources: 3,
        findings,
    }
}

fn finding(tier: Tier, path: &str, actual: Value) -> Finding {
    let (logical_id, resource_type) = ("Queue".to_owned(), "AWS::SQS::Queue".to_owned());
    let (path, actual) = (path.to_owned(), Some(actual));
    Finding { tier, severity: Severity::Medium, logical_id, resource_type, path, actual, ..Finding::default() }
}
