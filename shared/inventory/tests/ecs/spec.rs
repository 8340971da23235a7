//! The examples and edge cases of the detection's specification.

use driftfold_inventory::ecs::*;
use serde_json::json;

use crate::support::*;

const COPILOT_SERVICE: &str = "my-app-production-api-Service-aB3cD4eF";

#[test]
fn each_tag_of_the_table_is_high_confidence_for_its_tool() {
    for (tool, keys) in [
        ("terraform", &["terraform:managed", "tf-workspace"][..]),
        ("cdk", &["aws:cdk:path", "aws-cdk:auto-delete-objects"]),
        ("copilot", &COPILOT_TAGS.map(|it| it.0)),
        ("cloudformation", &CLOUDFORMATION_TAGS.map(|it| it.0)),
    ] {
        for key in keys {
            let found = tools(&[tagged(service("api"), &[(key, "x"), ("Environment", "prod")])]);
            assert_eq!(found, [format!("{tool} high resource_tags")], "{key}");
        }
    }
}

#[test]
fn no_tag_or_only_other_tags_is_undetermined() {
    let near_misses = [("terraform", "true"), ("tfstate", "x"), ("copilot-ai", "x"), ("aws:cdk:other", "x")];
    for tags in [&[][..], &[("Environment", "staging"), ("Team", "platform")], &near_misses] {
        let expected = json!({"detected_tools": [], "undetermined": true, "error": null});
        assert_eq!(verdict(&[tagged(cluster("prod"), tags), tagged(service("api"), tags)]), expected);
    }
    assert!(!UNDETERMINED.to_lowercase().contains("no iac"));
}

#[test]
fn a_cluster_and_its_services_may_have_different_tools() {
    let made = tagged(cluster("prod-cluster"), &[("terraform:managed", "true")]);
    let by_cdk = tagged(service("api-service"), &[("aws:cdk:path", "MyStack/ApiService/Service")]);
    let by_cdk = in_stack(by_cdk, "CdkEcsStack", &["ApiServiceF7E8A9B0"]);
    assert_eq!(
        verdict(&[made.clone(), by_cdk]),
        json!({"detected_tools": [
            {"tool": "cdk", "confidence": "high", "evidence": [
                {"type": "resource_tags",
                 "detail": "Tag 'aws:cdk:path=MyStack/ApiService/Service' found on service 'api-service'"},
                {"type": "stack_association",
                 "detail": "Service 'api-service' belongs to CloudFormation stack 'CdkEcsStack' as 'ApiServiceF7E8A9B0', \
                            and the stack has CDK-style logical ids"},
            ]},
            {"tool": "terraform", "confidence": "high", "evidence": [
                {"type": "resource_tags", "detail": "Tag 'terraform:managed=true' found on cluster 'prod-cluster'"},
            ]},
        ], "undetermined": false, "error": null})
    );
    let by_copilot = tagged(service("api-service"), &COPILOT_TAGS);
    let plain = in_stack(service("worker"), "workers", &["Worker"]);
    assert_eq!(
        tools(&[made, by_copilot, plain]),
        ["copilot high resource_tags", "cloudformation high stack_association", "terraform high resource_tags"]
    );
}

#[test]
fn the_most_specific_tool_wins_on_one_resource() {
    let cdk = [("aws:cdk:path", "MyStack/Service/Resource")];
    let with = |more: &[&[(&str, &str)]]| {
        let tags = [&CLOUDFORMATION_TAGS[..], &more.concat()].concat();
        tools(&[in_stack(tagged(service("api"), &tags), "Shop", &["EcsService"])])
    };
    assert_eq!(with(&[]), ["cloudformation high resource_tags stack_association"]);
    assert_eq!(with(&[&cdk]), ["cdk high resource_tags resource_tags stack_association"]);
    assert_eq!(
        with(&[&cdk, &COPILOT_TAGS]),
        ["copilot high resource_tags resource_tags resource_tags stack_association"]
    );
}

#[test]
fn a_stacks_resources_prove_its_tool_and_its_name_only_suggests_one() {
    let (plain, guess) = ("cloudformation high stack_association", |tool| format!("{tool} medium stack_association"));
    for (stack, ids, expected) in [
        ("shop", &["ApiService"][..], vec![plain.to_owned()]),
        ("shop", &["Service20240101", "QueueDEADBEEF"], vec![plain.to_owned()]),
        ("shop", &["ApiService", "CDKMetadata"], vec!["cdk high stack_association".to_owned()]),
        ("shop", &["ApiServiceF7E8A9B0", "A", "B"], vec!["cdk high stack_association".to_owned()]),
        ("my-app-prod", &["Service", "CDKMetadata"], vec!["cdk high stack_association".to_owned()]),
        ("CdkEcsStack", &["ApiService"], vec![plain.to_owned(), guess("cdk")]),
        ("my-app-production-api", &["Service"], vec![plain.to_owned(), guess("copilot")]),
        (
            "my-app-production-api",
            &["Service", "EnvControllerAction"],
            vec!["copilot high stack_association".to_owned()],
        ),
    ] {
        assert_eq!(tools(&[in_stack(service("api"), stack, ids)]), expected, "{stack} {ids:?}");
    }
}

