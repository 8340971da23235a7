//! The unmanaged resources that are no news, and the findings about the others.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use chrono::{DateTime, NaiveDate, Utc};
use driftfold_model::finding::{Skipped, Values};
use driftfold_model::{Attribution, Certainty, Finding, FindingKind, Manager, ResourceRef, Scan, Target, Trigger};
use serde::{Deserialize, Serialize};

use super::{Listing, Resource, Share};

const MAX_DAYS: usize = 400;

/// Of one account and region. Resources are named by their keys.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
pub struct InventoryBaseline {
    /// Those that have been listed before.
    types: BTreeSet<String>,
    /// What was there when its type was first listed.
    existing: BTreeSet<String>,
    /// What someone has accepted since.
    pub recorded: BTreeMap<String, Attribution>,
    /// The last count of each day.
    pub shares: BTreeMap<NaiveDate, Share>,
}

impl InventoryBaseline {
    pub fn name(target: &Target) -> String {
        format!("{}-{}", target.account, target.region)
    }

    /// Takes in the types that are listed for the first time, and forgets what is gone or managed.
    pub fn follow(&mut self, listing: &Listing, now: DateTime<Utc>) {
        let open = || listing.resources.iter().filter(|resource| resource.may_be_unmanaged());
        let is_first_listing =
            |it: &&Resource| listing.types.contains(&it.type_name) && !self.types.contains(&it.type_name);
        let first: Vec<String> = open().filter(is_first_listing).map(Resource::key).collect();
        self.existing.extend(first);
        self.types.extend(listing.types.iter().cloned());
        // They are listed for the first time again when the account's last state goes.
        self.types.retain(|type_name| !listing.left_to_terraform.contains(type_name));

        let open: HashSet<String> = open().map(Resource::key).collect();
        let may_be_open = |key: &String| open.contains(key) || !listing.types.contains(type_of(key));
        self.existing.retain(may_be_open);
        self.recorded.retain(|key, _| may_be_open(key));

        self.shares.insert(now.date_naive(), listing.resources.iter().map(Share::of).sum());
        while self.shares.len() > MAX_DAYS {
            self.shares.pop_first();
        }
    }

    pub fn scan(&self, listing: &Listing, checked_at: DateTime<Utc>) -> Scan {
        let news = listing.resources.iter().filter(|resource| self.is_news(resource));
        Scan {
            findings: news.map(|resource| resource.finding(&listing.target)).collect(),
            resources: listing.resources.len(),
            baseline: true,
            ..Scan::new(listing.target.clone(), Trigger::Inventory, checked_at)
        }
    }

    /// What AWS made for a parent is told with that parent, or not at all.
    pub fn is_news(&self, resource: &Resource) -> bool {
        let is_known = |key: String| self.existing.contains(&key) || self.recorded.contains_key(&key);
        resource.may_be_unmanaged()
            && resource.parent.is_none()
            && self.types.contains(&resource.type_name)
            && !is_known(resource.key())
    }
}

/// `AWS::IAM::Role`, of `AWS::IAM::Role:admin`.
fn type_of(key: &str) -> &str {
    key.match_indices(':').nth(4).map_or(key, |(end, _)| &key[..end])
}

impl Resource {
    /// An unknown manager is a gap, which keeps an earlier finding open.
    pub fn finding(&self, target: &Target) -> Finding {
        let mut finding = match &self.manager {
            Manager::Unknown(gap) => Finding::new(Skipped::because(gap.reason), "").with_note(gap.to_string()),
            _ => {
                let kind = FindingKind::Added {
                    values: Values::default(),
                    certainty: Certainty::Confirmed,
                    model_read_failed: false,
                };
                Finding {
                    severity: self.severity,
                    note: self.owner.as_ref().map(|owner| format!("its owner is {owner}")),
                    changed_by: self.created_by.clone(),
                    team: self.owner.clone(),
                    ..Finding::new(kind, "")
                }
            }
        };
        finding.resource = ResourceRef {
            physical_id: Some(self.id.clone()),
            ..ResourceRef::outside_stacks(&self.type_name, &self.identifier)
        };
        finding.assign_id(target);
        finding
    }
}

#[cfg(test)]
mod tests {
    use driftfold_model::{Gap, GapReason, Severity};

    use super::*;

    const ROLE: &str = "AWS::IAM::Role";

    fn listing(roles: &[(&str, Manager)]) -> Listing {
        let role = |(name, manager): &(&str, Manager)| Resource {
            type_name: ROLE.into(),
            id: name.to_string(),
            identifier: name.to_string(),
            names: Vec::new(),
            manager: manager.clone(),
            is_of_sam: false,
            parent: None,
            severity: Severity::Low,
            first_seen: DateTime::UNIX_EPOCH,
            owner: None,
            created_by: None,
        };
        Listing {
            types: [ROLE.into()].into(),
            ..Listing::new("111122223333", "global", roles.iter().map(role).collect())
        }
    }

    fn news(baseline: &mut InventoryBaseline, listing: &Listing) -> Vec<String> {
        baseline.follow(listing, DateTime::UNIX_EPOCH);
        baseline.scan(listing, DateTime::UNIX_EPOCH).open().filter_map(|it| it.resource.physical_id.clone()).collect()
    }

    #[test]
    fn only_what_becomes_unmanaged_after_the_first_listing_is_news() {
        let (baseline, unknown) =
            (&mut InventoryBaseline::default(), Manager::Unknown(Gap::new(GapReason::Denied, "")));
        let first = [("old", Manager::Nobody), ("unread", unknown), ("retained", Manager::stack("shop/Role"))];
        assert!(news(baseline, &listing(&first)).is_empty());
        let later = ["old", "unread", "retained", "new"].map(|name| (name, Manager::Nobody));
        assert_eq!(news(baseline, &listing(&later)), ["new", "retained"]);
    }

    #[test]
    fn a_listing_that_failed_forgets_nothing_and_a_namesake_of_a_deleted_resource_is_news() {
        let (baseline, with_old) = (&mut InventoryBaseline::default(), listing(&[("old", Manager::Nobody)]));
        let failed = Listing { types: BTreeSet::new(), ..listing(&[]) };
        for listing in [&failed, &with_old, &failed, &with_old, &listing(&[])] {
            assert!(news(baseline, listing).is_empty());
        }
        assert_eq!(news(baseline, &with_old), ["old"]);
    }
}
