//! A finding in the AWS Security Finding Format.

use chrono::{DateTime, SecondsFormat, Utc};
use driftfold_model::{Finding, GLOBAL, StackId, Target};
use serde_json::{Value, json};

use crate::alert::Alert;
use crate::notice::{time, values_text};
use crate::text::clipped;

const MAX_TITLE_BYTES: usize = 256;
const MAX_DESCRIPTION_BYTES: usize = 1024;
const MAX_ID_BYTES: usize = 512;

/// BatchImportFindings takes only the caller's own account id, so the finding is the hub's, and names its account apart.
pub fn finding(alert: &Alert, target: &Target, finding: &Finding, hub: &StackId) -> Value {
    let (partition, StackId { account, region, .. }) = (hub.partition(), hub);
    let headline = alert.headline_of(finding);
    let id = finding.resource.physical_id.as_ref().unwrap_or(&finding.resource.logical_id);
    let mut record = json!({
        "SchemaVersion": "2018-10-08",
        "Id": format!("driftfold/{}", finding.id),
        "ProductArn": format!("arn:{partition}:securityhub:{region}:{account}:product/{account}/default"),
        "GeneratorId": format!("driftfold/{}", target.source.name()),
        "AwsAccountId": account,
        "CreatedAt": time(finding.opened_at.unwrap_or(alert.time)),
        "Title": clipped(&headline, MAX_TITLE_BYTES),
        "Description": clipped(format!("{headline}. {}", values_text(finding)).trim_end(), MAX_DESCRIPTION_BYTES),
        "FindingProviderFields": {
            "Severity": { "Label": finding.severity.name().to_uppercase().replace("INFO", "INFORMATIONAL") },
            "Types": ["Software and Configuration Checks/Drift"],
        },
        "Resources": [{
            "Type": "Other",
            "Id": clipped(id, MAX_ID_BYTES),
            "Partition": partition,
            "Region": if target.region == GLOBAL { region } else { &target.region },
        }],
        "ProductFields": {
            "driftfold/account": target.account,
            "driftfold/accountName": alert.account_name(),
            "driftfold/stack": target.title(),
            "driftfold/resourceType": finding.resource.resource_type,
        },
    });
    if let Some(url) = alert.links_of(finding).page {
        record["SourceUrl"] = url.into();
    }
    record
}

/// Security Hub takes an update only if it is later than the last.
pub fn stamped(mut record: Value, is_open: bool, now: DateTime<Utc>) -> Value {
    record["UpdatedAt"] = now.to_rfc3339_opts(SecondsFormat::Millis, true).into();
    record["RecordState"] = if is_open { "ACTIVE" } else { "ARCHIVED" }.into();
    record
}
