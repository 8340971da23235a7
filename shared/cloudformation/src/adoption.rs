//! What a template would have to say for a live value to be the declared one.

use driftfold_catalog::TypeSpec;
use driftfold_drift::Stack;
use driftfold_drift::diff::fold::{Folding, fold};
use driftfold_drift::diff::for_each_resource;
use driftfold_drift::diff::lists::each_element;
use driftfold_drift::diff::raw_pointer::at_finding;
use driftfold_drift::node::layout::Layout;
use driftfold_drift::node::{DiffNode, Via};
use driftfold_drift::revert::placeholder_in;
use driftfold_model::value::any_leaf;
use driftfold_model::{Finding, ResourceRef, Tier};
use serde_json::Value;

#[derive(Clone, Debug, PartialEq)]
pub struct Adoption {
    pub logical_id: String,
    pub resource_type: String,
    pub construct_path: Option<String>,
    /// The keys that lead there from `Properties`. A list is given whole, so none is a position.
    pub path: Vec<String>,
    pub amendment: Amendment,
    /// The template has an `Fn::If` there, which the amendment takes the place of.
    pub is_conditional: bool,
    /// A deploy may replace the resource for it.
    pub is_create_only: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Amendment {
    Declare(Value),
    Undeclare,
    /// An added resource, with its properties. It has to be imported.
    Import(Value),
    /// With the reason why no text can be given.
    ByHand(&'static str),
}

/// For the findings that are drift, in the stack's order.
pub fn adoptions(stack: &Stack, findings: &[Finding]) -> Vec<Adoption> {
    let mut all: Vec<Adoption> = Vec::new();
    for_each_resource(stack, |resource, read| {
        let Some((subject, _)) = read else { return };
        for finding in findings.iter().filter(|finding| finding.owner() == resource.logical_id) {
            let amendments = match (finding.tier(), finding.actual()) {
                (Tier::Declared | Tier::Undeclared, _) => at_finding(subject, finding, &amendments),
                (Tier::Added, Some(model)) => {
                    vec![(Vec::new(), import(&stack.child_spec(&finding.resource.resource_type), model))]
                }
                _ => Vec::new(),
            };
            for (path, amendment) in amendments {
                let ResourceRef { logical_id, resource_type, construct_path, .. } = finding.resource.clone();
                let is_conditional = resource.conditionals.contains(&path);
                let is_create_only = !path.is_empty() && resource.spec.at(&path.join(".")).is_create_only();
                let adoption = Adoption {
                    logical_id,
                    resource_type,
                    construct_path,
                    path,
                    amendment,
                    is_conditional,
                    is_create_only,
                };
                all.extend((!all.contains(&adoption)).then_some(adoption));
            }
        }
    });
    all
}

fn amendments(node: &DiffNode) -> Vec<(Vec<String>, Amendment)> {
    let outermost_item = node.ancestry().filter(|above| matches!(above.step, Via::Item { .. })).last();
    let node = outermost_item.and_then(|item| item.up).unwrap_or(node);
    let conditional =
        node.ancestry().filter(|above| node.subject.resource.conditionals.contains(&keys_to(above))).last();
    let node = conditional.filter(|it| it.up.is_some()).unwrap_or(node);
    let path = keys_to(node);
    if !node.subject.resource.spec.can_set(node.path().property()) {
        return vec![(path, Amendment::ByHand("no template can declare it"))];
    }
    let mut found = Vec::new();
    if let Some(declared) = node.declared.filter(|_| conditional.is_none() || node.live.is_none()) {
        undeclare(&mut path.clone(), declared, node.live, &mut found);
    }
    let live = node
        .live
        .map(|live| if live.is_array() && Layout::of(node).is_subset { worth_declaring(node) } else { live.clone() });
    found.extend(live.map(|live| (path, unfit(&live).unwrap_or(Amendment::Declare(live)))));
    found
}

fn keys_to(node: &DiffNode) -> Vec<String> {
    let key = |above: &DiffNode| if let Via::Key(name) = above.step { Some(name.to_owned()) } else { None };
    let mut keys: Vec<String> = node.ancestry().filter_map(key).collect();
    keys.reverse();
    keys
}

/// An amendment is merged into what is declared, so a key that the live value lacks has to be named.
fn undeclare(
    path: &mut Vec<String>,
    declared: &Value,
    live: Option<&Value>,
    found: &mut Vec<(Vec<String>, Amendment)>,
) {
    match (declared, live) {
        (_, None) => found.push((path.clone(), Amendment::Undeclare)),
        (Value::Object(fields), Some(Value::Object(live))) => {
            for (name, field) in fields {
                path.push(name.clone());
                undeclare(path, field, live.get(name), found);
                path.pop();
            }
        }
        _ => {}
    }
}

/// A list of attributes comes back with every default in it.
fn worth_declaring(list: &DiffNode) -> Value {
    let layout = Layout::of(list);
    let kept = each_element(list, |element| {
        let (live, identity) = (element.live?, layout.identity(element.live?));
        let content = list.child(
            layout.step(None, None, identity.as_deref()),
            None,
            Some(layout.content(live, identity.as_deref())),
        );
        (element.declared.is_some() || matches!(fold(&content), Folding::Unexplained)).then(|| live.clone())
    });
    kept.into_iter().flatten().collect()
}

fn import(spec: &TypeSpec, model: &Value) -> Amendment {
    let settable = model.as_object().into_iter().flatten().filter(|(name, _)| spec.can_set(name));
    let properties: Value = settable.map(|(name, value)| (name.clone(), value.clone())).collect();
    match spec.has_schema() {
        true => unfit(&properties).unwrap_or(Amendment::Import(properties)),
        false => Amendment::ByHand("CloudFormation has no such type"),
    }
}

/// A live value must not turn into an instruction to CloudFormation.
fn unfit(value: &Value) -> Option<Amendment> {
    let is_reference =
        |leaf: &Value| leaf.as_str().is_some_and(|text| text.contains("{{resolve:") || text.contains("${Token["));
    match placeholder_in(value) {
        Some(_) => Some(Amendment::ByHand("it holds a masked value")),
        None if has_function(value) || any_leaf(value, &mut { is_reference }) => {
            Some(Amendment::ByHand("a template would take part of it for a function or a reference"))
        }
        None => None,
    }
}

pub(crate) fn has_function(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(has_function),
        Value::Object(fields) => fields
            .iter()
            .any(|(name, field)| name.starts_with("Fn::") || name == "Ref" && fields.len() == 1 || has_function(field)),
        _ => false,
    }
}
