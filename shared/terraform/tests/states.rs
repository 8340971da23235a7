#![cfg(test)]

use std::path::Path;
use std::sync::LazyLock;

use chrono::{DateTime, TimeDelta};
use driftfold_catalog::Catalog;
use driftfold_terraform::{Instance, MAX_STATE_BYTES, Projection, Upload, Uploads, parse};
use serde_json::{Value, json};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

const SECRET: &str = "hunter2-hunter2";
const AWS: &str = r#"provider["example.test/hashicorp/aws"]"#;

fn resource(type_name: &str, instances: Value) -> Value {
    json!({ "mode": "managed", "type": type_name, "name": "it", "provider": AWS, "instances": instances })
}

fn state(resources: Value) -> Value {
    json!({ "version": 4, "serial": 7, "lineage": "l", "resources": resources })
}

fn parsed(document: &Value) -> Projection {
    parse(document.to_string().as_bytes(), &CATALOG).unwrap()
}

fn only(type_name: &str, instance: Value) -> Instance {
    let instance = parsed(&state(json!([resource(type_name, json!([instance]))]))).instances.remove(0);
    assert!(!json!(instance).to_string().contains(SECRET), "{instance:?}");
    instance
}

fn names<'n>(names: impl IntoIterator<Item = &'n String>) -> String {
    names.into_iter().map(String::as_str).collect::<Vec<_>>().join(" ")
}

#[test]
fn both_formats_give_the_same_instances() {
    let secret = json!({ "id": "q", "policy": [{ "note": SECRET }] });
    let path = json!([[{ "type": "get_attr", "value": "policy" }, { "type": "index", "value": { "value": 0, "type": "number" } }]]);
    let file = state(json!([
        { "mode": "data", "type": "aws_region", "name": "it", "instances": [{ "attributes": { "id": SECRET } }] },
        resource("aws_vpc", json!([
            { "index_key": 0, "status": "tainted", "attributes": { "id": "new" } },
            { "index_key": 0, "deposed": "0a1b2c3d", "attributes": { "id": "old" } },
        ])),
        resource("aws_subnet", json!([])),
        {
            "module": "module.a[\"x\"].module.b", "mode": "managed", "type": "aws_sqs_queue", "name": "it",
            "instances": [{ "index_key": "e\"u", "provider": format!("{AWS}.west"), "attributes": secret, "sensitive_attributes": path }],
        },
    ]));
    let vpc = |more: Value| {
        let mut vpc = json!({ "mode": "managed", "type": "aws_vpc", "name": "it", "index": 0, "provider_name": "example.test/hashicorp/aws" });
        vpc.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        vpc
    };
    let queue = json!({
        "mode": "managed", "type": "aws_sqs_queue", "name": "it", "index": "e\"u", "provider_name": "aws.west",
        "values": secret, "sensitive_values": { "id": false, "policy": [{ "note": true }] },
    });
    let shown = json!({ "format_version": "1.7", "new_key": 1, "values": { "outputs": { "o": { "value": SECRET } }, "root_module": {
        "resources": [
            { "mode": "data", "type": "aws_region", "name": "it", "values": { "id": SECRET } },
            vpc(json!({ "tainted": true, "values": { "id": "new" }, "sensitive_values": { "id": {} } })),
            vpc(json!({ "deposed_key": "0a1b2c3d", "values": { "id": "old" } })),
        ],
        "child_modules": [{ "address": "module.a[\"x\"]", "child_modules": [{ "address": "module.a[\"x\"].module.b", "resources": [queue] }] }],
    } } });
    let expected = json!([
        { "address": "aws_vpc.it[0]", "type": "aws_vpc", "provider": "aws", "tainted": true, "attributes": { "id": "new" } },
        { "address": "aws_vpc.it[0]", "type": "aws_vpc", "provider": "aws", "deposed": "0a1b2c3d", "attributes": { "id": "old" } },
        {
            "address": r#"module.a["x"].module.b.aws_sqs_queue.it["e\"u"]"#, "type": "aws_sqs_queue", "provider": "aws",
            "attributes": { "id": "q" }, "redacted": ["policy"],
        },
    ]);
    assert_eq!([json!(parsed(&file).instances), json!(parsed(&shown).instances)], [expected.clone(), expected]);
}

