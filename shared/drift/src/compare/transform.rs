//! JSONata that turns a declared value into the one that AWS returns for it.

use std::collections::{BTreeMap, HashMap, HashSet};

use driftfold_catalog::{Pattern, evaluate};
use driftfold_model::arn::Arn;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{items, same_scalar, scalar_text};
use serde_json::Value;

use crate::node::{Basis, Place};

/// The declared value as AWS would store it, by a rule.
pub(crate) fn rewritten(place: &Place) -> Option<Value> {
    transformed(place).or_else(|| without_repeats(place))
}

/// Of the declared elements that AWS takes for one, keeps the one whose other fields the read has. `None` if all stay.
fn without_repeats(place: &Place) -> Option<Value> {
    let declared = place.declared?.as_array().filter(|list| list.len() > 1 && place.basis == Basis::Template)?;
    let extras = &place.clauses(|clause| !clause.stored_once_without.is_empty()).next()?.stored_once_without;
    let spelled = |element: &Value, is_extra: bool| -> BTreeMap<String, String> {
        let fields = element.as_object().into_iter().flatten().filter(|(name, _)| extras.contains(name) == is_extra);
        fields
            .map(|(name, it)| (name.clone(), scalar_text(it).map_or_else(|| it.to_string(), |it| it.to_lowercase())))
            .collect()
    };
    let returned: HashSet<_> = items(place.live?).iter().map(|element| spelled(element, true)).collect();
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

fn transformed(place: &Place) -> Option<Value> {
    let source = place
        .clauses(|clause| clause.transform.is_some() && place.basis == Basis::Template)
        .next()?
        .transform
        .as_deref()?;
    let (subject, facts) = (place.subject, place.subject.stack_variable());
    let variables = [
        ("declared", subject.declared),
        ("parent", place.parent()?.declared?),
        ("actual", place.live?),
        ("stack", &facts),
    ];
    evaluate(source, place.declared?, &variables)
}

/// Whether the schema's `propertyTransform` accounts for the live value.
pub(super) fn schema_allows(place: &Place, live: &Value) -> bool {
    let (Some(source), Basis::Template) = (place.rules.schema_transform(), place.basis) else { return false };
    let (Some(found), Some(wanted)) = (scalar_text(live), place.declared.and_then(scalar_text)) else { return false };
    // The schemas' patterns take an ARN of any account, and that would hide a swapped role.
    let is_foreign = Arn::parse(&found)
        .is_some_and(|arn| !arn.is_local_to(&place.subject.stack.info.id) && !wanted.contains(arn.account));
    if is_foreign || Unknown::in_text(&wanted).is_some() {
        return false;
    }
    // Schemas disagree on whether names start from the property's parent or from the resource.
    let inputs = [place.parent().and_then(|parent| parent.declared), Some(place.subject.declared)];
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
