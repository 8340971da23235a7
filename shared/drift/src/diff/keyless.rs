//! Without the right mask key, what is masked is a gap. It is never drift, and never clean.

use std::collections::BTreeSet;

use driftfold_masking::{MaskKey, holds_mask, holds_unreadable_mask};
use driftfold_model::path::top_property;
use driftfold_model::{Finding, Gap, GapReason, Tier};
use serde_json::{Value, json};

use crate::baseline::ResourceBaseline;
use crate::stack::Resource;

/// The parts of one resource whose masks cannot be compared.
#[derive(Default)]
pub(super) struct Unreadable<'a> {
    /// Its physical id is among them, so nothing is known to be of this resource.
    pub has_id: bool,
    properties: BTreeSet<&'a str>,
    child_types: BTreeSet<&'a str>,
    is_recorded: bool,
}

impl<'a> Unreadable<'a> {
    /// `recorded` is the baseline's entry under the resource's logical id.
    pub fn of(resource: &'a Resource, recorded: Option<&'a ResourceBaseline>) -> Self {
        let mut parts = Self { is_recorded: recorded.is_some(), ..Self::default() };
        // A live value may be written to look like such a mask, so it counts only where the key is missing.
        if resource.spec.mask_key.is_missing() {
            let read = &resource.read;
            parts.has_id = holds_unreadable_mask(&json!(read.physical_id));
            parts.properties.extend(read.live.iter().flat_map(unreadable_properties));
            let listings = read.children.iter().filter(|(_, listing)| holds_unreadable_mask(&json!(listing)));
            parts.child_types.extend(listings.map(|(type_name, _)| type_name.as_str()));
        }
        if let Some(recorded) = recorded.filter(|recorded| recorded.is_under_another_key) {
            parts.has_id |= holds_mask(&json!(recorded.physical_id));
            parts.properties.extend(unreadable_properties(&recorded.live));
            let kept = recorded.kept.iter().filter(|(_, value)| holds_mask(value));
            parts.properties.extend(kept.map(|(path, _)| top_property(path)));
            let children = recorded.children.iter().filter(|(_, children)| holds_mask(&json!(children)));
            parts.child_types.extend(children.map(|(type_name, _)| type_name.as_str()));
        }
        parts
    }

    /// Whether the finding rests on a mask that could not be compared.
    pub fn depends_on_mask(&self, finding: &Finding) -> bool {
        let is_among = match finding.parent_logical_id {
            Some(_) => self.child_types.contains(finding.resource_type.as_str()),
            None => self.properties.contains(finding.property()),
        };
        let shown =
            || json!([finding.desired, finding.actual, finding.physical_id, finding.path, finding.construct_path]);
        is_among && holds_mask(&shown()) || !finding.tier.is_drift() && finding.actual.iter().any(holds_unreadable_mask)
    }

    pub fn gaps(&self) -> impl Iterator<Item = Finding> {
        let properties = self.properties.iter().map(|name| Finding { path: (*name).to_owned(), ..self.gap() });
        let children =
            self.child_types.iter().map(|name| Finding { child_type: Some((*name).to_owned()), ..self.gap() });
        properties.chain(children)
    }

    pub fn gap(&self) -> Finding {
        let gap = Gap::new(GapReason::MaskKey, format!("set ${} to the key of this store", MaskKey::VARIABLE));
        let (note, watched) = (Some(gap.to_string()), self.is_recorded);
        Finding { tier: Tier::Skipped, gap: Some(gap.reason), note, watched, ..Finding::default() }
    }
}

fn unreadable_properties(model: &Value) -> impl Iterator<Item = &str> {
    let properties = model.as_object().into_iter().flatten();
    properties.filter(|(_, value)| holds_unreadable_mask(value)).map(|(name, _)| name.as_str())
}
