//! Importing findings into Security Hub.

use std::time::Duration;

use serde_json::{Value, json};

use crate::api::Mode;
use crate::error::{CallError, ErrorKind};
use crate::session::Region;

const ACTION: &str = "securityhub:BatchImportFindings";
const BATCH_SIZE: usize = 100;
/// It takes ten calls a second, and two invocations may run at once.
const BETWEEN_CALLS: Duration = Duration::from_millis(250);

impl Region {
    /// An import may be repeated, so a failure can be mended by trying all of them again.
    pub async fn import_findings(&self, findings: &[Value]) -> Result<(), CallError> {
        for batch in findings.chunks(BATCH_SIZE) {
            let answer = self.apis.call(ACTION, &json!({ "Findings": batch }), Mode::Read { is_paged: false }).await?;
            if let Some(failed @ 1..) = answer["FailedCount"].as_u64() {
                let code = answer["FailedFindings"][0]["ErrorCode"].as_str().unwrap_or_default();
                return Err(CallError::new(
                    ACTION,
                    ErrorKind::Other,
                    format!("it refused {failed} finding(s): {code}"),
                ));
            }
            tokio::time::sleep(BETWEEN_CALLS).await;
        }
        Ok(())
    }
}
