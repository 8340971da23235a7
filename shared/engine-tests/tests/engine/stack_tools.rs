//! Which tool a stack comes from.

use driftfold_catalog::Catalog;
use driftfold_cloudformation::{Snapshot, tool_of_stack};
use driftfold_model::Tool;
use serde_json::{Value, json};

#[test]
fn a_stack_is_fixed_where_its_marks_say_and_never_where_its_name_suggests() {
    let tool = |name: &str, tags: Value, resources: Value| {
        let stack = json!({"name": name, "id": "", "account": "123456789012", "region": "us-east-1", "tags": tags});
        let snapshot =
            json!({"snapshotVersion": 1, "stack": stack, "template": {"Resources": resources}, "resources": {}});
        let catalog = Catalog::with_user_rules(Vec::new());
        tool_of_stack(&serde_json::from_value::<Snapshot>(snapshot).unwrap().into_stack(&catalog).unwrap())
    };
    let queue = json!({"Type": "AWS::SQS::Queue"});
    let with_path = json!({"Type": "AWS::SQS::Queue", "Metadata": {"aws:cdk:path": "Shop/Jobs/Resource"}});

    assert_eq!(tool("cdk-prod-api", json!({"tf-workspace": "a"}), json!({"Jobs": queue})), Tool::CloudFormation);
    assert_eq!(tool("shop", json!({}), json!({"Jobs": with_path})), Tool::Cdk);
    assert_eq!(tool("shop", json!({}), json!({"Jobs4A7E3555": queue})), Tool::Cdk);
    assert_eq!(tool("shop", json!({}), json!({"Jobs": queue, "Meta": {"Type": "AWS::CDK::Metadata"}})), Tool::Cdk);
    assert_eq!(tool("shop", json!({"copilot-application": "shop"}), json!({"Jobs": with_path})), Tool::Copilot);
}
