//! Reads the states that have changed in the backend buckets, and reconciles each account and region from its queue.

use driftfold_function::{Error, Message, serve};
use driftfold_workflow::service::{ReconcileRequest, Reconciler};
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(Reconciler::from_env(), async |reconciler, invocation| {
        let work =
            async |it: Message| reconciler.on_message(&ReconcileRequest::parse(it.body)?, it.id, it.deadline).await;
        match invocation.has_messages() {
            true => invocation.each_message(1, work).await,
            false => Ok(json!({ "queued": reconciler.on_event(&invocation.event, &invocation.id).await? })),
        }
    })
    .await
}
