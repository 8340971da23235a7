//! What can be checked before anything is changed.

use driftfold_aws::deployment::Parameters;
use driftfold_model::Partition;

use super::Installer;
use crate::error::Error;
use crate::service::check_parameters;

const NEEDED: [&str; 14] = [
    "cloudformation:CreateChangeSet",
    "cloudformation:ExecuteChangeSet",
    "cloudwatch:PutMetricAlarm",
    "events:PutRule",
    "iam:CreatePolicy",
    "iam:CreateRole",
    "iam:PassRole",
    "lambda:CreateFunction",
    "logs:CreateLogGroup",
    "s3:CreateBucket",
    "secretsmanager:CreateSecret",
    "sns:CreateTopic",
    "sqs:CreateQueue",
    "ssm:PutParameter",
];
/// What the queues start at once, at their least.
const MIN_CONCURRENCY: u64 = 10;

impl Installer<'_> {
    /// Returns the warnings. A right may be given for certain resources alone, so its lack is no more than that.
    pub(super) async fn preflight(&self, hub: &Parameters) -> Result<Vec<String>, Error> {
        check_parameters(hub, &self.account, &self.region.name)?;
        let (region, mut warnings) = (&self.region, Vec::new());
        let unknown = |what: &str, error| format!("cannot tell {what}: {error}");
        if let Some(principal) = self.principal().await? {
            warnings.extend(match region.refused_actions(&principal, &NEEDED, "*").await {
                Ok(refused) if refused.is_empty() => None,
                Ok(refused) => Some(format!("{principal} may lack {}; deploy as an administrator", refused.join(", "))),
                Err(error) => Some(unknown("whether you have the rights", error)),
            });
        }
        warnings.extend(match region.lambda_concurrency().await {
            Ok(limit) => limit.filter(|it| *it < MIN_CONCURRENCY).map(|limit| {
                format!("Lambda runs only {limit} invocations at once here; ask for {MIN_CONCURRENCY} or more in Service Quotas")
            }),
            Err(error) => Some(unknown("Lambda's quota", error)),
        });
        if hub.get("ChangeEvents").is_some_and(|it| it == "true") {
            warnings.extend(match region.has_logging_trail().await {
                Ok(true) => None,
                Ok(false) => {
                    Some("no CloudTrail trail is logging here, so changes will wait for a sweep; start one".to_owned())
                }
                Err(error) => Some(unknown("whether a trail is logging", error)),
            });
        }
        Ok(warnings)
    }

    /// The caller's role or user. `None` for the root user, who has every right.
    async fn principal(&self) -> Result<Option<String>, Error> {
        let (caller, partition) =
            (&self.session.identity(&self.region.name).await?.arn, Partition::of(&self.region.name).name);
        Ok(match caller.split_once(":assumed-role/").and_then(|(_, rest)| rest.split('/').next()) {
            Some(role) => Some(format!("arn:{partition}:iam::{}:role/{role}", self.account)),
            None => Some(caller.clone()).filter(|arn| !arn.ends_with(":root")),
        })
    }
}
