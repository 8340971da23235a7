//! The names by which a call may refer to a resource. They are kept as digests, since a request may hold anything.

use std::collections::BTreeSet;

use driftfold_catalog::trail;
use driftfold_drift::baseline::ResourceBaseline;
use driftfold_drift::{Baseline, Resource, Stack};
use driftfold_model::Finding;
use driftfold_model::arn::Arn;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{items, short_digest};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Call;
use super::request::{key_digest, plain_digest};

pub type Names = BTreeSet<String>;

const MAX_NAME_LENGTH: usize = 2048;
/// What a resource's read calls its own names, alone or after the type's name: `Arn`, `QueueName`.
const OWN_ATTRIBUTES: [&str; 4] = ["arn", "id", "name", "identifier"];

/// The text itself, each part of a composite id, and the plain name in an ARN or a URL.
fn spellings(text: &str) -> Vec<&str> {
    let mut found = vec![text];
    for part in text.split('|') {
        found.push(part);
        if let Some(Arn { service, resource, .. }) = Arn::parse(part) {
            let name = resource.split_once(['/', ':']).map_or(resource, |(_, name)| name);
            // What follows a colon is a version or a wildcard. What comes before an IAM name is its path.
            let name = name.split(':').next().unwrap_or(name);
            found.push(if service == "iam" { name.rsplit('/').next().unwrap_or(name) } else { name });
        } else if part.starts_with("https://") || part.starts_with("http://") {
            found.extend(part.rsplit('/').next());
        }
    }
    found
}

/// API Gateway's ARNs are paths, such as `/restapis/ID/stages/NAME`. The last name is the resource, and the rest its parents.
fn of_gateway_arn(service: &str, text: &str) -> Option<Vec<String>> {
    let arn = (service == "apigateway").then(|| percent_decode_str(text).decode_utf8_lossy())?;
    let names: Vec<&str> = arn.strip_prefix("arn:")?.split_once("::/")?.1.split('/').skip(1).step_by(2).collect();
    let (own, parents) = names.split_last()?;
    Some(parents.iter().map(|parent| as_parent(service, parent)).chain([digest(service, own)]).collect())
}

fn as_parent(service: &str, name: &str) -> String {
    digest(service, &format!("in {name}"))
}

pub(super) fn digests(service: &str, text: &str) -> Vec<String> {
    if let Some(digests) = of_gateway_arn(service, text) {
        return digests;
    }
    // A DNS name is the same in any case, and with or without its last dot.
    let as_dns =
        (service == "route53").then(|| text.trim_start_matches("/hostedzone/").trim_end_matches('.').to_lowercase());
    let names = spellings(as_dns.as_deref().unwrap_or(text)).into_iter().map(|name| name.trim_start_matches('/'));
    names.filter(|name| (1..=MAX_NAME_LENGTH).contains(&name.len())).map(|name| digest(service, name)).collect()
}

fn digest(service: &str, name: &str) -> String {
    short_digest(format!("{service}\n{name}"), 12)
}

/// How a call names one resource.
#[derive(Default)]
pub(super) struct Identity {
    /// It has one of these.
    names: Names,
    /// And one of each of these, where the name is unique only beside them.
    qualifiers: Vec<Names>,
    /// If it has one of these keys, it has this number or switch there.
    numbers: Vec<(String, String)>,
}

impl From<Names> for Identity {
    fn from(names: Names) -> Self {
        Self { names, ..Self::default() }
    }
}

impl Identity {
    pub fn of_finding(stack: &Stack, finding: &Finding, baseline: Option<&Baseline>) -> Self {
        let owner = stack.resources.iter().find(|resource| resource.logical_id == finding.owner());
        let recorded = baseline.zip(owner).and_then(|(baseline, owner)| baseline.of(owner));
        let mut identity = owner.map(|resource| Self::of_resource(stack, resource, recorded)).unwrap_or_default();
        let service = trail::of_type(&finding.resource.resource_type);
        identity.names.extend(finding.resource.physical_id.iter().flat_map(|id| digests(&service, id)));
        identity
    }

