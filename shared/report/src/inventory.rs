//! `driftfold inventory`, for a terminal and as JSON. Fields may be added to the JSON, never removed.

use std::fmt::{self, Display, Formatter};

use chrono::{DateTime, Utc};
use driftfold_inventory::account::{Listing, Resource, Share};
use driftfold_model::text::TerminalSafe;
use driftfold_model::{GapReason, Manager, Severity, Target, Tool};
use serde::Serialize;
use serde_json::{Value, json};

use crate::text::BOLD;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct InventoryReport<'a> {
    summary: Summary,
    resources: Vec<Row<'a>>,
    coverage_gaps: Vec<CoverageGap<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Summary {
    total: usize,
    #[serde(flatten)]
    share: Share,
    percent_managed: Option<usize>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Row<'a> {
    id: &'a str,
    #[serde(rename = "type")]
    type_name: &'a str,
    account: &'a str,
    region: &'a str,
    managed_by: Value,
    evidence: String,
    first_seen: DateTime<Utc>,
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<&'a String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    created_by: Option<&'a String>,
    /// Cloud Control's, where that is not the id.
    #[serde(skip_serializing_if = "Option::is_none")]
    identifier: Option<&'a String>,
    /// Only an unmanaged resource has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    severity: Option<Severity>,
    /// A record or an ignore rule covers its being unmanaged.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    accepted: bool,
}

#[derive(Serialize)]
struct CoverageGap<'a> {
    account: &'a str,
    region: &'a str,
    #[serde(rename = "type", skip_serializing_if = "Option::is_none")]
    type_name: Option<&'a String>,
    reason: GapReason,
    detail: String,
}

impl<'a> InventoryReport<'a> {
    /// The summary counts every resource, also with `only_unmanaged`.
    pub fn new(
        listings: &'a [Listing],
        only_unmanaged: bool,
        is_accepted: impl Fn(&Target, &Resource) -> bool,
    ) -> Self {
        let all = || listings.iter().flat_map(|listing| listing.resources.iter().map(|it| (&listing.target, it)));
        let share: Share = all().map(|(_, resource)| Share::of(resource)).sum();
        let shown = all().filter(|(_, resource)| !only_unmanaged || resource.manager == Manager::Nobody);
        let gaps = listings.iter().flat_map(|Listing { target, gaps, .. }| {
            let Target { account, region, .. } = target;
            gaps.iter().map(move |(type_name, gap)| CoverageGap {
                account,
                region,
                type_name: type_name.as_ref(),
                reason: gap.reason,
                detail: gap.to_string(),
            })
        });
        Self {
            summary: Summary { total: share.total(), share, percent_managed: share.percent_managed() },
            resources: shown
                .map(|(target, it)| Row::of(target, it, it.manager == Manager::Nobody && is_accepted(target, it)))
                .collect(),
            coverage_gaps: gaps.collect(),
        }
    }

    pub fn has_gaps(&self) -> bool {
        !self.coverage_gaps.is_empty() || self.summary.share.unknown > 0
    }

    /// Of the unmanaged resources that nobody has accepted.
    pub fn worst_severity(&self) -> Option<Severity> {
        self.resources.iter().filter(|row| !row.accepted).filter_map(|row| row.severity).max()
    }
}

impl<'a> Row<'a> {
    fn of(target: &'a Target, resource: &'a Resource, accepted: bool) -> Self {
        Self {
            id: &resource.id,
            type_name: &resource.type_name,
            account: &target.account,
            region: &target.region,
            managed_by: match &resource.manager {
                Manager::Stack { tool, .. } => json!(tool),
                Manager::Terraform { .. } => json!(Tool::Terraform),
                Manager::Aws { .. } | Manager::Controller { .. } => json!("aws"),
                Manager::Nobody => json!("none"),
                Manager::Unknown(_) => json!("unknown"),
            },
            evidence: evidence(resource),
            first_seen: resource.first_seen,
            owner: resource.owner.as_ref(),
            created_by: resource.created_by.as_ref().and_then(|by| by.actor.as_ref()),
            identifier: Some(&resource.identifier).filter(|identifier| **identifier != resource.id),
            severity: (resource.manager == Manager::Nobody).then_some(resource.severity),
            accepted,
        }
    }
}

/// A clause, such as `the stack resource shop/Orders manages it`.
pub fn evidence(resource: &Resource) -> String {
    match (&resource.manager, &resource.parent) {
        (Manager::Stack { resource: owner, .. }, _) if resource.is_of_sam => {
            format!("the SAM stack resource {owner} manages it")
        }
        (Manager::Stack { resource: owner, .. }, _) => format!("the stack resource {owner} manages it"),
        (Manager::Terraform { address, label }, _) => format!("{address} in the state \"{label}\" manages it"),
        (Manager::Aws { maker }, _) => format!("{maker} made it"),
        (Manager::Controller { parent }, _) => format!("AWS keeps it for {parent}"),
        (Manager::Nobody, Some(parent)) => {
            format!("AWS made it for {}:{}, which no code has", parent.type_name, parent.name)
        }
        (Manager::Nobody, None) => "no stack or state has it".to_owned(),
        (Manager::Unknown(gap), _) if gap.detail.is_empty() => gap.to_string(),
        (Manager::Unknown(gap), _) => gap.detail.clone(),
    }
}

impl Display for InventoryReport<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let place = |row: &Row| format!("{} ({} {})", row.type_name, row.account, row.region);
        for rows in self.resources.chunk_by(|one, other| place(one) == place(other)) {
            writeln!(out, "{BOLD}{}{BOLD:#}", TerminalSafe(&place(&rows[0])))?;
            for row in rows {
                let people = [("owner", row.owner), ("made by", row.created_by)].into_iter();
                let people: String = people.filter_map(|(role, name)| Some(format!("; {role} {}", name?))).collect();
                let (manager, accepted) =
                    (row.managed_by.as_str().unwrap_or_default(), if row.accepted { "; accepted" } else { "" });
                writeln!(
                    out,
                    "  {manager:<14}  {}",
                    TerminalSafe(&format!("{}  ({}{people}{accepted})", row.id, row.evidence))
                )?;
            }
        }
        for CoverageGap { account, region, type_name, detail, .. } in &self.coverage_gaps {
            let what = type_name.map(|name| format!("{name} ")).unwrap_or_default();
            writeln!(out, "{}", TerminalSafe(&format!("gap: {what}({account} {region}): {detail}")))?;
        }
        let Summary { total, share: Share { managed, aws, unmanaged, unknown }, percent_managed } = self.summary;
        let percent = percent_managed.map(|percent| format!(" ({percent}%)")).unwrap_or_default();
        write!(
            out,
            "{total} resource(s): {managed} under code{percent}, {aws} made by AWS, {unmanaged} unmanaged, {unknown} unknown; {} gap(s)",
            self.coverage_gaps.len()
        )
    }
}
