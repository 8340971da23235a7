//! One rule, and the rule that `ignore` makes for a finding.

use std::fmt;
use std::hash::{Hash, Hasher};

use chrono::{DateTime, SubsecRound, Utc};
use driftfold_drift::diff::fingerprint::value_hash;
use driftfold_model::value::embedded_json;
use driftfold_model::{Attribution, Decision, Finding, Severity, Source, Target, Tier};
use serde::Deserialize;
use serde_json::Value;

use super::expiry::Expiry;
use super::{file, glob};

/// What a rule with no `source` covers.
pub(super) const DEFAULT_SOURCES: [Source; 2] = [Source::Stack, Source::Terraform];

/// Two rules are equal if they cover the same, whoever made them.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct IgnoreRule {
    pub path: String,
    /// It covers the findings of this source alone. Without it, it covers those of stacks and of Terraform.
    #[serde(default, deserialize_with = "file::source")]
    pub source: Option<Source>,
    #[serde(default, deserialize_with = "file::scope")]
    pub stack: Option<String>,
    #[serde(default, deserialize_with = "file::scope")]
    pub account: Option<String>,
    #[serde(default, deserialize_with = "file::scope")]
    pub region: Option<String>,
    /// It covers this value alone.
    #[serde(default, deserialize_with = "file::value_hash")]
    pub value_hash: Option<String>,
    /// It covers no finding that is more severe.
    #[serde(default, deserialize_with = "file::max_severity")]
    pub max_severity: Option<Severity>,
    pub reason: Option<String>,
    #[serde(default, deserialize_with = "file::expiry")]
    pub until: Option<Expiry>,
    pub by: Option<String>,
    pub at: Option<DateTime<Utc>>,
}

impl PartialEq for IgnoreRule {
    fn eq(&self, other: &Self) -> bool {
        self.terms() == other.terms()
    }
}

impl Eq for IgnoreRule {}

impl Hash for IgnoreRule {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.terms().hash(hasher);
    }
}

/// What someone asks of the rules for the findings that they ignore.
#[derive(Clone, Debug, Default)]
pub struct IgnoreOptions {
    pub reason: Option<String>,
    pub until: Option<Expiry>,
    pub any_value: bool,
}

impl IgnoreOptions {
    /// Unless any value is asked for, the rule covers what its maker saw. For a harmless scalar, which is mostly one
    /// that some other system keeps setting, that is any harmless value.
    pub fn rule_for(&self, target: &Target, finding: &Finding) -> IgnoreRule {
        let wide =
            IgnoreRule { reason: self.reason.clone(), until: self.until, ..IgnoreRule::for_finding(target, finding) };
        if self.any_value {
            wide
        } else if self.until.is_some() || finding.severity == Severity::High || !is_of_one_scalar(finding) {
            IgnoreRule { value_hash: Some(value_hash(finding)), ..wide }
        } else {
            IgnoreRule { max_severity: Some(Severity::Medium), ..wide }
        }
    }
}

fn is_of_one_scalar(finding: &Finding) -> bool {
    let has_parts =
        |value: &Value| value.is_array() || value.is_object() || value.as_str().and_then(embedded_json).is_some();
    let is_an_element = finding.path.rsplit('.').next().is_some_and(|step| step.parse::<usize>().is_ok());
    finding.tier() != Tier::Added
        && !is_an_element
        && !finding.actual().into_iter().chain(finding.desired()).any(has_parts)
}

impl IgnoreRule {
    /// A rule for any value of this finding alone, in this target alone.
    pub fn for_finding(target: &Target, finding: &Finding) -> Self {
        // The label of an added resource need not be unique.
        let is_added = finding.tier() == Tier::Added;
        let path = if is_added { finding.resource.logical_id.clone() } else { finding.label(&target.name) };
        let goes_by_name = DEFAULT_SOURCES.contains(&target.source);
        Self {
            path: glob::escape(&path),
            source: (!goes_by_name || target.is_namesake()).then_some(target.source),
            stack: goes_by_name.then(|| target.name.clone()),
            account: Some(target.account.clone()),
            region: Some(target.region.clone()),
            ..Self::default()
        }
    }

    /// The same, for its present value alone.
    pub fn for_value(target: &Target, finding: &Finding) -> Self {
        Self { value_hash: Some(value_hash(finding)), ..Self::for_finding(target, finding) }
    }

    fn terms(&self) -> impl Eq + Hash {
        let Self { path, source, stack, account, region, value_hash, max_severity, reason, until, .. } = self;
        (path, source, stack, account, region, value_hash, max_severity, reason, until)
    }

    pub fn signed(self, attribution: &Attribution) -> Self {
        Self { by: Some(attribution.by.clone()), at: Some(attribution.at.trunc_subsecs(0)), ..self }
    }

    pub fn decision(&self) -> Decision {
        let until = self.until.map(|until| until.to_string());
        Decision { by: self.by.clone(), at: self.at, reason: self.reason.clone(), until }
    }

    /// `stack: terraform` means Terraform. With a path that names one thing, it may mean a stack of that name.
    pub fn only_source(&self) -> Option<Source> {
        let is_terraforms = self.stack.as_deref() == Some(Source::Terraform.name()) && self.path.contains(['*', '?']);
        self.source.or(is_terraforms.then_some(Source::Terraform))
    }

    /// Whether a check of stacks can tell that the rule is of no use.
    pub(super) fn is_for_stacks(&self) -> bool {
        self.source.map_or(self.stack.as_deref() != Some(Source::Terraform.name()), |source| source == Source::Stack)
    }

    /// How far it holds, to follow its name in a sentence. Empty for a rule that always does.
    pub fn conditions(&self) -> String {
        let conditions = [
            self.value_hash.as_ref().map(|_| " while it has this value".to_owned()),
            self.max_severity.map(|severity| format!(" up to {} severity", severity.name())),
            self.until.map(|until| format!(" until {until}")),
        ];
        conditions.into_iter().flatten().collect::<Vec<_>>().join(",")
    }

    pub(super) fn scopes(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let scopes = [("stack", &self.stack), ("account", &self.account), ("region", &self.region)];
        let source = self.source.map(|source| ("source", source.name()));
        source.into_iter().chain(scopes.into_iter().filter_map(|(name, glob)| Some((name, glob.as_deref()?))))
    }
}

impl fmt::Display for IgnoreRule {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let scopes: Vec<String> = self.scopes().map(|(name, glob)| format!("{name}:{glob}")).collect();
        match scopes.is_empty() {
            true => formatter.write_str(&self.path),
            false => write!(formatter, "{} ({})", self.path, scopes.join(", ")),
        }
    }
}
