//! What a scan reports.

mod delta;
mod json;
mod kind;
mod tier;

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use self::delta::{ArrayDelta, ChangedElement, Element};
pub use self::json::FindingJson;
pub use self::kind::{Certainty, FindingKind, Skipped, UndeclaredValue, Values};
pub use self::tier::{Severity, Tier};
use crate::attribution::{ChangedBy, Decision};
use crate::gap::GapReason;
use crate::path::{is_within, top_property};
use crate::resource::ResourceRef;
use crate::target::Target;
use crate::unknown::Unknown;
use crate::value::Hasher;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "FindingJson", into = "FindingJson")]
pub struct Finding {
    /// The same in every run, for as long as the finding is about the same place.
    pub id: String,
    pub resource: ResourceRef,
    /// Empty for the whole resource.
    pub path: String,
    /// The entry, where `path` is a key/value list.
    pub attribute_key: Option<String>,
    /// What cdkrd's ignore rules call it: an added resource's logical id, or else the path.
    pub aliases: Vec<String>,
    pub kind: FindingKind,
    pub severity: Severity,
    pub note: Option<String>,
    /// When the service first saw it.
    pub opened_at: Option<DateTime<Utc>>,
    pub changed_by: Option<ChangedBy>,
    /// Set for one that is ignored, or was resolved by a record.
    pub decision: Option<Decision>,
    /// By a tag of its resource.
    pub team: Option<String>,
}

impl Finding {
    pub fn new(kind: impl Into<FindingKind>, path: impl Into<String>) -> Self {
        Self { kind: kind.into(), path: path.into(), ..Self::default() }
    }

    pub fn with_note(self, note: impl Into<String>) -> Self {
        Self { note: Some(note.into()), ..self }
    }

    pub fn with_certainty(mut self, certainty: Certainty) -> Self {
        self.kind.set_certainty(certainty);
        self
    }

    pub fn with_values(mut self, change: impl FnOnce(&mut Values)) -> Self {
        if let Some(values) = self.kind.values_mut() {
            change(values);
        }
        self
    }

    /// Changes what only an undeclared value has.
    pub fn with_undeclared(mut self, change: impl FnOnce(&mut UndeclaredValue)) -> Self {
        if let FindingKind::Undeclared(value) = &mut self.kind {
            change(value);
        }
        self
    }

    pub fn tier(&self) -> Tier {
        self.kind.tier()
    }

    pub fn desired(&self) -> Option<&Value> {
        self.kind.values()?.desired.as_ref()
    }

    pub fn actual(&self) -> Option<&Value> {
        self.kind.values()?.actual.as_ref()
    }

    pub fn hint(&self) -> Option<&String> {
        self.kind.values()?.hint.as_ref()
    }

    pub fn is_redacted(&self) -> bool {
        self.kind.values().is_some_and(|values| values.redacted)
    }

    /// Also under an ignore rule.
    pub fn undeclared(&self) -> Option<&UndeclaredValue> {
        if let FindingKind::Undeclared(value) = self.kind.unignored() { Some(value) } else { None }
    }

    pub fn array_delta(&self) -> Option<&ArrayDelta> {
        self.undeclared()?.array_delta.as_ref()
    }

    pub fn deployed_since(&self) -> bool {
        self.undeclared().is_some_and(|value| value.deployed_since)
    }

    /// The rule that folded the value.
    pub fn rule(&self) -> Option<&String> {
        if let FindingKind::Folded { rule, .. } = &self.kind { Some(rule) } else { None }
    }

    /// Why a skipped resource was not read.
    pub fn gap(&self) -> Option<GapReason> {
        if let FindingKind::Skipped(skipped) = &self.kind { skipped.reason } else { None }
    }

    pub fn child_type(&self) -> Option<&String> {
        if let FindingKind::Skipped(skipped) = &self.kind { skipped.child_type.as_ref() } else { None }
    }

    pub fn parent_logical_id(&self) -> Option<&String> {
        self.resource.parent.as_ref().map(|parent| &parent.logical_id)
    }

    pub fn model_read_failed(&self) -> bool {
        matches!(
            self.kind.unignored(),
            FindingKind::Added { model_read_failed: true, .. }
                | FindingKind::Skipped(Skipped { model_read_failed: true, .. })
        )
    }

    /// Whether the baseline holds what the template does not tell, or what could not be read.
    pub fn is_watched(&self) -> bool {
        matches!(
            self.kind,
            FindingKind::Unreturned { watched: true, .. }
                | FindingKind::Unresolved { watched: true, .. }
                | FindingKind::Skipped(Skipped { watched: true, .. })
        )
    }

    pub fn is_drift(&self) -> bool {
        self.tier().is_drift()
    }

