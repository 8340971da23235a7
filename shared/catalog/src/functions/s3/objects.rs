//! Finds one object in a listing, which needs no right to read it.

use serde::{Deserialize, Serialize};

use crate::functions::registry::Registry;
use crate::functions::values::List;

pub(super) fn register(registry: &mut Registry) {
    registry.add("s3_stored_key", |key: String| stored_key(&key));
    registry.add_fallible("s3_object", object);
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Page {
    #[serde(default)]
    contents: List<Object>,
    is_truncated: Option<bool>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Object {
    bucket: Option<String>,
    key: String,
    e_tag: Option<String>,
}

/// Terraform's provider drops a leading `./` and each empty folder name.
fn stored_key(key: &str) -> String {
    let steps = key.strip_prefix("./").unwrap_or(key).split_inclusive('/');
    steps.filter(|step| *step != "/").collect()
}

/// A key sorts before every other that starts with it, so the first one settles whether it exists.
fn object(page: Page, wanted: Object) -> Result<Option<Object>, String> {
    match page.contents.into_iter().next() {
        Some(first) if first.key == stored_key(&wanted.key) => {
            Ok(Some(Object { e_tag: first.e_tag.map(|quoted| quoted.trim_matches('"').to_owned()), ..wanted }))
        }
        None if page.is_truncated != Some(false) => Err("the listing stopped before its first key".to_owned()),
        _ => Ok(None),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn e_tag(key: &str, page: Value) -> Result<Option<String>, String> {
        let found = object(from_value(page).unwrap(), from_value(json!({ "Key": key })).unwrap());
        found.map(|found| found?.e_tag)
    }

    #[test]
    fn an_object_is_gone_only_if_the_listing_has_passed_its_key() {
        let page = json!({ "Contents": [{ "Key": "a/b.txt", "ETag": "\"1f\"" }], "IsTruncated": true });
        for key in ["a/b.txt", "//a//b.txt", "./a/b.txt"] {
            assert_eq!(e_tag(key, page.clone()), Ok(Some("1f".to_owned())));
        }
        assert_eq!(e_tag("a/b", page), Ok(None));
        assert_eq!(e_tag("a/b", json!({ "IsTruncated": false })), Ok(None));
        assert!(e_tag("a/b", json!({ "IsTruncated": true })).is_err() && e_tag("a/b", json!({})).is_err());
    }
}
