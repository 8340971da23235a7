//! What a resource's tags say of who made it, and the tags that are resources of their own.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};
use wildmatch::WildMatch;

use crate::mapping::squashed;
use crate::projection::Instance;

#[derive(Deserialize)]
struct Known {
    owners: Vec<String>,
    makers: BTreeMap<String, String>,
    separate: BTreeMap<String, String>,
}

static KNOWN: LazyLock<Known> =
    LazyLock::new(|| toml::from_str(include_str!("../data/tags.toml")).expect("a test reads tags.toml"));

static MAKERS: LazyLock<Vec<(WildMatch, &str)>> =
    LazyLock::new(|| KNOWN.makers.iter().map(|(key, maker)| (WildMatch::new(key), maker.as_str())).collect());

pub(crate) fn owner(tags: &Map<String, Value>) -> Option<&str> {
    let named = |name: &String| tags.iter().find(|(key, _)| squashed(key) == *name)?.1.as_str();
    KNOWN.owners.iter().filter_map(named).find(|owner| !owner.is_empty())
}

pub(crate) fn maker(tags: &Map<String, Value>) -> Option<&'static str> {
    MAKERS.iter().find(|(glob, _)| tags.keys().any(|key| glob.matches(key))).map(|(_, maker)| *maker)
}

/// For an instance that is one tag: the id or ARN of its resource, its key and its value.
pub(crate) fn separate(instance: &Instance) -> Option<(&str, &str, &Value)> {
    let text = |name: &str| instance.attributes.get(name)?.as_str();
    Some((text(KNOWN.separate.get(&instance.type_name)?)?, text("key")?, instance.attributes.get("value")?))
}
