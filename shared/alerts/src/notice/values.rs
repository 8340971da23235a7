//! A finding's before and after, cut down to what differs when they are long.

use driftfold_model::Finding;
use driftfold_model::text::json_literal;
use serde_json::Value;

/// Up to this length, values are shown whole.
const SHORT: usize = 200;

pub(super) fn before_and_after(finding: &Finding) -> Vec<(&'static str, String)> {
    let shown = |value: Option<&Value>| value.map_or("(absent)".to_owned(), json_literal);
    match (finding.desired(), finding.actual()) {
        (None, None) => Vec::new(),
        (Some(before), Some(after)) if before.to_string().len().max(after.to_string().len()) > SHORT => {
            let (mut before, mut after) = (before.clone(), after.clone());
            drop_common(&mut before, &mut after);
            vec![
                ("Before, where they differ", json_literal(&before)),
                ("After, where they differ", json_literal(&after)),
            ]
        }
        (before, after) => vec![("Before", shown(before)), ("After", shown(after))],
    }
}

/// `Before: 60. After: 5.`
pub(crate) fn values_text(finding: &Finding) -> String {
    before_and_after(finding).iter().map(|(name, value)| format!("{name}: {value}.")).collect::<Vec<_>>().join(" ")
}

fn drop_common(before: &mut Value, after: &mut Value) {
    match (before, after) {
        (Value::Object(before), Value::Object(after)) => {
            before.retain(|name, value| after.get(name) != Some(value) || after.shift_remove(name).is_none());
            for (name, value) in before {
                after.get_mut(name).into_iter().for_each(|other| drop_common(value, other));
            }
        }
        // Lists that differ only in their order stay whole.
        (Value::Array(before), Value::Array(after))
            if before.len() != after.len() || before.iter().any(|item| !after.contains(item)) =>
        {
            before.retain(|item| after.iter().position(|other| other == item).map(|at| after.remove(at)).is_none());
            if let ([before], [after]) = (before.as_mut_slice(), after.as_mut_slice()) {
                drop_common(before, after);
            }
        }
        _ => {}
    }
}
