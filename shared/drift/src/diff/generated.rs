//! Recognises the names and ids that CloudFormation and AWS make up, on types that no rule covers.

use driftfold_model::arn::last_segment;
use driftfold_model::names::names_same_thing;
use driftfold_model::value::any_leaf;
use serde_json::Value;

use crate::node::DiffNode;

/// Shorter texts are found inside others by chance.
const DISTINCTIVE_LENGTH: usize = 8;

/// The name of the rule that explains the value.
pub(crate) fn rule_for(node: &DiffNode, live: &Value) -> Option<&'static str> {
    let text = live.as_str()?;
    let (subject, stack) = (node.subject, &node.subject.stack.info.id);
    let physical_id = subject.resource.read.physical_id.as_deref().unwrap_or_default();
    let name = last_segment(physical_id);
    let echoes = |declared: &Value| {
        declared
            .as_str()
            .is_some_and(|declared| declared.len() >= DISTINCTIVE_LENGTH && names_same_thing(declared, text, stack))
    };
    if text == physical_id || physical_id.split(['|', '/', ':']).any(|part| part == text) && text.len() > 3 {
        Some("physical name")
    } else if is_made_from_logical_id(text, &subject.resource.logical_id) {
        Some("generated name")
    } else if text == stack.account || text == stack.region {
        Some("own account or region")
    } else if name.len() >= DISTINCTIVE_LENGTH && text.contains(name) && !node.rules.is_free_form() {
        Some("built from the physical name")
    } else if !node.rules.shape().is_some_and(|shape| shape.is_enum)
        && !node.rules.is_free_form()
        && any_leaf(subject.declared, &mut |leaf| echoes(leaf))
    {
        Some("repeats a declared value")
    } else {
        None
    }
}

/// CloudFormation joins the stack name, the logical id and twelve or so random characters, shortened to fit.
fn is_made_from_logical_id(text: &str, logical_id: &str) -> bool {
    let mut parts = text.rsplit(['-', '_']);
    let (Some(random), Some(stem)) = (parts.next(), parts.next()) else { return false };
    (12..=13).contains(&random.len())
        && random.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && stem.len() >= logical_id.len().min(4)
        && logical_id.to_lowercase().starts_with(&stem.to_lowercase())
}
