//! The requests that revert an application's lifecycle and an environment's options.

use driftfold_model::value::{as_number, as_switch, is_empty};
use serde_json::{Value, json};

use super::registry::Registry;
use super::values::{List, omit, overlay, present, text};

/// Each rule, with the member that holds its limit.
const RULES: [(&str, &str); 2] = [("MaxAgeRule", "MaxAgeInDays"), ("MaxCountRule", "MaxCount")];

pub(super) fn register(registry: &mut Registry) {
    registry.add("elasticbeanstalk_lifecycle_input", lifecycle_input);
    registry.add("elasticbeanstalk_lifecycle_refusal", lifecycle_refusal);
    registry.add("elasticbeanstalk_options_refusal", options_refusal);
    registry.add("elasticbeanstalk_options_to_remove", options_to_remove);
    registry.add("elasticbeanstalk_options_to_set", options_to_set);
}

fn lifecycle_input(wanted: Value) -> Value {
    let rule = |name: &str| overlay(json!({ "Enabled": false }), wanted["VersionLifecycleConfig"][name].clone());
    let rules: Value = RULES.into_iter().map(|(name, _)| (name, rule(name))).collect();
    present(json!({ "ServiceRole": wanted["ServiceRole"], "VersionLifecycleConfig": rules }))
}

fn lifecycle_refusal(live: Value, wanted: Value) -> Option<&'static str> {
    let (before, after) = (&live["VersionLifecycleConfig"], &wanted["VersionLifecycleConfig"]);
    let deletes_more = |(rule, limit): (&str, &str)| {
        let (old, new) = (&before[rule], &after[rule]);
        let is_on = |rule: &Value, name: &str| as_switch(&rule[name]) == Some(true);
        let turns_on = |name| is_on(new, name) && !is_on(old, name);
        let is_lower = as_number(&new[limit]) < as_number(&old[limit]);
        is_on(new, "Enabled") && (turns_on("Enabled") || turns_on("DeleteSourceFromS3") || is_lower)
    };
    if RULES.into_iter().any(deletes_more) {
        return Some("a stricter lifecycle rule deletes application versions; set it by hand");
    }
    let loses_role = !is_empty(&live["ServiceRole"]) && is_empty(&wanted["ServiceRole"]);
    let rules = |config: &Value| lifecycle_input(config.clone())["VersionLifecycleConfig"].take();
    (loses_role && rules(&live) == rules(&wanted)).then_some("Elastic Beanstalk has no way to remove a ServiceRole")
}

/// Beanstalk names its own resources in a read. Only a name of the user's, as of a scheduled action, tells options apart.
fn option_name(option: &Value) -> Value {
    let resource = option["ResourceName"].as_str().filter(|name| !name.starts_with("AWSEB"));
    present(json!({ "Namespace": option["Namespace"], "OptionName": option["OptionName"], "ResourceName": resource }))
}

/// The options of `these` that have a value, and of which `others` has no match.
fn unmatched(these: &[Value], others: &[Value], compares_values: bool) -> Vec<Value> {
    let is_set = |option: &&Value| !option["Value"].is_null();
    let is_match =
        |a: &Value, b: &Value| option_name(a) == option_name(b) && (!compares_values || a["Value"] == b["Value"]);
    let lone = these.iter().filter(is_set).filter(|it| !others.iter().filter(is_set).any(|other| is_match(it, other)));
    lone.map(|option| overlay(option_name(option), json!({ "Value": option["Value"] }))).collect()
}

fn options_to_set(live: List<Value>, wanted: List<Value>) -> Option<Vec<Value>> {
    Some(unmatched(&wanted, &live, true)).filter(|options| !options.is_empty())
}

fn options_to_remove(live: List<Value>, wanted: List<Value>) -> Option<Vec<Value>> {
    let names: Vec<Value> = unmatched(&live, &wanted, false).iter().map(|option| omit(option, &["Value"])).collect();
    (!names.is_empty()).then_some(names)
}

fn options_refusal(live: List<Value>, wanted: List<Value>) -> Option<&'static str> {
    let changed = [unmatched(&wanted, &live, true), unmatched(&live, &wanted, false)].concat();
    changed.iter().find_map(|option| match &*text(&option["Namespace"]) {
        "aws:rds:dbinstance" => Some("a change of this option can replace or delete the database; make it by hand"),
        "aws:cloudformation:template:parameter" => Some("Elastic Beanstalk works this option out from the others"),
        _ => None,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::functions::values::call;

    #[test]
    fn a_lifecycle_may_only_delete_less() {
        let keeping = |count: u32| json!({ "VersionLifecycleConfig": { "MaxCountRule": { "Enabled": true, "MaxCount": count } } });
        let refusal = |live, wanted| call("elasticbeanstalk_lifecycle_refusal", [live, wanted]);
        assert_eq!(refusal(keeping(5), keeping(50)), Value::Null);
        assert_eq!(refusal(keeping(5), Value::Null), Value::Null);
        assert!(refusal(keeping(50), keeping(5)).is_string());
        assert!(refusal(Value::Null, keeping(5)).is_string());
        assert!(refusal(json!({ "ServiceRole": "role" }), Value::Null).is_string());
    }

    #[test]
    fn options_are_told_apart_by_a_resource_name_of_the_users() {
        let option =
            |resource, value| json!({ "Namespace": "n", "OptionName": "o", "ResourceName": resource, "Value": value });
        let live = json!([option("day", "1"), option("night", "2"), option("AWSEBGroup", "3")]);
        let wanted = json!([option("day", "2"), { "Namespace": "n", "OptionName": "o", "Value": "3" }]);
        assert_eq!(
            call("elasticbeanstalk_options_to_set", [live.clone(), wanted.clone()]),
            json!([option("day", "2")])
        );
        let night = json!({ "Namespace": "n", "OptionName": "o", "ResourceName": "night" });
        assert_eq!(call("elasticbeanstalk_options_to_remove", [live, wanted]), json!([night]));
    }

    #[test]
    fn a_databases_options_are_left_alone() {
        let live = json!([{ "Namespace": "aws:rds:dbinstance", "OptionName": "DBEngine", "Value": "mysql" }]);
        assert_eq!(call("elasticbeanstalk_options_refusal", [live.clone(), live.clone()]), Value::Null);
        assert!(call("elasticbeanstalk_options_refusal", [live, json!([])]).is_string());
    }
}
