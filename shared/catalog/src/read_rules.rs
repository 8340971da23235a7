//! The part of a rule file that says how a type is read. `docs/reading.md` describes each field.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use driftfold_model::Severity;
use driftfold_model::value::is_empty;
use serde::Deserialize;
use serde_json::Value;

/// The claim of a resource that is known by its physical id alone.
const BY_PHYSICAL_ID: &str = "$id";

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Call {
    pub call: String,
    #[serde(rename = "as")]
    pub name: Option<String>,
    #[serde(default)]
    pub input: BTreeMap<String, String>,
    pub when: Option<String>,
    pub each: Option<String>,
    #[serde(default)]
    pub gone: Vec<String>,
    #[serde(default)]
    pub empty: Vec<String>,
    #[serde(default)]
    pub optional: bool,
    pub paged: Option<bool>,
    pub region: Option<String>,
    /// For the generated IAM policy.
    pub action: Option<String>,
}

/// A reader, a supplement or an account lookup.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reader {
    #[serde(default)]
    pub calls: Vec<Call>,
    pub model: String,
    #[serde(default)]
    pub provides: Vec<String>,
    /// No Terraform mapping needs this supplement.
    #[serde(default)]
    pub stacks_only: bool,
}

/// A top-level property that Cloud Control's handler leaves out, with no error, when it may not read it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Omission {
    pub property: String,
    /// Every resource has it, so its absence is a gap with no call.
    #[serde(default)]
    pub required: bool,
    /// The member that stands in the property when its value could not be read.
    pub error_member: Option<String>,
    /// The handler's own calls. If one fails for us, the absence is a gap.
    #[serde(default)]
    pub calls: Vec<Call>,
    /// An expression over their answers that may call `$gap`.
    pub check: Option<String>,
    /// The calls are made even where neither the template nor the baseline has the property.
    #[serde(default)]
    pub always: bool,
}

impl Omission {
    pub fn is_lacking_in(&self, model: &Value) -> bool {
        model.get(&self.property).is_none_or(is_empty)
    }

    pub fn has_error_in(&self, model: &Value) -> bool {
        self.error_member.as_ref().is_some_and(|name| model[&self.property].get(name).is_some())
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Children {
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(default)]
    pub calls: Vec<Call>,
    pub found: String,
    claims: Option<BTreeMap<String, String>>,
    #[serde(default)]
    pub complete: bool,
    /// What else to save before the child `$child` is deleted.
    pub backup: Option<Reader>,
    pub severity: Option<Severity>,
    /// Gives the identifiers that cdk-real-drift's files have for the child `$id`, where they are not ours.
    pub cdkrd_ids: Option<String>,
}

impl Call {
    pub fn means_gone(&self, code: &str, message: &str) -> bool {
        is_listed(&self.gone, code, message)
    }

    pub fn means_empty(&self, code: &str, message: &str) -> bool {
        is_listed(&self.empty, code, message)
    }

    /// A writer may read first.
    pub fn is_read(&self) -> bool {
        let operation = self.call.split_once(':').unwrap_or_default().1;
        ["BatchGet", "Describe", "Get", "List"].iter().any(|verb| operation.starts_with(verb))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &String> {
        self.input.values().chain(&self.when).chain(&self.each).chain(&self.region)
    }
}

fn is_listed(errors: &[String], code: &str, message: &str) -> bool {
    errors.iter().any(|error| {
        let (wanted, text) = error.split_once(": ").unwrap_or((error, ""));
        wanted == code && message.contains(text)
    })
}

impl Reader {
    pub fn expressions(&self) -> impl Iterator<Item = &String> {
        self.calls.iter().flat_map(Call::expressions).chain([&self.model])
    }
}

impl Children {
    /// Each type that can declare such a child, with the expression for its keys.
    pub fn claims(&self) -> Vec<(&str, &str)> {
        match &self.claims {
            None => vec![(&self.type_name, BY_PHYSICAL_ID)],
            Some(claims) => claims.iter().map(|(kind, keys)| (kind.as_str(), keys.as_str())).collect(),
        }
    }

    /// Whether CloudFormation can find the owner of a child, given its key.
    pub fn is_claimed_by_physical_id(&self) -> bool {
        self.claims().iter().all(|(_, keys)| *keys == BY_PHYSICAL_ID)
    }
}

/// `rules/lookups.toml`.
pub fn account_lookups() -> &'static BTreeMap<String, Reader> {
    static LOOKUPS: LazyLock<BTreeMap<String, Reader>> =
        LazyLock::new(|| toml::from_str(include_str!("../rules/lookups.toml")).expect("a test reads lookups.toml"));
    &LOOKUPS
}
