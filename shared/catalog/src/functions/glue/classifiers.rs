//! The request that reverts a classifier.

use serde_json::{Value, json};

use crate::functions::changes::{rebased, removal_refusal};
use crate::functions::registry::Registry;
use crate::functions::values::{List, members, omit, overlay};

const KINDS: [&str; 4] = ["CsvClassifier", "GrokClassifier", "JsonClassifier", "XMLClassifier"];

pub(super) fn register(registry: &mut Registry) {
    registry.add("glue_classifier_input", input);
    registry.add("glue_classifier_refusal", refusal);
}

/// What takes each member off. The others can only be changed.
fn cleared_members() -> Value {
    json!({
        "AllowSingleColumn": false,
        "CustomDatatypeConfigured": false,
        "CustomDatatypes": [],
        "CustomPatterns": "",
        "Header": [],
    })
}

fn to_api(classifier: &Value) -> Value {
    let renamed = json!({ "CustomDatatypes": classifier["ContainsCustomDatatype"] });
    overlay(omit(classifier, &["ContainsCustomDatatype", "Name"]), renamed)
}

fn refusal(live: Value, wanted: Value) -> Option<String> {
    if KINDS.iter().any(|kind| live.get(kind).is_some() != wanted.get(kind).is_some()) {
        return Some("Glue cannot change a classifier's kind".to_owned());
    }
    KINDS.iter().find_map(|kind| {
        let (before, cleared) = (to_api(&live[kind]), cleared_members());
        let needed =
            members(&before).map(|(name, _)| name.clone()).filter(|name| cleared.get(name).is_none()).collect();
        removal_refusal(before, to_api(&wanted[kind]), List(needed))
    })
}

fn input(live: Value, wanted: Value, fresh: Value) -> Value {
    let updated = |kind: &str| {
        let current = omit(&fresh[kind], &["CreationTime", "LastUpdated", "Version"]);
        let cleared = cleared_members();
        let removable = members(&cleared).filter(|(name, _)| current.get(name).is_some());
        let removable = removable.map(|(name, value)| (name, value.clone())).collect();
        overlay(removable, rebased(&current, &to_api(&live[kind]), &to_api(&wanted[kind])))
    };
    KINDS.into_iter().filter(|kind| live.get(kind).is_some()).map(|kind| (kind, updated(kind))).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::functions::values::call;

    #[test]
    fn a_classifier_keeps_its_serde_and_a_removal_is_spelled_out() {
        let live = json!({ "CsvClassifier": { "Header": ["id"] } });
        let wanted = json!({ "CsvClassifier": { "ContainsCustomDatatype": ["DATE"] } });
        let fresh =
            json!({ "CsvClassifier": { "Name": "it", "Header": ["id"], "Serde": "OpenCSVSerDe", "Version": 2 } });
        let expected = json!({ "Name": "it", "Header": [], "Serde": "OpenCSVSerDe", "CustomDatatypes": ["DATE"] });
        assert_eq!(call("glue_classifier_refusal", [live.clone(), wanted.clone()]), Value::Null);
        assert_eq!(call("glue_classifier_input", [live, wanted, fresh]), json!({ "CsvClassifier": expected }));
    }

    #[test]
    fn another_kind_or_a_lost_member_is_refused() {
        let refusal =
            |wanted| call("glue_classifier_refusal", [json!({ "XMLClassifier": { "RowTag": "row" } }), wanted]);
        assert!(refusal(json!({ "JsonClassifier": { "JsonPath": "$" } })).as_str().unwrap().contains("kind"));
        assert!(refusal(json!({ "XMLClassifier": {} })).as_str().unwrap().contains("RowTag"));
    }
}
