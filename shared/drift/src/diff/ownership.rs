//! Values that AWS or a controller moves with no one's help.

use driftfold_model::names::names_same_thing;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{any_leaf, as_number, is_empty, items, same_scalar};
use serde_json::Value;

use super::fold::Fold;
use crate::node::effect::EffectKind;
use crate::node::{DiffNode, Prefer};

pub(crate) enum Ownership {
    Within(Fold),
    Outside,
}

pub(crate) fn of(node: &DiffNode) -> Option<Ownership> {
    let mut ownership = None;
    for clause in node.clauses(|clause| clause.moves || clause.between.is_some()) {
        let bounds = clause.between.as_ref().map(|ends| ends.each_ref().map(|end| node.fill(end, Prefer::Declared)));
        if bounds.is_none_or(|[low, high]| is_between(node.live, low.as_deref(), high.as_deref())) {
            return Some(Ownership::Within(Fold::unwatched(
                &clause.origin.name,
                "AWS moves this value itself".to_owned(),
            )));
        }
        ownership = Some(Ownership::Outside);
    }
    for effect in node.subject.effects {
        let is_within = match &effect.kind {
            EffectKind::Between([low, high]) if node.is_at(&effect.property) => {
                is_between(node.live, low.as_ref(), high.as_ref())
            }
            EffectKind::Among(choices) if node.is_at(&effect.property) => {
                let name = effect.property.rsplit('.').next().unwrap_or_default();
                node.live.is_some_and(|live| is_among(node, name, live, choices))
            }
            _ => continue,
        };
        if is_within {
            return Some(Ownership::Within(Fold::unwatched(
                &effect.rule,
                format!("{} controls this value", effect.by),
            )));
        }
        ownership = Some(Ownership::Outside);
    }
    ownership
}

/// An end that is a list is the widest of its items. One that is not known limits nothing.
fn is_between(live: Option<&Value>, low: Option<&Value>, high: Option<&Value>) -> bool {
    let allows = |end: Option<&Value>, test: &dyn Fn(f64) -> bool| {
        end.is_none_or(|end| is_empty(end) || any_leaf(end, &mut |limit| as_number(limit).is_none_or(test)))
    };
    live.and_then(as_number)
        .is_some_and(|number| allows(low, &|low| number >= low) && allows(high, &|high| number <= high))
}

fn is_among(node: &DiffNode, name: &str, live: &Value, choices: &Value) -> bool {
    match live {
        Value::Object(fields) => fields.iter().all(|(name, field)| is_among(node, name, field, choices)),
        Value::Array(list) => list.iter().all(|item| is_among(node, name, item, choices)),
        scalar => choices.get(name).is_none_or(|allowed| {
            items(allowed).iter().flat_map(items).any(|choice| match (choice.as_str(), scalar.as_str()) {
                (Some(choice), Some(live)) if names_same_thing(choice, live, &node.subject.stack.info.id) => true,
                _ => Unknown::within(choice).is_some() || same_scalar(choice, scalar),
            })
        }),
    }
}
