use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

use crate::support::{GROUP, ROLE, World, queue};

const SECRET: &str = "hunter2-hunter2";

fn row(stated: Value, live: Value) -> Value {
    World::new().add_queue("orders", live).upload("app", &[queue("orders", stated)]).sync().only_row()
}

/// `PATH STATE LIVE`.
fn differences(row: &Value) -> Vec<String> {
    let all = row["diff"].as_array().into_iter().flatten();
    all.map(|it| format!("{} {} {}", it["path"].as_str().unwrap(), it["state"], it["live"])).collect()
}

fn policy(actions: Value) -> Value {
    json!({ "Version": "2012-10-17", "Statement": [{ "Effect": "Allow", "Principal": "*", "Action": actions }] })
}

#[test]
fn another_spelling_of_the_same_is_no_drift() {
    let text = policy(json!(["sqs:SendMessage", "sqs:GetQueueUrl"])).to_string();
    for (stated, live) in [
        (json!({ "policy": text }), json!({ "Policy": policy(json!(["sqs:GetQueueUrl", "sqs:SendMessage"])) })),
        (
            json!({ "redrive_policy": "{\"maxReceiveCount\":\"5\"}" }),
            json!({ "RedrivePolicy": { "maxReceiveCount": 5 } }),
        ),
        (json!({ "fifo_queue": false, "kms_master_key_id": "", "tags": null, "delay_seconds": 0 }), json!({})),
        (json!({ "deduplication_scope": null }), json!({ "DeduplicationScope": "queue" })),
        (json!({ "kms_data_key_reuse_period_seconds": 300 }), json!({})),
        (json!({ "tags": {} }), json!({ "Tags": [{ "Key": "aws:cloudformation:stack-name", "Value": "x" }] })),
        // An older provider lacks the first, and the second is not mapped.
        (json!({ "name_prefix": "or" }), json!({ "DelaySeconds": 9 })),
    ] {
        assert_eq!(row(stated.clone(), live)["status"], "managed", "{stated}");
    }
}

#[test]
fn a_value_that_is_changed_added_or_removed_is_drift_with_the_state_on_the_left() {
    let tags =
        json!({ "Tags": [{ "Key": "a", "Value": "2" }, { "Key": "c", "Value": "" }, { "Key": "d", "Value": "4" }] });
    for (stated, live, expected) in [
        (json!({ "delay_seconds": 0 }), json!({ "DelaySeconds": 5 }), vec!["delay_seconds 0 5"]),
        (
            json!({ "visibility_timeout_seconds": 0 }),
            json!({ "VisibilityTimeout": 30 }),
            vec!["visibility_timeout_seconds 0 30"],
        ),
        (json!({ "kms_master_key_id": "" }), json!({ "KmsMasterKeyId": "k" }), vec!["kms_master_key_id null \"k\""]),
        (json!({ "kms_master_key_id": "k" }), json!({}), vec!["kms_master_key_id \"k\" null"]),
        (
            json!({ "tags": { "a": "1", "b": "2", "d": "4" } }),
            tags,
            vec!["tags.a \"1\" \"2\"", "tags.b \"2\" null", "tags.c null \"\""],
        ),
    ] {
        assert_eq!(differences(&row(stated, live)), expected);
    }
}

#[test]
fn the_rules_for_stacks_give_the_severity() {
    let row =
        row(json!({ "sqs_managed_sse_enabled": true, "tags": { "a": "1" } }), json!({ "SqsManagedSseEnabled": false }));
    assert_eq!([&row["diff"][0]["severity"], &row["diff"][1]["severity"]], ["high", "low"]);
}

#[test]
fn what_is_redacted_is_never_compared() {
    let attributes = queue("orders", json!({ "kms_master_key_id": SECRET, "delay_seconds": 5 })).1;
    let marked = json!({ "attributes": attributes, "sensitive_attributes": [[{ "type": "get_attr", "value": "kms_master_key_id" }]] });
    let mut world = World::new();
    world.add_queue("orders", json!({ "KmsMasterKeyId": "other", "DelaySeconds": 5 }));
    let row = world.upload("app", &[("aws_sqs_queue", marked)]).sync().only_row();
    assert_eq!((&row["status"], &row["notCompared"]), (&json!("managed"), &json!(["kms_master_key_id"])));
}

