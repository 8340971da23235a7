use std::path::PathBuf;

use driftfold_aws::EcsQuery;
use driftfold_model::text::TerminalSafe;
use driftfold_store::{Location, Store};
use driftfold_workflow::ownership::survey;
use driftfold_workflow::report_data::{PAGE_KEY, ReportData, has_results};
use serde_json::json;

use super::{Outcome, Run, check, terraform};
use crate::args::{Arguments, Check, Report, ReportFormat};
use crate::console::Exit;

pub(super) async fn run(run: &Run<'_>, options: &Report, arguments: &Arguments) -> Outcome<Exit> {
    let is_fresh = options.live || options.snapshot.is_some();
    let has_results = !is_fresh && has_results(run.checker.store).await?;
    let is_whole_page = options.format() == ReportFormat::Html && arguments.account.is_none();
    let fetched = match options.open && is_whole_page && !is_fresh {
        true => services_page(run, options, arguments, has_results).await?,
        false => None,
    };
    let bytes = match fetched {
        Some(bytes) => bytes,
        None => made(run, options, arguments, has_results).await?.into_bytes(),
    };
    let path = options.output.clone().map_or_else(|| temporary_file(options.format()), Ok)?;
    let file = path.display().to_string();
    driftfold_store::replace_file(&path, &bytes)
        .map_err(|error| format!("cannot write {file}: {error}; give another path"))?;
    run.console.json(&json!([{ "file": file }]));
    // The file may be standard output.
    run.console.note(&format!("wrote {}", TerminalSafe(&file)));
    if options.open {
        // A relative path could pass for an option of the browser.
        let opened = opener::open_browser(std::path::absolute(&path)?);
        opened.map_err(|error| format!("cannot start a browser ({error}); open {file} yourself, or set BROWSER"))?;
    }
    Ok(Exit::Success)
}

/// Only its owner can read it, and it stays for the browser.
fn temporary_file(format: ReportFormat) -> Result<PathBuf, String> {
    let suffix = if format == ReportFormat::Csv { ".csv" } else { ".html" };
    let file = tempfile::Builder::new().prefix("driftfold-").suffix(suffix).disable_cleanup(true).tempfile();
    file.map(|file| file.path().to_owned())
        .map_err(|error| format!("cannot make a temporary file: {error}; pass -o FILE"))
}

/// From the store, or if that is an idle folder, from the store of the deployment in this region.
async fn services_page(
    run: &Run<'_>,
    options: &Report,
    arguments: &Arguments,
    has_results: bool,
) -> Outcome<Option<Vec<u8>>> {
    let own = run.checker.store.get(PAGE_KEY).await?;
    if own.is_some() || has_results || matches!(arguments.store, Location::S3 { .. }) {
        return Ok(own.map(|object| object.bytes));
    }
    let session = run.aws.store_session().await;
    let deployment = session.home()?.stack(&options.deployment).await?;
    let Some(location) = deployment.and_then(|stack| stack.outputs.get("Store")?.parse().ok()) else { return Ok(None) };
    let store = Store::open(location, async || session.config()).await;
    let page = store.get(PAGE_KEY).await?.ok_or_else(|| {
        let place = store.locate("");
        format!("the service has not made its page yet; wait for its schedule, or pass --store {place} to make one now")
    })?;
    Ok(Some(page.bytes))
}

async fn made(run: &Run<'_>, options: &Report, arguments: &Arguments, has_results: bool) -> Outcome<String> {
    let store = run.checker.store;
    let is_meant = |account: &str, region: Option<&str>| arguments.admits(account, region);
    let mut data = match (has_results, &options.snapshot) {
        (true, _) => ReportData::stored(store, &is_meant).await?,
        (false, None) => live(run, options).await?,
        (false, Some(path)) => {
            let mut data = ReportData::default();
            data.source = format!("A check of {}", path.display());
            data.stacks = check::for_report(run, &Check::of_all(options.snapshot.clone(), options.who)).await?;
            data.add_stored_terraform(store, &is_meant).await;
            data.add_stored_surveys(store, &is_meant).await;
            data
        }
    };
    data.add_decisions(store, &is_meant).await;
    data.add_commands(
        store.locate("").trim_end_matches('/'),
        arguments.store_profile.as_deref().unwrap_or_default(),
        |_| arguments.role.as_deref(),
    );
    data.problems.iter().for_each(|problem| run.console.warn(problem));
    Ok(match options.format() {
        ReportFormat::Html => data.html()?,
        ReportFormat::Csv => data.csv()?,
    })
}

async fn live(run: &Run<'_>, options: &Report) -> Outcome<ReportData> {
    let (store, mut data) = (run.checker.store, ReportData::default());
    data.stacks = check::for_report(run, &Check::of_all(options.snapshot.clone(), options.who)).await?;
    let session = run.aws.session().await;
    let region = session.home()?;
    let account = &session.identity(&region.name).await?.account;
    data.source = format!("A check of account {account} in {}", region.name);
    data.stacks.iter_mut().for_each(|examined| examined.target.account.clone_from(account));
    let is_here = |id: &str, name: Option<&str>| id == account && name == Some(&region.name);
    data.add_history(store, &is_here, false).await;
    let uploads = data.tolerate("Terraform is not shown", store.uploads().await).unwrap_or_default();
    if uploads.current().any(|upload| upload.applies_to(account)) {
        let synced = terraform::synced(run.aws, store, run.console).await;
        let synced = data.tolerate("Terraform is not shown", synced);
        data.terraform.extend(synced);
    }
    let surveyed = survey(&region, store, EcsQuery { account, cluster: None, service: None }).await;
    let surveyed = data.tolerate("ECS is not shown", surveyed);
    data.surveys.extend(surveyed.map(|(survey, _)| survey));
    Ok(data)
}
