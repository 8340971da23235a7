//! Which changes made by hand the next deploy would undo: the deployed template, the live resource and the next template.

use std::collections::{BTreeSet, HashMap};

use driftfold_model::path::is_within;
use driftfold_model::value::{any_leaf, items, scalar_text};
use driftfold_model::{Certainty, Finding, GapReason, SIGNER, Tier};
use serde_json::Value;

use crate::baseline::Baseline;
use crate::diff::check;
use crate::stack::{NextDeploy, Resource, Stack};

#[derive(Debug, Default)]
pub struct Verdict {
    pub overwritten: Vec<Finding>,
    pub left_alone: Vec<Finding>,
    /// What could not be judged, of the resources that the deploy touches.
    pub gaps: Vec<Finding>,
}

#[derive(Clone, Copy)]
enum Action<'a> {
    Updates(&'a Resource),
    Replaces(&'a Resource),
    Deletes,
}

enum Outcome {
    Adopted,
    LeftAlone(Option<&'static str>),
    /// With the value that it would set, where it names one.
    Overwritten(&'static str, Option<Value>),
}

/// No ignore rule counts.
pub fn judge(stack: &Stack, next: &NextDeploy, baseline: Option<&Baseline>) -> Verdict {
    let (actions, mut verdict) = (actions(stack, next), Verdict::default());
    let mut afterwards: HashMap<String, Vec<Finding>> = HashMap::new();
    for finding in check(&next.stack, None).findings {
        if matches!(finding.gap(), Some(GapReason::Transformed | GapReason::New)) {
            verdict.gaps.push(finding);
        } else {
            afterwards.entry(finding.owner().to_owned()).or_default().push(finding);
        }
    }
    let findings = check(stack, baseline).findings;
    if let Some(baseline) = baseline {
        let open: BTreeSet<String> = findings.iter().filter(|it| it.is_drift()).map(|it| it.id.clone()).collect();
        // A recorded value is no drift, and someone would still miss it.
        let is_recorded = |it: &Finding| {
            let signer = baseline.attribution_of(it).map(|attribution| attribution.by.as_str());
            it.is_drift() && !open.contains(&it.id) && signer.is_some_and(|it| it != SIGNER)
        };
        let recorded = check(stack, None).findings.into_iter().filter(is_recorded);
        let judged = recorded.filter_map(|it| Some((outcome(&it, *actions.get(it.owner())?, &afterwards), it)));
        verdict.overwritten.extend(judged.filter_map(|(outcome, it)| match outcome {
            Outcome::Overwritten(why, value) => Some(overwritten(it, why, value)),
            _ => None,
        }));
    }
    for finding in findings {
        let action = actions.get(finding.owner()).copied();
        if !finding.is_drift() {
            let is_relevant = action.is_some() && finding.is_gap() && !finding.is_stale();
            verdict.gaps.extend(is_relevant.then_some(finding));
            continue;
        }
        match action.map_or(Outcome::LeftAlone(None), |action| outcome(&finding, action, &afterwards)) {
            Outcome::Adopted => {}
            Outcome::LeftAlone(None) => verdict.left_alone.push(finding),
            Outcome::LeftAlone(Some(note)) => verdict.left_alone.push(finding.with_note(note)),
            Outcome::Overwritten(why, value) => verdict.overwritten.push(overwritten(finding, why, value)),
        }
    }
    verdict
}

fn overwritten(finding: Finding, why: &str, value: Option<Value>) -> Finding {
    finding.with_note(why).with_certainty(Certainty::Confirmed).with_values(|values| values.desired = value)
}

/// By logical id. CloudFormation leaves a resource alone whose resolved properties stay the same.
fn actions<'a>(stack: &'a Stack, next: &'a NextDeploy) -> HashMap<&'a str, Action<'a>> {
    let planned: HashMap<&String, &Resource> = next.stack.resources.iter().map(|it| (&it.logical_id, it)).collect();
    let pairs = || stack.resources.iter().filter_map(|now| Some((now, *planned.get(&now.logical_id)?)));
    let is_replaced = |(now, then): &(&Resource, &Resource)| {
        let is_changed = |name: &str| !is_same(&now.declared[name], &then.declared[name]);
        now.spec.property_names().any(|name| now.spec.at(name).is_create_only() && is_changed(name))
    };
    let replaced: Vec<&str> =
        pairs().filter(is_replaced).filter_map(|(now, _)| now.read.physical_id.as_deref()).collect();
    let mut names_a_replaced =
        |leaf: &Value| leaf.as_str().is_some_and(|text| replaced.iter().any(|id| text.contains(id)));
    let mut actions = HashMap::new();
    for pair @ (now, then) in pairs().filter(|(_, then)| then.read.physical_id.is_some()) {
        let is_updated = !is_same(&now.declared, &then.declared)
            || now.read.references != then.read.references
            || any_leaf(&then.declared, &mut names_a_replaced);
        if is_replaced(&pair) {
            actions.insert(now.logical_id.as_str(), Action::Replaces(then));
        } else if is_updated {
            actions.insert(now.logical_id.as_str(), Action::Updates(then));
        }
    }
    actions.extend(next.deleted.iter().map(|id| (id.as_str(), Action::Deletes)));
    actions
}

fn outcome(change: &Finding, action: Action, afterwards: &HashMap<String, Vec<Finding>>) -> Outcome {
    let planned = match (change.tier(), action) {
        (Tier::Deleted, Action::Deletes) => return Outcome::Adopted,
        (Tier::Deleted, Action::Replaces(_)) => return Outcome::Overwritten("this deploy would make it again", None),
        (Tier::Deleted, _) => return Outcome::LeftAlone(Some("it is gone, so this deploy's update of it will fail")),
        (_, Action::Deletes) => return Outcome::Overwritten("this deploy would delete the resource", None),
        (Tier::Added, Action::Replaces(_)) => {
            return Outcome::Overwritten("this deploy would replace its parent", None);
        }
        (Tier::Added, _) => return Outcome::LeftAlone(None),
        (_, Action::Updates(planned) | Action::Replaces(planned)) => planned,
    };
    let path = change.full_path();
    let overlaps = |it: &&Finding| {
        let other = it.full_path();
        !other.is_empty() && (is_within(&path, &other) || is_within(&other, &path))
    };
    let remaining: Vec<&Finding> = afterwards.get(change.owner()).into_iter().flatten().filter(overlaps).collect();
    let is_declared = |it: &&&Finding| it.tier() == Tier::Declared || it.is_uncompared();
    if let Some(declared) = remaining.iter().filter(is_declared).find(|it| !is_kept(change, it)) {
        return match declared.tier() {
            Tier::Declared => Outcome::Overwritten("this deploy would overwrite it", declared.desired().cloned()),
            _ => Outcome::Overwritten("this deploy would set it to a value that is not known", None),
        };
    }
    if !remaining.iter().any(|it| it.tier() == Tier::Undeclared) {
        return Outcome::Adopted;
    }
    // A handler writes each declared property whole, and removes only the tags that it once set.
    let is_tag = planned.spec.schema.tags.as_deref() == Some(change.property());
    let is_rewritten = change.tier() == Tier::Declared || !is_tag && planned.declared.get(change.property()).is_some();
    match action {
        Action::Replaces(_) => Outcome::Overwritten("this deploy would replace the resource, without it", None),
        _ if is_rewritten => Outcome::Overwritten("this deploy would remove it", None),
        _ if is_tag => Outcome::LeftAlone(None),
        _ => {
            Outcome::LeftAlone(Some("this deploy updates the resource, and some types then reset what is not declared"))
        }
    }
}

/// Whether the next template has the change, though it differs from the live value in something else.
fn is_kept(change: &Finding, remaining: &Finding) -> bool {
    let [deployed, live, next] =
        [change.desired(), change.actual(), remaining.desired()].map(|it| it.unwrap_or(&Value::Null));
    remaining.tier() == Tier::Declared && change.full_path() == remaining.full_path() && keeps(deployed, live, next)
}

fn keeps(deployed: &Value, live: &Value, next: &Value) -> bool {
    if is_same(deployed, live) || is_same(next, live) {
        return true;
    }
    if let (Value::Object(before), Value::Object(now)) = (deployed, live) {
        return before.keys().chain(now.keys()).all(|name| keeps(&deployed[name], &live[name], &next[name]));
    }
    if !(live.is_array() || deployed.is_array() && live.is_null()) {
        return false;
    }
    let [before, now, then] = [deployed, live, next].map(items);
    let has = |list: &[Value], element: &Value| list.iter().any(|it| is_same(it, element));
    let (mut added, mut removed) = (now.iter().filter(|it| !has(before, it)), before.iter().filter(|it| !has(now, it)));
    let is_reordered = added.clone().chain(removed.clone()).next().is_none();
    let by_element = !is_reordered && added.all(|it| has(then, it)) && removed.all(|it| !has(then, it));
    let is_aligned = before.len() == now.len() && now.len() <= then.len();
    by_element || is_aligned && before.iter().zip(now).zip(then).all(|((before, now), then)| keeps(before, now, then))
}

/// CloudFormation passes every scalar as text.
fn is_same(one: &Value, other: &Value) -> bool {
    match (one, other) {
        (Value::Object(ours), Value::Object(theirs)) => {
            ours.len() == theirs.len() && ours.iter().all(|(name, field)| is_same(field, &other[name]))
        }
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(one, other)| is_same(one, other))
        }
        _ => one == other || scalar_text(one).is_some_and(|text| Some(text) == scalar_text(other)),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_template_keeps_a_change_if_it_has_all_that_was_added_and_nothing_that_was_removed() {
        let (deployed, live) =
            (json!({ "Action": ["get", "put"], "Limit": 1 }), json!({ "Action": ["get", "list"], "Limit": 1 }));
        for (next, is_kept) in [
            (json!({ "Action": ["list", "get", "tag"], "Limit": "2" }), true),
            (json!({ "Action": ["list", "get", "put"], "Limit": 1 }), false),
            (json!({ "Action": ["get"], "Limit": 1 }), false),
            (deployed.clone(), false),
        ] {
            assert_eq!(keeps(&deployed, &live, &next), is_kept, "{next}");
        }
        assert!(!keeps(&json!(["a", "b"]), &json!(["b", "a"]), &json!(["a", "b", "c"])));
    }
}
