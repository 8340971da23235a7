//! Where each finding is to be told.

mod file;
mod parameter;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::str::FromStr;

use driftfold_model::Severity;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

pub use self::file::{Reminders, Routing, RoutingError};
pub use self::parameter::slack_routes;

/// The Slack channel that takes what no route sends to Slack.
pub const DEFAULT_CHANNEL: &str = "default";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub enum Destination {
    /// Each is named by its key in the sink's secret.
    Slack(String),
    PagerDuty(String),
    SecurityHub,
    /// The subscriptions to our topics that filter on this name.
    Sns(String),
    /// Keeps a finding out of the default channel.
    Nowhere,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct AccountInfo {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The path of its organizational unit, such as `Workloads/Prod`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ou: Option<String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub tags: BTreeMap<String, String>,
}

/// Each condition is a list of globs, of which one must fit. An empty list admits everything.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    #[serde(deserialize_with = "file::one_or_more")]
    pub to: Vec<Destination>,
    #[serde(default, deserialize_with = "file::one_or_more")]
    account: Vec<String>,
    #[serde(default, deserialize_with = "file::one_or_more")]
    ou: Vec<String>,
    #[serde(default, deserialize_with = "file::one_or_more")]
    region: Vec<String>,
    #[serde(default, deserialize_with = "file::one_or_more")]
    stack: Vec<String>,
    /// Each is `KEY` or `KEY=GLOB`.
    #[serde(default, deserialize_with = "file::one_or_more")]
    tag: Vec<String>,
    #[serde(default, deserialize_with = "file::one_or_more")]
    team: Vec<String>,
    #[serde(default, rename = "type", deserialize_with = "file::one_or_more")]
    resource_type: Vec<String>,
    #[serde(default, deserialize_with = "file::one_or_more")]
    severity: Vec<Severity>,
    #[serde(default, deserialize_with = "file::one_or_more")]
    kind: Vec<String>,
    /// Its file and line, or its parameter.
    #[serde(skip)]
    pub origin: String,
}

/// What routes go by. A condition on something that it lacks does not hold.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub account: &'a str,
    pub account_info: &'a AccountInfo,
    pub region: Option<&'a str>,
    pub stack: Option<&'a str>,
    pub stack_tags: Option<&'a BTreeMap<String, String>>,
    pub team: Option<&'a str>,
    pub resource_type: Option<&'a str>,
    pub severity: Severity,
    /// The alert's kind, and a finding's tier.
    pub kinds: [Option<&'a str>; 2],
}

impl Route {
    pub fn fits(&self, subject: &Subject) -> bool {
        let AccountInfo { name, ou, tags } = subject.account_info;
        // An OU takes in those below it.
        let units = ou.iter().flat_map(|path| {
            path.match_indices('/').map(|(end, _)| &path[..end]).chain([&**path]).chain(path.split('/'))
        });
        let has_tag = |wanted: &String| {
            let (key, glob) = wanted.split_once('=').unwrap_or((wanted, "*"));
            let value = subject.stack_tags.and_then(|tags| tags.get(key)).or(tags.get(key));
            value.is_some_and(|value| WildMatch::new(glob).matches(value))
        };
        admits(&self.account, name.as_deref().into_iter().chain([subject.account]))
            && admits(&self.ou, units)
            && admits(&self.region, subject.region)
            && admits(&self.stack, subject.stack)
            && admits(&self.team, subject.team)
            && admits(&self.resource_type, subject.resource_type)
            && admits(&self.kind, subject.kinds.into_iter().flatten().flat_map(with_its_cause))
            && (self.tag.is_empty() || self.tag.iter().any(has_tag))
            && (self.severity.is_empty() || self.severity.contains(&subject.severity))
    }
}

fn admits<'v>(globs: &[String], values: impl IntoIterator<Item = &'v str>) -> bool {
    globs.is_empty() || values.into_iter().any(|value| globs.iter().any(|glob| WildMatch::new(glob).matches(value)))
}

impl Routing {
    /// Those of every route that fits. A route that only pages does not keep a finding out of Slack.
    pub fn destinations(&self, subject: &Subject) -> BTreeSet<Destination> {
        let mut all: BTreeSet<Destination> =
            self.routes.iter().filter(|it| it.fits(subject)).flat_map(|it| it.to.clone()).collect();
        if !all.remove(&Destination::Nowhere) && !all.iter().any(|it| it.channel().is_some()) {
            all.insert(Destination::Slack(DEFAULT_CHANNEL.to_owned()));
        }
        all
    }