    pub fn is_confirmed(&self) -> bool {
        self.is_drift() && !self.is_potential()
    }

    pub fn is_potential(&self) -> bool {
        self.kind.certainty() != Certainty::Confirmed
    }

    pub fn is_pending(&self) -> bool {
        self.kind.certainty() == Certainty::Pending
    }

    /// Something that was not read, and could be. A custom resource has nothing to read.
    pub fn is_coverage_gap(&self) -> bool {
        use GapReason::{CustomResource, New, NothingToRead, StaleBaseline};
        self.tier() == Tier::Skipped
            && !matches!(self.gap(), Some(CustomResource | NothingToRead | New | StaleBaseline))
    }

    /// Something that was read, and that the baseline cannot vouch for.
    pub fn is_stale(&self) -> bool {
        self.gap() == Some(GapReason::StaleBaseline)
    }

    /// A live value that neither the template nor a baseline could be compared with.
    pub fn is_uncompared(&self) -> bool {
        matches!(self.kind, FindingKind::Unresolved { watched: false, .. })
    }

    /// Whether drift could hide behind it, so that nothing may be called clean beside it.
    pub fn is_gap(&self) -> bool {
        self.is_coverage_gap() || self.is_stale() || self.is_uncompared()
    }

    /// The logical id of the template's resource that it is about: for an added one, its parent's.
    pub fn owner(&self) -> &str {
        self.parent_logical_id().unwrap_or(&self.resource.logical_id)
    }

    /// Whether the two say the same of the same place.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.id == other.id
            && self.resource.physical_id == other.resource.physical_id
            && (self.desired(), self.actual()) == (other.desired(), other.actual())
    }

    /// Whether this is a gap that could hide the other finding.
    pub fn hides(&self, other: &Self) -> bool {
        let FindingKind::Skipped(skipped) = &self.kind else { return false };
        let is_parent = other.parent_logical_id() == Some(&self.resource.logical_id);
        let is_same_resource = other.resource.logical_id == self.resource.logical_id;
        match (&skipped.child_type, self.path.as_str()) {
            (_, path) if self.is_stale() => !path.is_empty() && is_same_resource && other.path == path,
            (Some(type_name), _) => is_parent && other.resource.resource_type == *type_name,
            (None, "") => is_parent || is_same_resource,
            (None, _) => is_same_resource && other.property() == self.property(),
        }
    }

    /// Whether this is a value at or above the other finding, which a later check may be able to compare.
    pub(crate) fn leaves_uncompared(&self, other: &Self) -> bool {
        matches!(self.kind, FindingKind::Unreturned { write_only: false, .. } | FindingKind::Unresolved { .. })
            && !self.note.as_deref().is_some_and(Unknown::is_label_of_lasting)
            && self.resource.logical_id == other.resource.logical_id
            && is_within(&other.path, &self.path)
    }

    /// Makes a gap of something that was seen, and cannot be judged.
    pub fn skip(&mut self, skipped: Skipped, note: String) {
        let values = self.kind.values_mut().map(std::mem::take).unwrap_or_default();
        self.kind = Skipped { values, ..skipped }.into();
        self.severity = Severity::Info;
        self.note = Some(note);
    }

    /// The top-level property that the finding is in.
    pub fn property(&self) -> &str {
        top_property(&self.path)
    }

    /// The path, with the key when the finding is about one entry of a key/value list.
    pub fn full_path(&self) -> String {
        match &self.attribute_key {
            Some(key) => format!("{}[{key}]", self.path),
            None => self.path.clone(),
        }
    }

    /// `Queue.VisibilityTimeout`: what a report prints and an ignore rule matches.
    pub fn label(&self, stack_name: &str) -> String {
        joined(self.resource.label(stack_name), &self.full_path())
    }

    pub fn assign_id(&mut self, target: &Target) {
        // Two children of different types may have one identifier.
        let own_type = self.resource.parent.as_ref().map(|_| &self.resource.resource_type);
        let mut hasher = Hasher::default();
        for part in [&target.account, &target.region, &target.name, &self.resource.logical_id] {
            hasher.add(part.as_bytes());
            hasher.add(b"\n");
        }
        match self.child_type().or(own_type) {
            Some(type_name) => hasher.add(type_name.as_bytes()),
            None if self.attribute_key.is_none() => hasher.add(self.path.as_bytes()),
            None => hasher.add(self.full_path().as_bytes()),
        }
        // Such a gap may stand beside potential drift in the same place.
        if self.is_stale() {
            hasher.add(b"\nstale");
        }
        self.id = hasher.short_hex(16);
    }
}

pub fn joined(resource: &str, path: &str) -> String {
    if path.is_empty() { resource.to_owned() } else { format!("{resource}.{path}") }
}
