//! The YAML that CloudFormation accepts and YAML 1.2 does not.

use serde_json::{Value, json};

use crate::support::{shop, stack};

fn declared(properties: &str) -> Value {
    let body = format!("Resources:\n  It:\n    Type: Test::Shop::Widget\n    Properties:\n      {properties}");
    stack(&shop(body.into(), json!({}))).resources.remove(0).declared
}

#[test]
fn a_value_may_go_on_at_any_indent() {
    for (text, expected) in [
        ("A: 'a\n      b'\n", json!("a b")),
        ("A: \"a\nb\"\n", json!("a b")),
        ("A: [\n      a\n      ]\n", json!(["a"])),
        ("A: {\n        b: c,\n}\n", json!({ "b": "c" })),
        ("A: !Join ['', [\n    a,\tb]]\n", json!("ab")),
    ] {
        assert_eq!(declared(text)["A"], expected, "{text}");
    }
}

#[test]
fn a_question_mark_is_text_unless_it_marks_a_key() {
    for (text, expected) in [
        ("A: ? Alerts\n", json!("? Alerts")),
        ("A:\n        - ? Alerts\n        - ?\n", json!(["? Alerts", "?"])),
        ("A: [? a, b?]\n", json!(["? a", "b?"])),
        ("? A\n      : why?\n", json!("why?")),
    ] {
        assert_eq!(declared(text)["A"], expected, "{text}");
    }
}

#[test]
fn a_last_line_needs_no_break_and_a_comma_may_follow_an_exclamation_mark() {
    for (text, expected) in [
        ("A: |\n        a\n        b", json!("a\nb")),
        ("A: |\n        a\n", json!("a\n")),
        ("A: |\n        a\n      B: c", json!("a\n")),
        ("A: [Hi!, 'x !y, z', !Ref AWS::Region,!Ref AWS::StackName]", json!(["Hi!", "x !y, z", "eu-west-1", "Shop"])),
        ("A: [!GetAZs, b]", json!(["!GetAZs", "b"])),
    ] {
        assert_eq!(declared(text)["A"], expected, "{text}");
    }
}
