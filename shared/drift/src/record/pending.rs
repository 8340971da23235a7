//! The values that came with a deploy, while CloudTrail has yet to show that nobody set them by hand.

use std::collections::HashSet;

use driftfold_model::Attribution;

use super::{Proposal, place_of};
use crate::baseline::{Baseline, Pending};

impl Baseline {
    /// By logical id.
    pub fn pending(&self) -> impl Iterator<Item = (&String, &Pending)> {
        self.resources.iter().filter_map(|(id, resource)| Some((id, resource.pending.as_ref()?)))
    }

    /// Takes the values in, as they were read after the deploy. Does nothing if something else is pending by now.
    pub fn accept_pending(&mut self, logical_id: &str, pending: &Pending, attribution: &Attribution) {
        let Some(resource) = self.resources.get_mut(logical_id) else { return };
        if resource.pending.take_if(|ours| ours == pending).is_none() {
            return;
        }
        for finding in &pending.findings {
            self.accepted.insert(place_of(finding), attribution.clone());
            if finding.parent_logical_id().is_none() {
                resource.accept(&finding.path);
            } else if let Some(children) = resource.children.get_mut(&finding.resource.resource_type)
                && let Some((id, model)) = finding.resource.physical_id.clone().zip(finding.actual().cloned())
            {
                children.unrecorded.remove(&id);
                children.models.insert(id, model);
            }
        }
    }

    /// Leaves the values as potential drift for good.
    pub fn reject_pending(&mut self, logical_id: &str, pending: &Pending) {
        if let Some(resource) = self.resources.get_mut(logical_id) {
            resource.pending.take_if(|ours| ours == pending);
        }
    }

    /// What was pending, and is still there and not accepted, goes on waiting.
    pub(super) fn keep_pending(&mut self, previous: Option<&Self>, declined: &[Proposal]) {
        let standing: HashSet<_> = declined.iter().map(|it| (&it.finding.id, it.finding.actual())).collect();
        for (logical_id, pending) in previous.into_iter().flat_map(Self::pending) {
            // An entry that has it still was carried over unread.
            let Some(resource) = self.resources.get_mut(logical_id).filter(|it| it.pending.is_none()) else { continue };
            let mut pending = pending.clone();
            pending.findings.retain(|finding| standing.contains(&(&finding.id, finding.actual())));
            resource.pending = Some(pending).filter(|pending| !pending.findings.is_empty());
        }
    }
}
