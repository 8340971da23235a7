//! Repeated keys and second documents in a template.

use driftfold_cloudformation::template::{Skipped, Template};

fn skipped(body: &str) -> Vec<Skipped> {
    Template::parse(body.into()).unwrap().skipped
}

fn repeated(path: &str, line: Option<usize>) -> Skipped {
    Skipped::RepeatedKey { path: path.to_owned(), line }
}

#[test]
fn a_repeated_key_is_named_and_its_last_value_counts() {
    let yaml = "Resources:\n  A:\n    Type: First\n    Tags:\n    - {}\n    - {Key: a, 'Key': b}\n    Type: Last\n";
    let json =
        r#"{"Resources": {"A": {"Type": "First", "Tags": [{}, {"Key": 1.5, "\u004bey": null}], "Type": "Last"}}}"#;
    for (body, lines) in [(yaml, [Some(6), Some(7)]), (json, [None, None])] {
        let template = Template::parse(body.into()).unwrap();
        assert_eq!(
            template.skipped,
            [repeated("Resources.A.Tags.1.Key", lines[0]), repeated("Resources.A.Type", lines[1])]
        );
        assert!(template.could_declare(|kind| kind == "Last"));
    }
}

#[test]
fn overriding_a_merged_key_is_no_repeat() {
    let merged = "X: &x {Type: A}\nResources:\n  B:\n    <<: *x\n    Type: B\n";
    assert_eq!(skipped(merged), []);
    assert_eq!(skipped(&format!("{merged}    Type: C\n")), [repeated("Resources.B.Type", Some(6))]);
}

#[test]
fn text_after_the_template_is_named_unless_it_is_empty() {
    for body in
        ["Resources: {}\n---\nResources: {}\n", "{\"Resources\": {}}\n\n{\"Resources\": {}}", "Resources: {}\n---\n]"]
    {
        assert_eq!(skipped(body), [Skipped::SecondDocument { line: 3 }], "{body}");
    }
    for body in ["---\nResources: {}\n...\n", "Resources: {}\n---\n# the end\n"] {
        assert_eq!(skipped(body), [], "{body}");
    }
}
