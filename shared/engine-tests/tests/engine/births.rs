//! What a deploy takes into the baseline.

use std::collections::BTreeMap;

use driftfold_cloudformation::deploys::{StackEvent, deployed_since};
use driftfold_drift::Baseline;
use driftfold_drift::record::{Deployed, Evidence};
use driftfold_model::{Attribution, Finding, Scan, Trigger};
use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

use crate::support::{NOTHING, deployed, findings, loud, minute, one, record, stack, stale};

const CHANNEL: &str = "AWS::MediaTailor::Channel";

/// One event a minute from minute 1, each `LOGICAL_ID STATUS PHYSICAL_ID`, with `-` for the stack itself.
fn events(lines: &[&str]) -> Vec<StackEvent> {
    let event = |(line, at): (&&str, i64)| {
        let mut words = line.splitn(4, ' ').map(str::to_owned);
        let logical_id = words.next().filter(|id| id != "-");
        let mut next = || words.next().unwrap_or_default();
        StackEvent { logical_id, status: next(), physical_id: next(), reason: next(), at: minute(at) }
    };
    lines.iter().zip(1..).map(event).collect::<Vec<_>>().into_iter().rev().collect()
}

fn born_in(resource_events: &[&str], end: &str) -> Option<bool> {
    let lines = [&["- UPDATE_IN_PROGRESS"], resource_events, &[end]].concat();
    deployed_since(&events(&lines), minute(0)).get("It").map(|it| it.born_at.is_some())
}

#[test]
fn only_a_creation_or_a_replacement_in_a_deploy_that_succeeded_is_a_birth() {
    let replacing = "It UPDATE_IN_PROGRESS a Requested update requires the creation of a new physical resource; hence";
    for (resource_events, expected) in [
        (&["It CREATE_IN_PROGRESS", "It CREATE_COMPLETE a"][..], Some(true)),
        (&["It UPDATE_IN_PROGRESS a", "It UPDATE_COMPLETE b", "It DELETE_COMPLETE a"], Some(true)),
        (&[replacing, "It UPDATE_COMPLETE a"], Some(true)),
        (&["It UPDATE_IN_PROGRESS a", "It UPDATE_COMPLETE a"], Some(false)),
        (&["It IMPORT_IN_PROGRESS name", "It IMPORT_COMPLETE a", "It UPDATE_COMPLETE a"], Some(false)),
        (&["It DELETE_COMPLETE a"], None),
    ] {
        assert_eq!(born_in(resource_events, "- UPDATE_COMPLETE"), expected, "{resource_events:?}");
    }
    let rolled_back = ["It UPDATE_IN_PROGRESS a", "It UPDATE_COMPLETE b", "It UPDATE_COMPLETE a"];
    for end in ["- UPDATE_ROLLBACK_COMPLETE", "- UPDATE_FAILED", "- UPDATE_COMPLETE_CLEANUP_IN_PROGRESS"] {
        assert_eq!(born_in(&rolled_back, end), None, "{end}");
    }
}

#[test]
fn a_birth_outlasts_the_next_deploy_but_not_the_window() {
    let lines = [
        "It CREATE_COMPLETE a",
        "- CREATE_COMPLETE",
        "- UPDATE_IN_PROGRESS",
        "It UPDATE_COMPLETE a",
        "- UPDATE_COMPLETE",
    ];
    let since = |start| deployed_since(&events(&lines), minute(start)).remove("It").map(|it| (it.born_at, it.at));
    assert_eq!([since(2), since(3), since(6)], [Some((Some(minute(1)), minute(4))), Some((None, minute(4))), None]);
}

/// The last check was in minute 4, the deploy ends in minute 5, and its check is in minute 6.
fn taken_in(snapshot: &Value, previous: Option<&Baseline>, is_new: bool, open: &[Finding]) -> Option<Baseline> {
    let stack = stack(&deployed(snapshot.clone(), 5));
    let it = Deployed { physical_id: "it".to_owned(), born_at: is_new.then(|| minute(5)), at: minute(5) };
    let last_check = Scan {
        findings: open.to_vec(),
        stack_deleted: false,
        ..Scan::of_deleted(stack.info.id.clone(), "", Trigger::Sweep, minute(4))
    };
    let deployed = &BTreeMap::from([("It".to_owned(), it)]);
    let evidence = Evidence { deployed, last_check: Some(&last_check), read_by: minute(6) };
    let attribution = Attribution { at: minute(6), ..Attribution::default() };
    Baseline::after_deploy(&stack, previous, &IgnoreRules::default(), evidence, &attribution).map(|it| it.baseline)
}

/// CloudTrail has caught up, and shows whether someone wrote to the resource.
fn settled(mut baseline: Baseline, was_written_to: bool) -> Baseline {
    for (id, pending) in baseline.clone().pending() {
        match was_written_to {
            true => baseline.reject_pending(id, pending),
            false => baseline.accept_pending(id, pending, &Attribution::default()),
        }
    }
    baseline
}

