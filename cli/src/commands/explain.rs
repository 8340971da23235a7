use std::fmt::Display;

use driftfold_report::explain::Explained;
use driftfold_report::terraform::ExplainedMapping;
use driftfold_terraform::Mapping;
use serde::Serialize;

use super::Run;
use crate::console::Exit;

pub(super) fn run(run: &Run, resource_type: &str) -> Result<Exit, String> {
    if let Some(explanation) =
        Some(resource_type).filter(|name| !name.contains("::")).and_then(Mapping::of).map(Mapping::explain)
    {
        return Ok(show(run, &explanation, ExplainedMapping(&explanation)));
    }
    if resource_type.starts_with("aws_") {
        return Err(format!("`{resource_type}` has no mapping; docs/coverage.md lists the Terraform types that do"));
    }
    let explanation = run.checker.catalog.explain(resource_type).map_err(|similar| match similar.is_empty() {
        true => format!(
            "`{resource_type}` is not a known resource type; give its CloudFormation name, such as AWS::SQS::Queue"
        ),
        false => format!("`{resource_type}` is not a known resource type; did you mean {}?", similar.join(" or ")),
    })?;
    Ok(show(run, &explanation, Explained(&explanation)))
}

fn show(run: &Run, json: &impl Serialize, text: impl Display) -> Exit {
    match run.console.is_json {
        true => run.console.json(json),
        false => run.console.say(text.to_string().trim_end()),
    }
    Exit::Success
}