#[test]
fn a_generated_name_alone_is_medium_confidence() {
    for (subject, tool) in [
        (cluster("my-app-production-Cluster-vR5x8Kq2"), "copilot"),
        (service(COPILOT_SERVICE), "copilot"),
        (cluster("CdkEcsStack-ProdCluster3A4B5C6D"), "cdk"),
        (service("CdkEcsStack-ApiServiceF7E8A9B0"), "cdk"),
        (service("Shop-ApiServiceF7E8A9B0-k3Jd8Lq0PzXw"), "cdk"),
        (
            Subject {
                task_definition: Some(format!("{PLACE}:task-definition/CdkEcsStackApiTaskDef:3")),
                ..service("a")
            },
            "cdk",
        ),
    ] {
        assert_eq!(
            tools(std::slice::from_ref(&subject)),
            [format!("{tool} medium naming_pattern")],
            "{}",
            subject.name
        );
    }
    assert_eq!(
        verdict(&[service(COPILOT_SERVICE)])["detected_tools"][0]["evidence"][0]["detail"],
        format!("Service name '{COPILOT_SERVICE}' matches Copilot naming convention")
    );
}

#[test]
fn a_name_that_people_would_choose_is_no_evidence() {
    for name in
        ["shop-prod-api", "my-app-production-api", "api-20240101", "shop-Service-aB3cD4eF", "Api-1A2B3C4D5E6F", "é", ""]
    {
        let subject = Subject { task_definition: Some(format!("{name}:1")), ..service(name) };
        assert!(classify([&subject, &cluster(name)], None).is_undetermined(), "{name}");
    }
}

#[test]
fn a_name_is_raised_only_by_its_own_tools_mark() {
    let named = || service(COPILOT_SERVICE);
    assert_eq!(tools(&[tagged(named(), &COPILOT_TAGS)]), ["copilot high resource_tags naming_pattern"]);
    assert_eq!(
        tools(&[in_stack(named(), "my-app-production-api", &["Service"])]),
        ["cloudformation high stack_association", "copilot medium stack_association naming_pattern"]
    );
    assert_eq!(tools(&[tagged(named(), &[("aws:cdk:path", "A/B")])]), ["cdk high resource_tags"]);
}

#[test]
fn a_related_resource_gives_low_confidence() {
    let related = Subject { task_definition_stack: Some(membership("tasks", &["Api"])), ..service("api") };
    assert_eq!(tools(std::slice::from_ref(&related)), ["cloudformation low stack_association"]);
    assert_eq!(Cluster::new(&facts(vec![related.clone()]), &states(&[])).services[0].claims.managed_by, None);
    assert_eq!(tools(&[tagged(related, &[("tf-workspace", "a")])]), ["terraform high resource_tags"]);
}

#[test]
fn a_failed_step_is_recorded_and_stops_no_other() {
    let no_tags = |subject| Subject { tags: denied("ecs:ListTagsForResource"), ..subject };
    let no_stacks = |subject| Subject { stack: denied("cloudformation:ListStacks"), ..subject };
    let tags_failed = "ecs:ListTagsForResource failed: AccessDeniedException";
    let both_failed = format!("{tags_failed}; cloudformation:ListStacks failed: AccessDeniedException");

    let by_stack = [no_tags(in_stack(service("api"), "shop", &["Api"]))];
    assert_eq!(tools(&by_stack), ["cloudformation high stack_association"]);
    assert_eq!(verdict(&by_stack)["error"], tags_failed);
    assert_eq!(tools(&[no_stacks(tagged(service("api"), &COPILOT_TAGS))]), ["copilot high resource_tags"]);
    assert_eq!(
        verdict(&[no_tags(service("api"))]),
        json!({"detected_tools": [], "undetermined": true, "error": tags_failed})
    );

    let by_name = [no_tags(no_stacks(service(COPILOT_SERVICE)))];
    assert_eq!(tools(&by_name), ["copilot medium naming_pattern"]);
    assert_eq!(verdict(&by_name)["error"], both_failed);
    let blind = [cluster("prod"), service("api")].map(no_tags).map(no_stacks);
    assert_eq!(verdict(&blind), json!({"unavailable": true, "reason": both_failed}));
}

#[test]
fn the_value_of_a_teams_own_tag_is_not_repeated() {
    let shown =
        verdict(&[tagged(service("api"), &[("tf-token", "hunter2"), ("tf-workspace", "production")])]).to_string();
    assert!(shown.contains("'tf-token', 'tf-workspace=production'") && !shown.contains("hunter2"), "{shown}");
}