fn after(snapshot: &Value, previous: Option<&Baseline>, is_new: bool, open: &[Finding]) -> Option<Baseline> {
    taken_in(snapshot, previous, is_new, open).map(|baseline| settled(baseline, false))
}

/// What is loud once an update from the first declaration and read to the second has been taken in.
fn loud_after_update(then: [Value; 2], now: [Value; 2]) -> Vec<String> {
    let [before, snapshot] = [then, now].map(|[declared, live]| one(CHANNEL, declared, live));
    loud(&snapshot, after(&snapshot, Some(&record(&before, None)), false, &[]).as_ref())
}

#[test]
fn a_birth_is_taken_in_once_and_never_settles_declared_drift() {
    let snapshot = one(CHANNEL, json!({ "Tier": "BASIC" }), json!({ "Tier": "STANDARD", "PlaybackMode": "LOOP" }));
    let born = after(&snapshot, None, true, &[]).unwrap();
    assert_eq!(loud(&snapshot, Some(&born)), ["declared It.Tier"]);
    assert_eq!(after(&snapshot, Some(&born), true, &[]), None);
}

#[test]
fn a_resource_that_was_not_read_or_is_another_one_is_not_born() {
    let mut snapshot = one(CHANNEL, json!({}), json!({}));
    snapshot["resources"]["It"] = json!({ "physicalId": "it" });
    assert_eq!(after(&snapshot, None, true, &[]), None);
    snapshot["resources"]["It"] = json!({ "physicalId": "a-later-one", "live": {} });
    assert_eq!(after(&snapshot, None, true, &[]), None);
}

#[test]
fn a_resource_made_again_under_its_old_name_starts_afresh() {
    let old = record(&one(CHANNEL, json!({}), json!({ "PlaybackMode": "LINEAR" })), None);
    let snapshot = one(CHANNEL, json!({}), json!({ "PlaybackMode": "LOOP" }));
    assert_eq!(loud(&snapshot, after(&snapshot, Some(&old), true, &[]).as_ref()), NOTHING);
    assert_eq!(loud(&snapshot, after(&snapshot, Some(&old), false, &[]).as_ref()), ["undeclared It.PlaybackMode"]);
    assert_eq!(after(&snapshot, None, false, &[]), None);
}

#[test]
fn an_update_accepts_what_aws_put_under_a_changed_path_and_nothing_beside_it() {
    let slate = json!({ "VodSourceName": "a" });
    let live = json!({ "FillerSlate": { "VodSourceName": "a", "SourceLocationName": "x" }, "PlaybackMode": "LOOP" });
    let loud = loud_after_update([json!({}), json!({})], [json!({ "FillerSlate": slate }), live]);
    assert_eq!(loud, ["undeclared It.PlaybackMode"]);
}

#[test]
fn an_update_accepts_a_value_that_the_template_let_go_of() {
    let value = || json!({ "PlaybackMode": "LOOP" });
    assert_eq!(loud_after_update([value(), value()], [json!({}), value()]), NOTHING);
    let changed = json!({ "PlaybackMode": "LINEAR" });
    let (before, snapshot) = (record(&one(CHANNEL, value(), value()), None), one(CHANNEL, json!({}), changed));
    let by_hand = settled(taken_in(&snapshot, Some(&before), false, &[]).unwrap(), true);
    assert_eq!(loud(&snapshot, Some(&by_hand)), ["potential It.PlaybackMode"]);
}

#[test]
fn an_update_of_the_tags_does_not_accept_a_tag_that_someone_added() {
    let tags = |keys: &[&str]| json!({ "Tags": keys.iter().map(|key| json!({ "Key": key, "Value": "x" })).collect::<Value>() });
    for before in [json!({}), tags(&["old"])] {
        let loud = loud_after_update([before.clone(), before], [tags(&["new"]), tags(&["new", "stray"])]);
        assert_eq!(loud, ["undeclared It.Tags[stray]"]);
    }
}

#[test]
fn confirmed_drift_stays_confirmed_when_a_deploy_changes_its_neighbour() {
    let slate = |source: &str, location: Option<&str>| {
        let mut slate = json!({ "FillerSlate": { "VodSourceName": source } });
        location.into_iter().for_each(|name| slate["FillerSlate"]["SourceLocationName"] = name.into());
        slate
    };
    let baseline = record(&one(CHANNEL, slate("a", None), slate("a", None)), None);
    let open = findings(&one(CHANNEL, slate("a", None), slate("a", Some("stray"))), Some(&baseline));
    let snapshot = one(CHANNEL, slate("b", None), slate("b", Some("stray")));
    let moved = after(&snapshot, Some(&baseline), false, &open);
    assert_eq!(loud(&snapshot, moved.as_ref()), ["undeclared It.FillerSlate.SourceLocationName"]);
}

#[test]
fn open_drift_under_a_newly_declared_path_is_not_accepted() {
    let baseline = record(&one(CHANNEL, json!({}), json!({})), None);
    let open = findings(
        &one(CHANNEL, json!({}), json!({ "FillerSlate": { "SourceLocationName": "stray" } })),
        Some(&baseline),
    );
    let live = json!({ "FillerSlate": { "VodSourceName": "a", "SourceLocationName": "stray" } });
    let snapshot = one(CHANNEL, json!({ "FillerSlate": { "VodSourceName": "a" } }), live);
    let moved = after(&snapshot, Some(&baseline), false, &open);
    assert_eq!(loud(&snapshot, moved.as_ref()), ["potential It.FillerSlate.SourceLocationName"]);
}

