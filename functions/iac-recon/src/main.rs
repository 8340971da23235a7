//! Surveys the ECS clusters of each account and region from its queue, or answers for one cluster.

use driftfold_function::{Error, Message, serve};
use driftfold_workflow::service::{SurveyRequest, Surveyor};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(Surveyor::from_env(), async |surveyor, invocation| {
        let work = async |it: Message| surveyor.on_message(&SurveyRequest::parse(it.body)?, it.id).await;
        match invocation.has_messages() {
            true => invocation.each_message(1, work).await,
            false => Ok(surveyor.on_event(&invocation.event, &invocation.id).await?),
        }
    })
    .await
}
