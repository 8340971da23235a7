//! Answers Slack when someone presses a button.

use driftfold_function::{Error, serve};
use driftfold_workflow::service::SlackButtons;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(SlackButtons::from_env(), async |buttons, invocation| Ok(buttons.on_request(&invocation.event).await?)).await
}
