//! A service's API, in botocore's format. `tools/apis` writes the bundled ones.

use std::collections::HashMap;
use std::sync::OnceLock;

use aws_smithy_schema::Schema;
use serde::Deserialize;
use serde::de::IgnoredAny;

const BUNDLED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/api_models.rs"));
static PARSED: [OnceLock<Option<Service>>; BUNDLED.len()] = [const { OnceLock::new() }; BUNDLED.len()];

#[derive(Deserialize)]
pub(super) struct Service {
    pub metadata: Metadata,
    #[serde(default)]
    pub operations: HashMap<String, Operation>,
    pub shapes: HashMap<String, Shape>,
    /// By `PARTITION` or `REGION`, with `/VARIANT` if any: the URL, and after a space a signing region.
    #[serde(default)]
    pub endpoints: HashMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Metadata {
    pub protocol: Protocol,
    pub api_version: String,
    pub json_version: String,
    pub target_prefix: String,
    pub service_id: String,
    pub signing_name: String,
    /// It has moved from the query protocol to JSON, and keeps its old error codes in a header.
    pub aws_query_compatible: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Protocol {
    #[default]
    Json,
    RestJson,
    RestXml,
    Query,
    Ec2,
}

#[derive(Deserialize)]
pub(super) struct Operation {
    pub http: Http,
    pub input: Option<Member>,
    pub output: Option<Member>,
    pub paging: Option<Paging>,
    #[serde(skip)]
    pub input_schema: OnceLock<Schema<'static>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Http {
    pub method: String,
    pub request_uri: String,
}

#[derive(Deserialize)]
pub(super) struct Paging {
    /// Each is an input member, and the path in the output that feeds it.
    pub tokens: Vec<(String, String)>,
    /// The path of a switch that says whether more pages follow.
    pub more: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Kind {
    #[default]
    Structure,
    List,
    Map,
    #[serde(alias = "character")]
    String,
    Boolean,
    #[serde(alias = "byte", alias = "short")]
    Integer,
    Long,
    Float,
    Double,
    Blob,
    Timestamp,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Shape {
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(deserialize_with = "in_order")]
    pub members: Vec<(String, Member)>,
    pub required: Vec<String>,
    pub member: Option<Member>,
    pub key: Option<Member>,
    pub value: Option<Member>,
    pub payload: Option<String>,
    pub document: bool,
    pub union: bool,
    #[serde(flatten)]
    pub traits: Traits,
    /// For requests and for responses, which EC2 spells differently.
    #[serde(skip)]
    pub schemas: [OnceLock<Schema<'static>>; 2],
}

#[derive(Deserialize)]
pub(super) struct Member {
    pub shape: String,
    #[serde(flatten)]
    pub traits: Traits,
    #[serde(skip)]
    pub payload_schema: OnceLock<Box<Schema<'static>>>,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub(super) struct Traits {
    pub location: Option<String>,
    pub location_name: Option<String>,
    pub query_name: Option<String>,
    pub timestamp_format: Option<String>,
    pub xml_namespace: Option<Namespace>,
    pub flattened: bool,
    pub xml_attribute: bool,
    pub jsonvalue: bool,
    pub idempotency_token: bool,
}

#[derive(Deserialize)]
#[serde(untagged)]
pub(super) enum Namespace {
    Uri(String),
    Full { uri: String, prefix: Option<String> },
}

/// XML services expect members in the model's order.
fn in_order<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<(String, Member)>, D::Error> {
    let members = serde_json::Map::deserialize(deserializer)?.into_iter();
    members.map(|(name, member)| Ok((name, Member::deserialize(member).map_err(serde::de::Error::custom)?))).collect()
}

impl Service {
    pub fn bundled(name: &str) -> Option<&'static Self> {
        let index = BUNDLED.iter().position(|(service, _)| *service == name)?;
        PARSED[index].get_or_init(|| serde_json::from_str(BUNDLED[index].1).ok()).as_ref()
    }

    /// An operation with no input or output has an empty structure for it.
    pub fn shape(&self, member: Option<&Member>) -> &Shape {
        static NOTHING: OnceLock<Shape> = OnceLock::new();
        member.and_then(|member| self.shapes.get(&member.shape)).unwrap_or_else(|| NOTHING.get_or_init(Shape::default))
    }
}
