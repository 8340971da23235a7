//! Weighs the clues.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use driftfold_model::Tool;

use super::clues::{Clue, names, stacks, tags};
use super::facts::{Failure, StackFacts, Subject};
use super::schema::{Confidence, Detected, Iac};

/// The verdict on one resource, or on several together. `missed` is why there may be others.
pub fn classify<'s>(subjects: impl IntoIterator<Item = &'s Subject>, missed: Option<&'s Failure>) -> Iac {
    let mut by_tool: BTreeMap<Tool, Detected> = BTreeMap::new();
    let (mut failures, mut has_an_answer) = (Vec::new(), false);
    for subject in subjects {
        for Clue { tool, confidence, evidence } in clues_of(subject) {
            let detected = by_tool.entry(tool).or_insert(Detected { tool, confidence, evidence: Vec::new() });
            detected.confidence = detected.confidence.max(confidence);
            detected.evidence.push(evidence);
        }
        has_an_answer |= subject.tags.is_ok() || subject.stack.is_ok();
        failures.extend([subject.tags.as_ref().err(), subject.stack.as_ref().err()].into_iter().flatten());
    }
    let mut texts: Vec<&str> = Vec::new();
    for failure in failures.into_iter().chain(missed) {
        texts.extend((!texts.contains(&failure.text.as_str())).then_some(failure.text.as_str()));
    }
    let error = (!texts.is_empty()).then(|| texts.join("; "));
    let mut detected_tools: Vec<Detected> = by_tool.into_values().collect();
    detected_tools.sort_by_key(|detected| Reverse((detected.confidence, detected.tool)));
    match error {
        Some(reason) if detected_tools.is_empty() && !has_an_answer => Iac::Unavailable { unavailable: true, reason },
        error => Iac::Assessed { undetermined: detected_tools.is_empty(), detected_tools, error },
    }
}

/// Where a stack's code is. A guess from its name would send a responder to the wrong place, so that does not count.
pub fn tool_of_stack(facts: &StackFacts, stack_tags: &BTreeMap<String, String>, has_construct_paths: bool) -> Tool {
    let mut marks = stack_tags.clone();
    if has_construct_paths {
        marks.insert(tags::CDK_PATH.to_owned(), String::new());
    }
    let by_tags = tags::clues(&marks, "").into_iter().map(|clue| clue.tool);
    by_tags.chain(stacks::maker(facts).map(|(tool, _)| tool)).fold(Tool::CloudFormation, Tool::max)
}

/// Copilot and CDK deploy through CloudFormation, so one that is proven takes in the evidence for what lies beneath it,
/// and ends the guessing. A guess never displaces a proof.
fn clues_of(subject: &Subject) -> Vec<Clue> {
    let mut clues = subject.tags.as_ref().map(|tags| tags::clues(tags, &subject.label())).unwrap_or_default();
    clues.extend(stacks::clues(subject));
    clues.extend(names::clues(subject));
    let is_proof = |clue: &Clue| clue.confidence == Confidence::High;
    let proven = clues.iter().filter(|clue| is_proof(clue)).map(|clue| clue.tool).max();
    let likeliest = clues.iter().map(|clue| (clue.confidence, clue.tool)).max();
    match proven {
        Some(top @ (Tool::Copilot | Tool::Cdk)) => {
            clues.retain(|clue| is_proof(clue) || clue.tool == top);
            clues.iter_mut().filter(|clue| clue.tool != Tool::Terraform).for_each(|clue| clue.tool = top);
        }
        Some(_) => clues.retain(|clue| clue.confidence > Confidence::Low),
        None => clues.retain(|clue| likeliest.is_some_and(|(_, tool)| clue.tool == tool)),
    }
    clues
}
