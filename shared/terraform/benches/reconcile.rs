//! Parses a state, maps as many live models, and matches and compares the two. Each size runs in a process of its own.

use std::process::Command;
use std::sync::LazyLock;
use std::time::Instant;

use chrono::Utc;
use driftfold_catalog::Catalog;
use driftfold_terraform::{
    Freshness, Inventory, Listed, Owners, Status, SyncTime, Upload, Workspace, parse, reconcile, wanted_reads,
};
use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

type Outcome = Result<(), Box<dyn std::error::Error>>;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const SIZES: [usize; 3] = [5_000, 25_000, 50_000];
const PLACE: &str = "eu-west-1:111122223333";
const TYPES: [(&str, &str); 3] = [
    ("aws_sqs_queue", "AWS::SQS::Queue"),
    ("aws_security_group", "AWS::EC2::SecurityGroup"),
    ("aws_cloudwatch_log_group", "AWS::Logs::LogGroup"),
];

/// Its identifier, its attributes in the state, and its model. One in twenty has drifted.
fn resource(number: usize) -> (String, Value, Value) {
    let (name, team) = (format!("resource-{number}"), if number.is_multiple_of(20) { "changed" } else { "payments" });
    let policy = |actions: [&str; 2]| json!({ "Version": "2012-10-17", "Statement": [{ "Effect": "Allow", "Principal": { "Service": "sns.amazonaws.com" }, "Action": actions, "Resource": name }] });
    let (id, mut stated, mut live) = match number % TYPES.len() {
        0 => {
            let url = format!("https://sqs.eu-west-1.amazonaws.com/111122223333/{name}");
            let stated = json!({
                "url": url, "name": name, "name_prefix": "", "arn": format!("arn:aws:sqs:{PLACE}:{name}"), "delay_seconds": 0,
                "content_based_deduplication": false, "deduplication_scope": "", "fifo_queue": false, "fifo_throughput_limit": "",
                "kms_data_key_reuse_period_seconds": 300, "kms_master_key_id": "", "max_message_size": 262_144,
                "message_retention_seconds": 345_600, "policy": policy(["sqs:SendMessage", "sqs:GetQueueUrl"]).to_string(),
                "receive_wait_time_seconds": 0, "redrive_allow_policy": "", "redrive_policy": "", "sqs_managed_sse_enabled": true,
                "visibility_timeout_seconds": 30,
            });
            let live = json!({
                "QueueName": name, "Arn": stated["arn"], "DelaySeconds": 0, "MaximumMessageSize": 262_144, "MessageRetentionPeriod": 345_600,
                "ReceiveMessageWaitTimeSeconds": 0, "SqsManagedSseEnabled": true, "VisibilityTimeout": 30,
                "Policy": policy(["sqs:GetQueueUrl", "sqs:SendMessage"]),
            });
            (url, stated, live)
        }
        1 => {
            let block = |port: u16| {
                json!({
                    "cidr_blocks": ["10.0.0.0/16"], "description": "", "from_port": port, "to_port": port, "protocol": "tcp",
                    "ipv6_cidr_blocks": [], "prefix_list_ids": [], "security_groups": [], "self": false,
                })
            };
            let rule =
                |port: u16| json!({ "CidrIp": "10.0.0.0/16", "FromPort": port, "ToPort": port, "IpProtocol": "tcp" });
            let stated = json!({
                "arn": format!("arn:aws:ec2:{PLACE}:security-group/sg-{number}"), "name": name, "name_prefix": "", "description": "Servers",
                "vpc_id": "vpc-1", "owner_id": "111122223333", "revoke_rules_on_delete": false, "ingress": [block(80), block(443)], "egress": [block(443)],
            });
            let live = json!({
                "GroupName": name, "GroupDescription": "Servers", "VpcId": "vpc-1",
                "SecurityGroupIngress": [rule(443), rule(80)], "SecurityGroupEgress": [rule(443)],
            });
            (format!("sg-{number}"), stated, live)
        }
        _ => {
            let stated = json!({
                "arn": format!("arn:aws:logs:{PLACE}:log-group:{name}"), "name": name, "name_prefix": "", "kms_key_id": "",
                "log_group_class": "STANDARD", "retention_in_days": 30, "skip_destroy": false,
            });
            (name.clone(), stated, json!({ "LogGroupName": name, "LogGroupClass": "STANDARD", "RetentionInDays": 30 }))
        }
    };
    (stated["id"], stated["region"], stated["tags"]) = (json!(id), json!("eu-west-1"), json!({ "team": "payments" }));
    stated["tags_all"] = json!({ "team": "payments", "stage": "production" });
    live["Tags"] = json!([{ "Key": "team", "Value": team }, { "Key": "stage", "Value": "production" }]);
    (id, stated, live)
}

