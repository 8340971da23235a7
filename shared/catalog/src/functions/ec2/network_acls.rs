//! The request that replaces an entry of a network ACL.

use driftfold_model::value::is_empty;
use serde_json::{Value, json};

use crate::functions::registry::Registry;
use crate::functions::values::{present, text};

pub(super) fn register(registry: &mut Registry) {
    registry.add("ec2_acl_entry_input", entry_input);
    registry.add("ec2_acl_entry_refusal", entry_refusal);
}

/// While an entry has another protocol, its ports and types are not compared, so they may have to come from the template.
fn entry_input(wanted: Value, declared: Value) -> Value {
    let protocol = text(&wanted["Protocol"]);
    let part = |name: &str, protocols: [&str; 2]| {
        let given = [&wanted[name], &declared[name]].into_iter().find(|part| !is_empty(part));
        given.filter(|_| protocols.contains(&&*protocol)).cloned()
    };
    present(json!({
        "CidrBlock": wanted["CidrBlock"],
        "IcmpTypeCode": part("Icmp", ["1", "58"]),
        "Ipv6CidrBlock": wanted["Ipv6CidrBlock"],
        "PortRange": part("PortRange", ["6", "17"]),
        "Protocol": protocol,
        "RuleAction": text(&wanted["RuleAction"]).to_lowercase(),
    }))
}

fn entry_refusal(wanted: Value, declared: Value) -> Option<&'static str> {
    let input = entry_input(wanted, declared);
    let lacks = |name: &str| is_empty(&input[name]);
    match input["Protocol"].as_str() {
        _ if lacks("CidrBlock") == lacks("Ipv6CidrBlock") => Some("an entry needs either an IPv4 or an IPv6 block"),
        Some("6" | "17") if lacks("PortRange") => Some("a TCP or UDP entry needs a port range"),
        Some("1") if lacks("IcmpTypeCode") => Some("an ICMP entry needs a type and a code"),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::functions::values::call;

    #[test]
    fn ports_go_only_with_a_protocol_that_has_them() {
        let declared = json!({ "PortRange": { "From": 22, "To": 22 } });
        let ports = |protocol: i32| {
            call("ec2_acl_entry_input", [json!({ "Protocol": protocol }), declared.clone()])["PortRange"].clone()
        };
        assert_eq!(ports(6), declared["PortRange"]);
        assert_eq!(ports(-1), Value::Null);
    }

    #[test]
    fn half_an_entry_is_refused() {
        let refusal = |wanted| call("ec2_acl_entry_refusal", [wanted]);
        assert_eq!(refusal(json!({ "Protocol": -1, "CidrBlock": "10.0.0.0/8" })), Value::Null);
        assert!(refusal(json!({ "Protocol": 6, "CidrBlock": "10.0.0.0/8" })).is_string());
        assert!(refusal(json!({ "Protocol": 1, "CidrBlock": "10.0.0.0/8" })).is_string());
        assert!(refusal(json!({ "Protocol": -1, "CidrBlock": "10.0.0.0/8", "Ipv6CidrBlock": "::/0" })).is_string());
    }
}
