//! When a stack has settled, queues a check of it.

use driftfold_function::{Error, serve};
use driftfold_workflow::service::DeployWatcher;
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(DeployWatcher::from_env(), async |watcher, invocation| {
        Ok(json!({ "queued": watcher.on_event(&invocation.event).await? }))
    })
    .await
}
