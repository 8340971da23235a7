use serde_json::json;

use crate::support::{ACCOUNT, GROUP, QUEUE, REGION, ROLE, World, queue, url, with};

#[test]
fn the_four_statuses() {
    let mut world = World::new();
    world
        .add_queue("same", json!({}))
        .add_queue("moved", json!({ "DelaySeconds": 5 }))
        .add_queue("handmade", json!({}));
    world.upload(
        "app",
        &[queue("same", json!({})), queue("moved", json!({ "delay_seconds": 0 })), queue("gone", json!({}))],
    );
    let expected = [
        "drifted aws_sqs_queue moved",
        "managed aws_sqs_queue same",
        "stateOnly aws_sqs_queue gone",
        "unmanaged aws_sqs_queue handmade",
    ];
    assert_eq!(world.sync().statuses(), expected);
}

#[test]
fn ids_are_tried_in_order_and_the_row_says_which_matched() {
    let arn = format!("arn:aws:sqs:{REGION}:{ACCOUNT}:orders");
    for (attributes, matched_by) in [
        (json!({ "url": url("orders"), "id": url("orders"), "arn": arn }), "importId"),
        (json!({ "id": url("orders"), "arn": arn }), "externalId"),
        (json!({ "id": "https://queue.amazonaws.com/orders", "arn": arn }), "arn"),
    ] {
        let row = World::new()
            .add_queue("orders", json!({}))
            .upload("app", &[("aws_sqs_queue", attributes)])
            .sync()
            .only_row();
        assert_eq!(
            [&row["status"], &row["matchedBy"], &row["address"], &row["label"]],
            ["managed", matched_by, "aws_sqs_queue.r0", "app"]
        );
    }
}

#[test]
fn an_id_that_two_entries_share_matches_neither_and_is_not_imported() {
    let entry = ("aws_sqs_queue", json!({ "id": url("orders") }));
    let mut world = World::new();
    world.add_queue("orders", json!({})).upload("one", std::slice::from_ref(&entry)).upload("other", &[entry]).sync();
    let expected =
        ["undetermined aws_sqs_queue orders", "undetermined aws_sqs_queue orders", "unmanaged aws_sqs_queue orders"];
    assert_eq!(world.statuses(), expected);
    assert!(world.blocks().imported.is_empty());
    assert!(world.reconciled()[0].findings().iter().all(|finding| !finding.is_drift()));
}

#[test]
fn two_workspaces_that_certainly_have_one_resource_are_both_named() {
    let mut world = World::new();
    world
        .add_queue("orders", json!({ "DelaySeconds": 5 }))
        .upload("old", &[queue("orders", json!({ "delay_seconds": 5 }))]);
    let row = world.upload("new", &[queue("orders", json!({ "delay_seconds": 1 }))]).sync().only_row();
    assert_eq!(
        [&row["status"], &row["label"], &row["note"]],
        ["managed", "old", "aws_sqs_queue.r0 in \"new\" manages it too"]
    );
}

#[test]
fn a_name_in_another_type_account_or_region_is_a_coincidence() {
    let mut world = World::new();
    world.add(ROLE, "worker", json!({ "RoleName": "worker" })).add(GROUP, "sg-1", json!({ "GroupName": "web" }));
    world.upload(
        "app",
        &[
            (
                "aws_iam_role",
                json!({ "id": "worker", "name": "worker", "arn": "arn:aws:iam::999999999999:role/worker" }),
            ),
            ("aws_security_group", json!({ "id": "sg-1", "region": "us-west-2" })),
            ("aws_imagined_thing", json!({ "id": "worker", "arn": format!("arn:aws:iam::{ACCOUNT}:role/worker") })),
        ],
    );
    assert_eq!(world.sync().statuses(), ["unmanaged aws_iam_role worker", "unmanaged aws_security_group sg-1"]);
}

#[test]
fn what_has_no_arn_is_where_its_parent_is() {
    let role = |account: &str, name: &str| {
        ("aws_iam_role", json!({ "id": name, "name": name, "arn": format!("arn:aws:iam::{account}:role/{name}") }))
    };
    let policy =
        |role: &str| ("aws_iam_role_policy", json!({ "id": format!("{role}:logs"), "role": role, "name": "logs" }));
    let mut world = World::new();
    world.add(ROLE, "ours", json!({ "RoleName": "ours" }));
    world.upload(
        "both",
        &[role(ACCOUNT, "ours"), policy("ours"), role("999999999999", "theirs"), policy("theirs"), policy("whose")],
    );
    let expected = [
        "managed aws_iam_role ours",
        "stateOnly aws_iam_role_policy ours:logs",
        "undetermined aws_iam_role_policy whose:logs",
    ];
    assert_eq!(world.sync().statuses(), expected);
}

