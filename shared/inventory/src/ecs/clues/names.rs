//! Step 3: names that a tool generates. People's own names, such as `shop-prod-api`, are no clue.

use driftfold_model::Tool;

use super::Clue;
use crate::ecs::facts::{Kind, Subject};
use crate::ecs::schema::{Confidence, EvidenceType};

const CDK_HASH: usize = 8;

pub(crate) fn clues(subject: &Subject) -> Vec<Clue> {
    let clue = |tool: Tool, what: String| {
        let detail = format!("{what} matches {} naming convention", tool.name());
        Clue::new(tool, Confidence::Medium, EvidenceType::NamingPattern, detail)
    };
    let is_cdks = subject.name.split('-').any(has_cdk_hash);
    let by_name = is_copilots(subject).then_some(Tool::Copilot).or(is_cdks.then_some(Tool::Cdk));
    let by_name = by_name.map(|tool| clue(tool, format!("{} name '{}'", subject.kind.word(), subject.name)));
    let family = subject.task_family().filter(|family| is_cdk_family(family));
    let by_family = family.map(|it| clue(Tool::Cdk, format!("Task definition family '{it}' of {}", subject.label())));
    by_name.into_iter().chain(by_family).collect()
}

/// `APP-ENV-Cluster-RANDOM` or `APP-ENV-SERVICE-Service-RANDOM`.
fn is_copilots(subject: &Subject) -> bool {
    let Some((stack, random)) = subject.name.rsplit_once(&format!("-{}-", subject.kind.word())) else { return false };
    let is_random = (8..=13).contains(&random.len()) && random.bytes().all(|byte| byte.is_ascii_alphanumeric());
    is_random && has_parts(stack, if subject.kind == Kind::Cluster { 2 } else { 3 })
}

/// Copilot takes only lower-case names.
pub(super) fn has_parts(name: &str, at_least: usize) -> bool {
    let is_word =
        |part: &str| !part.is_empty() && part.bytes().all(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
    name.split('-').count() >= at_least && name.split('-').all(is_word)
}

/// `ApiServiceF7E8A9B0`. Eight digits are more likely a date, and eight letters a word.
pub(super) fn has_cdk_hash(id: &str) -> bool {
    let Some((construct, hash)) = id.as_bytes().split_last_chunk::<CDK_HASH>() else { return false };
    construct.iter().any(u8::is_ascii_lowercase)
        && construct.iter().all(u8::is_ascii_alphanumeric)
        && hash.iter().all(|byte| matches!(byte, b'0'..=b'9' | b'A'..=b'F'))
        && hash.iter().any(u8::is_ascii_digit)
        && hash.iter().any(u8::is_ascii_uppercase)
}

/// The construct's path with its slashes dropped, as in `CdkEcsStackApiTaskDef`.
fn is_cdk_family(family: &str) -> bool {
    let is_a_path = family.contains("Stack") && family.bytes().all(|byte| byte.is_ascii_alphanumeric());
    has_cdk_hash(family) || is_a_path && family.ends_with("TaskDef")
}
