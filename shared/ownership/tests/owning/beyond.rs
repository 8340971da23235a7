//! What is said beside the `iac` object, and of stacks.

use driftfold_drift::{Catalog, Stack};
use driftfold_ownership::*;
use serde_json::{Value, json};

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

#[test]
fn a_stack_is_fixed_where_its_marks_say_and_never_where_its_name_suggests() {
    let tool = |name: &str, tags: Value, resources: Value| {
        let stack = json!({"name": name, "id": "", "account": "123456789012", "region": "us-east-1", "tags": tags});
        let snapshot =
            json!({"snapshotVersion": 1, "stack": stack, "template": {"Resources": resources}, "resources": {}});
        let catalog = Catalog::with_user_rules(Vec::new());
        tool_of_stack(&Stack::new(serde_json::from_value(snapshot).unwrap(), &catalog).unwrap())
    };
    let queue = json!({"Type": "AWS::SQS::Queue"});
    let with_path = json!({"Type": "AWS::SQS::Queue", "Metadata": {"aws:cdk:path": "Shop/Jobs/Resource"}});

    assert_eq!(tool("cdk-prod-api", json!({"tf-workspace": "a"}), json!({"Jobs": queue})), Tool::CloudFormation);
    assert_eq!(tool("shop", json!({}), json!({"Jobs": with_path})), Tool::Cdk);
    assert_eq!(tool("shop", json!({}), json!({"Jobs4A7E3555": queue})), Tool::Cdk);
    assert_eq!(tool("shop", json!({}), json!({"Jobs": queue, "Meta": {"Type": "AWS::CDK::Metadata"}})), Tool::Cdk);
    assert_eq!(tool("shop", json!({"copilot-application": "shop"}), json!({"Jobs": with_path})), Tool::Copilot);
}
