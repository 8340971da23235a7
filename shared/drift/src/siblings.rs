//! What the resources of a stack do to one another.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use driftfold_catalog::Contribution;
use driftfold_model::names::names_same_thing;
use driftfold_model::path::select;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{items, scalar_text};
use serde_json::Value;

use crate::node::effect::{Effect, EffectKind};
use crate::node::{DiffNode, Prefer, Subject};
use crate::stack::{Resource, Stack};

/// The effects on each resource, in the stack's order.
pub(crate) fn effects(stack: &Stack) -> Vec<Vec<Effect>> {
    effects_with(stack, &stack.neighbours.resources)
}

impl Stack {
    /// The logical ids of the resources that may have a part in what the judged ones show.
    pub fn causes(&self) -> BTreeSet<String> {
        let on_judged = self.resources.iter().zip(effects(self)).filter(|(resource, _)| self.judges(resource));
        let mut causes: BTreeSet<String> = on_judged.flat_map(|(_, effects)| effects).map(|it| it.by).collect();
        // What is inherited shows only once its source has been read.
        let sources: BTreeSet<&String> =
            self.judged().flat_map(|it| &it.spec.inheritances).map(|it| &it.from).collect();
        let is_source = |resource: &&Resource| sources.contains(&resource.spec.type_name);
        causes.extend(self.resources.iter().filter(is_source).map(|it| it.logical_id.clone()));
        causes
    }
}

/// With these as the resources of other stacks.
pub(crate) fn effects_with(stack: &Stack, others: &[Resource]) -> Vec<Vec<Effect>> {
    let mut by_type: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, resource) in stack.resources.iter().enumerate() {
        by_type.entry(&resource.spec.type_name).or_default().push(index);
    }
    let of_type = |name: &str| by_type.get(name).map_or(&[][..], Vec::as_slice).iter().copied();
    let mut effects = vec![Vec::new(); stack.resources.len()];
    let wanted = RefCell::default();
    let added = stack.added_children();
    let causes = stack.resources.iter().chain(others).chain(&added).enumerate();
    for (index, resource) in causes.filter(|(_, resource)| !resource.read.deleted) {
        let is_ours = index < stack.resources.len();
        // What a resource does to others is what the template asks of it, not what it has drifted to.
        let subject = Subject {
            stack,
            resource,
            declared: &resource.declared,
            live: &Value::Null,
            effects: &[],
            wanted: &wanted,
        };
        let place = subject.root();
        for rule in resource.spec.contributions.iter().filter(|rule| place.satisfies(rule.when.as_ref())) {
            let link = place.look_up(&rule.link, Prefer::Declared).unwrap_or_default();
            for (name, property) in items(&link).iter().flat_map(items).filter_map(|link| aim(rule, link)) {
                let is_target =
                    |target: &usize| is_named(stack, &stack.resources[*target], rule.target.as_deref(), &name);
                // An unknown link could be to any resource, which is safe only where a value must match as well.
                let is_guess =
                    Unknown::in_text(&name).is_some() && (rule.element.is_some() || is_ours && rule.value.is_some());
                // What nobody declared may explain its own element, and take over nothing else.
                let may_contribute = index < stack.resources.len() + others.len() || rule.element.is_some();
                for target in of_type(&rule.to).filter(|target| may_contribute && (is_guess || is_target(target))) {
                    let (by, rule_name) = (resource.logical_id.clone(), Arc::clone(&rule.origin.name));
                    let effect = |kind| Effect {
                        property: property.clone(),
                        kind: match kind {
                            EffectKind::Element(element) if is_guess && !is_ours => {
                                EffectKind::PossibleElement(element)
                            }
                            kind => kind,
                        },
                        by: by.clone(),
                        rule: Arc::clone(&rule_name),
                    };
                    effects[target]
                        .extend(kinds(rule, &place).into_iter().chain(as_drifted(rule, &subject)).map(effect));
                }
            }
        }
        for rule in resource.spec.inheritances.iter().filter(|_| is_ours) {
            let Some(name) = value_of(resource, &rule.link).and_then(scalar_text) else { continue };
            let mut sources = of_type(&rule.from).map(|source| &stack.resources[source]);
            let Some(source) = sources.find(|source| is_named(stack, source, None, &name)) else { continue };
            effects[index].extend(rule.names().filter_map(|(ours, theirs)| {
                let kind = EffectKind::Inherited(value_of(source, theirs)?.clone());
                Some(Effect {
                    property: ours.to_owned(),
                    kind,
                    by: source.logical_id.clone(),
                    rule: Arc::clone(&rule.origin.name),
                })
            }));
        }
    }
    effects
}

/// The name that a link holds, and the property that is meant there.
fn aim(rule: &Contribution, link: &Value) -> Option<(String, String)> {
    let link = scalar_text(link)?;
    let Some(pattern) = &rule.link_pattern else { return Some((link.into_owned(), rule.property.clone())) };
    let parts = pattern.regex()?.captures(&link)?;
    let element = parts.name("element").map_or("", |element| element.as_str());
    Some((parts.name("target")?.as_str().to_owned(), rule.property.replace("${element}", element)))
}

fn kinds(rule: &Contribution, place: &DiffNode) -> Vec<EffectKind> {
    let fill = |value: &Value| place.fill(value, Prefer::Declared).map(Cow::into_owned);
    if let Some(element) = &rule.element {
        items(&fill(element).unwrap_or_default()).iter().cloned().map(EffectKind::Element).collect()
    } else if let Some(value) = &rule.value {
        Vec::from_iter(fill(value).map(|value| EffectKind::Sets(Some(value))))
    } else if let Some(ends) = &rule.between {
        vec![EffectKind::Between(ends.each_ref().map(fill))]
    } else if let Some(among) = &rule.among {
        vec![EffectKind::Among(
            among.iter().map(|(name, values)| (name.clone(), fill(values).unwrap_or_default())).collect(),
        )]
    } else {
        vec![EffectKind::Sets(None)]
    }
}

/// An element whose own resource has drifted is reported there, and not a second time where it shows.
fn as_drifted(rule: &Contribution, subject: &Subject) -> Vec<EffectKind> {
    let (Some(element), Some(live)) = (&rule.element, &subject.resource.read.live) else { return Vec::new() };
    let fill = |subject: &Subject| subject.root().fill(element, Prefer::Live).map(Cow::into_owned);
    match (fill(subject), fill(&Subject { live, ..*subject })) {
        (Some(declared), Some(now @ Value::Object(_))) if declared != now => vec![EffectKind::Element(now)],
        _ => Vec::new(),
    }
}

fn value_of<'r>(resource: &'r Resource, path: &str) -> Option<&'r Value> {
    resource.read.live.iter().chain([&resource.declared]).find_map(|root| select(root, path).pop())
}

fn is_named(stack: &Stack, resource: &Resource, property: Option<&str>, name: &str) -> bool {
    let by_property = property.and_then(|path| value_of(resource, path)?.as_str());
    let mut names = by_property.into_iter().chain(resource.read.physical_id.as_deref());
    names.any(|own| own.eq_ignore_ascii_case(name) || names_same_thing(name, own, &stack.info.id))
}
