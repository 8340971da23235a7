//! Kinds of fault that users have reported of other tools.

use serde_json::json;

use crate::support::{GROUP, World};

const RECORD: &str = "AWS::Route53::RecordSet";

#[test]
fn a_state_is_held_to_no_version_of_the_providers_schema() {
    let route = json!({ "cidr_block": "0.0.0.0/0", "gateway_id": "igw-1", "added_in_version_9": true });
    let routes = json!([{ "DestinationCidrBlock": "0.0.0.0/0", "GatewayId": "igw-1", "IsAws": false }]);
    let mut world = World::new();
    world.add("AWS::EC2::RouteTable", "rtb-1", json!({ "RouteTableId": "rtb-1", "VpcId": "vpc-1", "Routes": routes }));
    world.upload(
        "app",
        &[("aws_route_table", json!({ "id": "rtb-1", "vpc_id": "vpc-1", "route": [route], "unheard_of": {} }))],
    );
    assert_eq!(world.sync().statuses(), ["managed aws_route_table rtb-1"]);
}

#[test]
fn a_records_name_is_the_same_in_octal_in_any_case_and_relative_to_its_zone() {
    for (listed, name, fqdn) in [
        ("\\052.dev.example.com.", "*.dev.example.com", "*.dev.example.com"),
        ("\\052.dev.example.com.", "*.dev", "*.dev.example.com"),
        ("a\\100b.example.com.", "A@B.example.com.", "A@B.example.com"),
    ] {
        let id = format!("Z1_{name}_TXT");
        let stated = json!({ "id": id, "zone_id": "Z1", "name": name, "fqdn": fqdn, "type": "TXT", "ttl": 300, "records": ["v"] });
        let live =
            json!({ "HostedZoneId": "Z1", "Name": listed, "Type": "TXT", "TTL": "300", "ResourceRecords": ["\"v\""] });
        let mut world = World::new();
        world.add(RECORD, "any", live).upload("dns", &[("aws_route53_record", stated)]);
        assert_eq!(world.sync().statuses(), [format!("managed aws_route53_record {id}")]);
    }
}

#[test]
fn inline_rules_are_managed_through_their_group_and_get_no_import_block() {
    let rule = |id: &str, is_egress: bool| json!({ "SecurityGroupRuleId": id, "GroupId": "sg-1", "IsEgress": is_egress, "IpProtocol": "-1" });
    let live = json!({
        "SecurityGroupIngress": [{ "IpProtocol": "tcp", "FromPort": 8443, "ToPort": 8443, "CidrIp": "10.1.0.0/16" }],
        "SecurityGroupEgress": [{ "IpProtocol": "-1", "CidrIp": "0.0.0.0/0" }],
        "Rules": [rule("sgr-1", false), rule("sgr-2", true)],
    });
    let stated = json!({
        "id": "sg-1",
        "ingress": [{ "from_port": 8443, "to_port": 8443, "protocol": "tcp", "cidr_blocks": ["10.1.0.0/16"] }],
        "egress": [{ "from_port": 0, "to_port": 0, "protocol": "-1", "cidr_blocks": ["0.0.0.0/0"] }],
    });
    let mut world = World::new();
    world.add(GROUP, "sg-1", live).upload("app", &[("aws_security_group", stated)]);
    assert_eq!(
        (world.sync().statuses(), world.blocks().imported.len()),
        (vec!["managed aws_security_group sg-1".to_owned()], 0)
    );
}

#[test]
fn the_providers_default_tags_count() {
    let stated = json!({ "id": "orders", "name": "orders", "tags": {}, "tags_all": { "Stage": "test" } });
    for (value, status) in [("test", "managed"), ("live", "drifted")] {
        let mut world = World::new();
        world.add(
            "AWS::DynamoDB::Table",
            "orders",
            json!({ "TableName": "orders", "Tags": [{ "Key": "Stage", "Value": value }] }),
        );
        assert_eq!(world.upload("app", &[("aws_dynamodb_table", stated.clone())]).sync().only_row()["status"], status);
    }
}

#[test]
fn a_database_matches_whichever_id_its_providers_version_gave_it() {
    for id in ["orders", "db-ABCDEFGHIJKLMNOPQRSTUVWXYZ"] {
        let mut world = World::new();
        world.add("AWS::RDS::DBInstance", "orders", json!({ "DBInstanceIdentifier": "orders" }));
        world.upload("app", &[("aws_db_instance", json!({ "id": id, "identifier": "orders" }))]);
        assert_eq!(world.sync().statuses(), [format!("managed aws_db_instance {id}")]);
    }
}

