//! What happened, in plain words.

mod ingress;
mod policy;

use std::sync::LazyLock;

use driftfold_model::text::TerminalSafe;
use driftfold_model::value::{any_leaf, as_switch, is_empty, scalar_text};
use driftfold_model::{Finding, Target, Tier};
use regex::Regex;
use serde::Deserialize;
use serde_json::Value;

/// A longer value is left to the lines below the sentence.
const MAX_VALUE_LENGTH: usize = 40;
const MAX_NAMED: usize = 3;
const MAX_LENGTH: usize = 300;
const WORDS_FOR_OFF: [&str; 5] = ["disabled", "none", "off", "suspended", "0"];

#[derive(Deserialize)]
struct Table {
    sentences: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    path: String,
    when: Option<Switch>,
    says: Option<String>,
    function: Option<Function>,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Switch {
    On,
    Off,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Function {
    Ingress,
    Policy,
    Attached,
}

static RULES: LazyLock<Vec<(Regex, Rule)>> = LazyLock::new(|| {
    let table: Table = toml::from_str(include_str!("../../data/sentences.toml")).expect("a test reads the table");
    table.sentences.into_iter().map(|rule| (Regex::new(&rule.path).expect("a test reads the table"), rule)).collect()
});

/// `port 22 opened to 0.0.0.0/0`.
pub fn what_happened(finding: &Finding) -> String {
    let (tier, type_name) = (finding.kind.unignored().tier(), &finding.resource.resource_type);
    let place = format!("{type_name} {}", finding.full_path()).to_lowercase().replace('_', "");
    let mut fitting = RULES.iter().filter(|(path, _)| tier != Tier::Deleted && path.is_match(&place));
    let text = fitting.find_map(|(_, rule)| rule.say(finding)).unwrap_or_else(|| match tier {
        Tier::Deleted => format!("{type_name} deleted"),
        Tier::Added => format!("{type_name} created outside code"),
        _ => general(finding),
    });
    TerminalSafe(&text).to_string().chars().take(MAX_LENGTH).collect()
}

/// `HIGH: port 22 opened to 0.0.0.0/0 on shop/WebGroup in prod-payments, by Admin/console`.
pub fn headline(finding: &Finding, target: &Target, account: &str) -> String {
    let by = finding.changed_by.as_ref().and_then(|by| {
        let doubt = if by.confidence == driftfold_model::Confidence::Exact { "" } else { "probably " };
        Some(format!(", {doubt}by {}", by.actor.as_ref()?))
    });
    let doubt = if finding.is_potential() { " (unconfirmed)" } else { "" };
    let severity = finding.severity.name().to_uppercase();
    format!("{severity}{doubt}: {} in {account}{}", with_place(finding, target), by.unwrap_or_default())
}

/// `port 22 opened to 0.0.0.0/0 on shop/WebGroup`.
pub fn with_place(finding: &Finding, target: &Target) -> String {
    let resource = &finding.resource;
    let place = match (&resource.parent, &resource.physical_id) {
        (Some(parent), _) => format!("{}/{}", target.name, parent.logical_id),
        (None, Some(id)) if resource.construct_path.is_none() && !target.is_stack() => id.clone(),
        _ if !target.is_stack() => resource.label(&target.name).to_owned(),
        _ => format!("{}/{}", target.name, resource.label(&target.name)),
    };
    let is_whole = finding.path.is_empty() && resource.parent.is_none();
    format!("{}{} {place}", what_happened(finding), if is_whole { ":" } else { " on" })
}

impl Rule {
    fn say(&self, finding: &Finding) -> Option<String> {
        match self.function {
            Some(Function::Ingress) => ingress::opened(finding),
            Some(Function::Policy) => policy::gained(finding),
            Some(Function::Attached) => policy::attached(finding),
            None if finding.path.is_empty() => None,
            None => self.says.clone().filter(|_| self.when.is_none() || self.when == switched(finding)),
        }
    }
}

/// A structure is off if something in it that was on no longer is.
fn switched(finding: &Finding) -> Option<Switch> {
    let is_off = |leaf: &Value| {
        let is_word = scalar_text(leaf).is_some_and(|text| WORDS_FOR_OFF.contains(&text.to_lowercase().as_str()));
        is_word || is_empty(leaf) || as_switch(leaf) == Some(false)
    };
    let count = |side: Option<&Value>, wanted: bool| {
        let mut count = 0;
        side.into_iter().for_each(|value| {
            _ = any_leaf(value, &mut |leaf| {
                count += usize::from(is_off(leaf) == wanted);
                false
            })
        });
        count
    };
    let (before, after) = (finding.desired(), finding.actual());
    match (count(before, false), count(after, false)) {
        (_, 0) => Some(Switch::Off),
        (was_on, is_on) if is_on < was_on && count(after, true) > count(before, true) => Some(Switch::Off),
        (0, _) => Some(Switch::On),
        _ => None,
    }
}

fn general(finding: &Finding) -> String {
    let path = finding.full_path();
    let short = |value: &Value| {
        scalar_text(value).filter(|text| (1..=MAX_VALUE_LENGTH).contains(&text.len())).map(String::from)
    };
    match (finding.desired().map(short), finding.actual().map(short)) {
        _ if finding.is_redacted() => format!("{path} changed"),
        (Some(Some(before)), Some(Some(after))) => format!("{path} changed from {before} to {after}"),
        (None, Some(Some(after))) => format!("{path} set to {after}"),
        (None, Some(None)) => format!("{path} added"),
        (Some(_), None) => format!("{path} removed"),
        _ => format!("{path} changed"),
    }
}

/// `a, b, c and 2 more`.
fn listed(names: &[String]) -> String {
    match names.split_at(names.len().min(MAX_NAMED)) {
        (all, []) => all.join(", "),
        (first, rest) => format!("{} and {} more", first.join(", "), rest.len()),
    }
}

#[cfg(test)]
mod tests {
    use driftfold_model::FindingKind;
    use driftfold_model::finding::Values;
    use serde_json::json;

    use super::*;

    fn said(path: &str, before: Value, after: Value) -> String {
        let [before, after] = [before, after].map(|side| Some(side).filter(|it| !it.is_null()));
        what_happened(&Finding::new(
            FindingKind::Declared { values: Values::new(before, after), is_out_of_range: false },
            path,
        ))
    }

    #[test]
    fn a_risky_change_has_its_own_words_and_its_undoing_does_not() {
        let web = json!({"IpProtocol": "tcp", "FromPort": 443, "ToPort": 443, "CidrIp": "0.0.0.0/0"});
        let ssh = json!({"IpProtocol": "tcp", "FromPort": 22, "ToPort": 22, "CidrIp": "0.0.0.0/0"});
        let all = json!([{"protocol": "-1", "from_port": 0, "to_port": 0, "ipv6_cidr_blocks": ["::/0"]}]);
        let allow =
            |action, principal| json!({"Statement": [{"Effect": "Allow", "Action": action, "Principal": principal}]});
        let deny = json!({"Statement": [{"Effect": "Deny", "Action": "s3:*"}]});
        let block = |on| json!({"BlockPublicAcls": true, "BlockPublicPolicy": on});
        for (path, before, after, expected) in [
            ("SecurityGroupIngress", json!([web]), json!([web, ssh]), "port 22 opened to 0.0.0.0/0"),
            ("SecurityGroupIngress", json!([web, ssh]), json!([web]), "SecurityGroupIngress changed"),
            ("ingress", json!(null), all, "all traffic opened to ::/0"),
            ("SecurityGroupIngress.0.CidrIp", json!("10.0.0.0/8"), json!("0.0.0.0/0"), "ingress opened to 0.0.0.0/0"),
            (
                "PolicyDocument",
                allow(json!("s3:Get*"), json!({"AWS": "a"})),
                allow(json!(["s3:Get*", "iam:*"]), json!("*")),
                "policy now allows iam:* and admits anyone (*)",
            ),
            (
                "assume_role_policy",
                json!(allow(json!("sts:AssumeRole"), json!({"AWS": "a"})).to_string()),
                json!(allow(json!("sts:AssumeRole"), json!({"AWS": ["a", "b"]})).to_string()),
                "trust policy now admits b",
            ),
            (
                "Policies.0.PolicyDocument.Statement.0.Action",
                json!("s3:Get*"),
                json!(["s3:Get*", "s3:Put*"]),
                "policy gained the action s3:Put*",
            ),
            ("PolicyDocument", deny.clone(), json!({"Statement": []}), "policy no longer denies s3:*"),
            ("PolicyDocument", json!(null), deny, "PolicyDocument added"),
            (
                "ManagedPolicyArns",
                json!([]),
                json!(["arn:aws:iam::aws:policy/AdministratorAccess"]),
                "policy AdministratorAccess attached",
            ),
            ("PublicAccessBlockConfiguration", block(true), block(false), "public access block turned off"),
            ("PublicAccessBlockConfiguration", block(false), block(true), "PublicAccessBlockConfiguration changed"),
            ("PubliclyAccessible", json!(false), json!(true), "public access turned on"),
            ("PubliclyAccessible", json!(true), json!(false), "PubliclyAccessible changed from true to false"),
            ("deletion_protection", json!(true), json!(null), "deletion protection turned off"),
            ("KmsMasterKeyId", json!("a"), json!(null), "encryption turned off"),
            ("KmsMasterKeyId", json!("a"), json!("b"), "encryption key changed"),
            ("IsLogging", json!(true), json!(false), "logging turned off"),
            ("CodeSha256", json!("a"), json!("b"), "code replaced"),
            ("DelaySeconds", json!(null), json!(5), "DelaySeconds set to 5"),
        ] {
            assert_eq!(said(path, before, after), expected);
        }
    }
}
