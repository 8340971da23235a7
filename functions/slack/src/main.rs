//! Posts the alerts of its queue to Slack.

use driftfold_function::{Error, Message, serve};
use driftfold_workflow::service::SlackSender;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(SlackSender::from_env(), async |sender, invocation| {
        invocation
            .each_message(1, async |message: Message| sender.deliver(message.body, message.id, message.deadline).await)
            .await
    })
    .await
}
