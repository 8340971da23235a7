//! CloudFormation templates: reading them, and working out what they declare.

mod changes;
mod for_each;
mod functions;
mod local;
mod order;
mod resolve;
mod skipped;
mod writing;
mod yaml;
mod yaml_events;
mod zones;

use driftfold_model::json::MAX_DEPTH;
use driftfold_model::value::{any_leaf, scalar_text};
use serde_json::{Map, Value};

pub use self::local::NewDefault;
pub(crate) use self::resolve::resolve_as_deployed;
pub use self::resolve::{Declaration, resolve, secret_outputs};
pub use self::skipped::Skipped;
pub use self::writing::yaml_lines;
pub use self::zones::ZONES_LOOKUP;

/// What CloudFormation returns for a NoEcho parameter.
pub const HIDDEN_PARAMETER: &str = "****";

pub const MAX_BYTES: usize = 10 * 1024 * 1024;
/// What aliases, loops and nested `Fn::Sub` may add to a template, in bytes.
const MAX_EXPANSION: usize = 4 * MAX_BYTES;
/// How many are named.
const MAX_REPEATED_KEYS: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum TemplateError {
    #[error("the template is over the limit of 10 MB")]
    TooLarge,
    #[error("the template is nested deeper than {MAX_DEPTH} levels")]
    TooDeep,
    #[error("the template expands to over 40 MB through aliases, loops or nested functions")]
    ExpandsTooFar,
    #[error("the template is not valid {language}: {message}")]
    Syntax { language: &'static str, message: String },
    #[error("the template is cyclic: {0}")]
    Cyclic(String),
    #[error("the template is not a CloudFormation template: {0}")]
    Shape(String),
    #[error("the local template has none of this stack's resources; check that it is the right file")]
    OfAnotherStack,
}

#[derive(Clone, Debug)]
pub struct Template {
    document: Value,
    /// The template on disk has shown each `?` in it to be one.
    pub(crate) is_verbatim: bool,
    /// The stack's path in its CDK app, where the app says.
    pub stack_path: Option<String>,
    pub skipped: Vec<Skipped>,
}

impl Template {
    /// Takes the template as an object, or its body as JSON or YAML text.
    pub fn parse(source: Value) -> Result<Self, TemplateError> {
        let (document, skipped) = match source {
            Value::String(body) => parse_text(&body)?,
            document if weight(&document) > MAX_BYTES => return Err(TemplateError::TooLarge),
            document => (document, Vec::new()),
        };
        if is_deeper_than(&document, MAX_DEPTH) {
            return Err(TemplateError::TooDeep);
        }
        if !document.get("Resources").is_some_and(Value::is_object) {
            return Err(TemplateError::Shape("it has no `Resources` mapping".to_owned()));
        }
        Ok(Self { document, is_verbatim: false, stack_path: None, skipped })
    }

    pub(crate) fn into_document(self) -> Value {
        self.document
    }

    /// Its logical ids and parameters, which share one set of names.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        ["Parameters", "Resources"]
            .into_iter()
            .filter_map(|name| self.document[name].as_object())
            .flat_map(|it| it.keys())
    }

    pub fn resource_count(&self) -> usize {
        self.section("Resources").map_or(0, Map::len)
    }

    pub fn is_from_cdk(&self) -> bool {
        let mut resources = self.document["Resources"].as_object().into_iter().flat_map(|it| it.values());
        self.document["Parameters"].get("BootstrapVersion").is_some()
            || resources.any(|it| it["Type"] == "AWS::CDK::Metadata" || it["Metadata"].get("aws:cdk:path").is_some())
    }

    pub fn is_for_sam(&self) -> bool {
        let transforms = driftfold_model::value::items(&self.document["Transform"]);
        transforms.iter().any(|name| name.as_str().is_some_and(|name| name.starts_with("AWS::Serverless-")))
    }

    pub fn imports_values(&self) -> bool {
        has_key(&self.document, &|key| key == "Fn::ImportValue")
    }

    pub fn asks_for_zones(&self) -> bool {
        has_key(&self.document, &|key| key == "Fn::GetAZs")
    }

    /// Whether a resource may be of a type that passes the test. A loop could hold any.
    pub fn could_declare(&self, test: impl Fn(&str) -> bool) -> bool {
        children(&self.document["Resources"]).any(|resource| resource["Type"].as_str().is_none_or(&test))
    }

    /// Whether the value is the parameter's default, or may be as it is hidden.
    pub fn is_default(&self, parameter: &str, value: &str) -> bool {
        let default = scalar_text(&self.document["Parameters"][parameter]["Default"]);
        default.is_some_and(|default| default == value || value == HIDDEN_PARAMETER)
    }

    fn section(&self, name: &str) -> Option<&Map<String, Value>> {
        self.document.get(name)?.as_object()
    }
}

fn parse_text(body: &str) -> Result<(Value, Vec<Skipped>), TemplateError> {
    if body.len() > MAX_BYTES {
        return Err(TemplateError::TooLarge);
    }
    let body = body.trim_start_matches('\u{FEFF}');
    if !body.trim_start().starts_with('{') {
        return yaml::parse(body);
    }
    // YAML in flow style starts with a brace too, and YAML reads the JSON that is too deep for serde_json.
    let parsed = serde_json::from_str(body).map(|document| (document, skipped::repeated_json_keys(body)));
    parsed.or_else(|json| match yaml::parse(body) {
        Err(TemplateError::Syntax { .. }) if driftfold_model::json::is_recursion_limit(&json) => {
            Err(TemplateError::TooDeep)
        }
        Err(TemplateError::Syntax { .. }) => Err(TemplateError::Syntax { language: "JSON", message: json.to_string() }),
        other => other,
    })
}

fn children(value: &Value) -> impl Iterator<Item = &Value> {
    value.as_array().into_iter().flatten().chain(value.as_object().into_iter().flat_map(Map::values))
}

fn is_deeper_than(value: &Value, levels: usize) -> bool {
    (value.is_array() || value.is_object())
        && (levels == 0 || children(value).any(|child| is_deeper_than(child, levels - 1)))
}

fn has_key(value: &Value, test: &impl Fn(&str) -> bool) -> bool {
    value.as_object().is_some_and(|fields| fields.keys().any(|key| test(key)))
        || children(value).any(|child| has_key(child, test))
}

/// About how many bytes a value takes as JSON.
fn weight(value: &Value) -> usize {
    let own = match value {
        Value::String(text) => text.len(),
        Value::Object(fields) => fields.keys().map(|key| key.len() + 3).sum(),
        _ => 0,
    };
    2 + own + children(value).map(weight).sum::<usize>()
}

/// Counts what has been copied, so that a small template cannot grow without bound.
#[derive(Default)]
struct Expansion(std::cell::Cell<usize>);

impl Expansion {
    fn spend(&self, bytes: usize) -> Result<(), TemplateError> {
        self.0.set(self.0.get().saturating_add(bytes));
        if self.0.get() > MAX_EXPANSION { Err(TemplateError::ExpandsTooFar) } else { Ok(()) }
    }

    /// A copied node takes far more memory than its text, so each one counts extra.
    fn copy(&self, value: &Value) -> Result<Value, TemplateError> {
        let mut leaves = 0;
        any_leaf(value, &mut |_| {
            leaves += 1;
            false
        });
        self.spend(weight(value) + 32 * leaves)?;
        Ok(value.clone())
    }
}
