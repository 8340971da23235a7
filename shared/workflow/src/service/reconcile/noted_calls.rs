//! What the calls that events have told of mean for a sync: what to look at, and who did it.

use std::collections::{HashMap, HashSet};

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_model::{Finding, Scan, Target, Tier};
use driftfold_store::Store;
use driftfold_terraform::{Inventory, Row};
use driftfold_tracking::trail::{Agent, Call, ChangeMatcher, names_of};

use crate::error::Error;
use crate::service::changes::Changes;

/// A look this soon after a call may not have seen its effect.
const PROPAGATION: TimeDelta = TimeDelta::minutes(2);

pub(super) struct NotedCalls(Vec<Call>);

impl NotedCalls {
    pub async fn load(store: &Store, target: &Target) -> Result<Self, Error> {
        Ok(Self(store.load::<Changes>(target).await?.map(|changes| changes.calls).unwrap_or_default()))
    }

    /// Makes the next sync read what the calls have named, and list the types that they have made.
    pub fn expire(&self, inventory: &mut Inventory) {
        let changed = inventory.named_items().filter_map(|item| {
            let names = names_of(item.model_type, &item.names);
            let is_unseen = |call: &&Call| item.read_at < Some(call.time + PROPAGATION);
            let is_changed = self.0.iter().filter(is_unseen).any(|call| !call.names.is_disjoint(&names));
            is_changed.then(|| (item.model_type.to_owned(), item.identifier.to_owned()))
        });
        for (model_type, identifier) in changed.collect::<Vec<_>>() {
            inventory.expire_read(&model_type, &identifier);
        }
        for call in &self.0 {
            call.makes.iter().for_each(|model_type| inventory.expire_listing(model_type, call.time + PROPAGATION));
        }
    }

    /// A `Put` also updates, so the oldest call that fits is the one.
    pub fn name_creators(&self, inventory: &mut Inventory) {
        let made = inventory.named_items().filter_map(|item| {
            let of_type = self.0.iter().filter(|call| call.makes.iter().any(|made| made == item.model_type));
            let mut naming = of_type.filter(|call| !call.names.is_disjoint(&names_of(item.model_type, &item.names)));
            let call =
                naming.next_back().filter(|_| inventory.needs_creator_lookup(item.model_type, item.identifier))?;
            Some((item.model_type.to_owned(), item.identifier.to_owned(), call))
        });
        for (model_type, identifier, call) in made.collect::<Vec<_>>() {
            inventory.set_creator(&model_type, &identifier, Some(call), Utc::now());
        }
    }

    /// Names who made each change that is not in `known`. Returns the ids of those that a person made, with no apply
    /// under way since `quiet_since`.
    pub fn name_actors(
        &self,
        scan: &mut Scan,
        rows: &[Row],
        known: &Known,
        quiet_since: DateTime<Utc>,
    ) -> HashSet<String> {
        let rows: HashMap<String, &Row> =
            rows.iter().filter(|_| !self.0.is_empty()).map(|row| (row.key(), row)).collect();
        let is_applying = self.0.iter().any(|call| call.agent == Agent::Terraform && call.time >= quiet_since);
        let mut by_hand = HashSet::new();
        for finding in scan.findings.iter_mut().filter(|it| it.is_drift() && it.changed_by.is_none()) {
            let Some(row) = rows.get(&finding.resource.logical_id).filter(|_| !known.has(finding)) else { continue };
            let matcher = ChangeMatcher::by_names(
                names_of(row.model_type, &row.cloudtrail_names()),
                &row.as_of_the_model(finding),
            );
            let calls =
                || self.0.iter().filter(|call| call.time + PROPAGATION >= known.since && matcher.is_named_by(call));
            finding.changed_by = Some(matcher.best_actor(calls())).filter(|by| by.actor.is_some());
            // Something that is new may yet be claimed by a deploy.
            let is_sure = finding.changed_by.is_some() && finding.tier() != Tier::Added && !is_applying;
            by_hand.extend((is_sure && calls().all(|call| call.agent.is_person())).then(|| finding.id.clone()));
        }
        by_hand
    }
}

/// What was open before a sync.
pub(super) struct Known<'a> {
    pub findings: HashMap<&'a String, &'a Finding>,
    /// An older call is not the cause of a new finding.
    pub since: DateTime<Utc>,
}

impl Known<'_> {
    fn has(&self, finding: &Finding) -> bool {
        self.findings.get(&finding.id).is_some_and(|then| then.is_same_as(finding))
    }
}
