//! The template language.

use driftfold_model::Tier;
use driftfold_model::unknown::spelled_out;
use serde_json::{Value, json};

use crate::support::{CATALOG, NOTHING, findings, loud, one, parsed, shop, stack};

const PREAMBLE: &str = "
Parameters:
  Stage: {Type: String, Default: dev}
  Size: {Type: Number, Default: 5}
  Zones: {Type: CommaDelimitedList}
  Subnets: {Type: 'List<AWS::EC2::Subnet::Id>'}
  Image: {Type: 'AWS::SSM::Parameter::Value<AWS::EC2::Image::Id>', Default: /images/latest}
  Unread: {Type: 'AWS::SSM::Parameter::Value<String>', Default: /some/key}
  Hidden: {Type: String, NoEcho: true, Default: placeholder}
Mappings:
  Sizes: {prod: {Memory: 2048}}
Conditions:
  IsBoth: !And [!Condition IsProd, !Not [!Equals [!Ref Size, 6]]]
  IsProd: !Equals [!Ref Stage, prod]
  IsEither: !Or [!Equals [a, b], !Equals [!Ref 'AWS::Region', us-east-1]]
  IsHidden: !Equals [!Ref Hidden, x]
Resources:
  Queue: {Type: AWS::SQS::Queue}
  Probe:
    Type: Test::Language::Probe
    Properties:
      It: ";

fn resolved(expression: &str) -> Value {
    let queue = json!({ "physicalId": "https://queue", "live": { "Arn": "arn:aws:sqs:eu-west-1:111122223333:q" } });
    let mut snapshot = shop(json!(format!("{PREAMBLE}{expression}\n")), json!({ "Queue": queue }));
    snapshot["stack"]["parameters"] =
        json!({ "Stage": "prod", "Zones": "a, b ,c", "Subnets": "s-1,s-2", "Image": "ami-1", "Hidden": "****" });
    snapshot["stack"]["notificationArns"] = json!(["arn:topic"]);
    snapshot["lookups"] = json!({ "exports": { "prod-vpc": "vpc-1" } });
    spelled_out(&stack(&snapshot).resources[1].declared["It"])
}

fn assert_all(pairs: &[(&str, Value)]) {
    pairs.iter().for_each(|(expression, value)| assert_eq!(&resolved(expression), value, "{expression}"));
}

#[test]
fn parameters_take_the_stacks_value_and_their_own_shape() {
    assert_all(&[
        ("!Ref Stage", json!("prod")),
        ("!Ref Size", json!("5")),
        ("!Ref Zones", json!(["a", "b", "c"])),
        ("!Ref Subnets", json!(["s-1", "s-2"])),
        ("!Ref Image", json!("ami-1")),
        ("!Ref Unread", json!("<unknown:parameter>")),
        ("!Ref Hidden", json!("<unknown:NoEcho parameter>")),
    ]);
}

#[test]
fn pseudo_parameters_describe_the_stack() {
    assert_all(&[
        ("!Sub '${AWS::Partition} ${AWS::Region} ${AWS::AccountId}'", json!("aws eu-west-1 111122223333")),
        ("!Sub '${AWS::StackName}.${AWS::URLSuffix}'", json!("Shop.amazonaws.com")),
        ("!Ref AWS::StackId", json!("arn:aws:cloudformation:eu-west-1:111122223333:stack/Shop/1")),
        ("!Ref AWS::NotificationARNs", json!(["arn:topic"])),
        ("[a, !Ref AWS::NoValue, {b: !Ref AWS::NoValue}]", json!(["a", {}])),
    ]);
}

