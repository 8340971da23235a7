//! Works out what Cloud Control calls a resource.

use driftfold_model::path::select;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::scalar_text;
use serde_json::Value;

use super::scope::Scope;
use crate::type_spec::TypeSpec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Identifier {
    pub text: String,
    /// When it is not, "not found" may only mean that we asked for the wrong thing.
    pub is_sure: bool,
}

impl Identifier {
    /// `None` while a part of it is not known. `stack` is the scope of the resource's stack.
    pub fn derive(spec: &TypeSpec, stack: &Scope, physical_id: &str, declared: &Value) -> Option<Self> {
        let parts = &spec.schema.identifier;
        let is_whole = parts.len() > 1 && physical_id.split('|').count() == parts.len();
        let derived = match spec.identifier.as_deref().filter(|_| !is_whole) {
            Some(rule) => {
                let text = stack.of_resource(Some(physical_id), declared).evaluate(rule).ok()??.as_str()?.to_owned();
                // JSONata joins a missing value as no text.
                Self { is_sure: !text.split('|').any(str::is_empty), text }
            }
            None if is_whole || parts.len() <= 1 => {
                let fits =
                    |(name, part): (&String, &str)| name.to_lowercase().ends_with("arn") == part.starts_with("arn:");
                let is_fitting = parts.iter().zip(physical_id.splitn(parts.len(), '|')).all(fits);
                let is_sure = spec.identifier.is_some() || is_fitting && !spec.schema.identifier_disputed;
                Self { text: physical_id.to_owned(), is_sure }
            }
            None => Self { text: from_properties(parts, physical_id, declared)?, is_sure: false },
        };
        Unknown::in_text(&derived.text).is_none().then_some(derived)
    }
}

/// The physical id stands for the part that is not declared. A longer one, such as an ARN, ends with it.
fn from_properties(parts: &[String], physical_id: &str, declared: &Value) -> Option<String> {
    let values: Vec<_> = parts.iter().map(|name| select(declared, name).pop().and_then(scalar_text)).collect();
    if values.iter().filter(|value| value.is_none()).count() > 1 {
        return None;
    }
    let own = |name: &String| match physical_id.starts_with("arn:") && !name.to_lowercase().ends_with("arn") {
        true => driftfold_model::arn::last_segment(physical_id),
        false => physical_id,
    };
    let texts = parts.iter().zip(&values).map(|(name, value)| value.as_deref().unwrap_or_else(|| own(name)));
    Some(texts.collect::<Vec<_>>().join("|"))
}
