//! The requests that revert the parts of a Lex bot's draft.

use driftfold_model::value::items;
use serde::Serialize;
use serde_json::{Value, json};

use super::changes::rebased;
use super::registry::Registry;
use super::values::{List, members, omit, overlay, text};

pub(super) fn register(registry: &mut Registry) {
    registry.add("lex_changes", changes);
    registry.add("lex_updates", updates);
    registry.add_fallible("lex_with_ids", with_ids);
}

/// Each has the names that lead to a part, and the part `before` and `after` in the API's form.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Changes {
    locales: Vec<Value>,
    slot_types: Vec<Value>,
    intents: Vec<Value>,
    slots: Vec<Value>,
}

fn changes(live: Value, wanted: Value) -> Changes {
    let mut changes = Changes::default();
    for locale in pairs((&live, &wanted), "BotLocales", "LocaleId") {
        let id = &locale.0["LocaleId"];
        changes.locales.extend(change(locale, json!({ "localeId": id })));
        for slot_type in pairs(locale, "SlotTypes", "Name") {
            changes
                .slot_types
                .extend(change(slot_type, json!({ "localeId": id, "slotTypeName": slot_type.0["Name"] })));
        }
        for intent in pairs(locale, "Intents", "Name") {
            let names = json!({ "localeId": id, "intentName": intent.0["Name"] });
            for slot in pairs(intent, "Slots", "Name") {
                changes.slots.extend(change(slot, overlay(names.clone(), json!({ "slotName": slot.0["Name"] }))));
            }
            changes.intents.extend(change(intent, names));
        }
    }
    changes
}

/// A part as it is, and as it should be.
type Pair<'v> = (&'v Value, &'v Value);

fn pairs<'v>((live, wanted): Pair<'v>, list: &str, key: &str) -> Vec<Pair<'v>> {
    let paired = |old: &'v Value| Some((old, items(&wanted[list]).iter().find(|new| new[key] == old[key])?));
    items(&live[list]).iter().filter_map(paired).collect()
}

fn change((live, wanted): Pair, names: Value) -> Option<Value> {
    let [before, after] = [live, wanted].map(|part| to_api("", &omit(part, &["Intents", "SlotTypes", "Slots"])));
    (before != after).then(|| overlay(names, json!({ "before": before, "after": after })))
}

/// The change that each listing was made for, with the id of its `kind` of part.
fn with_ids(listings: List<Value>, kind: String) -> Result<Vec<Value>, String> {
    let [summaries, name, id] = ["Summaries", "Name", "Id"].map(|suffix| format!("{kind}{suffix}"));
    let with_id = |listing: &Value| {
        let change = &listing["each"];
        let found = items(&listing[&summaries]).iter().find(|summary| summary[&name] == change[&name]);
        Ok(overlay(change.clone(), json!({ &id: found.ok_or("a part of the bot is gone")?[&id] })))
    };
    listings.iter().map(with_id).collect()
}

/// Each described part, with the change that it was described for.
fn updates(answers: List<Value>) -> Vec<Value> {
    answers.iter().map(|it| rebased(&omit(it, &["each"]), &it["each"]["before"], &it["each"]["after"])).collect()
}

/// `name` is the value's property.
fn to_api(name: &str, value: &Value) -> Value {
    let entry = |key: &Value, value: Value| (text(key).into_owned(), value);
    match (name, value) {
        ("ResolutionStrategy", Value::String(strategy)) => match strategy.as_str() {
            "CONCATENATION" => "Concatenation",
            "ORIGINAL_VALUE" => "OriginalValue",
            "TOP_RESOLUTION" => "TopResolution",
            other => other,
        }
        .into(),
        ("SessionAttributes", Value::Array(list)) => {
            list.iter().map(|it| entry(&it["Key"], it["Value"].clone())).collect()
        }
        ("Slots", Value::Array(list)) => {
            list.iter().map(|it| entry(&it["SlotName"], to_api("", &it["SlotValueOverride"]))).collect()
        }
        ("PromptAttemptsSpecification", _) => members(value).map(|(attempt, it)| (attempt, to_api("", it))).collect(),
        (_, Value::Array(list)) => list.iter().map(|item| to_api("", item)).collect(),
        (_, Value::Object(fields)) => fields.iter().map(|(name, it)| (member_name(name), to_api(name, it))).collect(),
        _ => value.clone(),
    }
}

fn member_name(property: &str) -> String {
    let name = match property {
        "DTMFSpecification" => "dtmfSpecification",
        "IsActive" => "active",
        "MessageGroupsList" => "messageGroups",
        "NluConfidenceThreshold" => "nluIntentConfidenceThreshold",
        "SSMLMessage" => "ssmlMessage",
        other => other,
    };
    let mut letters = name.chars();
    letters.next().map(|first| first.to_ascii_lowercase()).into_iter().chain(letters).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::functions::values::call;

    #[test]
    fn a_changed_slot_is_no_change_of_its_intent_or_locale() {
        let bot = |description| {
            let intent = json!({ "Name": "Order", "Slots": [{ "Name": "Kind", "Description": description }] });
            json!({ "BotLocales": [{ "LocaleId": "en_US", "Intents": [intent] }] })
        };
        let changes = call("lex_changes", [bot("a"), bot("b")]);
        assert_eq!([&changes["locales"], &changes["intents"]], [&json!([]); 2]);
        assert_eq!(changes["slots"][0]["intentName"], "Order");

        let summaries = json!([{ "slotName": "Card", "slotId": "S1" }, { "slotName": "Kind", "slotId": "S2" }]);
        let listing = json!({ "each": changes["slots"][0], "slotSummaries": summaries });
        let change = call("lex_with_ids", [listing, json!("slot")])[0].take();
        assert_eq!(change["slotId"], "S2");

        let answer = json!({ "each": change, "slotTypeId": "T1", "description": "a" });
        assert_eq!(call("lex_updates", [answer]), json!([{ "slotTypeId": "T1", "description": "b" }]));
    }

    #[test]
    fn the_users_names_become_keys_and_keep_their_case() {
        let model: Value = json!({
            "IsActive": true,
            "PromptAttemptsSpecification": { "Retry1": { "DTMFSpecification": {} } },
            "SessionAttributes": [{ "Key": "Step", "Value": "1" }],
            "Slots": [{ "SlotName": "Kind", "SlotValueOverride": { "Shape": "Scalar" } }],
        });
        let expected = json!({
            "active": true,
            "promptAttemptsSpecification": { "Retry1": { "dtmfSpecification": {} } },
            "sessionAttributes": { "Step": "1" },
            "slots": { "Kind": { "shape": "Scalar" } },
        });
        assert_eq!(super::to_api("", &model), expected);
    }
}