#[test]
fn a_service_is_imported_by_two_names_and_has_its_cluster_as_the_importer_stores_it() {
    let (cluster, service) =
        ("arn:aws:ecs:eu-west-1:111122223333:cluster/main", "arn:aws:ecs:eu-west-1:111122223333:service/main/web");
    let live = json!({ "ServiceArn": service, "ServiceName": "web", "Cluster": cluster });
    let hcl = World::new().add("AWS::ECS::Service", &format!("{service}|{cluster}"), live).sync().blocks().hcl;
    let words = hcl.split_whitespace().collect::<Vec<_>>().join(" ");
    assert!(words.contains("id = \"main/web\"") && words.contains(&format!("cluster = \"{cluster}\"")), "{hcl}");
}

#[test]
fn a_policy_variable_stays_text() {
    let statement = json!({ "Effect": "Allow", "Action": "s3:*", "Resource": "arn:aws:s3:::home/${aws:userid}/%{if}" });
    let arn = "arn:aws:iam::111122223333:policy/home";
    let live = json!({ "PolicyArn": arn, "ManagedPolicyName": "home", "PolicyDocument": { "Statement": [statement] } });
    let hcl = World::new().add("AWS::IAM::ManagedPolicy", arn, live).sync().blocks().hcl;
    assert!(hcl.contains("\"arn:aws:s3:::home/$${aws:userid}/%%{if}\""), "{hcl}");
}

#[test]
fn a_label_made_of_a_name_starts_with_no_digit_and_stays_unique() {
    let mut world = World::new();
    for name in ["10.example.com.", "10-example.com."] {
        world.add(
            RECORD,
            name,
            json!({ "HostedZoneId": "Z1", "Name": name, "Type": "A", "TTL": "60", "ResourceRecords": ["192.0.2.1"] }),
        );
    }
    let labels: Vec<String> = world.sync().blocks().imported.into_iter().map(|it| it.detail).collect();
    assert_eq!(labels, ["aws_route53_record._10_example_com", "aws_route53_record._10_example_com_2"]);
}

#[test]
fn a_change_inside_an_inline_volume_is_drift_and_an_attached_volume_is_not_its_own() {
    let block = |device: &str| json!({ "device_name": device, "delete_on_termination": true, "encrypted": true, "volume_size": 8, "volume_type": "gp2" });
    for (size, status) in [(8, "managed"), (80, "drifted")] {
        let attachment = json!({ "Device": "/dev/sdf", "DeleteOnTermination": true });
        let volume = json!({ "Attachments": [attachment], "Encrypted": true, "Size": size, "VolumeType": "gp2" });
        let stated = json!({ "id": "i-1", "ebs_block_device": [block("/dev/sdf"), block("/dev/sdg")] });
        let mut world = World::new();
        world.add("AWS::EC2::Instance", "i-1", json!({ "InstanceId": "i-1", "LaunchVolumes": [volume] }));
        assert_eq!(world.upload("app", &[("aws_instance", stated)]).sync().only_row()["status"], status);
    }
}

#[test]
fn a_rule_on_a_bus_with_slashes_in_its_name_is_matched_and_imported() {
    let bus = "aws.partner/example.com/123/orders";
    let arn = format!("arn:aws:events:eu-west-1:111122223333:rule/{bus}/paid");
    let target = json!({ "Id": "queue", "Arn": "arn:aws:sqs:eu-west-1:111122223333:jobs" });
    let mut world = World::new();
    world.add(
        "AWS::Events::Rule",
        &arn,
        json!({ "Arn": arn, "Name": "paid", "EventBusName": bus, "Targets": [target] }),
    );
    let hcl = world.sync().blocks().hcl;
    assert!(hcl.contains(&format!("\"{bus}/paid\"")) && hcl.contains(&format!("\"{bus}/paid/queue\"")), "{hcl}");

    let by_arn = format!("arn:aws:events:eu-west-1:111122223333:event-bus/{bus}");
    let rule = json!({ "id": format!("{bus}/paid"), "arn": arn, "name": "paid", "event_bus_name": bus });
    let target =
        json!({ "id": "t", "rule": "paid", "target_id": "queue", "event_bus_name": by_arn, "arn": target["Arn"] });
    world.upload("app", &[("aws_cloudwatch_event_rule", rule), ("aws_cloudwatch_event_target", target)]);
    assert_eq!(world.sync().rows().iter().map(|row| &row["status"]).collect::<Vec<_>>(), ["managed"; 2]);
}
