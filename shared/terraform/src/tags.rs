//! What a resource's tags say of who made it.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};
use wildmatch::WildMatch;

use crate::mapping::squashed;

#[derive(Deserialize)]
struct Known {
    owners: Vec<String>,
    makers: BTreeMap<String, String>,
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
