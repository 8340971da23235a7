//! The `resource` block of one live resource.

use driftfold_catalog::reading::Scope;
use driftfold_masking::is_masked;
use driftfold_model::value::items;
use serde_json::{Map, Value};

use super::layout::{Section, Term};
use super::names::Names;
use crate::mapping::{Attribute, TAGS};
use crate::reconcile::sides::Live;

const VARIABLE: &str = "variable";

pub(super) struct Stanza<'a> {
    names: &'a mut Names,
    address: [&'a str; 2],
    pub variables: Vec<Section>,
    /// A variable stands where the provider sees no secret, and Terraform counts the new mark as a change.
    adds_marks: bool,
}

impl<'a> Stanza<'a> {
    pub fn new(names: &'a mut Names, type_name: &'a str, label: &'a str) -> Self {
        Self { names, address: [type_name, label], variables: Vec::new(), adds_marks: false }
    }

    /// The error says why it cannot be written.
    pub fn write(&mut self, Live { mapping, view, .. }: Live) -> Result<Section, String> {
        let mut section = Section::new("resource", &self.address);
        self.fill(&mut section, &mapping.attributes, &view.attributes, "")?;
        if self.adds_marks {
            section.comments.push("Its plan shows an update that only marks the variables as sensitive.".to_owned());
        }
        let unread = mapping.attributes.iter().filter(|attribute| attribute.rule.ignore_changes);
        let unread: Vec<Term> = unread.map(|attribute| Term::reference(&[&attribute.name])).collect();
        section.sections.extend((!unread.is_empty()).then(|| Section {
            comments: vec!["AWS does not return these. Set them, and then remove this block.".to_owned()],
            ..Section::new("lifecycle", &[]).with("ignore_changes", Term::List(unread))
        }));
        Ok(section)
    }

    fn fill(
        &mut self,
        section: &mut Section,
        fields: &[Attribute],
        values: &Map<String, Value>,
        above: &str,
    ) -> Result<(), String> {
        let mut fields: Vec<&Attribute> =
            fields.iter().filter(|it| !(it.form.output || above.is_empty() && it.name == "id")).collect();
        fields.sort_by_key(|field| field.name == TAGS);
        for field @ Attribute { name, form, rule, .. } in fields {
            let is_wanted = |condition: &String| Scope::default().holds_of(&values.clone().into(), condition);
            if rule.write.is_never()
                || !rule.write.condition().map_or(Ok(true), is_wanted).map_err(|gap| gap.to_string())?
            {
                continue;
            }
            let path = format!("{above}{name}");
            let declared = self.variables.len();
            let term = match values.get(name) {
                _ if rule.variable => self.variable(&path, field.form.holder.is_none()),
                None if form.required && form.sensitive => self.variable(&path, form.holder.is_none()),
                None if form.required => return Err(format!("Terraform requires {path}, and AWS did not return it")),
                None => continue,
                Some(blocks) if form.is_block() && !form.sensitive => {
                    for block in items(blocks).iter().filter_map(Value::as_object) {
                        let mut inner = Section::new(name, &[]);
                        self.fill(&mut inner, &field.fields, block, &format!("{path}."))?;
                        let is_hollow = inner.attributes.is_empty() && inner.sections.is_empty();
                        section.sections.extend((!is_hollow || field.is_marker || form.required).then_some(inner));
                    }
                    continue;
                }
                Some(Value::Object(tags)) if name == TAGS => {
                    let own = tags.iter().filter(|(key, _)| !key.starts_with("aws:"));
                    let own: Map<_, _> = own.map(|(key, value)| (key.clone(), value.clone())).collect();
                    if own.is_empty() {
                        continue;
                    }
                    self.term(&own.into(), &path, true)
                }
                Some(_) if form.sensitive => self.variable(&path, form.holder.is_none()),
                Some(value) => self.term(value, &path, form.holder.is_some()),
            };
            self.adds_marks |= self.variables.len() > declared && !form.sensitive && !rule.ignore_changes;
            section.attributes.push((name.clone(), term));
        }
        Ok(())
    }

    /// A structure where the provider wants a text is JSON.
    fn term(&mut self, value: &Value, path: &str, is_collection: bool) -> Term {
        match (value, is_collection) {
            (Value::Array(list), true) => Term::List(list.iter().map(|item| self.term(item, path, false)).collect()),
            (Value::Object(map), true) => Term::Map(
                map.iter().map(|(key, it)| (key.clone(), self.term(it, &format!("{path}.{key}"), false))).collect(),
            ),
            (Value::Array(_) | Value::Object(_), false) => Term::Json(Box::new(self.json(value, path))),
            _ => self.json(value, path),
        }
    }

    fn json(&mut self, value: &Value, path: &str) -> Term {
        match value {
            Value::String(text) if is_masked(text) => self.variable(path, true),
            Value::Array(list) => Term::List(list.iter().map(|item| self.json(item, path)).collect()),
            Value::Object(map) => {
                // The value of a pair goes by the pair's name.
                let name = ["name", "Name"].iter().find_map(|key| map.get(*key)?.as_str());
                let inner =
                    |key: &str| format!("{path}.{}", name.filter(|_| key.eq_ignore_ascii_case("value")).unwrap_or(key));
                Term::Map(map.iter().map(|(key, field)| (key.clone(), self.json(field, &inner(key)))).collect())
            }
            scalar => Term::Scalar(scalar.clone()),
        }
    }

    fn variable(&mut self, path: &str, is_text: bool) -> Term {
        let [type_name, label] = self.address;
        let name = self.names.give(VARIABLE, &format!("{label} {}", path.rsplit('.').next().unwrap_or(path)));
        let description = format!("The present value of {path} in {type_name}.{label}");
        self.variables.push(
            Section::new(VARIABLE, &[&name])
                .with("description", Term::Scalar(description.into()))
                .with("type", Term::reference(&[if is_text { "string" } else { "any" }]))
                .with("sensitive", Term::Scalar(true.into())),
        );
        Term::reference(&["var", &name])
    }
}
