//! The client and boto3 ask the emulator the same questions. This needs the sandbox, which `make test` provides.

use std::process::Command;

use serde::Deserialize;
use serde_json::Value;

use crate::session::Session;

#[derive(Deserialize)]
struct Asked {
    call: String,
    input: Value,
    /// The output, or the error's code.
    answer: Value,
}

#[tokio::test]
#[ignore = "needs the sandbox; run `make test-rust`"]
async fn in_sandbox_answers_and_errors_are_those_that_boto3_gets() {
    let python = std::env::var("DRIFTFOLD_TEST_PYTHON").unwrap();
    assert!(std::env::var("AWS_ENDPOINT_URL").unwrap().starts_with("http://127.0.0.1:"));
    let output = Command::new(python).args(["-m", "sandbox.boto3_answers"]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let asked: Vec<Asked> = serde_json::from_slice(&output.stdout).unwrap();
    let region = Session::load(None, None).await.home().unwrap();
    assert!(asked.len() >= 16);
    for Asked { call, input, answer } in asked {
        let ours = region
            .apis
            .call(&call, &input, crate::api::Mode::Read { is_paged: true })
            .await
            .unwrap_or_else(|error| error.code.into());
        assert_eq!(ours, answer, "{call}");
    }
}
