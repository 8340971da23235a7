//! Posts the alerts of its queue to Slack.

use driftfold_function::{Error, Message, serve};
use driftfold_workflow::service::Messenger;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(Messenger::from_env(), async |messenger, invocation| {
        invocation
            .each_message(1, async |message: Message| messenger.deliver(message.body, message.deadline).await)
            .await
    })
    .await
}
