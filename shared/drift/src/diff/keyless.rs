//! Without the right mask key, what is masked is a gap. It is never drift, and never clean.

use std::collections::BTreeSet;

use driftfold_masking::{MaskKey, holds_mask, holds_unreadable_mask};
use driftfold_model::finding::Skipped;
use driftfold_model::path::top_property;
use driftfold_model::{Finding, Gap, GapReason};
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
        let is_among = match finding.parent_logical_id() {
            Some(_) => self.child_types.contains(finding.resource.resource_type.as_str()),
            None => self.properties.contains(finding.property()),
        };
        let shown = || {
            json!([
                finding.desired(),
                finding.actual(),
                finding.resource.physical_id,
                finding.path,
                finding.resource.construct_path
            ])
        };
        is_among && holds_mask(&shown())
            || !finding.is_drift() && finding.actual().into_iter().any(holds_unreadable_mask)
    }

    pub fn gaps(&self) -> impl Iterator<Item = Finding> {
        let properties = self.properties.iter().map(|name| self.gap(name, None));
        properties.chain(self.child_types.iter().map(|name| self.gap("", Some(name))))
    }

    pub fn gap(&self, path: &str, child_type: Option<&str>) -> Finding {
        let gap = Gap::new(GapReason::MaskKey, format!("set ${} to the key of this store", MaskKey::VARIABLE));
        let child_type = child_type.map(str::to_owned);
        let skipped = Skipped { child_type, watched: self.is_recorded, ..Skipped::because(gap.reason) };
        Finding::new(skipped, path).with_note(gap.to_string())
    }
}

fn unreadable_properties(model: &Value) -> impl Iterator<Item = &str> {
    let properties = model.as_object().into_iter().flatten();
    properties.filter(|(_, value)| holds_unreadable_mask(value)).map(|(name, _)| name.as_str())
}