fn run(size: usize) -> Outcome {
    let instance = |number: usize| {
        let (type_name, attributes) = (TYPES[number % TYPES.len()].0, resource(number).1);
        format!(
            "{:#}",
            json!({ "mode": "managed", "type": type_name, "name": format!("r{number}"), "instances": [{ "attributes": attributes }] })
        )
    };
    let state =
        format!("{{\"version\": 4, \"resources\": [{}]}}", (0..size).map(instance).collect::<Vec<_>>().join(","));
    let (megabytes, started) = (state.len() / 1_000_000, Instant::now());
    let projection = parse(state.as_bytes(), &CATALOG)?;
    drop(state);
    let workspaces = &[Workspace::new(Upload::default().of(&projection), Ok(projection))];
    let parsed = started.elapsed();

    let (mut inventory, stamp) =
        (Inventory::empty("111122223333", "eu-west-1"), SyncTime { at: Utc::now(), states_at: Some(Utc::now()) });
    let freshness = &Freshness { since: stamp.at, types: None };
    for mapping in inventory.due_listings(driftfold_terraform::Mapping::types(), freshness) {
        let numbers = (0..size).filter(|number| TYPES[number % TYPES.len()].1 == mapping.model_type());
        let listed = numbers.map(|number| Listed { id: resource(number).0, ..Listed::default() });
        inventory.merge_listing(mapping, Ok(listed.collect()), stamp, workspaces, &CATALOG);
    }
    inventory.merge_stacks(Default::default(), stamp);
    for wanted in inventory.due_reads(freshness) {
        let number = wanted.identifier.rsplit('-').next().unwrap_or_default().parse()?;
        inventory.merge_read(wanted, Ok(Some(resource(number).2)), stamp, workspaces, &CATALOG);
    }
    let mapped = started.elapsed();

    let unread = wanted_reads(&inventory, workspaces, freshness).len();
    let rows = reconcile(&inventory, workspaces, &Owners::default(), &IgnoreRules::default(), &CATALOG).rows;
    let (total, count) = (started.elapsed(), |status| rows.iter().filter(|row| row.status == status).count());
    if (unread, count(Status::Drifted), count(Status::Managed), rows.len()) != (0, size / 20, size - size / 20, size) {
        return Err(format!(
            "wrong result: {} drifted and {} managed of {}",
            count(Status::Drifted),
            count(Status::Managed),
            rows.len()
        )
        .into());
    }
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak =
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.trim().strip_suffix(" kB")?.parse::<u64>().ok());
    let [parse, map, compare, all] = [parsed, mapped - parsed, total - mapped, total].map(|time| time.as_secs_f64());
    println!(
        "{size:>6} resources ({megabytes:>3} MB): parse {parse:.2} s, map {map:.2} s, match and compare {compare:.2} s, \
         in all {all:.2} s ({:.0} µs each), peak {} MiB",
        all * 1e6 / size as f64,
        peak.map_or("unknown".to_owned(), |kibibytes| (kibibytes / 1024).to_string()),
    );
    Ok(())
}

fn main() -> Outcome {
    if let Some(size) = std::env::args().nth(1).and_then(|text| text.parse().ok()) {
        return run(size);
    }
    for size in SIZES {
        if !Command::new(std::env::current_exe()?).arg(size.to_string()).status()?.success() {
            return Err("a run failed".into());
        }
    }
    Ok(())
}
