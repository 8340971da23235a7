//! What a security group lets in that it did not.

use std::collections::BTreeSet;

use driftfold_model::Finding;
use driftfold_model::value::{items, scalar_text};
use serde_json::{Map, Value};

use super::listed;

/// In lower case and with no `_`, as CloudFormation and Terraform name them.
const SOURCES: [&str; 12] = [
    "cidrip",
    "cidripv4",
    "cidripv6",
    "cidrblocks",
    "ipv6cidrblocks",
    "prefixlistid",
    "prefixlistids",
    "referencedsecuritygroupid",
    "securitygroups",
    "sourceprefixlistid",
    "sourcesecuritygroupid",
    "sourcesecuritygroupname",
];

pub(super) fn opened(finding: &Finding) -> Option<String> {
    if SOURCES.contains(&plain(finding.path.rsplit('.').next()?).as_str()) {
        return Some(format!("ingress opened to {}", finding.actual()?.as_str()?));
    }
    let [before, after] = [finding.desired(), finding.actual()].map(openings);
    let mut new: Vec<&(String, String)> = after.difference(&before).collect();
    new.sort_by_key(|(_, source)| !source.ends_with("/0"));
    let (_, source) = new.first()?;
    let ports: Vec<String> = new.iter().filter(|it| it.1 == *source).map(|it| it.0.clone()).collect();
    let others = if ports.len() < new.len() { " and others" } else { "" };
    Some(format!("{} opened to {source}{others}", listed(&ports)))
}

/// Each range of ports with each of its sources.
fn openings(rules: Option<&Value>) -> BTreeSet<(String, String)> {
    let rules = rules.into_iter().flat_map(items).filter_map(Value::as_object);
    let of_rule = |rule: &Map<String, Value>| {
        let sources = rule.iter().filter(|(key, _)| SOURCES.contains(&plain(key).as_str())).flat_map(|it| items(it.1));
        sources.filter_map(|source| Some((ports(rule)?, source.as_str()?.to_owned()))).collect::<Vec<_>>()
    };
    rules.flat_map(of_rule).collect()
}

fn ports(rule: &Map<String, Value>) -> Option<String> {
    let field =
        |suffix: &str| rule.iter().find(|(key, _)| plain(key).ends_with(suffix)).and_then(|it| scalar_text(it.1));
    let protocol = field("protocol")?.to_lowercase();
    Some(match (protocol.as_str(), field("fromport").unwrap_or("0".into()), field("toport").unwrap_or("0".into())) {
        ("-1" | "all", ..) => "all traffic".to_owned(),
        ("tcp" | "6", from, to) if from == to => format!("port {from}"),
        ("tcp" | "6", from, to) => format!("ports {from}-{to}"),
        ("udp" | "17", from, to) if from == to => format!("UDP port {from}"),
        ("udp" | "17", from, to) => format!("UDP ports {from}-{to}"),
        _ => format!("protocol {protocol}"),
    })
}

fn plain(key: &str) -> String {
    key.to_lowercase().replace('_', "")
}
