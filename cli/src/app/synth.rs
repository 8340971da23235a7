//! Runs a CDK app as the CDK's own command would, into a temporary folder.

use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use serde_json::{Map, Value, json};
use tempfile::TempDir;

use super::assembly::Assembly;
use super::read_json;
use crate::args::Selection;
use crate::console::Console;
use crate::signals;
use crate::stacks::Aws;

const CACHE: &str = "cdk.context.json";
/// Windows allows no longer variable, and an app reads the rest from a file.
const MAX_CONTEXT_LENGTH: usize = 32_000;
const POLL: Duration = Duration::from_millis(20);

pub(super) struct Synth<'a> {
    pub app: &'a str,
    /// The content of `cdk.json`.
    pub settings: &'a Value,
    pub selection: &'a Selection,
    /// Assets are bundled only then, as only a comparison needs their hashes.
    pub is_compared: bool,
}

impl Synth<'_> {
    pub async fn run(&self, aws: &Aws<'_>, console: &Console) -> Result<(Assembly, TempDir), String> {
        let output = tempfile::Builder::new().prefix("driftfold-synth-").tempdir();
        let output = output.map_err(|error| format!("cannot make a folder to synthesize into: {error}"))?;
        let folder = output.path().to_owned();
        signals::on_leaving(move || drop(std::fs::remove_dir_all(folder)));
        let environment = aws.for_cdk().await;

        if let Some(build) = self.settings["build"].as_str() {
            wait_for(shell(build))
                .await
                .map_err(|problem| format!("the build command of cdk.json {problem}; mend it"))?;
        }
        let mut command = shell(&self.command());
        self.give_context(command.envs(environment.clone()).env("CDK_OUTDIR", output.path()), output.path())?;
        wait_for(command)
            .await
            .map_err(|problem| format!("the CDK app `{}` {problem}; see that it runs with `cdk synth`", self.app))?;
        let mut assembly = Assembly::read(output.path())
            .map_err(|_| format!("`{}` made no cloud assembly; give --app the command of a CDK app", self.app))?;

        if let Some(cdk) = find_cdk().filter(|_| !assembly.missing.is_empty()) {
            console.note(&format!("the app needs context lookups, which the CDK makes and caches in {CACHE}"));
            let had_cache = Path::new(CACHE).exists();
            let mut command = Command::new(cdk);
            command
                .args(["synth", "--quiet", "--app", &self.command(), "--output"])
                .arg(output.path())
                .arg("--no-notices")
                .envs(environment);
            command.args(
                self.selection
                    .context
                    .iter()
                    .flat_map(|(key, value)| ["--context".to_owned(), format!("{key}={value}")]),
            );
            let outcome = wait_for(command).await;
            if !had_cache && read_json(Path::new(CACHE)).is_ok_and(|cache| cache == Some(json!({}))) {
                drop(std::fs::remove_file(CACHE));
            }
            match outcome {
                Ok(()) => assembly = Assembly::read(output.path())?,
                Err(problem) => console.warn(&format!("`cdk synth` {problem}")),
            }
        }
        Ok((assembly, output))
    }

    /// The CDK runs a JavaScript file with node.
    fn command(&self) -> String {
        let is_script = self.app.split_whitespace().next().is_some_and(|program| program.ends_with(".js"));
        format!("{}{}", if is_script { "node " } else { "" }, self.app)
    }

    fn give_context(&self, command: &mut Command, folder: &Path) -> Result<(), String> {
        let home = std::env::home_dir().map(|home| read_json(&home.join(".cdk.json"))).transpose()?.flatten();
        let mut context = Map::new();
        context.extend(["path", "asset"].map(|kind| (format!("aws:cdk:enable-{kind}-metadata"), true.into())));
        context.insert("aws:cdk:bundling-stacks".to_owned(), if self.is_compared { json!(["**"]) } else { json!([]) });
        let cache = read_json(Path::new(CACHE))?.unwrap_or_default();
        for layer in [&home.unwrap_or_default()["context"], &cache, &self.settings["context"]] {
            context.extend(layer.as_object().cloned().unwrap_or_default());
        }
        context.extend(self.selection.context.iter().map(|(key, value)| (key.clone(), value.as_str().into())));
        let text = Value::from(context).to_string();
        if text.len() <= MAX_CONTEXT_LENGTH {
            command.env("CDK_CONTEXT_JSON", text);
            return Ok(());
        }
        let file = folder.join("context-overflow.json");
        std::fs::write(&file, text).map_err(|error| format!("cannot write {}: {error}", file.display()))?;
        command.env("CDK_CONTEXT_JSON", "{}").env("CONTEXT_OVERFLOW_LOCATION_ENV", file);
        Ok(())
    }
}

fn shell(line: &str) -> Command {
    let (shell, flag) = if cfg!(windows) { ("cmd", "/C") } else { ("sh", "-c") };
    let mut command = Command::new(shell);
    command.args([flag, line]);
    command
}

/// The project's own, or else one on the path.
fn find_cdk() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = here.ancestors().map(|folder| folder.join("node_modules/.bin")).chain(std::env::split_paths(&path));
    folders.map(|folder| folder.join(if cfg!(windows) { "cdk.cmd" } else { "cdk" })).find(|file| file.is_file())
}

/// What it prints goes to standard error, so that standard output stays ours. Nothing that it starts outlives us.
async fn wait_for(mut command: Command) -> Result<(), String> {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    let child = command.stdin(Stdio::null()).stdout(std::io::stderr()).spawn();
    let child = Arc::new(Mutex::new(child.map_err(|error| format!("could not start: {error}"))?));
    let running = Arc::downgrade(&child);
    signals::on_leaving(move || running.upgrade().into_iter().for_each(|child| end(&mut locked(&child))));
    loop {
        let status = locked(&child).try_wait().map_err(|error| format!("was lost: {error}"))?;
        match status {
            Some(status) if status.success() => return Ok(()),
            Some(status) => return signals::unless_leaving(Err(format!("failed ({status})"))),
            None => tokio::time::sleep(POLL).await,
        }
    }
}

fn locked(child: &Mutex<Child>) -> MutexGuard<'_, Child> {
    child.lock().unwrap_or_else(PoisonError::into_inner)
}

fn end(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    drop(child.kill().and_then(|()| child.wait()));
}
