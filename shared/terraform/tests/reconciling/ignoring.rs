//! An ignore covers what its maker saw.

use driftfold_tracking::IgnoreRules;
use driftfold_tracking::ignore::{IgnoreOptions, is_ignorable};
use serde_json::{Value, json};

use crate::support::{GROUP, World};

fn ignore_all(world: &mut World, any_value: bool) {
    let (stack, findings) = (world.inventories[0].target(), world.reconciled()[0].findings());
    let terms = IgnoreOptions { any_value, ..IgnoreOptions::default() };
    let rules: Vec<_> = findings.iter().filter(|it| is_ignorable(it)).map(|it| terms.rule_for(&stack, it)).collect();
    assert!(!rules.is_empty());
    world.ignore = IgnoreRules::parse("", IgnoreRules::append(b"", &rules).unwrap().as_bytes()).unwrap();
}

fn is_quiet_with(world: &mut World, ports: &[u32], team: &str) -> bool {
    let rule = |port| json!({ "IpProtocol": "tcp", "FromPort": port, "ToPort": port, "CidrIp": "10.0.0.0/8" });
    let rules: Value = ports.iter().map(rule).collect();
    let model = json!({ "GroupId": "sg-1", "SecurityGroupIngress": rules, "Tags": [{ "Key": "team", "Value": team }] });
    world.add(GROUP, "sg-1", model).sync();
    !world.reconciled()[0].findings().iter().any(|finding| finding.is_drift())
}

#[test]
fn an_ignored_set_is_reported_again_when_it_gains_or_loses_an_element() {
    let stated =
        |port: u32| json!({ "protocol": "tcp", "from_port": port, "to_port": port, "cidr_blocks": ["10.0.0.0/8"] });
    let mut world = World::new();
    world.upload("app", &[("aws_security_group", json!({ "id": "sg-1", "ingress": [stated(80), stated(443)] }))]);
    assert!(!is_quiet_with(&mut world, &[80, 443, 8080], "a"));

    ignore_all(&mut world, false);

    for (ports, is_quiet) in [(&[8080, 443, 80][..], true), (&[80, 443, 8080, 22], false), (&[80, 8080], false)] {
        assert_eq!(is_quiet_with(&mut world, ports, "a"), is_quiet, "{ports:?}");
    }
    ignore_all(&mut world, true);
    assert!(is_quiet_with(&mut world, &[22], "a"));
}

#[test]
fn an_ignored_unmanaged_resource_is_reported_again_when_its_settings_change() {
    let mut world = World::new();
    assert!(!is_quiet_with(&mut world, &[80, 443], "a"));

    ignore_all(&mut world, false);

    assert!(is_quiet_with(&mut world, &[443, 80], "b"));
    assert!(!is_quiet_with(&mut world, &[80, 443, 22], "a"));
}
