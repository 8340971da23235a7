//! What is said beside the `iac` object.

use driftfold_inventory::ecs::*;
use driftfold_model::Tool;
use serde_json::json;

use crate::support::*;

#[test]
fn a_state_settles_an_undetermined_service_and_leaves_the_iac_object_alone() {
    let held = states(&[
        ("aws_ecs_cluster", json!({"id": format!("{PLACE}:cluster/prod")})),
        ("aws_ecs_service", json!({"id": format!("{PLACE}:service/prod/api")})),
        ("aws_ecs_service", json!({"id": format!("{PLACE}:service/old"), "cluster": format!("{PLACE}:cluster/prod")})),
        ("awscc_ecs_service", json!({"id": format!("{PLACE}:service/prod/native|prod")})),
        ("aws_ecs_service", json!({"id": format!("{PLACE}:service/twin"), "cluster": "staging"})),
        ("aws_ecs_service", json!({"id": "arn:aws:ecs:eu-west-1:123456789012:service/prod/abroad"})),
        ("aws_ecs_tag", json!({"id": format!("{PLACE}:service/prod/labelled")})),
    ]);
    let names = ["api", "old", "native", "twin", "abroad", "labelled"];
    let cluster = Cluster::new(&facts(names.map(service).into()), &held);

    let managers: Vec<_> = cluster.services.iter().map(|it| it.claims.managed_by).collect();
    assert_eq!(managers, [[Some(Tool::Terraform); 3], [None; 3]].concat());
    assert_eq!(json!(cluster)["terraform"], json!([{"address": "aws_ecs_cluster.it", "label": "platform"}]));
    assert!(cluster.iac.is_undetermined() && cluster.services[0].iac.is_undetermined());
    assert_eq!(serde_json::from_value::<Cluster>(json!(cluster)).unwrap(), cluster);
}

#[test]
fn a_stack_and_a_state_conflict_but_a_stacks_leftover_tags_do_not() {
    let held = states(&[("aws_ecs_service", json!({"id": format!("{PLACE}:service/prod/api")}))]);
    let claims = |subject| Cluster::new(&facts(vec![subject]), &held).services.remove(0).claims;

    let both = claims(in_stack(service("api"), "shop", &["Api"]));
    assert_eq!((both.conflict, both.stack.as_deref()), (true, Some("shop/Api")));
    let moved = claims(tagged(service("api"), &CLOUDFORMATION_TAGS));
    assert_eq!((moved.conflict, moved.managed_by), (false, Some(Tool::Terraform)));
}
