//! Whose an alert is, and the part of it that goes to each destination.

use std::collections::{BTreeMap, BTreeSet};

use driftfold_model::{Finding, Severity, team};
use driftfold_tracking::routes::{AccountInfo, Destination, Routing, Subject};

use super::{Alert, AlertBody};
use crate::links::{FindingLinks, Site};
use crate::sentence;

const SEVERITIES: [Severity; 4] = [Severity::Info, Severity::Low, Severity::Medium, Severity::High];

impl Alert {
    /// With the names and links that the deployment knows of.
    pub fn named(mut self, account_info: AccountInfo, site: Site) -> Self {
        (self.account_info, self.site) = (account_info, site);
        self.team = self.team_of(None).map(str::to_owned);
        self.headline = self.first_line();
        if let AlertBody::Drift(body) | AlertBody::Resolved(body) | AlertBody::Reminder(body) = &mut self.body {
            for finding in body.findings.iter().map(|transition| &transition.finding) {
                if let Some(detail) = body.details.get_mut(&finding.id) {
                    detail.links = FindingLinks::of(finding, &body.target, &self.site);
                }
            }
        }
        self
    }

    pub fn account_name(&self) -> &str {
        self.account_info.name.as_ref().unwrap_or(&self.account)
    }

    /// By the resource's tag, or else the stack's, or else the account's.
    pub fn team_of<'a>(&'a self, finding: Option<&'a Finding>) -> Option<&'a str> {
        let of_stack = || team::of_tags(&self.body.findings()?.tags);
        finding.and_then(|it| it.team.as_deref()).or_else(of_stack).or_else(|| team::of_tags(&self.account_info.tags))
    }

    pub fn headline_of(&self, finding: &Finding) -> String {
        self.target().map(|target| sentence::headline(finding, target, self.account_name())).unwrap_or_default()
    }

    pub fn links_of(&self, finding: &Finding) -> FindingLinks {
        self.target().map(|target| FindingLinks::of(finding, target, &self.site)).unwrap_or_default()
    }

    /// That of its most urgent finding.
    pub fn first_line(&self) -> String {
        let of_findings = self.body.findings().filter(|body| !body.stack_deleted);
        let Some((body, first)) = of_findings.and_then(|body| Some((body, &body.findings.first()?.finding))) else {
            return self.title();
        };
        let tally = body.tally();
        let (line, count) = match &self.body {
            AlertBody::Resolved(_) => (
                format!("RESOLVED: {} in {}", sentence::with_place(first, &body.target), self.account_name()),
                tally.resolved,
            ),
            AlertBody::Reminder(_) => (format!("STILL OPEN, {}", self.headline_of(first)), tally.total()),
            _ => (self.headline_of(first), tally.total()),
        };
        if count > 1 { format!("{line} (and {} more)", count - 1) } else { line }
    }

    pub fn subject_of<'a>(&'a self, finding: Option<&'a Finding>) -> Subject<'a> {
        let stack = match &self.body {
            AlertBody::Expiring(exception) => exception.stack.as_deref(),
            _ => self.target().map(|target| target.name.as_str()),
        };
        Subject {
            account: &self.account,
            account_info: &self.account_info,
            region: self.body.region(),
            stack,
            stack_tags: self.body.findings().map(|body| &body.tags),
            team: self.team_of(finding),
            resource_type: finding.map(|it| it.resource.resource_type.as_str()),
            severity: finding.map_or(self.severity, |it| it.severity),
            kinds: [Some(self.body.kind()), finding.map(|it| it.tier().name())],
        }
    }

    /// Each finding goes to every channel that a route names for it. A test goes everywhere.
    pub fn by_channel(&self, routing: &Routing) -> BTreeMap<String, Self> {
        let part = |channel: &str| {
            Some((channel.to_owned(), self.part_for(&Destination::Slack(channel.to_owned()), routing)?))
        };
        routing.channels().into_iter().filter_map(part).collect()
    }

    /// The names of the `sns:` routes that some part of it goes to.
    pub fn sns_routes<'r>(&self, routing: &'r Routing) -> BTreeSet<&'r str> {
        let routed = routing.all_destinations().filter_map(|destination| match destination {
            Destination::Sns(name) => self.part_for(destination, routing).map(|_| name.as_str()),
            _ => None,
        });
        routed.collect()
    }

    fn part_for(&self, destination: &Destination, routing: &Routing) -> Option<Self> {
        let is_routed = |subject: Subject| routing.destinations(&subject).contains(destination);
        let body = match (&self.body, self.body.findings()) {
            (AlertBody::Test { .. }, _) => self.body.clone(),
            (AlertBody::Summary(weekly), _) => {
                AlertBody::Summary(destination.channel().map_or_else(|| weekly.clone(), |it| weekly.for_channel(it)))
            }
            (whole, Some(body)) => {
                // Of the findings that were omitted, only the severities are known.
                let severities: BTreeSet<Severity> = SEVERITIES
                    .into_iter()
                    .filter(|severity| is_routed(Subject { severity: *severity, ..self.subject_of(None) }))
                    .collect();
                let part =
                    body.narrowed(|finding| is_routed(self.subject_of(Some(finding))), &Vec::from_iter(severities))?;
                if matches!(whole, AlertBody::Reminder(_)) { AlertBody::Reminder(part) } else { part.into() }
            }
            (whole, None) => is_routed(self.subject_of(None)).then(|| whole.clone())?,
        };
        Some(Self { severity: body.severity(), body, ..self.clone() })
    }
}
