//! Findings from one check to the next.

use chrono::DateTime;
use driftfold_model::{Scan, Trigger};
use driftfold_tracking::{FindingState, IgnoreRules, Tracked, Tracker};
use serde_json::{Value, json};

use crate::support::{NOTHING, findings, one, stack};

#[derive(Default)]
struct Checks {
    last: Option<FindingState>,
    day: i64,
    ignore: IgnoreRules,
}

impl Checks {
    fn next(&mut self, snapshot: &Value) -> Vec<String> {
        self.day += 1;
        let day = |number: i64| DateTime::from_timestamp(number * 86_400, 0).unwrap();
        let mut result = Scan::of_deleted(stack(snapshot).info.id, "", Trigger::Sweep, day(self.day));
        (result.findings, result.stack_deleted) = (findings(snapshot, None), false);
        let resources: Vec<String> = snapshot["resources"].as_object().unwrap().keys().cloned().collect();
        let tracker = Tracker { resources: &resources, ..Tracker::new(&self.ignore) };
        let Tracked { state, transitions, .. } = tracker.track(self.last.as_ref(), result);
        self.last = Some(serde_json::from_value(json!(state)).unwrap());
        transitions.iter().map(|it| format!("{} {}", it.kind.name(), it.finding.path)).collect()
    }
}

fn queue(declared: Value, live: i32) -> Value {
    one("AWS::SQS::Queue", json!({ "VisibilityTimeout": declared }), json!({ "VisibilityTimeout": live }))
}

fn unread(reason: &str) -> Value {
    let mut snapshot = queue(json!(60), 0);
    snapshot["resources"]["It"] = json!({ "physicalId": "it", "gap": { "reason": reason } });
    snapshot
}

#[test]
fn a_finding_is_reopened_for_90_days_and_then_opened() {
    for (days, step) in [(80, "reopened"), (91, "opened")] {
        let mut checks = Checks::default();
        checks.next(&queue(json!(60), 5));
        assert_eq!(checks.next(&queue(json!(60), 60)), ["resolved VisibilityTimeout"]);
        checks.day += days;
        assert_eq!(checks.next(&queue(json!(60), 5)), [format!("{step} VisibilityTimeout")]);
    }
}

#[test]
fn a_failed_read_resolves_nothing_unless_the_finding_is_ignored_meanwhile() {
    let mut checks = Checks::default();
    checks.next(&queue(json!(60), 5));
    assert_eq!([checks.next(&unread("throttled")), checks.next(&queue(json!(60), 5))], [NOTHING; 2]);
    checks.ignore = IgnoreRules::parse("", b"ignore:\n  - path: It.VisibilityTimeout\n").unwrap();
    assert_eq!(checks.next(&unread("throttled")), ["resolved VisibilityTimeout"]);
}

#[test]
fn a_value_that_cannot_be_resolved_stays_open_unless_it_never_can_be() {
    let (mut checks, unknown) = (Checks::default(), queue(json!({ "Fn::ImportValue": "timeout" }), 5));
    checks.next(&queue(json!(60), 5));
    assert_eq!(checks.next(&unknown), NOTHING);
    assert_eq!(checks.next(&queue(json!("{{resolve:ssm:timeout}}"), 5)), ["resolved VisibilityTimeout"]);
}

#[test]
fn a_list_in_another_order_is_no_change() {
    let channel = |audiences: Value| one("AWS::MediaTailor::Channel", json!({}), json!({ "Audiences": audiences }));
    let mut checks = Checks::default();
    checks.next(&channel(json!(["a", "b"])));
    assert_eq!(checks.next(&channel(json!(["b", "a"]))), NOTHING);
    assert_eq!(checks.next(&channel(json!(["b", "c"]))), ["changed Audiences"]);
}

#[test]
fn only_a_resource_that_was_once_read_is_newly_denied_until_it_is_read_again() {
    let mut checks = Checks::default();
    let mut empty = queue(json!(60), 60);
    (empty["template"]["Resources"], empty["resources"]) = (json!({}), json!({}));
    for (step, (snapshot, denied)) in [
        (empty, 0),
        (unread("denied"), 0),
        (queue(json!(60), 60), 0),
        (unread("throttled"), 0),
        (unread("denied"), 1),
        (unread("throttled"), 1),
        (queue(json!(60), 60), 0),
    ]
    .into_iter()
    .enumerate()
    {
        checks.next(&snapshot);
        assert_eq!(checks.last.as_ref().unwrap().newly_denied.len(), denied, "step {step}");
    }
}
