//! What a stack's resources looked like when someone accepted them.

pub mod redeploy;

use std::collections::{BTreeMap, BTreeSet};

use chrono::{DateTime, Utc};
use driftfold_masking::MaskKey;
use driftfold_model::path::{select, top_property};
use driftfold_model::{Attribution, Finding, StackId};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use self::redeploy::Redeploy;
use crate::stack::Resource;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Baseline {
    pub stack: StackId,
    pub recorded_at: DateTime<Utc>,
    #[serde(default)]
    pub recorded_by: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Who accepted each value, by `LOGICAL_ID.PATH`. A later record leaves an earlier signature alone.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub accepted: BTreeMap<String, Attribution>,
    pub resources: BTreeMap<String, ResourceBaseline>,
    /// The resources that the stack had, and of which nothing is held. `None` in a baseline that does not say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub uncovered: Option<BTreeSet<String>>,
    /// For each type, the top-level properties that it had then. One that AWS adds later is not confirmed drift.
    pub known_properties: BTreeMap<String, Vec<String>>,
}

/// Both sides are kept, so that a later version can tell what was undeclared under its own rules.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ResourceBaseline {
    pub resource_type: String,
    pub physical_id: Option<String>,
    /// As in the read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deployed_at: Option<DateTime<Utc>>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub references: BTreeMap<String, String>,
    pub declared: Value,
    /// The whole normalised read, folded values included.
    pub live: Value,
    /// The read-only values by which CloudTrail names it, which `live` lacks. They tell who deleted it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub names: Vec<String>,
    /// Values from an earlier record that stand in place of what `live` has at their paths.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub kept: BTreeMap<String, Value>,
    /// Paths in `live` that nobody accepted.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unrecorded: BTreeSet<String>,
    /// The same, for values that a deploy may have set. They are potential drift however harmless they look.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unvouched: BTreeSet<String>,
    /// Paths in `kept` whose value a deploy may have removed, so that a revert must not bring it back.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub outdated: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pending: Option<Pending>,
    /// It is made from another tool's baseline and today's read, so it says nothing of declared values.
    #[serde(skip)]
    pub is_rebuilt: bool,
    /// Its masks cannot be compared with those of the read.
    #[serde(skip)]
    pub is_under_another_key: bool,
    /// Paths in `live` that had appeared since an earlier record, and were not accepted. They stay confirmed drift.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub appeared: BTreeSet<String>,
    /// For each tag property, the keys that came from the stack's tags.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub stack_tags: BTreeMap<String, BTreeSet<String>>,
    /// For each child type that was listed in full, so that a new child is confirmed drift.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub children: BTreeMap<String, RecordedChildren>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct RecordedChildren {
    /// The added children that were accepted, by identifier.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub models: BTreeMap<String, Value>,
    /// Those that were there and not accepted, or that a template declared.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub unrecorded: BTreeSet<String>,
}

impl Baseline {
    /// A stack that is made again under its name has another id. One that is known by name alone has none.
    pub fn is_of(&self, stack: &StackId) -> bool {
        let uuid = |stack: &StackId| stack.id.splitn(3, '/').nth(2).map(str::to_owned);
        uuid(&self.stack).zip(uuid(stack)).is_none_or(|(ours, theirs)| ours == theirs)
    }

    /// For a check whose masks have another key than the baseline's. Its own masks become unreadable.
    pub fn under_another_key(self) -> Self {
        let mut document = serde_json::json!(self);
        MaskKey::missing("").rekey(&mut document, None);
        let mut baseline = Self::deserialize(document).unwrap_or(self);
        baseline.resources.values_mut().for_each(|entry| entry.is_under_another_key = true);
        baseline
    }

    /// Whether the resource, of which nothing is held, came since the baseline was made.
    pub(crate) fn is_older_than(&self, resource: &Resource) -> bool {
        self.resources.contains_key(&resource.logical_id)
            || match &self.uncovered {
                Some(uncovered) => !uncovered.contains(&resource.logical_id),
                None => resource.read.deployed_at > Some(self.recorded_at),
            }
    }

    /// Whether a deploy has touched the resource since its entry was made, or may have.
    pub fn is_behind(&self, resource: &Resource) -> bool {
        self.of(resource).is_some_and(|recorded| self.redeploy(resource, recorded).has_touched)
    }

    /// Every deploy until then is in the entry.
    pub fn deployed_at(&self, recorded: &ResourceBaseline) -> DateTime<Utc> {
        recorded.deployed_at.unwrap_or(self.recorded_at)
    }

    pub(crate) fn redeploy(&self, resource: &Resource, recorded: &ResourceBaseline) -> Redeploy {
        Redeploy::new(resource, recorded, resource.read.deployed_at > Some(self.deployed_at(recorded)))
    }

    /// The entry, for a baseline whose `recorded_at` is later.
    pub(crate) fn carried_over(&self, resource: &Resource) -> Option<ResourceBaseline> {
        let mut recorded = self.resources.get(&resource.logical_id)?.clone();
        recorded.deployed_at = recorded.deployed_at.or(resource.read.deployed_at.map(|it| it.min(self.recorded_at)));
        Some(recorded)
    }

    /// A replaced resource has no baseline.
    pub fn of(&self, resource: &Resource) -> Option<&ResourceBaseline> {
        self.resources.get(&resource.logical_id).filter(|recorded| {
            recorded.resource_type == resource.spec.type_name && recorded.physical_id == resource.read.physical_id
        })
    }

    pub(crate) fn known_properties(&self, resource: &Resource) -> Option<&[String]> {
        self.known_properties.get(&resource.spec.type_name).map(Vec::as_slice).filter(|names| !names.is_empty())
    }

    /// Whether the two differ in anything but their signatures.
    pub fn differs_from(&self, other: &Self) -> bool {
        (&self.stack, &self.resources, &self.uncovered, &self.known_properties)
            != (&other.stack, &other.resources, &other.uncovered, &other.known_properties)
    }
}

impl ResourceBaseline {
    /// Whether anything was recorded of this top-level property, if only a tag from the stack.
    pub fn has_value_in(&self, property: &str) -> bool {
        self.live.get(property).is_some_and(|value| !driftfold_model::value::is_empty(value))
            || self.stack_tags.contains_key(property)
            || self.kept.keys().any(|path| top_property(path) == property)
    }

    /// Whether the top-level property could be read when the entry was made.
    pub(crate) fn has_read(&self, property: &str) -> bool {
        !self.unrecorded.contains(property) || self.live.get(property).is_some()
    }

    /// Whether the resource had this very value, or this absence, with no declaration and not as drift.
    pub(crate) fn was_undeclared(&self, path: &str, value: Option<&Value>) -> bool {
        let is_drift = self.appeared.contains(path) || self.kept.contains_key(path);
        !is_drift && select(&self.declared, path).is_empty() && select(&self.live, path).pop() == value
    }
}

/// Of one resource. Its findings are potential drift until they are settled.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    /// A write by hand between the two could have set them.
    pub since: DateTime<Utc>,
    pub until: DateTime<Utc>,
    pub findings: Vec<Finding>,
}
