use std::sync::Arc;

use driftfold_inventory::ecs::*;
use serde_json::{Value, json};

pub const PLACE: &str = "arn:aws:ecs:us-east-1:123456789012";
pub const CLOUDFORMATION_TAGS: [(&str, &str); 3] = [
    ("aws:cloudformation:stack-id", "arn:aws:cloudformation:us-east-1:123456789012:stack/my-ecs-stack/abc12345"),
    ("aws:cloudformation:stack-name", "my-ecs-stack"),
    ("aws:cloudformation:logical-id", "EcsService"),
];
pub const COPILOT_TAGS: [(&str, &str); 3] =
    [("copilot-application", "my-app"), ("copilot-environment", "production"), ("copilot-service", "api")];

pub fn service(name: &str) -> Subject {
    Subject::new(Kind::Service, &format!("{PLACE}:service/prod/{name}"))
}

pub fn cluster(name: &str) -> Subject {
    Subject::new(Kind::Cluster, &format!("{PLACE}:cluster/{name}"))
}

pub fn tagged(subject: Subject, tags: &[(&str, &str)]) -> Subject {
    Subject { tags: Ok(tags.iter().map(|(key, value)| (key.to_string(), value.to_string())).collect()), ..subject }
}

/// As the first of the logical ids.
pub fn membership(stack: &str, ids: &[&str]) -> Membership {
    let type_of = |id: &str| if id == "CDKMetadata" { "AWS::CDK::Metadata" } else { "AWS::ECS::Service" };
    let resources = ids.iter().map(|id| (id.to_string(), type_of(id).to_owned())).collect();
    Membership { stack: Arc::new(StackFacts { name: stack.to_owned(), resources }), logical_id: ids[0].to_owned() }
}

pub fn in_stack(subject: Subject, stack: &str, ids: &[&str]) -> Subject {
    Subject { stack: Ok(Some(membership(stack, ids))), ..subject }
}

pub fn denied<T>(action: &str) -> Step<T> {
    Err(Failure { text: format!("{action} failed: AccessDeniedException"), is_refusal: true })
}

pub fn verdict(subjects: &[Subject]) -> Value {
    json!(classify(subjects, None))
}

/// `cdk high resource_tags stack_association`, for each tool.
pub fn tools(subjects: &[Subject]) -> Vec<String> {
    let line = |it: &Detected| {
        let words =
            [json!(it.tool), json!(it.confidence)].into_iter().chain(it.evidence.iter().map(|it| json!(it.kind)));
        words.map(|word| word.as_str().unwrap_or_default().to_owned()).collect::<Vec<_>>().join(" ")
    };
    classify(subjects, None).tools().iter().map(line).collect()
}

pub fn facts(services: Vec<Subject>) -> ClusterFacts {
    let facts = |subject| ServiceFacts {
        subject,
        created_at: chrono::DateTime::from_timestamp(1000, 0),
        deployer: Ok(Deployer::Ecs),
        scaler: Ok(Scaler::Daemon),
    };
    ClusterFacts { subject: cluster("prod"), services: Ok(services.into_iter().map(facts).collect()) }
}

pub fn states(instances: &[(&str, Value)]) -> States {
    let mut states = States::new("123456789012", "us-east-1");
    for (type_name, attributes) in instances {
        let entry = || InState { address: format!("{type_name}.it"), label: "platform".to_owned() };
        attributes.as_object().into_iter().for_each(|attributes| states.add(type_name, attributes, entry));
    }
    states
}
