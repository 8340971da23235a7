//! Links to the AWS console and to the page.

use driftfold_catalog::trail::recorded_in;
use driftfold_model::{Finding, GLOBAL, Partition, Target, Tier};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The console's host and the region of its global services. The isolated partitions publish none.
const CONSOLES: [(&str, &str, &str); 4] = [
    ("aws", "console.aws.amazon.com", "us-east-1"),
    ("aws-cn", "console.amazonaws.cn", "cn-northwest-1"),
    ("aws-us-gov", "console.amazonaws-us-gov.com", "us-gov-west-1"),
    ("aws-eusc", "console.amazonaws-eusc.eu", "eusc-de-east-1"),
];

/// The types whose id is no ARN, each with its service and what precedes the id there.
const PAGES: [([&str; 2], &str, &str); 12] = [
    (["AWS::DynamoDB::Table", "aws_dynamodb_table"], "dynamodbv2", "table?name="),
    (["AWS::EC2::Instance", "aws_instance"], "ec2", "InstanceDetails:instanceId="),
    (["AWS::EC2::RouteTable", "aws_route_table"], "vpcconsole", "RouteTableDetails:RouteTableId="),
    (["AWS::EC2::SecurityGroup", "aws_security_group"], "ec2", "SecurityGroup:groupId="),
    (["AWS::EC2::Subnet", "aws_subnet"], "vpcconsole", "SubnetDetails:subnetId="),
    (["AWS::EC2::VPC", "aws_vpc"], "vpcconsole", "VpcDetails:VpcId="),
    (["AWS::IAM::Role", "aws_iam_role"], "iam", "/roles/"),
    (["AWS::IAM::User", "aws_iam_user"], "iam", "/users/"),
    (["AWS::KMS::Key", "aws_kms_key"], "kms", "/kms/keys/"),
    (["AWS::Lambda::Function", "aws_lambda_function"], "lambda", "/functions/"),
    (["AWS::RDS::DBInstance"; 2], "rds", "database:id="),
    (["AWS::SQS::Queue", "aws_sqs_queue"], "sqs/v3", "/queues/"),
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FindingLinks {
    /// Its own page in the console, or else its stack's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resource: Option<String>,
    /// The CloudTrail event that made the change.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub event: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page: Option<String>,
}

/// What links need to know of the deployment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Site {
    /// The hub's, which gives the partition of what is global.
    pub region: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub page_url: Option<String>,
}

impl FindingLinks {
    pub fn of(finding: &Finding, target: &Target, site: &Site) -> Self {
        let page = site.page_url.as_ref().map(|url| format!("{url}#finding={}", encoded(&finding.id)));
        let partition = Partition::of(if target.region == GLOBAL { &site.region } else { &target.region }).name;
        let Some((_, host, global_region)) = CONSOLES.into_iter().find(|(name, ..)| *name == partition) else {
            return Self { page, ..Self::default() };
        };
        let region = if target.region == GLOBAL { global_region } else { &target.region };
        let home = |service: &str, region: &str, rest: String| {
            format!("https://{host}/{service}/home?region={}#{rest}", encoded(region))
        };
        let type_name = finding.resource.resource_type.as_str();
        let id = finding.resource.physical_id.as_deref().filter(|_| finding.tier() != Tier::Deleted);
        let own = id.and_then(|id| match PAGES.iter().find(|(names, ..)| names.contains(&type_name)) {
            _ if id.starts_with("arn:") => Some(format!("https://{host}/go/view?arn={}", encoded(id))),
            _ if matches!(type_name, "AWS::S3::Bucket" | "aws_s3_bucket") => {
                Some(format!("https://{host}/s3/buckets/{}", encoded(id)))
            }
            page => page.map(|(_, service, start)| home(service, region, format!("{start}{}", encoded(id)))),
        });
        let stack = || {
            target
                .is_stack()
                .then(|| home("cloudformation", region, format!("/stacks/resources?stackId={}", encoded(&target.id))))
        };
        let event = finding.changed_by.as_ref().and_then(|by| by.event_id.as_deref());
        let event =
            event.map(|id| home("cloudtrailv2", recorded_in(type_name, region), format!("/events/{}", encoded(id))));
        Self { resource: own.or_else(stack), event, page }
    }

    /// Each with what to call it.
    pub fn named(self) -> impl Iterator<Item = (&'static str, String)> {
        let all = [("Resource", self.resource), ("CloudTrail event", self.event), ("Finding", self.page)];
        all.into_iter().filter_map(|(name, url)| Some((name, url?)))
    }
}

fn encoded(text: &str) -> String {
    const ESCAPED: &percent_encoding::AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, ESCAPED).to_string()
}

#[cfg(test)]
mod tests {
    use driftfold_model::{ChangedBy, ResourceRef, Source};

    use super::*;

    #[test]
    fn each_partition_has_its_own_console_and_an_id_stays_text() {
        let finding = Finding {
            resource: ResourceRef::outside_stacks("AWS::IAM::Role", "a|b>"),
            changed_by: Some(ChangedBy { event_id: Some("e-1".into()), ..ChangedBy::default() }),
            ..Finding::default()
        };
        let links = |hub: &str| {
            let site = Site { region: hub.into(), page_url: None };
            FindingLinks::of(&finding, &Target::new(Source::Inventory, "111122223333", GLOBAL), &site)
        };
        assert_eq!(
            links("eu-west-1").resource.unwrap(),
            "https://console.aws.amazon.com/iam/home?region=us-east-1#/roles/a%7Cb%3E"
        );
        assert_eq!(
            links("us-gov-east-1").event.unwrap(),
            "https://console.amazonaws-us-gov.com/cloudtrailv2/home?region=us-gov-west-1#/events/e-1"
        );
        assert!(links("cn-north-1").resource.unwrap().starts_with("https://console.amazonaws.cn/"));
        assert_eq!(links("us-iso-east-1"), FindingLinks::default());
    }
}
