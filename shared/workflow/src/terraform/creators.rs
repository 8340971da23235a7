//! Asks CloudTrail who made the resources that nobody manages.

use std::cmp::Reverse;

use chrono::Utc;
use driftfold_aws::{CallError, Session};
use driftfold_catalog::trail::recorded_in;
use driftfold_inventory::account::Resource;
use driftfold_terraform::Inventory;

use super::Account;

/// A resource's CloudFormation type, its identifier, and the names to look it up by.
type Question = (String, String, Vec<String>);

impl Account {
    /// For those that have no owner, the newest first. Returns how many were left for another time.
    pub async fn name_creators(
        &self,
        session: &Session,
        inventory: &mut Inventory,
        most: usize,
    ) -> Result<usize, CallError> {
        let mut rows = self.reconcile(inventory).rows;
        rows.sort_by_key(|row| Reverse(row.first_seen));
        let questions = rows.iter().filter_map(|row| {
            let (model_type, identifier) = row.creator_query()?;
            Some((model_type.to_owned(), identifier.to_owned(), row.cloudtrail_names()))
        });
        let questions = questions.collect();
        ask(session, inventory, questions, most).await
    }
}

/// As [`Account::name_creators`], for these resources.
pub async fn name_creators_of(
    session: &Session,
    inventory: &mut Inventory,
    mut resources: Vec<&Resource>,
    most: usize,
) -> Result<usize, CallError> {
    resources.retain(|resource| inventory.needs_creator_lookup(&resource.type_name, &resource.identifier));
    resources.sort_by_key(|resource| Reverse(resource.first_seen));
    let questions = resources.iter().map(|it| (it.type_name.clone(), it.identifier.clone(), it.names.clone()));
    ask(session, inventory, questions.collect(), most).await
}

/// Only so many are asked about, as CloudTrail takes two calls a second.
async fn ask(
    session: &Session,
    inventory: &mut Inventory,
    questions: Vec<Question>,
    most: usize,
) -> Result<usize, CallError> {
    for (model_type, identifier, names) in questions.iter().take(most) {
        let (region, mut creation) = (session.region(recorded_in(model_type, &inventory.read_in)), None);
        for name in names {
            if creation.is_none() {
                creation = region.creation_of(name, model_type).await?;
            }
        }
        inventory.set_creator(model_type, identifier, creation.as_ref(), Utc::now());
    }
    Ok(questions.len().saturating_sub(most))
}
