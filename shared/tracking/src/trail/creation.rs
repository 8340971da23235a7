//! The calls that make a resource.

use driftfold_catalog::{Catalog, trail};
use serde_json::Value;

use super::{Actor, Agent, Call, has_failed, names, without_version};

const VERBS: [&str; 8] = ["Allocate", "Create", "Import", "Publish", "Put", "Register", "Request", "Run"];
/// The calls whose name is not that of the type that they make.
const OTHERS: [(&str, &str); 4] = [
    ("AllocateAddress", "EIP"),
    ("ChangeResourceRecordSets", "RecordSet"),
    ("PutMetricAlarm", "Alarm"),
    ("Subscribe", "Subscription"),
];
/// Any other text of a request could be a secret, which even its digest would give away.
const NAMING_SUFFIXES: [&str; 6] = ["arn", "bucket", "id", "identifier", "name", "url"];
/// What is deeper in a request or an answer is about other resources.
const MAX_DEPTH: usize = 4;

/// Whether the record is of a call that makes such a resource. Making a subnet also names its VPC.
pub fn makes(record: &Value, type_name: &str) -> bool {
    noun_and_service(record).is_some_and(|(noun, service)| is_made(&noun, &service, type_name))
}

fn noun_and_service(record: &Value) -> Option<(String, String)> {
    let (name, source) = (without_version(record["eventName"].as_str()?), record["eventSource"].as_str()?);
    let named = OTHERS.iter().find(|(call, _)| *call == name).map(|(_, noun)| *noun);
    let noun = named.or_else(|| VERBS.iter().find_map(|verb| name.strip_prefix(verb)))?.trim_end_matches("WithTags");
    let noun = singular(noun);
    (!noun.is_empty() && !has_failed(record))
        .then(|| (noun, trail::canonical(source.split('.').next().unwrap_or(source))))
}

fn singular(noun: &str) -> String {
    noun.to_lowercase().trim_end_matches('s').to_owned()
}

fn is_made(noun: &str, service: &str, type_name: &str) -> bool {
    let made = singular(type_name.rsplit("::").next().unwrap_or_default());
    (noun.ends_with(&made) || made.ends_with(noun)) && service == trail::of_type(type_name)
}

impl Call {
    /// `None` unless the record is of a call that makes something. Its names are those of what it made, too.
    pub fn of_creation(record: &Value) -> Option<Self> {
        let (noun, service) = noun_and_service(record)?;
        let source = record["eventSource"].as_str()?.split('.').next()?;
        let mut texts = Vec::new();
        for part in ["requestParameters", "responseElements"] {
            collect_names(&record[part], 0, &mut texts);
        }
        Some(Self {
            id: record["eventID"].as_str()?.to_owned(),
            time: record["eventTime"].as_str()?.parse().ok()?,
            action: format!("{source}:{}", without_version(record["eventName"].as_str()?)),
            actor: Actor::of(&record["userIdentity"]),
            agent: Agent::of(record),
            is_global: trail::is_global(&service),
            makes: Catalog::type_names().filter(|it| is_made(&noun, &service, it)).map(str::to_owned).collect(),
            names: texts.iter().flat_map(|text| names::digests(&service, text)).collect(),
            keys: Default::default(),
        })
    }
}

fn collect_names<'r>(value: &'r Value, depth: usize, texts: &mut Vec<&'r str>) {
    match value {
        _ if depth == MAX_DEPTH => {}
        Value::Array(list) => list.iter().for_each(|item| collect_names(item, depth, texts)),
        Value::Object(fields) => {
            for (key, field) in fields.iter().filter(|(key, _)| !trail::is_irrelevant(key)) {
                let is_name = NAMING_SUFFIXES.iter().any(|suffix| key.to_lowercase().ends_with(suffix));
                texts.extend(field.as_str().filter(|_| is_name));
                collect_names(field, depth + 1, texts);
            }
        }
        _ => {}
    }
}
