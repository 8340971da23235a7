//! What CloudFormation asks of a template beyond its schemas' required properties. The facts are cfn-lint's.

use serde_json::{Map, Value};

/// A type, a property or none, and two names for one thing there. A read has both, and a template the first.
const ALTERNATIVES: [(&str, &str, &str, &str); 7] = [
    ("AWS::AutoScaling::AutoScalingGroup", "LaunchTemplate", "LaunchTemplateId", "LaunchTemplateName"),
    ("AWS::EC2::EIPAssociation", "", "AllocationId", "EIP"),
    ("AWS::EC2::Instance", "", "SubnetId", "NetworkInterfaces"),
    ("AWS::EC2::SecurityGroupIngress", "", "SourceSecurityGroupId", "SourceSecurityGroupName"),
    ("AWS::EC2::Subnet", "", "AvailabilityZone", "AvailabilityZoneId"),
    ("AWS::ElasticLoadBalancingV2::LoadBalancer", "", "SubnetMappings", "Subnets"),
    ("AWS::RDS::DBInstance", "", "DBClusterIdentifier", "BackupRetentionPeriod"),
];

/// They are declared even at their defaults.
const EXPECTED: [(&str, &str); 3] = [
    ("AWS::ElastiCache::ReplicationGroup", "TransitEncryptionEnabled"),
    ("AWS::ElasticLoadBalancingV2::Listener", "Port"),
    ("AWS::ElasticLoadBalancingV2::LoadBalancer", "Subnets"),
];

pub(super) fn expected(type_name: &str) -> impl Iterator<Item = &'static str> {
    EXPECTED.into_iter().filter(move |(of_type, _)| *of_type == type_name).map(|(_, name)| name)
}

pub(super) fn drop_alternatives(type_name: &str, properties: &mut Map<String, Value>) {
    for (_, inside, kept, dropped) in ALTERNATIVES.into_iter().filter(|(of_type, ..)| *of_type == type_name) {
        let object = match inside {
            "" => Some(&mut *properties),
            name => properties.get_mut(name).and_then(Value::as_object_mut),
        };
        object.filter(|it| it.contains_key(kept)).and_then(|it| it.shift_remove(dropped));
    }
}
