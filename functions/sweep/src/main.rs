//! On a schedule, queues each account and region.

use driftfold_function::{Error, serve};
use driftfold_workflow::service::Sweeper;
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    // A rule, a schedule and a person each send a different payload.
    serve(Sweeper::from_env(), async |sweeper, invocation| {
        Ok(json!({ "queued": sweeper.start(&invocation.id).await? }))
    })
    .await
}
