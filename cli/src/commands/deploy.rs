//! `deploy`, `uninstall` and `team-policy`. Only a stack's outputs, or the policy, go to standard output.

use std::path::PathBuf;
use std::sync::Arc;

use driftfold_store::Store;
use driftfold_workflow::deploy::{self, Installer, Options, Parameters, Zips};
use driftfold_workflow::service::doctor::{Diagnosis, Doctor};

use super::{Outcome, doctor};
use crate::args::{Deploy, Deployment, TeamPolicy, Uninstall};
use crate::console::{Console, Exit};
use crate::prompt;
use crate::stacks::Aws;

pub(super) async fn deploy(options: &Deploy, aws: &Aws<'_>, console: &Console) -> Outcome<Exit> {
    let (deployment, given) = (&options.deployment, parameters(&options.parameters)?);
    deploy::validate(&given, !deployment.member.is_empty())?;
    let zips = deployment.member.is_empty().then(|| Zips::read(&lambda_dir(options))).transpose()?;
    aws.enter_account().await?;
    let tell = |line: &str| console.progress_line(line);
    let installer =
        Installer::new(aws.session().await, &deployment.stack_name, options.artifact_bucket.as_deref(), &tell).await?;
    let failed = |failures: &[String]| {
        failures.iter().map(|it| console.error(&format!("{it}; mend that, and deploy again"))).max()
    };
    let Some(zips) = zips else {
        let plan = installer.plan_member(&deployment.member, &given, options.verbose).await?;
        let is_wanted = is_confirmed(&plan.preview, deployment, console)?;
        return Ok(
            if is_wanted { failed(&installer.apply_member(&plan).await?) } else { None }.unwrap_or(Exit::Success)
        );
    };

    let choices =
        Options { with_members: !options.no_members, with_checks: !options.no_verify, verbose: options.verbose };
    let plan = installer.plan(given, &zips, choices).await?;
    plan.warnings.iter().for_each(|warning| console.warn(warning));
    let first = installer.commands_to_run_first(&plan)?;
    if !first.is_empty() {
        console.warn("some members are out of reach, and what they do not allow yet will be gaps; it is best to upgrade them first");
        first.iter().for_each(|line| tell(line));
    }
    if !is_confirmed(&plan.preview, deployment, console)? {
        return Ok(Exit::Success);
    }
    let installed = installer.apply(&plan, &zips).await?;
    if !options.no_verify {
        match installer.start_sweep(&installed).await {
            Ok(()) => tell("started a sweep"),
            Err(error) => console.warn(&format!("no sweep was started, so the first is the schedule's: {error}")),
        }
        examine(deployment, aws, console).await?;
    }
    if first.is_empty() && !installed.commands_for_others.is_empty() {
        console.warn("some members are out of reach of these credentials; unless it is done already:");
        installed.commands_for_others.iter().for_each(|line| tell(line));
    }
    console.json(&installed.outputs);
    installed
        .outputs
        .iter()
        .filter(|_| !console.is_json)
        .for_each(|(name, value)| console.say(format_args!("{name}={value}")));
    Ok(failed(&installed.failures).unwrap_or(Exit::Success))
}

fn parameters(pairs: &[String]) -> Result<Parameters, String> {
    let split = |pair: &String| match pair.split_once('=') {
        Some((name, value)) => Ok((name.to_owned(), value.to_owned())),
        None => Err(format!("`{pair}` is not KEY=VALUE; quote a value that has spaces")),
    };
    pairs.iter().map(split).collect()
}

/// An archive has the zips beside the program, and `make build` beside its folder.
fn lambda_dir(options: &Deploy) -> PathBuf {
    let program = std::env::current_exe().and_then(std::fs::canonicalize).unwrap_or_default();
    let mut near = program.ancestors().skip(1).take(2).map(|folder| folder.join("lambda"));
    options
        .lambda_dir
        .clone()
        .or_else(|| near.find(|it| it.join("sweep").is_dir()))
        .unwrap_or_else(|| "build/lambda".into())
}

/// With nothing to change, nothing is asked.
fn is_confirmed(preview: &[String], deployment: &Deployment, console: &Console) -> Outcome<bool> {
    preview.iter().for_each(|line| console.progress_line(line));
    if preview.is_empty() {
        console.progress_line("nothing to change");
    }
    match (preview.is_empty() || deployment.yes, console.is_interactive) {
        (true, _) => Ok(true),
        (false, true) => Ok(prompt::confirm("Make these changes?")?),
        (false, false) => Err("nothing was changed; pass --yes to make these changes".into()),
    }
}

/// What it finds is told, and does not make the deploy a failure.
async fn examine(deployment: &Deployment, aws: &Aws<'_>, console: &Console) -> Outcome<()> {
    let tell = |diagnosis: Diagnosis| console.aside(doctor::lines(&diagnosis));
    let doctor = Doctor {
        session: Arc::clone(aws.session().await),
        deployment: &deployment.stack_name,
        own_store: &Store::folder(".driftfold".into()),
        is_own_store_named: false,
        account: None,
        sends_test_alert: false,
        tell: &tell,
    };
    Ok(doctor.examine().await?)
}

pub(super) async fn uninstall(
    Uninstall { deployment, delete_store }: &Uninstall,
    aws: &Aws<'_>,
    console: &Console,
) -> Outcome<Exit> {
    aws.enter_account().await?;
    let tell = |line: &str| console.progress_line(line);
    let installer = Installer::new(aws.session().await, &deployment.stack_name, None, &tell).await?;
    let removal = match deployment.member.is_empty() {
        true => installer.plan_removal(*delete_store).await?,
        false => installer.plan_member_removal(&deployment.member).await?,
    };
    if removal.preview.is_empty() {
        console
            .note(&format!("there is no stack {} to remove; check --region and --stack-name", deployment.stack_name));
    } else if is_confirmed(&removal.preview, deployment, console)? {
        installer.remove(&removal).await?;
        removal.commands_for_others.iter().for_each(|line| tell(line));
        if let Some(bucket) = removal.bucket.as_ref().filter(|_| !delete_store) {
            console.note(&format!(
                "the store s3://{bucket} is kept, and the next `driftfold deploy` here takes it up again"
            ));
        }
    }
    console.json(&[(); 0]);
    Ok(Exit::Success)
}

pub(super) async fn team_policy(options: &TeamPolicy, aws: &Aws<'_>, console: &Console) -> Outcome<Exit> {
    let region = aws.store_session().await.home()?;
    let missing =
        || format!("there is no deployment {} in {}; pass --deployment and --region", options.deployment, region.name);
    let stack = region.stack(&options.deployment).await?.ok_or_else(missing)?;
    let setting = |name: &str| stack.outputs.get(name).or(stack.given_parameters.get(name)).ok_or_else(missing);
    let (partition, role) = (stack.info.id.partition(), setting("RoleName")?);
    let bucket = setting("Store")?.replace("s3://", &format!("arn:{partition}:s3:::"));
    let reader = |account: &str| format!("arn:{partition}:iam::{account}:role/{role}");
    let policy = driftfold_store::team_policy(&options.accounts, &bucket, setting("MaskKeyArn")?, reader);
    console.print(&format!("{policy:#}\n"));
    Ok(Exit::Success)
}
