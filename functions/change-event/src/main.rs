//! When CloudTrail tells of a write to a stack's resource, queues a check of that stack.

use driftfold_function::{Error, serve};
use driftfold_workflow::service::ChangeWatcher;
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(ChangeWatcher::from_env(), async |watcher, invocation| {
        Ok(json!({ "queued": watcher.on_event(&invocation.event).await? }))
    })
    .await
}