    pub fn all_destinations(&self) -> impl Iterator<Item = &Destination> {
        self.routes.iter().flat_map(|route| &route.to)
    }

    pub fn channels(&self) -> BTreeSet<&str> {
        self.all_destinations().filter_map(Destination::channel).chain([DEFAULT_CHANNEL]).collect()
    }
}

impl Destination {
    pub fn channel(&self) -> Option<&str> {
        if let Self::Slack(name) = self { Some(name) } else { None }
    }
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
}

impl FromStr for Destination {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once(':').unwrap_or((text, DEFAULT_CHANNEL)) {
            ("slack", name) if is_name(name) => Ok(Self::Slack(name.to_owned())),
            ("pagerduty", name) if is_name(name) => Ok(Self::PagerDuty(name.to_owned())),
            ("sns", name) if is_name(name) => Ok(Self::Sns(name.to_owned())),
            _ if text == "securityhub" => Ok(Self::SecurityHub),
            _ if text == "none" => Ok(Self::Nowhere),
            _ => Err(format!("{text:?} is not slack:NAME, pagerduty:NAME, sns:NAME, securityhub or none")),
        }
    }
}

impl TryFrom<String> for Destination {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl fmt::Display for Destination {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Slack(name) => write!(out, "slack:{name}"),
            Self::PagerDuty(name) => write!(out, "pagerduty:{name}"),
            Self::Sns(name) => write!(out, "sns:{name}"),
            Self::SecurityHub => out.write_str("securityhub"),
            Self::Nowhere => out.write_str("none"),
        }
    }
}

/// Whoever was told of drift must hear that it is over, or an incident would stay open.
fn with_its_cause(kind: &str) -> impl Iterator<Item = &str> {
    [kind].into_iter().chain((kind == "resolved").then_some("drift"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn destinations(route: &str) -> Vec<String> {
        let routing = Routing::parse(format!("routes:\n  - {route}\n").as_bytes()).unwrap();
        let tags = |key: &str, value: &str| BTreeMap::from([(key.to_owned(), value.to_owned())]);
        let subject = Subject {
            account: "011122223333",
            account_info: &AccountInfo {
                name: Some("prod-pay".into()),
                ou: Some("Workloads/Prod".into()),
                tags: tags("pci", "yes"),
            },
            region: Some("eu-west-1"),
            stack: Some("shop"),
            stack_tags: Some(&tags("env", "production")),
            team: Some("payments"),
            resource_type: Some("AWS::IAM::Role"),
            severity: Severity::High,
            kinds: [Some("resolved"), Some("added")],
        };
        routing.destinations(&subject).iter().map(ToString::to_string).collect()
    }

    #[test]
    fn each_condition_admits_what_it_names_and_nothing_else() {
        for (key, fitting, other) in [
            ("account", "011122223333", "4444*"),
            ("account", "prod-*", "dev-*"),
            ("ou", "Workloads", "Work"),
            ("ou", "[Sandbox, Prod]", "Prod/Workloads"),
            ("region", "eu-*", "us-*"),
            ("stack", "shop", "shop-*"),
            ("tag", "env=prod*", "env=dev"),
            ("tag", "pci", "hipaa"),
            ("team", "payments", "search"),
            ("type", "'AWS::IAM::*'", "'AWS::S3::*'"),
            ("severity", "[medium, high]", "low"),
            ("kind", "added", "coverage"),
            ("kind", "drift", "reminder"),
        ] {
            assert_eq!(destinations(&format!("{{to: 'slack:ops', {key}: {fitting}}}")), ["slack:ops"], "{key}");
            assert_eq!(destinations(&format!("{{to: 'slack:ops', {key}: {other}}}")), ["slack:default"], "{key}");
        }
    }

    #[test]
    fn only_a_channel_or_none_keeps_a_finding_out_of_the_default_channel() {
        assert_eq!(destinations("to: pagerduty"), ["slack:default", "pagerduty:default"]);
        assert_eq!(destinations("to: [none, securityhub]"), ["securityhub"]);
        assert_eq!(destinations("to: 'sns:payments'"), ["slack:default", "sns:payments"]);
    }
}
