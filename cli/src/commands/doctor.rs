use std::cell::RefCell;
use std::sync::Arc;

use anstyle::AnsiColor;
use driftfold_model::text::TerminalSafe;
use driftfold_store::Store;
use driftfold_workflow::service::doctor::{self, Diagnosis, Health};

use super::Outcome;
use crate::args::{Arguments, Doctor};
use crate::console::{Console, Exit};
use crate::stacks::Aws;

pub(super) async fn run(
    options: &Doctor,
    arguments: &Arguments,
    aws: &Aws<'_>,
    store: &Store,
    console: &Console,
) -> Outcome<Exit> {
    if arguments.role.is_some() {
        return Err("doctor assumes the deployment's own RoleName in each account; leave out --role".into());
    }
    let all = RefCell::new(Vec::new());
    let tell = |diagnosis: Diagnosis| {
        if !console.is_json {
            console.say(lines(&diagnosis));
        }
        all.borrow_mut().push(diagnosis);
    };
    let doctor = doctor::Doctor {
        session: Arc::clone(aws.store_session().await),
        deployment: &options.deployment,
        own_store: store,
        is_own_store_named: arguments.is_store_named,
        account: arguments.account.as_deref(),
        sends_test_alert: options.test_alert,
        tell: &tell,
    };
    doctor.examine().await?;
    let all = all.take();
    console.json(&all);
    Ok(if all.iter().any(|it| it.status == Health::Failed) { Exit::Findings } else { Exit::Success })
}

pub(super) fn lines(Diagnosis { check, status, detail, fix }: &Diagnosis) -> String {
    let (word, colour) = match status {
        Health::Ok => ("ok", AnsiColor::Green),
        Health::Warning => ("warning", AnsiColor::Yellow),
        Health::Failed => ("failed", AnsiColor::Red),
    };
    let (style, fix) =
        (colour.on_default().bold(), fix.as_ref().map(|fix| format!("\n{:7} fix: {}", "", TerminalSafe(fix))));
    format!("{style}{word:<7}{style:#} {}: {}{}", TerminalSafe(check), TerminalSafe(detail), fix.unwrap_or_default())
}
