//! What a check reports. These types are the JSON output, so fields may be added but never removed.

use chrono::{DateTime, Utc};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::attribution::ChangedBy;
use crate::gap::GapReason;
use crate::path::{is_within, top_property};
use crate::stack_id::StackId;
use crate::unknown::Unknown;
use crate::value::short_digest;

/// Stands between a parent and an added child in a construct path.
pub const CHILD_MARK: &str = " ▸ ";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Tier {
    Deleted,
    Added,
    Declared,
    Undeclared,
    AtDefault,
    Generated,
    Ignored,
    ReadGap,
    Unresolved,
    #[default]
    Skipped,
}

impl Tier {
    pub fn name(self) -> &'static str {
        match self {
            Self::Deleted => "deleted",
            Self::Added => "added",
            Self::Declared => "declared",
            Self::Undeclared => "undeclared",
            Self::AtDefault => "atDefault",
            Self::Generated => "generated",
            Self::Ignored => "ignored",
            Self::ReadGap => "readGap",
            Self::Unresolved => "unresolved",
            Self::Skipped => "skipped",
        }
    }

    /// The tiers that are listed in full, as against those that a report only counts.
    pub fn is_drift(self) -> bool {
        self <= Self::Undeclared
    }

    /// An undeclared value that a rule has explained.
    pub fn is_folded(self) -> bool {
        matches!(self, Self::AtDefault | Self::Generated)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Severity {
    /// Everything that is not drift.
    #[default]
    Info,
    Low,
    Medium,
    High,
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Info => "info",
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Finding {
    /// The same in every run, for as long as the finding is about the same place.
    pub id: String,
    pub tier: Tier,
    pub severity: Severity,
    pub logical_id: String,
    pub resource_type: String,
    pub path: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub physical_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub construct_path: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub desired: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// Where the live value probably came from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The rule that folded the value.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Potential drift: no baseline says whether the value is intended.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub unrecorded: bool,
    /// Potential drift that is not announced yet, as CloudTrail may still show it to be a deploy's own work.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pending: bool,
    /// The template declares it, in a way that both `desired` and `actual` fit. `desired` is the recorded value.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub loosely_declared: bool,
    /// The baseline holds what the template does not tell, or what could not be read.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub watched: bool,
    /// A deploy may have touched the resource since `desired` was recorded, and may be what removed that value.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub deployed_since: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attribute_key: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub array_delta: Option<ArrayDelta>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub nested: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub free_form_key: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub redacted: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub write_only: bool,
    /// A controller sets this value, and it has left the range that the template gives.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub autoscaler_governed: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ignored_from: Option<Tier>,
    /// Why a skipped resource was not read.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gap: Option<GapReason>,
    /// The gap is in the listing of these children alone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub child_type: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent_logical_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent_resource_type: Option<String>,
    /// An added resource exists, but `actual` is only what its listing said.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub model_read_failed: bool,
    /// The start of `construct_path` that is the stack's own, where that is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack_path: Option<String>,
    /// When the service first saw it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub opened_at: Option<DateTime<Utc>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changed_by: Option<ChangedBy>,
    /// What cdkrd's ignore rules call it: an added resource's logical id, or else the path.
    #[serde(skip)]
    pub aliases: Vec<String>,
    /// Stands for the live value in an ignore rule's hash. Without it `actual` does, in any order of its lists.
    #[serde(skip)]
    pub fingerprint: Option<String>,
}

impl Finding {
    pub fn is_confirmed(&self) -> bool {
        self.tier.is_drift() && !self.unrecorded
    }

    pub fn is_potential(&self) -> bool {
        self.tier.is_drift() && self.unrecorded
    }

    /// Something that was not read, and could be. A custom resource has nothing to read.
    pub fn is_coverage_gap(&self) -> bool {
        use GapReason::{CustomResource, New, NothingToRead, StaleBaseline};
        self.tier == Tier::Skipped && !matches!(self.gap, Some(CustomResource | NothingToRead | New | StaleBaseline))
    }

    /// Something that was read, and that the baseline cannot vouch for.
    pub fn is_stale(&self) -> bool {
        self.gap == Some(GapReason::StaleBaseline)
    }

    /// A live value that neither the template nor a baseline could be compared with.
    pub fn is_uncompared(&self) -> bool {
        self.tier == Tier::Unresolved && !self.watched
    }

    /// Whether drift could hide behind it, so that nothing may be called clean beside it.
    pub fn is_gap(&self) -> bool {
        self.is_coverage_gap() || self.is_stale() || self.is_uncompared()
    }

    /// The logical id of the template's resource that it is about: for an added one, its parent's.
    pub fn owner(&self) -> &str {
        self.parent_logical_id.as_ref().unwrap_or(&self.logical_id)
    }

    /// Whether the two say the same of the same place.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (&self.id, &self.physical_id, &self.desired, &self.actual)
            == (&other.id, &other.physical_id, &other.desired, &other.actual)
    }

    /// Whether this is a gap that could hide the other finding.
    pub fn hides(&self, other: &Self) -> bool {
        let is_parent = other.parent_logical_id.as_ref() == Some(&self.logical_id);
        self.tier == Tier::Skipped
            && match (&self.child_type, self.path.as_str()) {
                (_, path) if self.is_stale() => {
                    !path.is_empty() && other.logical_id == self.logical_id && other.path == path
                }
                (Some(type_name), _) => is_parent && other.resource_type == *type_name,
                (None, "") => is_parent || other.logical_id == self.logical_id,
                (None, _) => other.logical_id == self.logical_id && other.property() == self.property(),
            }
    }

    /// Whether this is a value at or above the other finding, which a later check may be able to compare.
    pub(crate) fn leaves_uncompared(&self, other: &Self) -> bool {
        let is_lasting = self.write_only || self.note.as_deref().is_some_and(Unknown::is_label_of_lasting);
        matches!(self.tier, Tier::ReadGap | Tier::Unresolved)
            && !is_lasting
            && self.logical_id == other.logical_id
            && is_within(&other.path, &self.path)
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

    /// The construct path within the stack, or the logical id where there is none.
    pub fn resource_label(&self, stack_name: &str) -> &str {
        let within = || self.construct_path.as_deref()?.strip_prefix(self.stack_path.as_deref()?)?.strip_prefix('/');
        within().unwrap_or_else(|| self.guessed_label(stack_name))
    }

    /// By the stack's name alone.
    pub fn guessed_label(&self, stack_name: &str) -> &str {
        let Some(full) = self.construct_path.as_deref() else { return &self.logical_id };
        // A stack in a CDK stage is named `Stage-Stack` and has the path `Stage/Stack`.
        let is_stack = |end: &usize| full[..*end].replace('/', "-") == stack_name;
        let own = full.split(CHILD_MARK).next().unwrap_or(full);
        let ends = || own.match_indices('/').map(|(end, _)| end);
        ends().find(is_stack).or_else(|| ends().next()).map_or(full, |end| &full[end + 1..])
    }

    /// `Queue.VisibilityTimeout`: what a report prints and an ignore rule matches.
    pub fn label(&self, stack_name: &str) -> String {
        joined(self.resource_label(stack_name), &self.full_path())
    }

    pub fn assign_id(&mut self, stack: &StackId) {
        // Two children of different types may have one identifier.
        let child_type = self.child_type.as_ref().or(self.parent_logical_id.as_ref().map(|_| &self.resource_type));
        let mut place = child_type.cloned().unwrap_or_else(|| self.full_path());
        // Such a gap may stand beside potential drift in the same place.
        place.extend(self.is_stale().then_some("\nstale"));
        let parts = [&stack.account, &stack.region, &stack.name, &self.logical_id, &place];
        self.id = short_digest(parts.map(String::as_str).join("\n"), 16);
    }
}

pub fn joined(resource: &str, path: &str) -> String {
    if path.is_empty() { resource.to_owned() } else { format!("{resource}.{path}") }
}

/// Which elements of a recorded list changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ArrayDelta {
    pub identity_field: String,
    pub added: Vec<Element>,
    pub changed: Vec<ChangedElement>,
    pub removed: Vec<Element>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub id: String,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ChangedElement {
    pub id: String,
    pub recorded: Value,
    pub actual: Value,
}
