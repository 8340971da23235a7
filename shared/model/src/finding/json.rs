//! A finding in `--json` output, in alerts and in the store. Fields may be added, never removed.

use std::borrow::Cow;

use chrono::{DateTime, Utc};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ArrayDelta, Certainty, Finding, FindingKind, Severity, Skipped, Tier, UndeclaredValue, Values};
use crate::attribution::{ChangedBy, Decision};
use crate::gap::GapReason;
use crate::resource::{ParentRef, ResourceRef};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Finding")]
pub struct FindingJson {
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
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub decision: Option<Decision>,
    /// By a tag of its resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub team: Option<String>,
}

impl JsonSchema for Finding {
    fn schema_name() -> Cow<'static, str> {
        FindingJson::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        FindingJson::json_schema(generator)
    }
}

impl From<Finding> for FindingJson {
    fn from(finding: Finding) -> Self {
        let (unrecorded, pending) = (finding.is_potential(), finding.is_pending());
        let Finding {
            id,
            resource,
            path,
            attribute_key,
            mut kind,
            severity,
            note,
            opened_at,
            changed_by,
            decision,
            team,
            ..
        } = finding;
        let Values { desired, actual, redacted, hint, .. } = kind.values_mut().map(std::mem::take).unwrap_or_default();
        let (parent_logical_id, parent_resource_type) =
            resource.parent.map(|it| (it.logical_id, it.resource_type)).unzip();
        let mut json = Self {
            id,
            tier: kind.tier(),
            severity,
            logical_id: resource.logical_id,
            resource_type: resource.resource_type,
            physical_id: resource.physical_id,
            construct_path: resource.construct_path,
            stack_path: resource.stack_path,
            parent_logical_id,
            parent_resource_type,
            path,
            attribute_key,
            desired,
            actual,
            redacted,
            hint,
            note,
            unrecorded,
            pending,
            opened_at,
            changed_by,
            decision,
            team,
            ..Self::default()
        };
        json.set_kind(kind);
        json
    }
}

impl From<FindingJson> for Finding {
    fn from(mut json: FindingJson) -> Self {
        let kind = json.take_kind(json.tier);
        let resource_type = json.parent_resource_type.unwrap_or_default();
        Self {
            id: json.id,
            resource: ResourceRef {
                logical_id: json.logical_id,
                resource_type: json.resource_type,
                physical_id: json.physical_id,
                construct_path: json.construct_path,
                stack_path: json.stack_path,
                parent: json.parent_logical_id.map(|logical_id| ParentRef { logical_id, resource_type }),
            },
            path: json.path,
            attribute_key: json.attribute_key,
            aliases: Vec::new(),
            kind,
            severity: json.severity,
            note: json.note,
            opened_at: json.opened_at,
            changed_by: json.changed_by,
            decision: json.decision,
            team: json.team,
        }
    }
}

impl FindingJson {
    fn set_kind(&mut self, kind: FindingKind) {
        match kind {
            FindingKind::Deleted => {}
            FindingKind::Added { model_read_failed, .. } => self.model_read_failed = model_read_failed,
            FindingKind::Declared { is_out_of_range, .. } => self.autoscaler_governed = is_out_of_range,
            FindingKind::Undeclared(value) => {
                self.array_delta = value.array_delta;
                (self.loosely_declared, self.deployed_since) = (value.loosely_declared, value.deployed_since);
                (self.nested, self.free_form_key) = (value.nested, value.free_form_key);
            }
            FindingKind::Folded { rule, nested, .. } => (self.rule, self.nested) = (Some(rule), nested),
            FindingKind::Ignored(kind) => {
                self.ignored_from = Some(kind.tier());
                self.set_kind(*kind);
            }
            FindingKind::Unreturned { write_only, watched, .. } => {
                (self.write_only, self.watched) = (write_only, watched)
            }
            FindingKind::Unresolved { watched, .. } => self.watched = watched,
            FindingKind::Skipped(skipped) => {
                (self.gap, self.child_type) = (skipped.reason, skipped.child_type);
                (self.watched, self.model_read_failed) = (skipped.watched, skipped.model_read_failed);
            }
        }
    }

    fn take_values(&mut self) -> Values {
        let values = Values::new(self.desired.take(), self.actual.take());
        Values { redacted: self.redacted, hint: self.hint.take(), ..values }
    }

    fn take_kind(&mut self, tier: Tier) -> FindingKind {
        let certainty = if self.pending { Certainty::Pending } else { Certainty::confirmed_if(!self.unrecorded) };
        let Self { watched, nested, write_only, model_read_failed, .. } = *self;
        match tier {
            Tier::Ignored => {
                // Format 1 did not say what an ignored Terraform finding had been.
                let unsaid = if self.path.is_empty() { Tier::Added } else { Tier::Declared };
                let tier = self.ignored_from.filter(|tier| *tier != Tier::Ignored).unwrap_or(unsaid);
                FindingKind::Ignored(Box::new(self.take_kind(tier)))
            }
            Tier::Deleted => FindingKind::Deleted,
            Tier::Added => FindingKind::Added { values: self.take_values(), certainty, model_read_failed },
            Tier::Declared => {
                FindingKind::Declared { values: self.take_values(), is_out_of_range: self.autoscaler_governed }
            }
            Tier::Undeclared => FindingKind::Undeclared(UndeclaredValue {
                values: self.take_values(),
                certainty,
                array_delta: self.array_delta.take(),
                loosely_declared: self.loosely_declared,
                deployed_since: self.deployed_since,
                nested,
                free_form_key: self.free_form_key,
            }),
            Tier::AtDefault | Tier::Generated => FindingKind::Folded {
                values: self.take_values(),
                rule: self.rule.take().unwrap_or_default(),
                is_default: tier == Tier::AtDefault,
                nested,
            },
            Tier::ReadGap => FindingKind::Unreturned { values: self.take_values(), write_only, watched },
            Tier::Unresolved => FindingKind::Unresolved { values: self.take_values(), watched },
            Tier::Skipped => FindingKind::Skipped(Skipped {
                reason: self.gap,
                values: self.take_values(),
                child_type: self.child_type.take(),
                watched,
                model_read_failed,
            }),
        }
    }
}
