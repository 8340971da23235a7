//! Step 2: the stack that holds a resource, and what made that stack.

use driftfold_model::Tool;

use super::Clue;
use super::names::{has_cdk_hash, has_parts};
use crate::ecs::facts::{Membership, StackFacts, Subject};
use crate::ecs::schema::{Confidence, EvidenceType};

/// Each is a set of logical ids that only Copilot's templates have together.
const COPILOT_IDS: [&[&str]; 4] = [
    &["EnvControllerAction"],
    &["EnvControllerFunction"],
    &["DynamicDesiredCountAction"],
    &["EnvironmentManagerRole", "CloudformationExecutionRole"],
];

/// The tool that left its mark in the stack's resources, and that mark.
pub(crate) fn maker(stack: &StackFacts) -> Option<(Tool, String)> {
    let resources = &stack.resources;
    if let Some(ids) = COPILOT_IDS.iter().find(|ids| ids.iter().all(|id| resources.contains_key(*id))) {
        return Some((Tool::Copilot, format!("Copilot's {}", ids.join(" and "))));
    }
    if resources.values().any(|type_name| type_name == "AWS::CDK::Metadata") {
        return Some((Tool::Cdk, "a CDK metadata resource".to_owned()));
    }
    let hashed = resources.keys().filter(|id| has_cdk_hash(id)).count();
    (hashed > 0 && hashed * 2 >= resources.len()).then(|| (Tool::Cdk, "CDK-style logical ids".to_owned()))
}

pub(crate) fn clues(subject: &Subject) -> Vec<Clue> {
    let clue = |tool, confidence, detail| Clue::new(tool, confidence, EvidenceType::StackAssociation, detail);
    let own = format!("{} '{}'", subject.kind.word(), subject.name);
    match (&subject.stack, &subject.task_definition_stack) {
        (Ok(Some(membership)), _) => {
            let (tool, place) = placed(membership);
            let guess = guess_by_name(&membership.stack.name).filter(|_| tool == Tool::CloudFormation).map(|guess| {
                let detail = format!(
                    "Stack '{}' of {} is named as {} names them",
                    membership.stack.name,
                    subject.label(),
                    guess.name()
                );
                clue(guess, Confidence::Medium, detail)
            });
            [clue(tool, Confidence::High, format!("{own} {place}"))].into_iter().chain(guess).collect()
        }
        (Ok(None), Some(membership)) => {
            let (tool, place) = placed(membership);
            vec![clue(tool, Confidence::Low, format!("{own} is in no stack, but its task definition {place}"))]
        }
        _ => Vec::new(),
    }
}

fn placed(Membership { stack, logical_id }: &Membership) -> (Tool, String) {
    let place = format!("belongs to CloudFormation stack '{}' as '{logical_id}'", stack.name);
    match maker(stack) {
        Some((tool, mark)) => (tool, format!("{place}, and the stack has {mark}")),
        None if has_cdk_hash(logical_id) => (Tool::Cdk, format!("{place}, a CDK-style logical id")),
        None => (Tool::CloudFormation, place),
    }
}

fn guess_by_name(stack: &str) -> Option<Tool> {
    let is_copilots = has_parts(stack, 3);
    let is_cdks = stack.contains("Cdk") || stack.split('-').any(|part| part.eq_ignore_ascii_case("cdk"));
    is_cdks.then_some(Tool::Cdk).or(is_copilots.then_some(Tool::Copilot))
}
