use serde_json::json;

use crate::support::{GROUP, World, queue, url};

#[test]
fn imports_come_first_and_what_is_left_out_is_listed_with_its_reason() {
    let mut world = World::new();
    world.add_queue(
        "orders",
        json!({ "DelaySeconds": 5, "Tags": [{ "Key": "cost centre", "Value": "42" }, { "Key": "for", "Value": "x" }] }),
    );
    world.add_queue("denied", json!({})).add_queue("kept", json!({})).upload("app", &[queue("kept", json!({}))]);
    world.denied = vec![url("denied")];
    let expected = r#"# For account 111122223333 in eu-west-1. Apply this once `terraform plan` shows nothing but imports.
import {
  to = aws_sqs_queue.orders
  id = "URL/orders"
}

resource "aws_sqs_queue" "orders" {
  delay_seconds = 5
  name          = "orders"
  tags = {
    "cost centre" = "42"
    "for"         = "x"
  }
}

# Left out: aws_sqs_queue URL/denied, as it could not be read (access denied: no).
# Left out: aws_sqs_queue URL/kept, as it is aws_sqs_queue.r0 already.
"#;
    assert_eq!(world.sync().blocks().hcl.replace(&url(""), "URL/"), expected);
}

#[test]
fn labels_are_valid_and_differ_from_each_other_and_from_the_states() {
    let mut world = World::new();
    for (index, name) in ["web", "WEB", "web.", "web_2", "1st", "日本語", "r0", ""].into_iter().enumerate() {
        world.add(GROUP, &format!("sg-{index}"), json!({ "Tags": [{ "Key": "Name", "Value": name }] }));
    }
    let blocks =
        world.upload("app", &[("aws_security_group", json!({ "id": "sg-x", "region": "us-west-2" }))]).sync().blocks();
    let labels: Vec<&str> =
        blocks.imported.iter().map(|it| it.detail.trim_start_matches("aws_security_group.")).collect();
    assert_eq!(labels, ["web", "web_2", "web_3", "web_2_2", "_1st", "sg_5", "r0_2", "sg_7"]);
}

#[test]
fn a_secret_is_a_declared_sensitive_variable() {
    let function =
        json!({ "FunctionName": "api", "Role": "arn:r", "Environment": { "Variables": { "DSN": "hunter2" } } });
    let hcl = World::new().add("AWS::Lambda::Function", "api", function).sync().blocks().hcl;
    let declared = "variable \"api_dsn\" {\n  description = \"The present value of environment.variables.DSN in \
        aws_lambda_function.api\"\n  type        = string\n  sensitive   = true\n}\n";
    assert!(hcl.contains("DSN = var.api_dsn\n") && hcl.ends_with(declared), "{hcl}");
    assert!(hcl.contains("only marks the variables as sensitive.\nresource"));
    assert!(!hcl.contains("hunter2") && !hcl.contains("<redacted"));
}

#[test]
fn a_line_break_in_an_id_cannot_end_a_comment() {
    let mut world = World::new();
    world.add(GROUP, "sg-1\nresource \"a\" \"b\" {}", json!({})).denied = vec!["stacks".to_owned()];
    assert_eq!(world.sync().blocks().hcl.lines().count(), 1);
}

#[test]
fn a_setting_that_the_stanza_lacks_is_named() {
    let mut world = World::new();
    let blocks =
        world.add_queue("orders", json!({ "AddedLater": { "Mode": "strict" }, "AlsoLater": false })).sync().blocks();
    assert_eq!(blocks.incomplete[0].detail, "AddedLater");
    assert!(blocks.hcl.contains("# Add its AddedLater by hand, or an apply may remove that.\nresource"));
}
