use std::collections::BTreeSet;
use std::fs;

use driftfold_aws::DescribedStack;
use driftfold_cloudformation::import::{Import, with_imports};
use driftfold_cloudformation::template::Template;
use driftfold_model::status::StatusGroup;
use driftfold_model::text::{self, TerminalSafe};
use driftfold_report::adopt::Adopted;
use driftfold_workflow::Error;
use driftfold_workflow::adopt::Adopter;
use serde_json::json;

use super::{Outcome, Run};
use crate::args::Adopt;
use crate::console::Exit;

pub(super) async fn run(run: &Run<'_>, options: &Adopt) -> Outcome<Exit> {
    run.aws.enter_account().await?;
    let (stack, source) = stack_and_template(run, options).await?;
    let template = Template::parse(source.as_str().into())?;
    let imports = imports(run, options, &stack, template.names().cloned().collect()).await?;
    let adopted = Adopted {
        stack: &stack.info.id,
        parameters: stack.parameter_names().collect(),
        imports: &imports,
        template: with_imports(&source, &imports).map_err(|error| format!("cannot add to the template, as {error}"))?,
        is_cdk: template.is_from_cdk(),
        folder: &options.output,
    };
    let files = write(&adopted)?;

    let (preparations, commands) = (adopted.preparations(), adopted.commands());
    run.console.say(TerminalSafe(&format!("wrote {}, and changed nothing in AWS", files.join(", "))));
    preparations.iter().for_each(|step| run.console.say(TerminalSafe(step)));
    run.console.say("To import, run:");
    commands.iter().for_each(|command| run.console.say(format_args!("  {}", TerminalSafe(command))));
    if options.template.is_none() && source.contains('?') {
        run.console
            .note("CloudFormation returns `?` for each non-ASCII character; if yours had any, pass --template FILE");
    }
    let imports: Vec<_> = imports.iter().map(Import::to_import).collect();
    let label = stack.info.id.label();
    run.console.json(&json!([{ "stack": label, "files": files, "imports": imports, "preparations": preparations, "commands": commands }]));
    Ok(Exit::Success)
}

async fn stack_and_template(run: &Run<'_>, options: &Adopt) -> Outcome<(DescribedStack, String)> {
    let region = run.aws.session().await.home()?;
    let stack = region.stack(&options.into).await?.filter(|stack| !stack.is_deleted());
    let stack =
        stack.ok_or_else(|| Error::NoSuchStack { pattern: options.into.clone(), region: region.name.clone() })?;
    if let Some(root) = &stack.root {
        return Err(format!(
            "{} is nested, and only an update of its root can import; give --into {}",
            options.into, root.name
        )
        .into());
    }
    if stack.status_group() != StatusGroup::Settled {
        return Err(
            format!("{} is {}, so it cannot import; wait for it to settle", options.into, stack.status()).into()
        );
    }
    let source = match &options.template {
        None => region.original_template(&stack.info.id.id).await?,
        Some(path) => {
            let unusable = |problem: &dyn std::fmt::Display| format!("cannot use {}: {problem}", path.display());
            text::decode(&fs::read(path).map_err(|error| unusable(&error))?)
                .map_err(|error| unusable(&error))?
                .into_owned()
        }
    };
    Ok((stack, source))
}

/// Every resource that cannot be adopted is named, before any file is written.
async fn imports(
    run: &Run<'_>,
    options: &Adopt,
    stack: &DescribedStack,
    mut taken: BTreeSet<String>,
) -> Outcome<Vec<Import>> {
    let mut adopter = Adopter::new(run.aws.session().await, run.checker.store, &stack.info.id).await?;
    let (mut imports, mut refused) = (Vec::<Import>::new(), 0);
    for (type_name, id) in &options.resources {
        match adopter.import(type_name, id, &mut taken).await {
            Ok(new)
                if imports
                    .iter()
                    .any(|it| it.resource_type == new.resource_type && it.identifier == new.identifier) => {}
            Ok(new) => imports.push(new),
            Err(why) => {
                run.console.error(&format!("{type_name}:{id} cannot be adopted, as {why}"));
                refused += 1;
            }
        }
    }
    if refused > 0 { Err("nothing was written".into()) } else { Ok(imports) }
}

/// Returns the paths. A file that is there may hold someone's edits, so it is never replaced.
fn write(adopted: &Adopted) -> Result<Vec<String>, String> {
    let files: Vec<_> = adopted.files().into_iter().map(|(name, text)| (adopted.folder.join(name), text)).collect();
    if let Some((path, _)) = files.iter().find(|(path, text)| fs::read(path).is_ok_and(|old| old != text.as_bytes())) {
        return Err(format!("{} exists, and may hold your edits; move it, or give another folder", path.display()));
    }
    for (path, text) in &files {
        driftfold_store::replace_file(path, text.as_bytes())
            .map_err(|error| format!("cannot write {}: {error}; give another folder", path.display()))?;
    }
    Ok(files.iter().map(|(path, _)| path.display().to_string()).collect())
}
