//! A mapping, for people to read.

use std::collections::BTreeMap;

use serde::Serialize;

use super::Mapping;
use super::attribute::Attribute;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct MappingExplanation {
    pub terraform_type: String,
    pub resource_type: String,
    pub import_id: String,
    /// Where each attribute comes from, by its name with those of its blocks before it.
    pub attributes: BTreeMap<String, String>,
    /// These are neither compared nor written.
    pub unmapped: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
}

impl Mapping {
    pub fn explain(&self) -> MappingExplanation {
        let mut attributes = BTreeMap::new();
        list(&self.attributes, "", &mut attributes);
        let bookkeeping = ["id", "region", "tags_all"];
        MappingExplanation {
            terraform_type: self.type_name.clone(),
            resource_type: self.model_type().to_owned(),
            import_id: self.rule.import.clone().unwrap_or_else(|| "{id}".to_owned()),
            attributes,
            unmapped: self.unmapped.iter().filter(|name| !bookkeeping.contains(&name.as_str())).cloned().collect(),
            problems: self.problems.iter().cloned().chain(self.problems_with_parent()).collect(),
        }
    }

    fn problems_with_parent(&self) -> Option<String> {
        let has =
            |parent: &Self, name: &str| parent.attribute(name).is_some() || parent.unmapped.iter().any(|it| it == name);
        match (self.parent(), self.inline()) {
            (None, _) if self.is_part() || self.rule.parent.is_some() => Some("it has no mapped parent".to_owned()),
            (Some(parent), Some(name)) if !has(parent, name) => Some(format!("its parent has no attribute {name}")),
            _ if self.is_part() && self.rule.import.is_none() && self.attribute("id").is_none() => {
                Some("a part needs an import id of its own".to_owned())
            }
            _ => None,
        }
    }
}

fn list(attributes: &[Attribute], above: &str, listed: &mut BTreeMap<String, String>) {
    for attribute in attributes {
        let Attribute { name, form, rule, path, fields, .. } = attribute;
        let source = match (path, &rule.expr) {
            (Some(path), None) => path.clone(),
            (Some(path), Some(_)) => format!("computed from {path}"),
            (None, Some(_)) => "computed".to_owned(),
            (None, None) => "not read".to_owned(),
        };
        let remarks = [
            (form.output, ", identifies it"),
            (!form.output && !attribute.is_compared(), ", not compared"),
            (rule.write.is_never(), ", not written"),
            (form.sensitive || rule.variable, ", a variable"),
        ];
        let remarks = remarks.into_iter().filter_map(|(holds, remark)| holds.then_some(remark));
        listed.insert(format!("{above}{name}"), source + &remarks.collect::<String>());
        list(fields, &format!("{above}{name}."), listed);
    }
}