#[test]
fn a_deposed_instance_manages_its_own_resource_and_its_loss_is_no_alert() {
    let deposed = |name| ("aws_sqs_queue", json!({ "deposed": "0a1b2c3d", "attributes": queue(name, json!({})).1 }));
    let mut world = World::new();
    world.add_queue("old", json!({})).add_queue("new", json!({}));
    world.upload("app", &[deposed("old"), deposed("new"), queue("new", json!({})), deposed("older")]).sync();
    assert_eq!(
        world.statuses(),
        ["managed aws_sqs_queue new", "managed aws_sqs_queue old", "stateOnly aws_sqs_queue older"]
    );
    let notes: Vec<_> = world.rows().iter().map(|row| row["note"].clone()).collect();
    assert_eq!(notes, [json!("it is deposed"), json!(null), json!("it is deposed")]);
    assert!(world.reconciled()[0].findings().iter().all(|finding| !finding.is_drift()));
}

#[test]
fn what_a_stack_or_aws_made_is_not_unmanaged() {
    let policies = json!([{ "PolicyName": "from-the-stack", "PolicyDocument": {} }, { "PolicyName": "by-hand", "PolicyDocument": {} }]);
    let mut world = World::new();
    world.add_queue("stacked", json!({})).add(ROLE, "worker", json!({ "RoleName": "worker", "Policies": policies }));
    world.add(GROUP, "sg-1", json!({ "Tags": [{ "Key": "aws:eks:cluster-name", "Value": "main" }] }));
    let policy = json!({ "PolicyName": "from-the-stack", "Roles": ["worker"] });
    world.in_stacks = vec![(QUEUE, url("stacked"), json!({})), ("AWS::IAM::Policy", "shop-Poli-1".to_owned(), policy)];
    let expected = [
        "awsDefault aws_security_group sg-1",
        "managedElsewhere aws_iam_role_policy worker:from-the-stack",
        "managedElsewhere aws_sqs_queue stacked",
        "unmanaged aws_iam_role worker",
        "unmanaged aws_iam_role_policy worker:by-hand",
    ];
    assert_eq!(world.sync().statuses(), expected);
    let row = world
        .upload("app", &[queue("stacked", json!({}))])
        .sync()
        .rows()
        .into_iter()
        .find(|it| it["status"] == "managed");
    assert_eq!(row.unwrap()["note"], "the stack resource shop/It manages it too");
}

#[test]
fn an_awscc_resource_is_compared_by_convention_whether_or_not_its_type_is_listed() {
    let stream =
        json!({ "Name": "clicks", "RetentionPeriodHours": 48, "StreamModeDetails": { "StreamMode": "ON_DEMAND" } });
    let mut world = World::new();
    world.add_queue("orders", json!({ "DelaySeconds": 5, "Policy": { "Statement": [{ "Effect": "Deny" }] } }));
    world.add("AWS::Kinesis::Stream", "clicks", stream);
    let stated = json!({ "id": "clicks", "name": "clicks", "retention_period_hours": 24, "stream_mode_details": { "stream_mode": "ON_DEMAND" } });
    world.upload(
        "app",
        &[
            (
                "awscc_sqs_queue",
                json!({ "id": url("orders"), "queue_name": "orders", "delay_seconds": 5, "tags": null }),
            ),
            ("awscc_kinesis_stream", stated.clone()),
            ("awscc_kinesis_stream", with(stated, json!({ "id": "gone" }))),
        ],
    );
    let expected = [
        "drifted awscc_kinesis_stream clicks",
        "managed awscc_sqs_queue orders",
        "stateOnly awscc_kinesis_stream gone",
    ];
    assert_eq!(world.sync().statuses(), expected);
    assert_eq!(
        world.rows()[0]["diff"],
        json!([{ "path": "retention_period_hours", "state": 24, "live": 48, "severity": "medium" }])
    );
}

#[test]
fn first_seen_outlasts_later_syncs_and_an_owner_by_command_outranks_a_tag() {
    let mut world = World::new();
    let first =
        world.add_queue("orders", json!({ "Tags": [{ "Key": "Team", "Value": "payments" }] })).sync().only_row();
    assert_eq!([&first["owner"], &first["ownerSource"]], ["payments", "tag"]);
    world.owners.owners.insert(format!("aws_sqs_queue:{}", url("orders")), "dana".to_owned());
    let later = world.sync().only_row();
    assert_eq!(
        [&later["owner"], &later["ownerSource"], &later["firstSeen"]],
        [&json!("dana"), &json!("command"), &first["firstSeen"]]
    );
}
