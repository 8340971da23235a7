//! Checks the stack that each queued message names, or queues the stacks of a region.

use driftfold_function::{Error, Message, serve};
use driftfold_workflow::service::StackChecker;

const STACKS_AT_ONCE: usize = 2;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    serve(StackChecker::from_env(), async |stack_checker, invocation| {
        let scan = async |it: Message| stack_checker.handle(it.body, it.id, it.deadline).await;
        invocation.each_message(STACKS_AT_ONCE, scan).await
    })
    .await
}
