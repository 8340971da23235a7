//! Picks, among the calls that named a resource, the one that made a finding.

use driftfold_catalog::trail;
use driftfold_drift::{Baseline, Stack};
use driftfold_model::path::{Selector, selectors};
use driftfold_model::value::items;
use driftfold_model::{ChangedBy, Confidence, Finding, Tier};
use serde_json::Value;

use super::names::{Identity, Names};
use super::request::{key_digest, plain_digest};
use super::{Call, words};

const MAX_ELEMENTS: usize = 50;

/// What a call must be like to have made one finding.
pub struct ChangeMatcher {
    identity: Identity,
    tier: Tier,
    /// The only calls that make such a change, where they are listed.
    listed: Option<&'static [String]>,
    type_words: Vec<String>,
    path_words: Vec<String>,
    /// Digests of the keys that a request has if it sets the top-level property.
    property_keys: Vec<String>,
    /// The same for the value inside it, unless its name says too little.
    inner_key: Option<String>,
    /// The same for the names of the tags or list elements that changed.
    element_keys: Vec<String>,
    /// Digests of the innermost key and of its live value, if that is a number or a switch.
    value: Option<(String, String)>,
}

/// What a call has in common with a finding.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchQuality {
    Resource,
    /// It set the property, but perhaps not the part of it that changed.
    Beside,
    Property,
    Part,
    Value,
}

impl ChangeMatcher {
    /// The baseline has the names of a resource that is gone.
    pub fn of(stack: &Stack, finding: &Finding, baseline: Option<&Baseline>) -> Self {
        Self::new(Identity::of_finding(stack, finding, baseline), finding)
    }

    /// For a resource in no stack. The finding has CloudFormation's names for its type and path.
    pub fn by_names(names: Names, finding: &Finding) -> Self {
        Self::new(names.into(), finding)
    }

    fn new(identity: Identity, finding: &Finding) -> Self {
        let keys: Vec<&str> = selectors(&finding.path)
            .filter_map(|step| if let Selector::Key(key) = step { Some(key) } else { None })
            .filter(|key| key.parse::<usize>().is_err())
            .collect();
        let inner = keys.last().filter(|_| keys.len() > 1);
        let service = trail::of_type(&finding.resource.resource_type);
        Self {
            identity,
            tier: finding.tier(),
            listed: match finding.tier() {
                Tier::Deleted => trail::deleters(&finding.resource.resource_type),
                _ => trail::setters(&service, finding.property()),
            },
            type_words: words::stems(finding.resource.resource_type.rsplit("::").next().unwrap_or_default()),
            path_words: words::stems(finding.property()),
            property_keys: words::member_names(finding.property()).map(key_digest).collect(),
            inner_key: inner.filter(|key| !words::is_common(key)).map(|key| key_digest(key)),
            element_keys: changed_elements(finding).into_iter().map(key_digest).collect(),
            value: keys.last().map(|key| key_digest(key)).zip(finding.actual().and_then(plain_digest)),
        }
    }

    pub fn is_named_by(&self, call: &Call) -> bool {
        self.identity.is_named_by(call)
    }

    /// `None` for a call on another resource, and for one that cannot have made the change.
    fn fit(&self, call: &Call) -> Option<MatchQuality> {
        let operation = call.action.rsplit(':').next().unwrap_or_default();
        let subject = words::subject_of(operation);
        let is_listed = self.listed.map(|listed| listed.iter().any(|name| name == operation));
        let is_of_the_type = subject.last().is_none_or(|noun| self.type_words.last() == Some(noun));
        match self.tier {
            _ if !self.is_named_by(call) => None,
            Tier::Deleted => (is_listed == Some(true) || words::is_deleting(operation) && is_of_the_type)
                .then_some(MatchQuality::Property),
            Tier::Added if subject.last().is_some_and(|noun| self.type_words.last() == Some(noun)) => {
                Some(MatchQuality::Property)
            }
            Tier::Added => Some(MatchQuality::Resource),
            _ if is_listed.unwrap_or_else(|| self.is_set_by(call, &subject, is_of_the_type)) => self.fit_within(call),
            _ => Some(MatchQuality::Resource),
        }
    }

