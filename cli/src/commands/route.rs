use chrono::Utc;
use driftfold_alerts::alert::{Alert, AlertBody, Commands, FindingsAlert};
use driftfold_model::Source;
use driftfold_model::text::TerminalSafe;
use driftfold_store::Location;
use driftfold_tracking::routes::{Route, Routing, slack_routes};
use driftfold_workflow::service::directory::Directory;
use driftfold_workflow::service::stored::last_scans;
use serde_json::json;
use strum::VariantArray;

use super::{Outcome, Run};
use crate::args::{Arguments, ShowRoute};
use crate::console::Exit;

pub(super) async fn run(run: &Run<'_>, options: &ShowRoute, arguments: &Arguments) -> Outcome<Exit> {
    let store = run.checker.store;
    let mut routing = match &options.routes {
        None => store.routing().await?,
        Some(path) => {
            let unusable = |problem: &dyn std::fmt::Display| format!("cannot use {}: {problem}", path.display());
            Routing::parse(&std::fs::read(path).map_err(|error| unusable(&error))?).map_err(|error| unusable(&error))?
        }
    };
    if matches!(arguments.store, Location::S3 { .. }) {
        match of_deployment(run, &options.deployment).await {
            Ok(routes) => routing.routes.extend(routes),
            Err(error) => run.console.warn(&format!("the SlackRoutes parameter is left out, as {error}")),
        }
    }
    let directory = Directory::with(routing, store, "").await?;
    for (target, scan) in last_scans(store, Source::VARIANTS, |target| run.aws.is_meant(target)).await? {
        let scan = scan?;
        let Some(finding) = scan.open().find(|finding| finding.id == options.finding) else { continue };
        let body = FindingsAlert::new(&scan, &[], String::new(), Commands::new(&target, "", None, ""));
        let alert = directory.name(Alert::new(&target.account, Utc::now(), AlertBody::Drift(body)));
        let (subject, headline) = (alert.subject_of(Some(finding)), alert.headline_of(finding));
        let to: Vec<String> = directory.routing.destinations(&subject).iter().map(ToString::to_string).collect();
        let routes: Vec<&str> =
            directory.routing.routes.iter().filter(|it| it.fits(&subject)).map(|it| it.origin.as_str()).collect();
        let or_none = |text: String| if text.is_empty() { "none".to_owned() } else { text };
        run.console.say(TerminalSafe(&headline));
        for (label, text) in [
            ("team", subject.team.unwrap_or_default().to_owned()),
            ("routes", routes.join(", ")),
            ("goes to", to.join(", ")),
        ] {
            run.console.say(TerminalSafe(&format!("  {label}: {}", or_none(text))));
        }
        run.console
            .json(&json!({ "id": finding.id, "headline": headline, "team": subject.team, "routes": routes, "to": to }));
        return Ok(Exit::Success);
    }
    Err(format!("{} has no open finding {}; check the id and --store", store.locate(""), options.finding).into())
}

async fn of_deployment(run: &Run<'_>, name: &str) -> Outcome<Vec<Route>> {
    let region = run.aws.store_session().await.home()?;
    let stack = region.stack(name).await?.ok_or_else(|| format!("there is no stack {name} in {}", region.name))?;
    Ok(slack_routes(stack.info.parameters.get("SlackRoutes").and_then(|text| text.as_str()).unwrap_or_default())?)
}
