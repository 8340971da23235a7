//! Opens and closes a record for each finding of its queue, in PagerDuty or in Security Hub.

use driftfold_function::{Error, Message, serve};
use driftfold_workflow::service::IncidentSender;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(IncidentSender::from_env(), async |sender, invocation| {
        invocation.each_message(1, async |it: Message| sender.deliver(it.body, it.id, it.deadline).await).await
    })
    .await
}
