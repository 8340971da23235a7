//! Whose a resource, a stack or an account is, by its tags.

use serde_json::Value;

use crate::value::items;

/// The first that is there counts. Case does not.
const KEYS: [&str; 2] = ["team", "owner"];

pub fn of_tags<'t>(tags: impl IntoIterator<Item = (&'t String, &'t String)> + Clone) -> Option<&'t str> {
    let named = |wanted: &&str| {
        tags.clone().into_iter().find(|(key, value)| key.eq_ignore_ascii_case(wanted) && !value.is_empty())
    };
    KEYS.iter().find_map(named).map(|(_, value)| value.as_str())
}

/// From a map of tags, or a list of keys and values.
pub fn of_property(tags: &Value) -> Option<&str> {
    fn pair<'v>(key: &'v String, value: &'v Value) -> Option<(&'v String, &'v String)> {
        if let Value::String(value) = value { Some((key, value)) } else { None }
    }
    let pairs: Vec<_> = match tags {
        Value::Object(map) => map.iter().filter_map(|(key, value)| pair(key, value)).collect(),
        list => items(list)
            .iter()
            .filter_map(|it| if let Value::String(key) = &it["Key"] { pair(key, &it["Value"]) } else { None })
            .collect(),
    };
    of_tags(pairs)
}