#[test]
fn a_provider_is_known_in_every_spelling_and_another_ones_values_are_not_kept() {
    for (provider, type_name, is_kept) in [
        ("provider.aws", "aws_vpc", true),
        ("module.a.provider.aws.west", "aws_vpc", true),
        (r#"module.provider.provider["example.test/-/aws"].west["eu"]"#, "aws_vpc", true),
        (r#"provider["example.test/hashicorp/awscc"]"#, "awscc_ec2_vpc", true),
        (r#"provider["example.test/hashicorp/random"]"#, "random_password", false),
        (r#"provider["example.test/aws/other"]"#, "aws_vpc", false),
    ] {
        let mut resource = resource(type_name, json!([{ "attributes": { "result": "x" } }]));
        resource["provider"] = provider.into();
        assert_eq!(parsed(&state(json!([resource]))).instances[0].attributes.len(), usize::from(is_kept), "{provider}");
    }
}

#[test]
fn what_the_providers_schema_marks_is_dropped_from_a_state_that_marks_nothing() {
    let listener =
        |oidc: Value| json!({ "attributes": { "default_action": [{ "type": "t", "authenticate_oidc": oidc }] } });
    let database = only("aws_db_instance", json!({ "attributes": { "id": "db", "password": SECRET } }));
    assert_eq!((names(database.attributes.keys()), names(&database.redacted)), ("id".into(), "password".into()));
    assert_eq!(
        names(&only("aws_lb_listener", listener(json!([{ "client_secret": SECRET }]))).redacted),
        "default_action"
    );
    assert_eq!(names(only("aws_lb_listener", listener(json!([]))).attributes.keys()), "default_action");
}

#[test]
fn a_sensitive_tag_takes_its_copy_with_it_and_a_path_that_is_not_understood_takes_everything() {
    let attributes = json!({ "id": "v", "tags": { "a": SECRET }, "tags_all": { "a": SECRET } });
    let step = json!({ "type": "get_attr", "value": "tags" });
    for (paths, redacted) in
        [(json!([[step]]), "tags tags_all"), (json!([step]), "tags tags_all"), (json!([[]]), "id tags tags_all")]
    {
        assert_eq!(
            names(&only("aws_vpc", json!({ "attributes": attributes, "sensitive_attributes": paths })).redacted),
            redacted
        );
    }
}

#[test]
fn a_secret_that_nobody_marks_is_masked_and_its_neighbours_are_not() {
    let containers = |padding: usize| {
        json!([{ "environment": [{ "name": "MODE", "value": SECRET }], "image": "visible", "note": "x".repeat(padding) }]).to_string()
    };
    for (type_name, attributes) in [
        ("aws_lambda_function", json!({ "environment": [{ "variables": { "visible": SECRET } }] })),
        (
            "aws_codebuild_project",
            json!({ "environment": [{ "image": "visible", "environment_variable": [{ "value": SECRET }] }] }),
        ),
        ("aws_ecs_task_definition", json!({ "container_definitions": containers(0) })),
        ("aws_ecs_task_definition", json!({ "container_definitions": containers(5000) })),
        ("aws_instance", json!({ "user_data": SECRET, "tags": { "environment": "visible", "api_key": SECRET } })),
        ("aws_s3_object", json!({ "key": "visible", "content": SECRET })),
        ("aws_sns_topic_subscription", json!({ "endpoint": format!("https://u:{SECRET}@visible.example/") })),
        (
            "aws_from_another_version",
            json!({ "admin_password": SECRET, "option": [{ "name": "DB_PASSWORD", "value": SECRET }], "id": "visible" }),
        ),
        ("awscc_lambda_function", json!({ "environment": { "variables": { "visible": SECRET } } })),
    ] {
        let instance = only(type_name, json!({ "attributes": attributes }));
        assert!(
            json!(instance.attributes).to_string().contains("visible") && instance.redacted.is_empty(),
            "{instance:?}"
        );
    }
}

#[test]
fn long_values_and_many_attributes_are_kept_whole() {
    let long = [("text".to_owned(), json!("é".repeat(50_000))), ("list".to_owned(), json!(vec!["x"; 5000]))];
    let attributes: Value = (0..400).map(|number| (format!("a{number}"), json!(number))).chain(long).collect();
    let instance = only("aws_vpc", json!({ "attributes": attributes }));
    assert_eq!((json!(instance.attributes), names(&instance.clamped)), (attributes, String::new()));
}

#[test]
fn a_secret_in_a_long_value_is_masked() {
    let padding = "x".repeat(5000);
    let settings = json!({ "padding": padding, "password": SECRET });
    let instance = only("aws_vpc", json!({ "attributes": { "text": settings.to_string(), "block": [settings] } }));
    let stored = json!(instance).to_string();
    assert_eq!((stored.matches(&padding).count(), stored.contains(SECRET)), (2, false));
}

#[test]
fn an_instance_from_terraform_0_11_keeps_its_plain_attributes() {
    let flat = json!({ "id": "db", "password": SECRET, "tags.%": "1", "tags.a": "b" });
    let instance = only("aws_db_instance", json!({ "attributes_flat": flat }));
    assert_eq!(
        [names(instance.attributes.keys()), names(&instance.redacted), names(&instance.clamped)],
        ["id", "password", "tags"]
    );
}

#[test]
fn an_attribute_that_another_provider_version_has_or_lacks_fails_nothing() {
    let attributes = json!({ "id": "rtb-1", "route": [{ "gateway_id": "igw-1", "not_yet_invented": [1] }] });
    assert_eq!(
        json!(only("aws_route_table", json!({ "schema_version": 9, "attributes": attributes })).attributes),
        attributes
    );
}

#[test]
fn each_document_that_is_no_state_has_its_own_explanation_which_quotes_nothing() {
    let nested = |levels: usize| {
        let value = format!("{}{}", "[".repeat(levels), "]".repeat(levels));
        state(json!([resource("aws_vpc", json!([{ "attributes": { "deep": "HERE" } }]))]))
            .to_string()
            .replace("\"HERE\"", &value)
    };
    let whole = state(json!([resource("aws_vpc", json!([{ "attributes": { "id": SECRET } }]))])).to_string();
    assert!(parse(nested(64).as_bytes(), &CATALOG).is_ok());
    for (document, explanation) in [
        (json!({ "version": 3, "modules": [] }).to_string(), "state version 3, from before"),
        (json!({ "version": 5, "resources": {} }).to_string(), "state version 5, which"),
        (json!({ "format_version": "2.0", "values": {} }).to_string(), "format version \"2.0\""),
        (json!({ "format_version": "1.2", "planned_values": {}, "prior_state": {} }).to_string(), "a plan"),
        ("PK\u{3}\u{4}tfplan".to_owned(), "a plan"),
        (
            json!({ "serial": 1, "lineage": "l", "encrypted_data": SECRET, "encryption_version": "v0" }).to_string(),
            "encrypted",
        ),
        (json!({ "version": 3, "backend": { "type": "s3" } }).to_string(), "where the backend is"),
        (whole[..whole.len() - 3].to_owned(), "cut off"),
        (format!("{whole}\n{whole}"), "not JSON at line 2"),
        (format!("resource \"{SECRET}\""), "not JSON at line 1"),
        (" \r\n".to_owned(), "empty"),
        (json!({ "format_version": "1.0", "provider_schemas": {} }).to_string(), "neither"),
        (json!({ "version": 4, "lineage": "l" }).to_string(), "neither"),
        (json!([4, "1.0"]).to_string(), "neither"),
        (state(json!([resource("aws_vpc", json!(SECRET))])).to_string(), "not as Terraform writes it"),
        (nested(65), "aws_vpc.it.deep nests deeper than 64"),
        (nested(100_000), "nests deeper than 64"),
        (" ".repeat(MAX_STATE_BYTES + 1), "over 128 MiB"),
    ] {
        let error = parse(document.as_bytes(), &CATALOG).unwrap_err().to_string();
        assert!(error.contains(explanation) && !error.contains(SECRET), "{explanation}: {error}");
    }
    for empty in [json!({ "format_version": "1.0" }), state(json!([]))] {
        assert_eq!(parsed(&empty).instances, []);
    }
}

#[test]
fn superseded_uploads_go_after_twenty_or_90_days_and_the_newest_of_a_workspace_never() {
    let mut uploads = Uploads::default();
    let mut add = |label: &str, account: Option<&str>, day: i64| {
        let (id, uploaded_at) = (format!("{label}{day}"), DateTime::UNIX_EPOCH + TimeDelta::days(day));
        let upload =
            Upload { id, label: label.into(), account: account.map(Into::into), uploaded_at, ..Upload::default() };
        names(uploads.add(upload).iter().map(|pruned| &pruned.id))
    };
    assert_eq!(
        [add("quiet", None, 0), add("quiet", Some("1"), 1), add("slow", None, 2), add("slow", None, 92)],
        [""; 4]
    );
    assert_eq!(add("busy", None, 100), "slow2");
    assert!((101..120).all(|day| add("busy", None, day).is_empty()));
    assert_eq!(add("busy", None, 120), "busy100");
    assert_eq!(
        names(uploads.all().filter(|(_, counts)| *counts).map(|(it, _)| &it.id)),
        "busy120 slow92 quiet1 quiet0"
    );
}

#[test]
#[ignore = "needs the reference folder; run `make test-rust`"]
fn what_terraform_really_wrote_gives_one_projection_in_both_formats_and_its_plan_is_refused() {
    let reference = std::env::var("DRIFTFOLD_REFERENCE").unwrap_or("../shared".into());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(reference).join("terraform/applied");
    let read = |name: &str| parse(&std::fs::read(folder.join(name)).unwrap(), &CATALOG);

    let [state, shown] = ["terraform.tfstate", "show.json"].map(|name| {
        let mut projection = read(name).unwrap();
        assert_eq!((projection.instances.len(), projection.redacted(), projection.clamped()), (26, 4, 0));
        assert!(!json!(projection).to_string().contains("dummy-"));
        projection.instances.sort_by(|one, other| one.address.cmp(&other.address));
        projection.instances
    });

    assert_eq!(state, shown);
    assert!(read("plan-drift.json").unwrap_err().to_string().contains("a plan"));
}