    fn of_resource(stack: &Stack, resource: &Resource, recorded: Option<&ResourceBaseline>) -> Self {
        let (type_name, id) = (&resource.spec.type_name, resource.read.physical_id.as_deref());
        let (service, noun) =
            (trail::of_type(type_name), type_name.rsplit("::").next().unwrap_or_default().to_lowercase());
        let model =
            resource.read.live.as_ref().or(recorded.map(|recorded| &recorded.live)).unwrap_or(&resource.declared);
        let is_own = |attribute: &str| {
            let lower = attribute.to_lowercase();
            trail::naming_properties(type_name).iter().any(|name| name == attribute)
                || OWN_ATTRIBUTES.contains(&lower.strip_prefix(&noun).unwrap_or(&lower))
        };
        let own =
            model.as_object().into_iter().flatten().filter(|(name, _)| is_own(name)).filter_map(|it| it.1.as_str());
        let texts = own
            .chain(id)
            .chain(recorded.iter().flat_map(|it| &it.names).map(String::as_str))
            .chain(attached_to(stack, resource));
        let mut identity = Self { names: texts.flat_map(|text| digests(&service, text)).collect(), ..Self::default() };
        for property in trail::qualifying_properties(type_name) {
            let Some(value) = model.get(property).or(resource.declared.get(property)) else { continue };
            match (plain_digest(value), value.as_str()) {
                (Some(number), _) => identity.numbers.push((key_digest(property), number)),
                (None, Some(text)) if Unknown::in_text(text).is_none() => {
                    // Its own whole ARN says as much.
                    let arn = id.filter(|id| id.starts_with("arn:")).map(|arn| digest(&service, arn));
                    let names = digests(&service, text).into_iter().chain([as_parent(&service, text)]);
                    identity.qualifiers.push(names.chain(arn).collect());
                }
                _ => {}
            }
        }
        identity
    }

    fn into_names(self) -> impl Iterator<Item = String> {
        self.qualifiers.into_iter().flatten().chain(self.names)
    }

    pub fn is_named_by(&self, call: &Call) -> bool {
        let agrees = |(key, number): &(String, String)| call.keys.get(key).is_none_or(|all| all.contains(number));
        [&self.names].into_iter().chain(&self.qualifiers).all(|names| !names.is_disjoint(&call.names))
            && self.numbers.iter().all(agrees)
    }
}

/// A policy or a rule has no name that a call would use. The call names what it is attached to.
fn attached_to<'s>(stack: &'s Stack, resource: &'s Resource) -> impl Iterator<Item = &'s str> {
    let properties = resource.declared.as_object().filter(|_| resource.spec.affects_others());
    let values = properties.into_iter().flatten().flat_map(|(_, value)| items(value).iter().chain([value]));
    let is_an_id = |text: &&str| stack.resources.iter().any(|other| other.read.physical_id.as_deref() == Some(text));
    values.filter_map(Value::as_str).filter(is_an_id)
}

/// Those of every resource that is judged, and of the children that were added to them.
pub fn names_in(stack: &Stack) -> Names {
    let identities = stack.judged().map(|resource| Identity::of_resource(stack, resource, None));
    let mut names: Names = identities.flat_map(Identity::into_names).collect();
    for (type_name, listing) in stack.resources.iter().flat_map(|resource| &resource.read.children) {
        let service = trail::of_type(type_name);
        let added = listing.found.iter().filter(|child| child.owner.is_none());
        names.extend(added.flat_map(|child| digests(&service, &child.id)));
    }
    names
}

/// The logical ids of the resources that the calls may have changed. `None` if some call names none of them.
pub fn named_in(stack: &Stack, baseline: Option<&Baseline>, calls: &[Call]) -> Option<BTreeSet<String>> {
    let names = |it| Identity::of_resource(stack, it, baseline.and_then(|baseline| baseline.of(it))).into_names();
    let all: Vec<(&String, Names)> = stack.resources.iter().map(|it| (&it.logical_id, names(it).collect())).collect();
    let mut named = BTreeSet::new();
    for call in calls {
        let mut own = all.iter().filter(|(_, names)| !names.is_disjoint(&call.names)).peekable();
        own.peek()?;
        named.extend(own.map(|(logical_id, _)| (*logical_id).clone()));
    }
    Some(named)
}

/// Those of one resource, from its id, name and ARN.
pub fn names_of(type_name: &str, texts: &[impl AsRef<str>]) -> Names {
    let service = trail::of_type(type_name);
    texts.iter().flat_map(|text| digests(&service, text.as_ref())).collect()
}
