//! A live resource as Terraform would hold it.

use std::collections::BTreeSet;

use chrono::{DateTime, Utc};
use driftfold_catalog::reading::Scope;
use driftfold_drift::StandaloneResource;
use driftfold_drift::secrets::mask_attribute;
use driftfold_masking::MaskKey;
use driftfold_model::value::{is_empty, items};
use driftfold_model::{Gap, Tier};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::attribute::{Attribute, HERE};
use super::{Mapping, TAGS};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct View {
    #[serde(rename = "type")]
    pub type_name: String,
    /// The mapped ones that have a value, with secrets masked.
    pub attributes: Map<String, Value>,
    pub first_seen: DateTime<Utc>,
    /// It is there whether or not anyone made it, so it counts only where a state has it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub incidental: bool,
    /// The attributes that something other than Terraform sets on this resource.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uncompared: Vec<String>,
    /// The attributes of which the model holds more than the mapping reaches.
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub out_of_reach: BTreeSet<String>,
}

impl Mapping {
    /// One view, or any number of a part. `scope` has the model as `$live`.
    pub(crate) fn views(
        &self,
        identifier: &str,
        model: &Value,
        scope: &Scope,
        key: &MaskKey,
    ) -> Result<Vec<View>, Gap> {
        let parts = self.rule.part.as_ref().map(|part| scope.evaluate_on(model, part)).transpose()?;
        let objects = parts.as_ref().map_or(std::slice::from_ref(model), |parts| parts.as_ref().map_or(&[], items));
        objects.iter().map(|object| self.view(identifier, object, scope, key)).collect()
    }

    fn view(&self, identifier: &str, object: &Value, scope: &Scope, key: &MaskKey) -> Result<View, Gap> {
        let mut view = View { type_name: self.type_name.clone(), ..View::default() };
        for attribute in &self.attributes {
            if let Some(mut value) = attribute.read(object, scope)? {
                mask_attribute(key, &self.type_name, &attribute.name, &mut value);
                view.attributes.insert(attribute.name.clone(), value);
            }
            if attribute.rule.compare.condition().map(|it| scope.holds_of(object, it)).transpose()? == Some(false) {
                view.uncompared.push(attribute.name.clone());
            }
        }
        if !view.attributes.contains_key("id") {
            let id = self.import.fill(&view.attributes).unwrap_or_else(|| identifier.to_owned());
            view.attributes.insert("id".to_owned(), id.into());
        }
        view.out_of_reach = object.as_object().map(|fields| self.out_of_reach(fields)).unwrap_or_default();
        view.incidental = self.rule.incidental.as_ref().map_or(Ok(false), |it| scope.holds_of(object, it))?;
        Ok(view)
    }

    /// The top-level properties of a model that someone has set, and that no mapping of this family reads.
    pub(crate) fn unmapped_settings(&self, standalone: StandaloneResource, model: &Value) -> Vec<String> {
        let family = Self::family(self.model_type());
        let is_read = |property: &str| {
            let mut expressions = family.iter().flat_map(|mapping| mapping.rule.expressions());
            self.rule.unwritten.iter().any(|it| it == property)
                || family.iter().any(|mapping| reads(&mapping.attributes, property))
                || expressions.any(|it| has_word(it, property))
        };
        let fields = || model.as_object().into_iter().flatten().filter(|(_, value)| !is_empty(value));
        let is_unread = |name: &str| !self.spec.schema.read_only.iter().any(|it| it == name) && !is_read(name);
        if !fields().any(|(name, _)| is_unread(name)) {
            return Vec::new();
        }
        let declared = fields().filter(|(name, _)| !is_unread(name)).map(|(name, it)| (name.clone(), it.clone()));
        let findings = standalone.diff(json!(declared.collect::<Map<_, _>>()), model.clone());
        let set = findings.iter().filter(|it| it.tier() == Tier::Undeclared && is_unread(it.property()));
        let mut properties: Vec<String> = set.map(|finding| finding.property().to_owned()).collect();
        properties.dedup();
        properties
    }
}

impl View {
    pub fn id(&self) -> &str {
        self.attributes.get("id").and_then(Value::as_str).unwrap_or_default()
    }

    pub(crate) fn tags(&self) -> Option<&Map<String, Value>> {
        self.attributes.get(TAGS)?.as_object()
    }
}

fn reads(attributes: &[Attribute], property: &str) -> bool {
    attributes.iter().any(|attribute| match attribute.path.as_deref() {
        Some(HERE) => reads(&attribute.fields, property),
        path => path.is_some_and(|path| path.split(['.', '[']).next() == Some(property)),
    })
}

fn has_word(text: &str, word: &str) -> bool {
    text.split(|letter: char| !letter.is_ascii_alphanumeric()).any(|it| it == word)
}
