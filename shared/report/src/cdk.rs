//! Code for the end of a CDK stack's constructor. It is both TypeScript and JavaScript, and needs only `this`.

use driftfold_model::text::json_literal;
use serde_json::Value;

const LIBRARY: &str = "const cdkLib = require(\"aws-cdk-lib\");\n";
/// `Object` makes each construct `any` for TypeScript.
const RESOURCES: &str = "\
const own = this.node.findAll().map(Object).filter((it) => it.cfnResourceType && it.stack === this);
const cfn = new Map(own.map((it) => [this.resolve(it.logicalId), it]));
";

/// In braces, so that its names clash with none of the constructor's.
pub fn block(statements: String) -> String {
    let is_used = |start: &str| statements.lines().any(|line| line.starts_with(start));
    let start = [(LIBRARY, "new cdkLib."), (RESOURCES, "cfn.get(")].into_iter().filter(|(_, usage)| is_used(usage));
    let lines = start.map(|(code, _)| code).chain([statements.as_str()]).flat_map(str::lines);
    format!("{{\n{}}}\n", lines.map(|line| format!("  {line}\n")).collect::<String>())
}

/// The L1 construct that has this logical id.
pub fn resource(logical_id: &str) -> String {
    format!("cfn.get({})", literal(logical_id))
}

pub fn retained(logical_id: &str, type_name: &str, properties: &Value) -> String {
    let (id, type_name, properties) = (literal(logical_id), literal(type_name), json_literal(properties));
    format!(
        "new cdkLib.CfnResource(this, {id}, {{\n  type: {type_name},\n  properties: {properties},\n}})\
         .applyRemovalPolicy(cdkLib.RemovalPolicy.RETAIN);\n"
    )
}

pub fn secret_parameter(name: &str, description: &str) -> String {
    format!(
        "new cdkLib.CfnParameter(this, {}, {{ noEcho: true, description: {} }});\n",
        literal(name),
        literal(description)
    )
}

fn literal(text: &str) -> String {
    json_literal(&text.into())
}
