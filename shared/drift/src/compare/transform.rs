//! JSONata that turns a declared value into the one that AWS returns for it.

use std::collections::{BTreeMap, HashMap, HashSet};

use driftfold_catalog::{Pattern, evaluate};
use driftfold_model::arn::Arn;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{items, same_scalar, scalar_text};
use serde_json::Value;

use crate::node::{Basis, DiffNode};

/// The declared value as AWS would store it, by a rule.
pub(crate) fn rewritten(node: &DiffNode) -> Option<Value> {
    transformed(node).or_else(|| without_repeats(node))
}

/// Of the declared elements that AWS takes for one, keeps the one whose other fields the read has. `None` if all stay.
fn without_repeats(node: &DiffNode) -> Option<Value> {
    let declared = node.declared?.as_array().filter(|list| list.len() > 1 && node.basis == Basis::Template)?;
    let extras = &node.clauses(|clause| !clause.stored_once_without.is_empty()).next()?.stored_once_without;
    let spelled = |element: &Value, is_extra: bool| -> BTreeMap<String, String> {
        let fields = element.as_object().into_iter().flatten().filter(|(name, _)| extras.contains(name) == is_extra);
        fields
            .map(|(name, it)| (name.clone(), scalar_text(it).map_or_else(|| it.to_string(), |it| it.to_lowercase())))
            .collect()
    };
    let returned: HashSet<_> = items(node.live?).iter().map(|element| spelled(element, true)).collect();
    let (mut kept, mut positions) = (Vec::new(), HashMap::new());
    for element in declared {
        // Two unknowns may be two values.
        let earlier = positions.get(&spelled(element, false)).filter(|_| Unknown::within(element).is_none());
        match earlier.copied() {
            Some(position) if !returned.contains(&spelled(kept[position], true)) => kept[position] = element,
            Some(_) => {}
            None => {
                positions.insert(spelled(element, false), kept.len());
                kept.push(element);
            }
        }
    }
    (kept.len() < declared.len()).then(|| kept.into_iter().cloned().collect())
}

fn transformed(node: &DiffNode) -> Option<Value> {
    let source = node
        .clauses(|clause| clause.transform.is_some() && node.basis == Basis::Template)
        .next()?
        .transform
        .as_deref()?;
    let (subject, facts) = (node.subject, node.subject.stack_variable());
    let variables = [
        ("declared", subject.declared),
        ("parent", node.parent()?.declared?),
        ("actual", node.live?),
        ("stack", &facts),
    ];
    evaluate(source, node.declared?, &variables)
}

/// Whether the schema's `propertyTransform` accounts for the live value.
pub(super) fn schema_allows(node: &DiffNode, live: &Value) -> bool {
    let (Some(source), Basis::Template) = (node.rules.schema_transform(), node.basis) else { return false };
    let (Some(found), Some(wanted)) = (scalar_text(live), node.declared.and_then(scalar_text)) else { return false };
    // The schemas' patterns take an ARN of any account, and that would hide a swapped role.
    let is_foreign = Arn::parse(&found)
        .is_some_and(|arn| !arn.is_local_to(&node.subject.stack.info.id) && !wanted.contains(arn.account));
    if is_foreign || Unknown::in_text(&wanted).is_some() {
        return false;
    }
    // Schemas disagree on whether names start from the property's parent or from the resource.
    let inputs = [node.parent().and_then(|parent| parent.declared), Some(node.subject.declared)];
    let inputs = inputs.map(|input| Some(named_in(source, input?)));
    source.split("$OR").any(|alternative| {
        inputs.iter().flatten().filter_map(|input| evaluate(alternative, input, &[])).any(|result| {
            let as_pattern = || {
                result
                    .as_str()
                    .filter(|text| *text != wanted && builds_a_pattern(alternative))
                    .and_then(|text| Pattern::compile(text).ok())
            };
            same_scalar(&result, live) || as_pattern().is_some_and(|pattern| pattern.is_match(&found))
        })
    })
}

/// The whole resource would be copied for each element of a list.
fn named_in(source: &str, input: &Value) -> Value {
    let Value::Object(fields) = input else { return input.clone() };
    fields
        .iter()
        .filter(|(name, _)| source.contains(*name))
        .map(|(name, field)| (name.clone(), field.clone()))
        .collect()
}

fn builds_a_pattern(source: &str) -> bool {
    [".*", ".+", "[0-9", "[a-z", "[-]", "\"^", "\\\\d"].iter().any(|sign| source.contains(sign))
}