#[test]
fn a_value_that_aws_may_have_picked_anew_stays_a_doubt_unless_cloudtrail_clears_it() {
    let database = |class: &str, zone: &str| {
        one(
            "AWS::RDS::DBInstance",
            json!({ "DBInstanceClass": class }),
            json!({ "DBInstanceClass": class, "PreferredMaintenanceWindow": zone }),
        )
    };
    let (baseline, snapshot) =
        (record(&database("db.t3.small", "mon:01:00-mon:01:30"), None), database("db.t3.large", "tue:02:00-tue:02:30"));
    assert_eq!(loud(&snapshot, Some(&baseline)), ["potential It.PreferredMaintenanceWindow"]);
    let waiting = taken_in(&snapshot, Some(&baseline), false, &[]).unwrap();
    for baseline in [waiting.clone(), settled(waiting.clone(), true)] {
        assert_eq!(loud(&snapshot, Some(&baseline)), ["potential It.PreferredMaintenanceWindow"]);
    }
    assert_eq!(loud(&snapshot, Some(&settled(waiting, false))), NOTHING);
}

#[test]
fn a_new_resources_values_are_potential_until_they_are_settled_and_are_watched_at_once() {
    let [snapshot, changed] = ["LOOP", "LINEAR"].map(|mode| one(CHANNEL, json!({}), json!({ "PlaybackMode": mode })));
    let waiting = taken_in(&snapshot, None, true, &[]).unwrap();
    let (_, pending) = waiting.pending().next().unwrap();
    assert_eq!((pending.since, pending.until), (minute(5), minute(6)));
    assert_eq!(loud(&snapshot, Some(&waiting)), ["potential It.PlaybackMode"]);
    for baseline in [waiting.clone(), settled(waiting.clone(), false), settled(waiting, true)] {
        assert_eq!(loud(&changed, Some(&baseline)), ["undeclared It.PlaybackMode"]);
    }
}

fn function(key: &str, digest: &str) -> Value {
    one(
        "AWS::Lambda::Function",
        json!({ "Code": { "S3Bucket": "assets", "S3Key": key } }),
        json!({ "CodeSha256": digest }),
    )
}

#[test]
fn deployed_code_is_watched_from_its_new_digest_and_is_not_blessed_beside_a_write_by_hand() {
    let (first, snapshot) = (record(&function("v1", "one"), None), function("v2", "two"));
    for (previous, is_new) in [(Some(&first), false), (None, true)] {
        let waiting = taken_in(&snapshot, previous, is_new, &[]).unwrap();
        assert_eq!(loud(&snapshot, Some(&settled(waiting.clone(), true))), ["potential It.CodeSha256"]);
        let cleared = settled(waiting, false);
        assert_eq!((loud(&snapshot, Some(&cleared)), stale(&snapshot, &cleared)), (vec![], vec![]));
        assert_eq!(loud(&function("v2", "evil"), Some(&cleared)), ["undeclared It.CodeSha256"]);
    }
}

#[test]
fn a_deploy_renews_a_dynamic_reference_unless_its_value_was_drift_already() {
    let group = |cidr: &str| {
        let rules = |cidr: &str| json!({ "SecurityGroupIngress": [{ "IpProtocol": "tcp", "CidrIp": cidr }] });
        one("AWS::EC2::SecurityGroup", rules("{{resolve:ssm:/net/office}}"), rules(cidr))
    };
    let (baseline, snapshot) = (record(&group("10.1.0.0/16"), None), group("0.0.0.0/0"));
    assert_eq!(loud(&snapshot, after(&snapshot, Some(&baseline), false, &[]).as_ref()), NOTHING);
    let open = findings(&snapshot, Some(&baseline));
    let renewed = after(&snapshot, Some(&baseline), false, &open);
    assert_eq!(loud(&snapshot, renewed.as_ref()), ["undeclared It.SecurityGroupIngress.0.CidrIp"]);
    let mended = group("10.2.0.0/16");
    assert_eq!(loud(&mended, after(&mended, Some(&baseline), false, &open).as_ref()), NOTHING);
}

#[test]
fn a_grant_on_a_replacement_is_confirmed() {
    let role = |live: Value| one("AWS::IAM::Role", json!({}), live);
    let snapshot = role(json!({ "ManagedPolicyArns": ["arn:aws:iam::aws:policy/AdministratorAccess"] }));
    let born = after(&snapshot, Some(&record(&role(json!({})), None)), true, &[]);
    assert_eq!(loud(&snapshot, born.as_ref()), ["undeclared It.ManagedPolicyArns"]);
    assert_eq!(loud(&snapshot, after(&snapshot, None, true, &[]).as_ref()), ["potential It.ManagedPolicyArns"]);
}
