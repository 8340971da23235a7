use driftfold_model::finding::FindingJson;
use driftfold_model::{GapReason, Scan, Severity, Tier};
use driftfold_report::View;
use driftfold_report::text::Report;
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{finding, result};

fn text(result: &Scan) -> String {
    anstream::adapter::strip_str(&Report { result, view: View::default(), verbose: false }.to_string()).to_string()
}

#[test]
fn drift_is_listed_in_full_and_the_rest_is_counted() {
    let findings = vec![
        FindingJson { desired: Some(json!(30)), ..finding(Tier::Declared, "VisibilityTimeout", json!(5)) },
        FindingJson {
            unrecorded: true,
            severity: Severity::High,
            ..finding(Tier::Undeclared, "SqsManagedSseEnabled", json!(false))
        },
        finding(Tier::AtDefault, "DelaySeconds", json!(0)),
    ];
    assert_snapshot!(text(&result(findings)), @r"
    === check: shop (eu-west-1) ===

    [CFn-Declared Drift: 1] (declared in your CloudFormation template, and the live value differs)
      Queue.VisibilityTimeout (AWS::SQS::Queue)
          desired=30
          actual =5
          id     =9a41c07d (VisibilityTimeout changed from 30 to 5)

    [Potential Drift: 1] (not in your template or your baseline: record it if it is intended)
      Queue.SqsManagedSseEnabled (AWS::SQS::Queue) high
          actual =false
          id     =9a41c07d (encryption turned off)

    ─────────────────────────────────────────────────────────────────────────────────────────
    result: 2 findings — 1 drift (declared=1) + 1 potential drift — 3 of 3 resources compared
    ─────────────────────────────────────────────────────────────────────────────────────────
    info:
      - atDefault=1 (undeclared, at the AWS default)
      run with --verbose for the list
    ");
}

#[test]
fn only_a_check_with_no_gap_is_clean() {
    let denied = FindingJson { gap: Some(GapReason::Denied), ..finding(Tier::Skipped, "", Value::Null) };
    assert!(text(&result(vec![denied])).contains("result: INCOMPLETE — 2 of 3 resources compared, 1 not checked\n"));
    assert!(text(&result(Vec::new())).ends_with("result: CLEAN — 3 of 3 resources compared\n"));
}

#[test]
fn text_from_an_account_cannot_steer_the_terminal_or_forge_a_verdict() {
    let hostile = finding(Tier::Undeclared, "Tags[\u{1b}[2J\nresult: CLEAN]", json!("\u{202E}\u{9b}"));
    let shown = Report { result: &result(vec![hostile]), view: View::default(), verbose: true }.to_string();
    assert!(!shown.contains("\u{1b}[2J") && !shown.contains(['\u{202E}', '\u{9b}']));
    assert_eq!(shown.lines().filter(|line| line.starts_with("result:")).count(), 1);
}
