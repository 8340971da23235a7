//! What the template on disk can add to the deployed one, which GetTemplate returns with `?` for non-ASCII text.

use std::collections::BTreeMap;

use driftfold_model::unknown::{Unknown, could_be};
use driftfold_model::value::{items, scalar_text};
use serde_json::Value;

use super::Template;

const PATH_KEY: &str = "aws:cdk:path";
const ASSET_KEY: &str = "aws:asset:path";

/// A parameter whose default was changed since the deploy, to something other than its value.
#[derive(Debug, PartialEq, Eq)]
pub struct NewDefault {
    pub parameter: String,
    pub deployed: String,
    pub default: String,
}

impl Template {
    /// Takes each text that the local template has at the same place, if it could be what was deployed.
    pub fn complete_from(&mut self, local: &Self) {
        self.is_verbatim = recover(&mut self.document, &local.document);
        self.stack_path.clone_from(&local.stack_path);
        let paths = local.section("Resources").into_iter().flatten();
        self.label(paths.filter_map(|(id, it)| Some((id.as_str(), it["Metadata"][PATH_KEY].as_str()?))));
    }

    /// Gives a construct path to each of these logical ids that lacks one.
    pub fn label<'p>(&mut self, paths: impl Iterator<Item = (&'p str, &'p str)>) {
        for (logical_id, path) in paths {
            let resource = self.document["Resources"].get_mut(logical_id).and_then(Value::as_object_mut);
            let metadata = resource.map(|it| it.entry("Metadata").or_insert_with(|| Value::Object(Default::default())));
            metadata.and_then(Value::as_object_mut).map(|it| it.entry(PATH_KEY).or_insert_with(|| path.into()));
        }
    }

    /// Whether each resource that both templates have is written alike.
    pub fn declares_the_same_as(&self, other: &Self) -> bool {
        let mut resources = self.section("Resources").into_iter().flatten();
        resources.all(|(id, ours)| {
            other.document["Resources"].get(id).is_none_or(|it| it["Properties"] == ours["Properties"])
        })
    }

    /// Whether it has a transform that only CloudFormation can expand.
    pub fn needs_transform(&self) -> bool {
        items(&self.document["Transform"]).iter().any(|name| name != "AWS::LanguageExtensions")
            || crate::template::has_key(&self.document, &|key| key == "Fn::Transform")
    }

    /// Whether the resource stays in AWS when it leaves the stack.
    pub fn retains(&self, logical_id: &str) -> bool {
        self.document["Resources"][logical_id]["DeletionPolicy"].as_str().is_some_and(|it| it.starts_with("Retain"))
    }

    /// The file of a nested stack's template, relative to this one. CDK, SAM and `package` each name it their own way.
    pub fn nested_file(&self, logical_id: &str) -> Option<&str> {
        let resource = &self.document["Resources"][logical_id];
        let named = [
            &resource["Metadata"][ASSET_KEY],
            &resource["Properties"]["TemplateURL"],
            &resource["Properties"]["Location"],
        ];
        named.into_iter().filter_map(Value::as_str).find(|file| !file.contains("://"))
    }

    /// An SSM-typed or hidden parameter is left out, since its default is not its value.
    pub fn new_defaults(&self, deployed: &Self, values: &BTreeMap<String, Value>) -> Vec<NewDefault> {
        let changed = |(name, definition): (&String, &Value)| {
            let (default, value) = (scalar_text(&definition["Default"])?, scalar_text(values.get(name)?)?);
            let before = &deployed.document["Parameters"][name];
            let is_opaque =
                [definition, before].iter().any(|it| {
                    Unknown::whole(&crate::template::resolve::parameter(it, None)).is_some_and(Unknown::is_secret)
                }) || definition["Type"].as_str().is_some_and(|kind| kind.starts_with("AWS::SSM::Parameter::Value"));
            let is_new =
                default != value && !deployed.is_default(name, &default) && value != crate::template::HIDDEN_PARAMETER;
            (is_new && !is_opaque).then(|| NewDefault {
                parameter: name.clone(),
                deployed: value.into(),
                default: default.into(),
            })
        };
        self.section("Parameters").into_iter().flatten().filter_map(changed).collect()
    }
}

/// Returns whether every `?` that is left is in the local template too.
fn recover(deployed: &mut Value, local: &Value) -> bool {
    let mut is_verbatim = true;
    match deployed {
        Value::String(text) if text.contains('?') => match local.as_str() {
            Some(local) if text == local || could_be(text, local) == Some(Unknown::NonAscii) => local.clone_into(text),
            _ => is_verbatim = false,
        },
        Value::Array(items) => {
            items.iter_mut().enumerate().for_each(|(at, item)| is_verbatim &= recover(item, &local[at]))
        }
        Value::Object(fields) => {
            let masked = fields.keys().filter(|name| name.contains('?') && local.get(name).is_none());
            for name in masked.cloned().collect::<Vec<_>>() {
                let keys = local.as_object().into_iter().flat_map(|local| local.keys());
                match keys.filter(|real| could_be(&name, real).is_some()).collect::<Vec<_>>()[..] {
                    [real] => drop(fields.shift_remove(&name).and_then(|value| fields.insert(real.clone(), value))),
                    _ => is_verbatim = false,
                }
            }
            fields.iter_mut().for_each(|(name, field)| is_verbatim &= recover(field, &local[name]));
        }
        _ => {}
    }
    is_verbatim
}
