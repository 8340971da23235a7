//! Asks CloudTrail who made the unmanaged resources that have no owner.

use std::cmp::Reverse;

use chrono::Utc;
use driftfold_aws::{CallError, Session};
use driftfold_catalog::trail::recorded_in;
use driftfold_terraform::Inventory;

use super::Account;

impl Account {
    /// The newest come first. Returns how many were left for another time, as CloudTrail takes two calls a second.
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
        let questions: Vec<_> = questions.collect();
        for (model_type, identifier, names) in questions.iter().take(most) {
            let (region, mut creator) = (session.region(recorded_in(model_type, &inventory.read_in)), None);
            for name in names {
                if creator.is_none() {
                    creator = region.creator_of(name, model_type).await?;
                }
            }
            inventory.set_creator(model_type, identifier, creator, Utc::now());
        }
        Ok(questions.len().saturating_sub(most))
    }
}