    /// Whether the call sets the top-level property: by its name, or by a member of its request.
    fn is_set_by(&self, call: &Call, subject: &[String], is_of_the_type: bool) -> bool {
        let own_words: Vec<&String> = subject.iter().filter(|word| !self.type_words.contains(word)).collect();
        let shared = own_words.iter().filter(|word| self.path_words.contains(word)).count();
        let has_member = self.property_keys.iter().chain(&self.inner_key).any(|key| call.keys.contains_key(key));
        shared > 0 && shared == own_words.len() || has_member && (shared > 0 || own_words.is_empty() || is_of_the_type)
    }

    fn fit_within(&self, call: &Call) -> Option<MatchQuality> {
        let has = |key: &String| call.keys.contains_key(key);
        let set_to = self.value.as_ref().and_then(|(key, value)| Some((call.keys.get(key)?, value)));
        match set_to.filter(|(values, _)| !values.is_empty()) {
            // Which of several elements a number belongs to is not kept.
            Some((values, value)) if self.element_keys.is_empty() || self.element_keys.iter().any(has) => {
                values.contains(value).then_some(MatchQuality::Value)
            }
            _ if self.element_keys.iter().any(has) => Some(MatchQuality::Part),
            _ if !self.element_keys.is_empty() && call.names_elements() => Some(MatchQuality::Beside),
            _ if self.inner_key.iter().any(has) => Some(MatchQuality::Part),
            // The trail hides some texts, and no number.
            _ if self.inner_key.is_some() && self.value.is_some() && self.property_keys.iter().any(has) => {
                Some(MatchQuality::Beside)
            }
            _ => Some(MatchQuality::Property),
        }
    }

    /// The latest of the calls that fit best. It is exact if they are about the property, and all one actor's.
    pub fn best_actor<'c>(&self, calls: impl IntoIterator<Item = &'c Call>) -> ChangedBy {
        let fitting: Vec<(MatchQuality, &Call)> =
            calls.into_iter().filter_map(|call| Some((self.fit(call)?, call))).collect();
        let Some((best, latest)) = fitting.iter().max_by_key(|(fit, call)| (*fit, call.time, &call.id)) else {
            return ChangedBy::default();
        };
        let is_exact =
            *best > MatchQuality::Beside && fitting.iter().all(|(fit, call)| fit < best || call.actor == latest.actor);
        latest.changed_by(if is_exact { Confidence::Exact } else { Confidence::Probable })
    }
}

/// The names of the tags or elements that the path leads through, or that only one side of a list has.
fn changed_elements(finding: &Finding) -> Vec<&str> {
    let in_path =
        selectors(&finding.path).filter_map(|step| if let Selector::Identity(it) = step { Some(it) } else { None });
    let [before, after] = [finding.desired(), finding.actual()].map(|side| side.map_or(&[][..], items));
    let [before, after] = [before, after].map(|list| &list[..list.len().min(MAX_ELEMENTS)]);
    let is_in_list = [finding.desired(), finding.actual()].into_iter().flatten().any(Value::is_array);
    let one_sided =
        before.iter().filter(|it| !after.contains(it)).chain(after.iter().filter(|it| !before.contains(it)));
    let in_list = one_sided.filter(|_| is_in_list).filter_map(|element| {
        element.as_str().or_else(|| ["Key", "PolicyName"].iter().find_map(|field| element[field].as_str()))
    });
    let in_tag_map = finding.path.strip_prefix("Tags.").filter(|key| !key.starts_with(|it: char| it.is_ascii_digit()));
    in_path.chain(finding.attribute_key.as_deref()).chain(in_list).chain(in_tag_map).collect()
}
