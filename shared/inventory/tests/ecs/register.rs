use chrono::{DateTime, TimeDelta};
use driftfold_inventory::ecs::*;
use serde_json::json;

use crate::support::*;

/// Services are made at second 1000, and a change settles in 100.
fn follow(register: &mut Register, second: i64, facts: &ClusterFacts, states: &States) -> Vec<String> {
    let surveyed_at = DateTime::from_timestamp(second, 0).unwrap_or_default();
    let survey = Survey { surveyed_at, clusters: vec![Cluster::new(facts, states)], ..Survey::default() };
    let changes = register.follow(&survey, TimeDelta::seconds(100));
    changes.iter().map(|it| format!("{} {:?} {:?} {:?}", it.service, it.change, it.from, it.to)).collect()
}

fn watching(services: Vec<Subject>) -> Register {
    let mut register = Register::default();
    assert!(follow(&mut register, 0, &facts(services), &states(&[])).is_empty() && register.is_settled());
    register
}

#[test]
fn a_new_service_with_no_manager_is_announced_once_it_has_lasted_and_only_once() {
    let (register, none) = (&mut watching(vec![service("old")]), &states(&[]));
    let now = &facts(vec![service("old"), service("new"), tagged(service("coded"), &COPILOT_TAGS)]);
    assert!(follow(register, 1001, now, none).is_empty() && !register.is_settled());
    assert!(follow(register, 1050, now, none).is_empty());
    assert_eq!(follow(register, 1101, now, none), ["new Appeared None None"]);
    assert!(follow(register, 9000, now, none).is_empty() && register.is_settled());
}

#[test]
fn an_apply_that_writes_its_state_in_time_is_never_announced() {
    let (register, now) = (&mut watching(vec![]), &facts(vec![service("api")]));
    let applied = &states(&[("aws_ecs_service", json!({"id": format!("{PLACE}:service/prod/api")}))]);
    assert!(follow(register, 1001, now, &states(&[])).is_empty());
    assert!(follow(register, 1200, now, applied).is_empty() && register.is_settled());

    assert!(follow(register, 2000, now, &states(&[])).is_empty());
    assert_eq!(follow(register, 2100, now, &states(&[])), ["api Changed Some(Terraform) None"]);
}

#[test]
fn what_could_not_be_read_changes_no_manager_and_forgets_none() {
    let (register, none) = (&mut watching(vec![tagged(service("api"), &COPILOT_TAGS)]), &states(&[]));
    let bare = || facts(vec![service("api")]);
    let mut unread = states(&[]);
    unread.problems.push("the state could not be read".to_owned());
    for (facts, states) in [
        (facts(vec![Subject { tags: denied("ecs:ListTagsForResource"), ..service("api") }]), none),
        (facts(vec![Subject { stack: denied("cloudformation:ListStacks"), ..service("api") }]), none),
        (ClusterFacts { services: denied("ecs:ListServices"), ..bare() }, none),
        (bare(), &unread),
    ] {
        assert!([2000, 3000].iter().all(|second| follow(register, *second, &facts, states).is_empty()));
    }
    follow(register, 4000, &bare(), none);
    assert_eq!(follow(register, 5000, &bare(), none), ["api Changed Some(Copilot) None"]);
}

#[test]
fn an_old_service_that_is_first_read_late_did_not_appear() {
    let (register, none) = (&mut Register::default(), &states(&[]));
    follow(register, 2000, &ClusterFacts { services: denied("ecs:ListServices"), ..facts(vec![]) }, none);
    assert!([3000, 4000].iter().all(|second| follow(register, *second, &facts(vec![service("api")]), none).is_empty()));
}
