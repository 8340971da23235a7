//! The requests that revert the rules of a DNS firewall.

use serde_json::Value;

use super::changes::rebased;
use super::registry::Registry;
use super::values::{List, omit, text};

/// What a rule applies to.
const SUBJECT: [&str; 3] = ["DnsThreatProtection", "FirewallDomainListId", "Qtype"];
const RESPONSE: [&str; 4] = ["BlockResponse", "BlockOverrideDnsType", "BlockOverrideDomain", "BlockOverrideTtl"];

pub(super) fn register(registry: &mut Registry) {
    registry.add_fallible("route53resolver_rule_updates", rule_updates);
    registry.add("route53resolver_rules_refusal", rules_refusal);
}

fn at_priority<'r>(rules: &'r [Value], rule: &Value) -> Option<&'r Value> {
    rules.iter().find(|other| text(&other["Priority"]) == text(&rule["Priority"]))
}

fn has_same_subject(a: &Value, b: &Value) -> bool {
    SUBJECT.iter().all(|name| text(&a[name]) == text(&b[name]))
}

/// Each rule that changes, as it is and as it should be.
fn changed<'r>(live: &'r [Value], wanted: &'r [Value]) -> impl Iterator<Item = (&'r Value, &'r Value)> {
    live.iter().filter_map(|old| Some((old, at_priority(wanted, old)?))).filter(|(old, new)| old != new)
}

fn rules_refusal(live: List<Value>, wanted: List<Value>, declared: List<Value>) -> Option<&'static str> {
    changed(&live, &wanted).find_map(|(old, new)| {
        if at_priority(&declared, old).is_some_and(|declared| !has_same_subject(declared, old)) {
            return Some("the rule with this priority applies to other queries than the declared one");
        }
        (new["Action"] == "BLOCK" && new["BlockResponse"].is_null())
            .then_some("a rule that blocks needs a BlockResponse")
    })
}

fn rule_updates(live: List<Value>, wanted: List<Value>, fresh: List<Value>) -> Result<Vec<Value>, String> {
    let update = |(old, new): (&Value, &Value)| {
        let current = at_priority(&fresh, old).filter(|it| has_same_subject(it, old)).ok_or("the rule is gone")?;
        let rule = rebased(current, old, new);
        let unused = match (rule["Action"].as_str(), rule["BlockResponse"].as_str()) {
            (Some("BLOCK"), Some("OVERRIDE")) => &[],
            (Some("BLOCK"), _) => &RESPONSE[1..],
            _ => &RESPONSE[..],
        };
        Ok(omit(&rule, unused))
    };
    changed(&live, &wanted).map(update).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::functions::values::call;

    fn rule(list: &str, action: &str) -> Value {
        json!({ "Priority": 1, "FirewallDomainListId": list, "Action": action, "BlockResponse": "NODATA" })
    }

    #[test]
    fn a_rule_keeps_its_name_and_has_a_response_only_if_it_blocks() {
        let mut fresh = rule("a", "BLOCK");
        fresh["Name"] = json!("first");
        let updates = call("route53resolver_rule_updates", [rule("a", "BLOCK"), rule("a", "ALERT"), fresh]);
        assert_eq!(
            updates,
            json!([{ "Priority": 1, "FirewallDomainListId": "a", "Action": "ALERT", "Name": "first" }])
        );
    }

    #[test]
    fn an_action_is_not_given_to_another_rule_with_the_same_priority() {
        let refusal =
            |list| call("route53resolver_rules_refusal", [rule("a", "BLOCK"), rule("a", "ALLOW"), rule(list, "ALLOW")]);
        assert_eq!(refusal("a"), Value::Null);
        assert!(refusal("b").is_string());
    }
}