#[test]
fn a_changed_secret_is_drift_and_neither_value_is_anywhere() {
    let mut world = World::new();
    let live = json!({ "FunctionName": "api", "Environment": { "Variables": { "DSN": format!("{SECRET}!"), "SAME": SECRET } } });
    let stated = json!({ "id": "api", "function_name": "api", "environment": [{ "variables": { "DSN": SECRET, "SAME": SECRET } }] });
    let row = world
        .add("AWS::Lambda::Function", "api", live)
        .upload("app", &[("aws_lambda_function", stated)])
        .sync()
        .only_row();
    assert_eq!(
        (row["diff"].as_array().unwrap().len(), &row["diff"][0]["path"]),
        (1, &json!("environment.variables.DSN"))
    );
    assert!(
        !json!([row, json!(world.inventories), json!(world.reconciled()[0].findings())]).to_string().contains(SECRET)
    );
}

#[test]
fn of_a_set_only_what_differs_is_shown_however_the_state_groups_it() {
    let rule = |cidr: &str| json!({ "IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": cidr });
    let block =
        |cidr: &str| json!({ "protocol": "tcp", "from_port": 22, "to_port": 22, "cidr_blocks": [cidr], "self": false });
    let mut world = World::new();
    world.upload(
        "app",
        &[("aws_security_group", json!({ "id": "sg-1", "ingress": [block("10.0.1.0/24"), block("10.0.0.0/24")] }))],
    );
    world.add(GROUP, "sg-1", json!({ "SecurityGroupIngress": [rule("10.0.0.0/24"), rule("10.0.1.0/24")] }));
    assert_eq!(world.sync().only_row()["status"], "managed");
    world.add(
        GROUP,
        "sg-1",
        json!({ "SecurityGroupIngress": [rule("10.0.0.0/24"), rule("0.0.0.0/0"), rule("10.0.1.0/24")] }),
    );
    let added = r#"ingress [] [{"cidr_blocks":["0.0.0.0/0"],"from_port":22,"protocol":"tcp","to_port":22}]"#;
    assert_eq!(differences(&world.sync().only_row()), [added]);
}

#[test]
fn a_parents_copy_counts_only_while_no_separate_resource_does() {
    let role = ("aws_iam_role", json!({ "id": "worker", "name": "worker", "managed_policy_arns": ["arn:a"] }));
    let mut world = World::new();
    world.add(ROLE, "worker", json!({ "RoleName": "worker", "ManagedPolicyArns": ["arn:a", "arn:b", "arn:c"] }));
    let row = world.upload("app", std::slice::from_ref(&role)).sync().only_row();
    assert_eq!(differences(&row), [r#"managed_policy_arns [] ["arn:b","arn:c"]"#]);
    let attachment =
        |arn| ("aws_iam_role_policy_attachment", json!({ "id": "worker-2026", "role": "worker", "policy_arn": arn }));
    world.upload(
        "app",
        &[
            role,
            attachment("arn:a"),
            ("aws_iam_policy_attachment", json!({ "roles": ["worker"], "policy_arn": "arn:b", "users": null })),
        ],
    );
    let expected = [
        "managed aws_iam_role worker",
        "managed aws_iam_role_policy_attachment worker-2026",
        "managed aws_iam_role_policy_attachment worker/arn:b",
        "unmanaged aws_iam_role_policy_attachment worker/arn:c",
    ];
    assert_eq!(world.sync().statuses(), expected);
}

#[test]
fn an_ignore_rule_goes_by_address_or_by_id_and_leaves_the_rest() {
    let mut world = World::new();
    world.add_queue("orders", json!({ "DelaySeconds": 5, "VisibilityTimeout": 1 })).add(GROUP, "sg-1", json!({}));
    world.upload("app", &[queue("orders", json!({ "delay_seconds": 0, "visibility_timeout_seconds": 30 }))]).sync();
    let rules =
        "ignore:\n- {path: aws_sqs_queue.r0.delay_seconds, stack: terraform}\n- {path: 'aws_security_group:sg-*'}\n";
    world.ignore = IgnoreRules::parse("ignore.yaml", rules.as_bytes()).unwrap();
    let rows = world.rows();
    assert_eq!(
        (differences(&rows[0]), &rows[0]["ignoredDiff"][0]["path"]),
        (vec!["visibility_timeout_seconds 30 1".to_owned()], &json!("delay_seconds"))
    );
    assert_eq!((&rows[1]["status"], &rows[1]["ignored"]), (&json!("unmanaged"), &json!(true)));
    assert_eq!(world.reconciled()[0].findings().iter().filter(|finding| finding.is_drift()).count(), 1);
}
