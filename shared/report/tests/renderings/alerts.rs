use chrono::DateTime;
use driftfold_alerts::alert::{Alert, Commands, FindingsAlert};
use driftfold_alerts::notice::{AlertBacklog, Notice, amazon_q, email, slack};
use driftfold_model::finding::FindingJson;
use driftfold_model::{Finding, Scan, Severity, Tier};
use driftfold_tracking::lifecycle::{Transition, TransitionKind};
use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::{finding, result};

fn alert_of(result: &Scan) -> Alert {
    let opened = |(number, finding): (usize, &Finding)| {
        let finding = Finding { id: format!("{}-{number}", result.target.name.len()), ..finding.clone() };
        Transition { kind: TransitionKind::Opened, resolution: None, finding }
    };
    let transitions: Vec<Transition> = result.findings.iter().enumerate().map(opened).collect();
    let commands = Commands::new(&result.target, "s3://store", Some("reader"), "driftfold");
    let news = FindingsAlert::new(result, &transitions, "s3://store/result.json".to_owned(), commands);
    Alert::new(&result.target.account, DateTime::UNIX_EPOCH, news.into())
}

/// Every finding is high, and every text is long and needs escaping.
fn worst_case(count: usize) -> Alert {
    let long = |number: usize| format!("{number}{}", "<&é\"\u{1}`@".repeat(400));
    let one = |number| FindingJson {
        severity: Severity::High,
        desired: Some(long(0).into()),
        note: Some(long(1)),
        hint: Some(long(2)),
        physical_id: Some(long(3)),
        ..finding(Tier::Undeclared, &long(number), long(4).into())
    };
    let mut result = result((0..count).map(one).collect());
    (result.target.name, result.status) = ("n".repeat(128), Some("UPDATE_ROLLBACK_FAILED".to_owned()));
    alert_of(&result)
}

fn assert_fits_slack(notice: &Notice) {
    let mut message = slack::message(notice, true);
    // Slack hands a button's value back to us, and never shows it.
    for block in message["blocks"].as_array_mut().unwrap().iter_mut().filter(|block| block["type"] == "actions") {
        for button in block["elements"].as_array_mut().unwrap() {
            assert!(button["value"].take().as_str().unwrap().len() <= 2000);
        }
    }
    let blocks = message["blocks"].as_array().unwrap();
    let fits = |text: &Value, most| (1..=most).contains(&text["text"].as_str().unwrap().len());
    assert!(blocks.len() <= 50 && fits(&blocks[0]["text"], 150));
    for block in blocks.iter().filter(|block| block["type"] == "section") {
        assert!(fits(&block["text"], 3000), "{block}");
        assert!(block["fields"].as_array().into_iter().flatten().all(|field| fits(field, 2000)));
    }
    let unlinked = message.to_string().replace("<https://console.aws.amazon.com/", "");
    assert!(!unlinked.contains('<'), "{unlinked}");
    assert!(text_length(&message["blocks"]) <= 10_000);
}

fn text_length(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(text_length).sum(),
        Value::Object(fields) => {
            value["text"].as_str().map_or(0, str::len) + fields.values().map(text_length).sum::<usize>()
        }
        _ => 0,
    }
}

