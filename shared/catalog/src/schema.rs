//! Facts from a resource type's registry schema. `tools/catalog` writes the bundle.

use std::collections::BTreeMap;

use driftfold_model::value::items;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// One `TYPE<tab>JSON` line for each type, in name order.
const BUNDLE: &str = include_str!("../data/schemas.tsv");

/// Paths are written as in rule files.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct Schema {
    pub identifier: Vec<String>,
    /// Two published copies of the schema disagree on the identifier.
    pub identifier_disputed: bool,
    pub handlers: Vec<String>,
    pub read_actions: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub list_actions: Vec<String>,
    /// Cloud Control lists the type only within one of these properties, such as its parent's id.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub list_needs: Vec<String>,
    /// The top-level properties that a template must have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    pub read_only: Vec<String>,
    pub write_only: Vec<String>,
    pub create_only: Vec<String>,
    /// Can be set, but no call of the service's API returns it.
    pub never_returned: Vec<String>,
    pub tags: Option<String>,
    /// `propertyTransform`: JSONata that turns a declared value into what AWS returns.
    pub transforms: BTreeMap<String, String>,
    /// The first is the resource itself.
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Shape {
    #[serde(rename = "p")]
    pub properties: BTreeMap<String, usize>,
    /// For a nested object. [`Schema::required`] is for the resource.
    #[serde(rename = "r", skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    #[serde(rename = "i")]
    pub items: Option<usize>,
    /// The shape of each value of a free-form map.
    #[serde(rename = "v")]
    pub values: Option<usize>,
    /// Where the schema allows one kind of scalar and nothing else.
    #[serde(rename = "t")]
    pub scalar: Option<Scalar>,
    pub list: bool,
    /// `insertionOrder`, where the schema states it.
    pub ordered: Option<bool>,
    /// `arrayType: AttributeList`.
    pub attributes: bool,
    #[serde(rename = "enum")]
    pub is_enum: bool,
    pub default: Option<Value>,
    /// Defaults that the schema or the API model states in words.
    pub documented: Vec<Value>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Scalar {
    #[serde(rename = "b")]
    Boolean,
    #[serde(rename = "n", alias = "i")]
    Number,
    #[serde(rename = "s")]
    Text,
}

impl Schema {
    pub(super) fn bundled(type_name: &str) -> Option<Self> {
        let mut rest = BUNDLE;
        while !rest.is_empty() {
            let middle = rest.floor_char_boundary(rest.len() / 2);
            let start = rest[..middle].rfind('\n').map_or(0, |end| end + 1);
            let (line, after) = rest[start..].split_once('\n')?;
            let (name, facts) = line.split_once('\t')?;
            match type_name.cmp(name) {
                std::cmp::Ordering::Equal => return serde_json::from_str(facts).ok(),
                std::cmp::Ordering::Less => rest = &rest[..start],
                std::cmp::Ordering::Greater => rest = after,
            }
        }
        None
    }

    /// The top-level facts of a schema as DescribeType returns it.
    pub fn from_registry(schema: &Value) -> Self {
        let paths = |key: &str| -> Vec<String> {
            let pointers = items(&schema[key]).iter().filter_map(Value::as_str);
            pointers.map(|pointer| pointer.trim_start_matches("/properties/").replace('/', ".")).collect()
        };
        let mut shapes = vec![Shape::default()];
        for (name, property) in schema["properties"].as_object().into_iter().flatten() {
            let index = shapes.len();
            shapes[0].properties.insert(name.clone(), index);
            shapes.push(Shape {
                list: property["type"] == "array",
                ordered: property["insertionOrder"].as_bool(),
                default: property.get("default").cloned(),
                ..Shape::default()
            });
        }
        Self {
            identifier: paths("primaryIdentifier"),
            handlers: schema["handlers"].as_object().into_iter().flatten().map(|(name, _)| name.clone()).collect(),
            read_only: paths("readOnlyProperties"),
            write_only: paths("writeOnlyProperties"),
            create_only: paths("createOnlyProperties"),
            shapes,
            ..Self::default()
        }
    }

    pub fn has_handler(&self, name: &str) -> bool {
        self.handlers.iter().any(|handler| handler == name)
    }
}

pub(super) fn type_names() -> impl Iterator<Item = &'static str> {
    BUNDLE.lines().filter_map(|line| Some(line.split_once('\t')?.0))
}
