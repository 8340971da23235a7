//! Whether IAM lets the functions do their work, by its simulator. That knows of boundaries and service control policies.

use driftfold_aws::{CallError, DescribedStack};

use super::{Diagnosis, Health};
use crate::service::hub::Hub;

const CHECK: &str = "function roles";

pub(super) async fn examine(hub: &Hub, stack: &DescribedStack) -> Diagnosis {
    let fix = "undo what was changed on the role, or exempt it from the boundary or service control policy";
    match refusals(hub, stack).await {
        Ok(refusals) if refusals.is_empty() => {
            Diagnosis::new(CHECK, Health::Ok, "they may read, store and publish", fix)
        }
        Ok(refusals) => Diagnosis::new(CHECK, Health::Failed, refusals.join("; "), fix),
        Err(error) => Diagnosis::new(CHECK, Health::Warning, error, "allow yourself that action"),
    }
}

async fn refusals(hub: &Hub, stack: &DescribedStack) -> Result<Vec<String>, CallError> {
    let (home, settings) = (&hub.settings.home, &hub.settings);
    let region = hub.session.region(&home.region);
    let object =
        |key: &str| format!("arn:{}:s3:::{}/{key}", home.partition(), settings.store_url.trim_start_matches("s3://"));
    let (topic, keeping) = (settings.topics[0].clone(), &["s3:GetObject", "s3:PutObject"][..]);
    let needs: [(&str, &[&str], String); 10] = [
        ("SweepRole", keeping, object("accounts/any.json")),
        ("ChangeEventRole", keeping, object("changes/any.json")),
        ("CheckStackRole", keeping, object("results/any.json")),
        ("CheckStackRole", &["sns:Publish"], topic.clone()),
        ("CheckStackRole", &["cloudformation:GetTemplate", "cloudformation:GetResource"], "*".to_owned()),
        (
            "CheckStackRole",
            &["secretsmanager:GetSecretValue"],
            stack.outputs.get("MaskKeyArn").cloned().unwrap_or_default(),
        ),
        ("ReconcileRole", keeping, object("inventory/any.json")),
        ("ReconcileRole", &["sns:Publish"], topic),
        ("IacReconRole", keeping, object("ownership/any.json")),
        ("ReportRole", keeping, object("report/index.html")),
    ];
    let (names, mut refusals) = (region.physical_ids(&home.id).await?, Vec::new());
    for (role, actions, resource) in needs {
        let Some(name) = names.get(role) else { continue };
        let arn = format!("arn:{}:iam::{}:role/{name}", home.partition(), home.account);
        let refused = region.refused_actions(&arn, actions, &resource).await?;
        refusals
            .extend((!refused.is_empty()).then(|| format!("{role} is refused {} on {resource}", refused.join(", "))));
    }
    Ok(refusals)
}