#[test]
fn an_email_gives_the_change_and_the_commands_that_apply() {
    let declared = FindingJson { desired: Some(json!(30)), ..finding(Tier::Declared, "VisibilityTimeout", json!(5)) };
    let alert = alert_of(&result(vec![FindingJson { physical_id: Some("orders".to_owned()), ..declared }]));
    assert_snapshot!(email::body(&Notice::of(&alert)).replace(&alert.id, "ID"), @"
    MEDIUM: VisibilityTimeout changed from 30 to 5 on shop/Queue in 111122223333
    Account 111122223333 · eu-west-1 · 1 drifted in shop · found by a sweep · now open: 1 confirmed, 0 potential

    opened, medium Queue.VisibilityTimeout
      Differs from the template: AWS::SQS::Queue orders
      Resource: https://console.aws.amazon.com/sqs/v3/home?region=eu-west-1#/queues/orders
      Before: 30
      After: 5

    To stop reporting it:
      driftfold ignore shop --account 111122223333 --region eu-west-1 --store s3://store --role reader --finding 4-0

    To undo it, with credentials that may write to the account:
      driftfold revert shop --store-profile driftfold --account 111122223333 --region eu-west-1 --store s3://store --finding 4-0

    Alert ID, 1970-01-01T00:00:00Z
    ");
}

#[test]
fn a_command_is_quoted_for_a_shell() {
    let mut stack = result(Vec::new()).target;
    stack.name = "a b; $(reboot) 'c'".to_owned();
    let words =
        shlex::split(json!(Commands::new(&stack, "s3://store/my team", None, ""))["record"].as_str().unwrap()).unwrap();
    assert_eq!((&words[2], &*words[8], words.len()), (&stack.name, "s3://store/my team", 9));
}

#[test]
fn a_long_value_is_cut_down_to_what_differs() {
    let policy = |last: &str| {
        let statements =
            ["a", "b", "c", "d", last].map(|action| json!({ "Effect": "Allow", "Action": action, "Resource": "*" }));
        json!({ "Version": "2012-10-17", "Statement": statements })
    };
    let changed = FindingJson { desired: Some(policy("s3:Get*")), ..finding(Tier::Declared, "Policy", policy("s3:*")) };
    let body = email::body(&Notice::of(&alert_of(&result(vec![changed]))));
    assert!(body.contains(r#"After, where they differ: {"Statement":[{"Action":"s3:*"}]}"#), "{body}");
}

#[test]
fn an_oversized_alert_keeps_the_most_urgent_and_sums_up_the_rest() {
    let mut findings = vec![finding(Tier::Undeclared, "Tags[owner]", json!("é".repeat(500))); 2000];
    let large =
        FindingJson { severity: Severity::High, ..finding(Tier::Declared, "Policy", json!("x".repeat(300_000))) };
    findings.push(large);
    let message = json!(alert_of(&result(findings)));
    let sent = message["findings"].as_array().unwrap();
    assert_eq!((&sent[0]["path"], sent[0].get("actual")), (&json!("Policy"), None));
    assert_eq!((&message["omitted"], &message["severity"]), (&json!(2001 - sent.len()), &json!("high")));
    let causes =
        message["summary"]["causes"].as_array().unwrap().iter().map(|it| format!("{} {}", it["count"], it["what"]));
    assert_eq!(causes.collect::<Vec<_>>(), [r#"1 "AWS::SQS::Queue Policy""#, r#"2000 "tag owner""#]);
}

#[test]
fn the_worst_case_fits_every_limit() {
    for alert in [worst_case(1), worst_case(9), worst_case(400)] {
        assert!(json!(alert).to_string().len() < 260_000 && email::body(&Notice::of(&alert)).len() < 260_000);
        assert_eq!(alert.subject().chars().count(), 99);
        assert_fits_slack(&Notice::of(&alert));
        let content = &amazon_q::message(&alert)["content"];
        let length = |text: &Value| text.as_str().unwrap().chars().count();
        assert!(length(&content["title"]) <= 250 && length(&content["description"]) <= 8000);
        assert!(content["nextSteps"].as_array().into_iter().flatten().all(|kind| length(kind) <= 350));
    }
}

#[test]
fn a_storm_counts_the_high_findings_that_it_has_no_room_to_name() {
    let (mut storm, alert) = (AlertBacklog::default(), worst_case(30));
    (0..100).for_each(|_| storm.add(&alert));
    let notice = storm.notice("s3://store");
    assert_fits_slack(&notice);
    let text = slack::message(&notice, false).to_string();
    let named = text.matches("(111122223333 eu-west-1)").count();
    assert!(named > 0 && text.contains(&format!("and {} more", 3000 - named)), "{text}");
}
