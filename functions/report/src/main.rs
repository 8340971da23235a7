//! Makes the page anew from the store, whatever the event.

use driftfold_function::{Error, serve};
use driftfold_workflow::report_data::Reporter;
use serde_json::json;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(Reporter::from_env(), async |reporter, invocation| {
        Ok(json!({ "page": reporter.refresh(&invocation.id).await? }))
    })
    .await
}
