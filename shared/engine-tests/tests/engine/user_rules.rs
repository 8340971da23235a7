//! Rule files from the store.

use driftfold_catalog::{Catalog, RuleFile};
use driftfold_drift::check;
use driftfold_model::{Finding, Tier};
use serde_json::{Value, json};

use crate::support::{one, parsed};

const QUEUE: &str = "[\"AWS::SQS::Queue\".properties]\n";

fn catalog(rules: &str) -> Catalog {
    Catalog::with_user_rules(vec![RuleFile::parse("ours.toml", rules.as_bytes()).unwrap()])
}

fn under(rules: &str, snapshot: &Value) -> Finding {
    check(&parsed(snapshot).into_stack(&catalog(rules)).unwrap(), None).findings.remove(0)
}

#[test]
fn a_users_default_folds_that_value_and_leaves_the_built_in_one() {
    let rules = format!("{QUEUE}VisibilityTimeout = {{ default = 90 }}");
    let at = |seconds: u32| under(&rules, &one("AWS::SQS::Queue", json!({}), json!({ "VisibilityTimeout": seconds })));
    assert_eq!(at(90).rule().unwrap(), "ours.toml: AWS::SQS::Queue VisibilityTimeout");
    assert_eq!(at(30).rule().unwrap(), "sqs.toml: AWS::SQS::Queue VisibilityTimeout");
    assert_eq!(at(91).tier(), Tier::Undeclared);
}

#[test]
fn a_user_can_mask_more_but_cannot_unmask() {
    let rules = "[\"AWS::SSM::Parameter\".properties]\nValue = { secret = false }\nDataType = { secret = true }";
    for property in ["Value", "DataType"] {
        let finding = under(rules, &one("AWS::SSM::Parameter", json!({ property: "a" }), json!({ property: "b" })));
        assert!(finding.is_redacted(), "{property}");
    }
}

#[test]
fn a_bad_rule_is_refused_with_its_line() {
    for (rule, problem) in [
        ("DelaySecond = { default = 0 }", "has no property `DelaySecond`"),
        ("DelaySeconds = { defualt = 0 }", "unknown field `defualt`"),
        ("DelaySeconds = { default = }", ""),
        ("[\"AWS::SNS::Topic\".properties]\nDisplayName = { unset = 'x' }", "can only be built in"),
        ("[\"AWS::SNS::Topic\".deleter]\ncalls = []", "can only be built in"),
        ("DelaySeconds = 0", "a table such as"),
        ("DelaySeconds = {}", "says nothing"),
        ("DelaySeconds = { compare = \"fuzzy\" }", "unknown variant `fuzzy`"),
        ("DelaySeconds = { pattern = '(' }", "not a regular expression"),
        ("DelaySeconds = { expr = '1 +' }", "not valid JSONata"),
        ("DelaySeconds = { default = \"${Absent}\" }", "has no property `Absent`"),
        ("DelaySeconds = { when = { FifoQueue = { equals = 1 } }, default = 0 }", "is not a test"),
        ("[\"AWS::SQS::Queu\".properties]", "is not a resource type"),
    ] {
        let error = RuleFile::parse("ours.toml", format!("{QUEUE}\n{rule}\n").as_bytes()).unwrap_err().to_string();
        assert!(error.starts_with("ours.toml: line 3: ") && error.contains(problem), "{error}");
    }
}

#[test]
fn explain_shows_the_users_rule_before_the_built_in_one() {
    let explanation = catalog(&format!("{QUEUE}VisibilityTimeout = {{ default = 90 }}")).explain("AWS::SQS::Queue");
    let rules = explanation.unwrap().properties.remove("VisibilityTimeout").unwrap().rules;
    assert_eq!(rules[..2], [json!({"default": 90, "file": "ours.toml"}), json!({"default": 30, "file": "sqs.toml"})]);
    assert_eq!(Catalog::default().explain("aws::sqs::queu").unwrap_err(), ["AWS::SQS::Queue"]);
}

#[test]
fn explain_says_how_a_type_is_read_and_leaves_out_the_rules_that_hold_everywhere() {
    let explain = |type_name| Catalog::default().explain(type_name).unwrap();
    assert_eq!(explain("AWS::Logs::MetricFilter").reader, ["logs:DescribeMetricFilters"]);
    assert_eq!(explain("AWS::SQS::Queue").children, ["AWS::SQS::QueuePolicy"]);
    assert!(explain("AWS::SQS::Queue").properties["QueueUrl"].rules.is_empty());
}
