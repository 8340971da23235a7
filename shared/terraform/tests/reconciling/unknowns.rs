//! What could not be read is neither clean, nor gone, nor unmanaged.

use driftfold_terraform::{Upload, Workspace};
use serde_json::json;

use crate::support::{QUEUE, ROLE, World, queue, url};

fn gaps(world: &World) -> Vec<String> {
    let all = world.reconciled().into_iter().flat_map(|it| it.gaps);
    all.map(|gap| format!("{} {}", gap.type_name.unwrap_or_default(), gap.detail).trim().to_owned()).collect()
}

#[test]
fn absence_from_a_listing_is_confirmed_by_a_read() {
    let mut world = World::new();
    world.add_queue("hidden", json!({ "DelaySeconds": 5 })).add_queue("handmade", json!({})).sync();
    world.upload(
        "app",
        &[queue("hidden", json!({ "delay_seconds": 0 })), queue("denied", json!({})), queue("gone", json!({}))],
    );
    (world.unlisted, world.denied) = (vec![url("hidden"), url("handmade")], vec![url("denied")]);
    let expected = [
        "drifted aws_sqs_queue hidden",
        "stateOnly aws_sqs_queue gone",
        "undetermined aws_sqs_queue denied",
        "unmanaged aws_sqs_queue handmade",
    ];
    assert_eq!(world.sync().statuses(), expected);
    world.live.clear();
    assert!(!world.sync().statuses().iter().any(|line| line.contains("handmade")));
}

#[test]
fn a_failed_listing_is_a_gap_and_loses_nothing() {
    let mut world = World::new();
    world
        .add_queue("handmade", json!({}))
        .sync()
        .add_queue("orders", json!({}))
        .upload("app", &[queue("orders", json!({}))]);
    world.denied = vec![QUEUE.to_owned()];
    assert_eq!(world.sync().statuses(), ["managed aws_sqs_queue orders", "unmanaged aws_sqs_queue handmade"]);
    assert_eq!(gaps(&world), ["aws_sqs_queue it could not be listed: access denied: no"]);
}

#[test]
fn a_match_that_cannot_be_read_has_unknown_drift_and_its_parts_are_not_gone() {
    let mut world = World::new();
    world.add(ROLE, "worker", json!({ "RoleName": "worker" })).denied = vec!["worker".to_owned()];
    let role = ("aws_iam_role", json!({ "id": "worker", "name": "worker", "max_session_duration": 7200 }));
    world.upload(
        "app",
        &[role, ("aws_iam_role_policy", json!({ "id": "worker:logs", "role": "worker", "name": "logs" }))],
    );
    assert_eq!(
        world.sync().statuses(),
        ["managed aws_iam_role worker", "undetermined aws_iam_role_policy worker:logs"]
    );
    assert_eq!(world.rows()[1]["driftUnknown"], true);
    assert_eq!(gaps(&world), ["aws_iam_role 1 could not be read: access denied: no"]);
}

#[test]
fn with_a_state_or_a_stack_unread_nothing_is_unmanaged_or_imported() {
    let unread =
        Workspace::new(Upload { label: "dns".to_owned(), ..Upload::default() }, Err("it is encrypted".to_owned()));
    for (workspace, denied, gap) in [
        (Some(unread), "", "the state \"dns\" could not be read: it is encrypted"),
        (None, "stacks", "the stacks could not all be read: access denied: no"),
    ] {
        let mut world = World::new();
        world
            .add_queue("orders", json!({}))
            .add_queue("handmade", json!({}))
            .upload("app", &[queue("orders", json!({}))]);
        world.workspaces.extend(workspace);
        world.denied = vec![denied.to_owned()];
        assert_eq!(world.sync().statuses(), ["managed aws_sqs_queue orders", "undetermined aws_sqs_queue handmade"]);
        assert_eq!((gaps(&world)[0].as_str(), world.blocks().imported.len()), (gap, 0));
    }
}

#[test]
fn a_read_from_before_an_upload_says_nothing_against_it() {
    let mut world = World::new();
    world
        .add_queue("orders", json!({ "DelaySeconds": 0 }))
        .upload("app", &[queue("orders", json!({ "delay_seconds": 0 }))])
        .sync();
    world.upload("app", &[queue("orders", json!({ "delay_seconds": 5 })), queue("new", json!({}))]);
    assert_eq!(world.statuses(), ["managed aws_sqs_queue orders", "undetermined aws_sqs_queue new"]);
    assert_eq!(world.rows()[1]["driftUnknown"], true);
    assert_eq!(world.sync().statuses(), ["drifted aws_sqs_queue orders", "stateOnly aws_sqs_queue new"]);
}

#[test]
fn a_type_with_no_mapping_is_a_gap_and_another_provider_is_none() {
    let mut world = World::new();
    world.upload(
        "app",
        &[("aws_imagined", json!({ "id": "a" })), ("aws_imagined", json!({ "id": "b" })), ("random_id", json!({}))],
    );
    assert!(world.sync().rows().is_empty());
    assert_eq!(gaps(&world), ["aws_imagined driftfold has no mapping for it, so 2 in the states are not checked"]);
}
