//! What is said of one resource. These types are the JSON output, so fields may be added but never removed.

use std::collections::HashMap;

use chrono::{DateTime, Utc};
use driftfold_model::{Decision, Finding, GapReason};
use serde::Serialize;

use super::difference::Difference;
use super::matching::MatchedBy;
use super::sides::Live;
use crate::mapping::Mapping;
use crate::owners::Owner;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Status {
    Drifted,
    Unmanaged,
    StateOnly,
    #[default]
    Undetermined,
    Managed,
    ManagedElsewhere,
    AwsDefault,
}

#[derive(Clone, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Row<'a> {
    pub id: String,
    #[serde(rename = "type")]
    pub type_name: &'a str,
    pub account: &'a str,
    pub region: &'a str,
    pub status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub address: Option<&'a str>,
    /// Of the upload that has the address.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matched_by: Option<MatchedBy>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<Difference>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored_diff: Vec<Difference>,
    /// An ignore rule covers its being unmanaged.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub ignored: bool,
    /// One for each of `ignored_diff`, or for `ignored`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored_by: Vec<IgnoredBy>,
    /// It matched, and could not be compared: at all, or in some of `not_compared` for a limit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub drift_unknown: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub not_compared: Vec<String>,
    /// `STACK/LOGICAL_ID`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stack: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(flatten)]
    pub owner: Option<Owner>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub first_seen: Option<DateTime<Utc>>,
    #[serde(skip)]
    pub(crate) live: Option<Live<'a>>,
    /// The type that `type_name` is an alias of, or else the same.
    #[serde(skip)]
    pub mapped_type: &'a str,
    #[serde(skip)]
    pub model_type: &'a str,
    /// The status is the best answer, and not sure enough for an alert or an import block.
    #[serde(skip)]
    pub(crate) is_doubtful: bool,
}

#[derive(Clone, Default, Serialize)]
pub struct IgnoredBy {
    /// It names the rule.
    pub note: Option<String>,
    #[serde(flatten)]
    pub decision: Option<Decision>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct CoverageGap {
    pub account: String,
    /// `None` for what concerns the account's states.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub region: Option<String>,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<String>,
    pub reason: GapReason,
    pub detail: String,
}

impl CoverageGap {
    pub fn is_of_an_unmapped_type(&self) -> bool {
        self.reason == GapReason::Unsupported
            && self.type_name.as_deref().is_some_and(|name| Mapping::of(name).is_none() && !name.contains("::"))
    }
}

impl Status {
    pub const ALL: [Self; 7] = [
        Self::Managed,
        Self::Drifted,
        Self::Unmanaged,
        Self::StateOnly,
        Self::Undetermined,
        Self::ManagedElsewhere,
        Self::AwsDefault,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Managed => "managed",
            Self::Drifted => "drifted",
            Self::Unmanaged => "unmanaged",
            Self::StateOnly => "in state only",
            Self::Undetermined => "undetermined",
            Self::ManagedElsewhere => "managed by CloudFormation",
            Self::AwsDefault => "made by AWS",
        }
    }
}

impl Row<'_> {
    /// `TYPE:ID`, which names it in commands, findings and ignore rules.
    pub fn key(&self) -> String {
        format!("{}:{}", self.type_name, self.id)
    }

    /// By its id, `TYPE:ID`, import id, ARN or address.
    pub fn is_named(&self, name: &str) -> bool {
        let id = name.strip_prefix(self.type_name).and_then(|rest| rest.strip_prefix(':')).unwrap_or(name);
        let is_live = |live: Live| {
            live.import_id().as_deref() == Some(id) || live.view.attributes.get("arn").is_some_and(|arn| arn == id)
        };
        self.id == id || self.address == Some(name) || self.live.is_some_and(is_live)
    }

    /// A limit kept some attributes from being compared, and the others were.
    pub(crate) fn is_partly_compared(&self) -> bool {
        self.drift_unknown && !self.not_compared.is_empty()
    }

    pub fn without_differences(self) -> Self {
        Self { diff: Vec::new(), ignored_diff: Vec::new(), ..self }
    }

    /// No state has it, and it may be one to adopt.
    pub fn is_unclaimed(&self) -> bool {
        self.address.is_none() && matches!(self.status, Status::Unmanaged | Status::Undetermined)
    }

    /// For each row that is a part of a resource, the position of that resource's row.
    pub fn wholes(rows: &[&Self]) -> Vec<Option<usize>> {
        let item = |row: &Self, is_part: bool| {
            row.live.filter(|live| live.mapping.is_part() == is_part).map(|live| std::ptr::from_ref(live.item))
        };
        let wholes: HashMap<_, _> =
            rows.iter().enumerate().filter_map(|(at, row)| Some((item(row, false)?, at))).collect();
        rows.iter().map(|row| wholes.get(&item(row, true)?).copied()).collect()
    }

    /// Its CloudFormation type and identifier, if CloudTrail might yet say who made it.
    pub fn creator_query(&self) -> Option<(&str, &str)> {
        let is_open = self.status == Status::Unmanaged && self.owner.is_none() && !self.ignored;
        let live = self.live.filter(|live| is_open && !live.mapping.is_part() && live.item.needs_creator_lookup())?;
        Some((self.model_type, live.identifier))
    }

    /// Services differ in which of these they give as a resource's name. A part goes by those of its whole, too.
    pub fn cloudtrail_names(&self) -> Vec<String> {
        let of_item = self.live.into_iter().flat_map(|live| live.item.names(live.identifier));
        [self.id.clone()].into_iter().chain(of_item.filter(|name| *name != self.id)).collect()
    }

    /// One of its findings, with CloudFormation's names for the type and the property.
    pub fn as_of_the_model(&self, finding: &Finding) -> Finding {
        let attribute = Mapping::of(self.mapped_type).and_then(|mapping| mapping.attribute(finding.property()));
        let mut of_model = finding.clone();
        self.model_type.clone_into(&mut of_model.resource.resource_type);
        if let Some(attribute) = attribute {
            of_model.path = finding.path.replacen(&attribute.name, &attribute.compared_at, 1);
        }
        of_model
    }

    pub(crate) fn add_note(&mut self, note: &str) {
        self.note = Some(self.note.take().map_or_else(|| note.to_owned(), |earlier| format!("{earlier}; {note}")));
    }
}
