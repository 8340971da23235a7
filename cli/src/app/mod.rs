//! Finds the CDK app, and gets its cloud assembly.

mod assembly;
mod synth;

use std::path::Path;

use serde_json::Value;
use tempfile::TempDir;

pub use self::assembly::{AppStack, Assembly};
use self::synth::Synth;
use crate::args::Selection;
use crate::console::Console;
use crate::stacks::Aws;

const SETTINGS: &str = "cdk.json";

pub struct App {
    pub assembly: Assembly,
    /// Holds what was synthesized for this run.
    _output: Option<TempDir>,
}

impl App {
    /// `None` when there is no app. `is_compared` when its templates are to be taken for the next deploy's.
    pub async fn find(
        selection: &Selection,
        is_compared: bool,
        aws: &Aws<'_>,
        console: &Console,
    ) -> Result<Option<Self>, String> {
        let given = selection.app.clone().or_else(|| std::env::var("CDKRD_APP").ok().filter(|app| !app.is_empty()));
        let settings = read_json(Path::new(SETTINGS))?.unwrap_or_default();
        let Some(app) = given.or_else(|| settings["app"].as_str().map(str::to_owned)) else {
            return match selection.context.is_empty() {
                // Every stack of the region is not what someone in a CDK project means.
                true if !settings.is_null() && selection.stacks.is_empty() => {
                    Err(format!("{SETTINGS} has no \"app\" command; add one, pass --app, or name the stacks"))
                }
                true => Ok(None),
                false => Err(format!("--context needs a CDK app; pass --app, or run this beside its {SETTINGS}")),
            };
        };
        let app = match Path::new(&app).is_dir() {
            true => {
                if !selection.context.is_empty() {
                    console.warn(&format!("--context has no effect, as {app} is synthesized already"));
                }
                Self { assembly: Assembly::read(Path::new(&app))?, _output: None }
            }
            false => {
                let (assembly, output) =
                    Synth { app: &app, settings: &settings, selection, is_compared }.run(aws, console).await?;
                Self { assembly, _output: Some(output) }
            }
        };
        if let Some(key) = app.assembly.missing.first() {
            let problem =
                format!("the app made up a value for the context lookup {key}; run `cdk synth` to look it up");
            if is_compared { return Err(problem) } else { console.warn(&problem) }
        }
        match app.assembly.stacks.is_empty() {
            true => Err("the CDK app defines no stack; check --app and --context".to_owned()),
            false => Ok(Some(app)),
        }
    }
}

/// `None` when there is no such file.
fn read_json(path: &Path) -> Result<Option<Value>, String> {
    let unreadable = |problem: &dyn std::fmt::Display| format!("cannot read {}: {problem}; correct it", path.display());
    let Some(bytes) = driftfold_store::read_if_present(path).map_err(|error| unreadable(&error))? else {
        return Ok(None);
    };
    let text = driftfold_model::text::decode(&bytes).map_err(|error| unreadable(&error))?;
    serde_json::from_str(&text).map(Some).map_err(|error| unreadable(&error))
}
