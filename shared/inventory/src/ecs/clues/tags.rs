//! Step 1: the tags that a tool, or a team's convention for it, leaves.

use std::collections::BTreeMap;

use driftfold_model::Tool;

use super::Clue;
use crate::ecs::schema::{Confidence, EvidenceType};

pub(crate) const CDK_PATH: &str = "aws:cdk:path";
const STACK_NAME: &str = "aws:cloudformation:stack-name";

fn tool_of(key: &str) -> Option<Tool> {
    match key {
        "copilot-application" | "copilot-environment" | "copilot-service" => Some(Tool::Copilot),
        "aws:cloudformation:stack-id" | "aws:cloudformation:logical-id" | STACK_NAME => Some(Tool::CloudFormation),
        _ if key == CDK_PATH || key.starts_with("aws-cdk:") => Some(Tool::Cdk),
        _ if key.starts_with("terraform:") || key.starts_with("tf-") => Some(Tool::Terraform),
        _ => None,
    }
}

/// One for each tool. `on` is `service 'api'`.
pub(crate) fn clues(tags: &BTreeMap<String, String>, on: &str) -> Vec<Clue> {
    let mut by_tool: BTreeMap<Tool, Vec<String>> = BTreeMap::new();
    for (key, value) in tags {
        if let Some(tool) = tool_of(key) {
            by_tool.entry(tool).or_default().push(quoted(key, value));
        }
    }
    let clue = |(tool, found): (Tool, Vec<String>)| {
        let detail = format!("Tag{} {} found on {on}", if found.len() == 1 { "" } else { "s" }, found.join(", "));
        Clue::new(tool, Confidence::High, EvidenceType::ResourceTags, detail)
    };
    by_tool.into_iter().map(clue).collect()
}

/// Only a value that says where the code is. A team's own `tf-*` tag could hold anything, such as a token.
fn quoted(key: &str, value: &str) -> String {
    let is_telling = [CDK_PATH, STACK_NAME, "tf-workspace", "terraform:workspace", "terraform:module"].contains(&key);
    match is_telling || key.starts_with("copilot-") || ["true", "false"].contains(&value) {
        true => format!("'{key}={value}'"),
        false => format!("'{key}'"),
    }
}