#[test]
fn each_function_gives_what_cloudformation_would() {
    assert_all(&[
        ("!Ref Queue", json!("https://queue")),
        ("!GetAtt Queue.Arn", json!("arn:aws:sqs:eu-west-1:111122223333:q")),
        ("{'Fn::GetAtt': [Queue, Arn]}", json!("arn:aws:sqs:eu-west-1:111122223333:q")),
        ("!Sub ['${a}-${Stage}-${!Kept}', {a: !Select [1, !Ref Zones]}]", json!("b-prod-${Kept}")),
        ("!Sub '${Queue.Arn}/*'", json!("arn:aws:sqs:eu-west-1:111122223333:q/*")),
        ("!Join ['+', !Split [',', 'x,,y']]", json!("x++y")),
        ("!FindInMap [Sizes, !Ref Stage, Memory]", json!(2048)),
        ("!FindInMap [Sizes, test, Memory, {DefaultValue: 128}]", json!(128)),
        ("{'Fn::ImportValue': !Sub '${Stage}-vpc'}", json!("vpc-1")),
        ("!Base64 hello", json!("aGVsbG8=")),
        ("!Cidr [10.0.0.0/16, 2, 8]", json!(["10.0.0.0/24", "10.0.1.0/24"])),
        ("{'Fn::Length': !Ref Zones}", json!(3)),
        ("{'Fn::ToJsonString': {a: !Ref Stage}}", json!(r#"{"a":"prod"}"#)),
        ("{'Fn::ForEach::Z': [Z, [a, b], {'Key${Z}': !Ref Z}]}", json!({ "Keya": "a", "Keyb": "b" })),
        ("!If [IsBoth, big, small]", json!("big")),
        ("!If [IsEither, big, small]", json!("small")),
    ]);
}

#[test]
fn what_cannot_be_known_is_never_guessed() {
    assert_all(&[
        ("!GetAtt Queue.QueueName", json!("<unknown:resource attribute>")),
        ("!ImportValue absent", json!("<unknown:export>")),
        ("!Select [0, !GetAZs '']", json!("<unknown:function result>")),
        ("!Select [9, [a]]", json!("<unknown:function result>")),
        ("!GetStackOutput {StackName: a, OutputName: b}", json!("<unknown:function result>")),
        ("!If [IsHidden, a, b]", json!("<unknown:function result>")),
        ("!If [IsHidden, same, same]", json!("same")),
        ("'a {{resolve:ssm:key}} b'", json!("a <unknown:dynamic reference> b")),
        ("!Join ['', ['{{resolve:secretsmanager:', !Ref Queue, '}}']]", json!("<unknown:dynamic reference>")),
    ]);
}

#[test]
fn yaml_scalars_are_read_as_cloudformation_reads_them() {
    assert_all(&[
        ("2012-10-17", json!("2012-10-17")),
        ("012345678901", json!("012345678901")),
        ("[Y, n, yes, Off, '1', 1.5, 12e345, 1:30]", json!(["Y", "n", true, false, "1", 1.5, "12e345", "1:30"])),
        ("{a: 1, a: 2}", json!({ "a": 2 })),
        ("[&base {a: 1}, {<<: *base, b: 2}]", json!([{ "a": 1 }, { "a": 1, "b": 2 }])),
    ]);
}

#[test]
fn a_resource_whose_condition_is_false_is_not_part_of_the_stack() {
    let template = json!({
        "Conditions": { "Never": { "Fn::Equals": ["a", "b"] } },
        "Resources": { "Queue": { "Type": "AWS::SQS::Queue", "Condition": "Never" } },
    });
    assert!(findings(&shop(template, json!({})), None).is_empty());
}

#[test]
fn a_finding_goes_by_its_construct_path() {
    let mut snapshot = one("AWS::SQS::Queue", json!({ "DelaySeconds": 1 }), json!({ "DelaySeconds": 2 }));
    snapshot["template"]["Resources"]["It"]["Metadata"] = json!({ "aws:cdk:path": "Shop/Orders/Queue/Resource" });
    assert_eq!(loud(&snapshot, None), ["declared Orders/Queue.DelaySeconds"]);
}

#[test]
fn the_known_part_of_a_text_is_still_compared() {
    let topic = |declared: &str, live: &str| {
        one("AWS::SNS::Topic", json!({ "DisplayName": declared }), json!({ "DisplayName": live }))
    };
    for (declared, agrees, differs, tier) in [
        ("db={{resolve:ssm:host}};x=1", "db=anything;x=1", "db=anything;x=2", Tier::Unresolved),
        ("Caf? ??", "Café 日本", "Cafe 日本", Tier::ReadGap),
        ("Go ??", "Go 🚀", "No 🚀", Tier::ReadGap),
    ] {
        assert_eq!(loud(&topic(declared, agrees), None), NOTHING, "{declared}");
        assert_eq!(findings(&topic(declared, agrees), None)[0].tier(), tier, "{declared}");
        assert_eq!(loud(&topic(declared, differs), None), ["declared It.DisplayName"], "{declared}");
    }
}

fn refusal(template: impl Into<Value>) -> String {
    parsed(&shop(template.into(), json!({}))).into_stack(&CATALOG).unwrap_err().to_string()
}

#[test]
fn a_cyclic_template_is_refused_with_its_cycle() {
    let resources = "Resources:\n  A: {Type: T, Properties: {P: !Ref B}}\n  B: {Type: T, DependsOn: A}";
    assert_eq!(refusal(resources), "the template is cyclic: resources A -> B -> A");
    let conditions = "Conditions:\n  A: !Not [!Condition B]\n  B: !Not [!Condition A]\nResources: {}";
    assert_eq!(refusal(conditions), "the template is cyclic: conditions A -> B -> A");
    assert!(refusal("Resources: &a {B: *a}").contains("inside its own anchor"));
}

#[test]
fn a_template_beyond_a_limit_is_refused_and_one_at_the_limit_is_not() {
    let nested = |levels: usize| format!(r#"{{"Resources": {{}}, "X": {}{}}}"#, "[".repeat(levels), "]".repeat(levels));
    assert!(parsed(&shop(nested(127).into(), json!({}))).into_stack(&CATALOG).is_ok());
    for levels in [128, 100_000] {
        assert!(refusal(nested(levels)).contains("deeper than 128"), "{levels}");
    }
    assert!(refusal(format!("Resources:\n  {}x", "- ".repeat(200))).contains("deeper than 128"));
    assert!(refusal(format!("Resources: {{}}\n# {}", "x".repeat(10 << 20))).contains("10 MB"));
    let doubling: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    assert!(refusal(format!("a0: &a0 [x]\n{doubling}Resources: {{}}")).contains("expands"));
}

#[test]
fn a_malformed_template_says_what_is_wrong() {
    assert!(refusal("Resources:\n  A: [\n").contains("not valid YAML"));
    assert!(refusal(r#"{"Resources": {"A": "#).contains("not valid JSON"));
    assert!(refusal("just words").contains("no `Resources`"));
    assert!(refusal("Resources: {A: {}}").contains("`A` has no `Type`"));
}
