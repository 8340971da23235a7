//! The only writes to a workload account. A write whose outcome is not known is never sent again.

use std::time::Duration;

use aws_sdk_cloudcontrol::types::{OperationStatus, ProgressEvent};
use driftfold_catalog::Call;
use driftfold_catalog::reading::{Request, Scope};
use driftfold_drift::revert::{Write, placeholder_in};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep};

use crate::api::Mode;
use crate::calls::new_token;
use crate::error::{CallError, ErrorKind};
use crate::gather::with_its_item;
use crate::session::Session;

const FIRST_PAUSE: Duration = Duration::from_millis(250);
const MAX_POLL_PAUSE: Duration = Duration::from_secs(5);
const MAX_BUSY_PAUSE: Duration = Duration::from_secs(15);
/// A database or a distribution can take this long.
const MAX_REQUEST: Duration = Duration::from_secs(45 * 60);
/// Each has had its own retries.
const MAX_FAILED_POLLS: u32 = 3;

/// In lower case, in an error's code or text. Cloud Control passes most of them on as text alone.
const BUSY_SIGNS: &[&str] = &[
    "concurrent",
    "currently being",
    "currently updating",
    "in progress",
    "incorrectstate",
    "invaliddbclusterstate",
    "invaliddbinstancestate",
    "is being modified",
    "not in available state",
    "operationaborted",
    "resourceconflict",
    "resourceinuse",
    "rslvr-00705",
    "throttl",
    "try again",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WriteOutcome {
    /// AWS said no, or the write was not sent.
    Failed,
    /// The resource is in the middle of something else, so the same write may work later.
    Busy,
    /// It was sent, and only a read can tell what came of it.
    Unknown,
}

#[derive(Clone, Debug)]
pub struct WriteError {
    pub outcome: WriteOutcome,
    pub summary: String,
    /// AWS's own words, which may quote any value of the resource.
    pub quotation: String,
}

impl WriteError {
    pub fn failed(summary: String) -> Self {
        Self { outcome: WriteOutcome::Failed, summary, quotation: String::new() }
    }

    fn unknown(summary: String) -> Self {
        Self { outcome: WriteOutcome::Unknown, ..Self::failed(summary) }
    }

    fn refused(summary: String, quotation: String) -> Self {
        let lower = format!("{summary} {quotation}").to_lowercase();
        let is_busy = BUSY_SIGNS.iter().any(|sign| lower.contains(sign));
        Self { outcome: if is_busy { WriteOutcome::Busy } else { WriteOutcome::Failed }, summary, quotation }
    }
}

impl From<CallError> for WriteError {
    fn from(error: CallError) -> Self {
        let CallError { action, code, message, kind } = &error;
        let refused = Self::refused(format!("{action} failed ({code})"), message.clone());
        match kind {
            ErrorKind::Denied | ErrorKind::Credentials => Self::failed(error.to_string()),
            _ if error.is_inconclusive() => {
                Self { quotation: error.cause(), ..Self::unknown(format!("{action} got no clear answer")) }
            }
            _ if error.is_worth_retrying() => Self { outcome: WriteOutcome::Busy, ..refused },
            // With no code, it is our own client that would not make the request.
            _ if code.is_empty() => Self::failed(error.to_string()),
            _ => refused,
        }
    }
}

/// The pauses between the tries of a write to a busy resource.
pub struct BusyRetry {
    started: Instant,
    limit: Duration,
    pause: Duration,
}

impl BusyRetry {
    pub fn new(limit: Duration) -> Self {
        Self { started: Instant::now(), limit, pause: FIRST_PAUSE }
    }

    /// Pauses if the error is worth another try and time is left, and returns whether it did.
    pub async fn wait_after(&mut self, error: &WriteError) -> bool {
        let left = self.limit.saturating_sub(self.started.elapsed());
        if error.outcome != WriteOutcome::Busy || left.is_zero() {
            return false;
        }
        sleep(self.pause.min(left)).await;
        self.pause = (self.pause * 2).min(MAX_BUSY_PAUSE);
        true
    }
}

/// Writes to one stack's resources.
///
/// A write that is refused before it has changed anything is not tried again here, as it must be planned anew.
pub struct Writing<'a, Again> {
    pub session: &'a Session,
    pub region: &'a str,
    /// How long a writer that is half done waits for a busy resource.
    pub wait: Duration,
    /// Is told why, before such a writer goes on. Its error stops that.
    pub before_retry: Again,
}

impl<Again: AsyncFn(&WriteError) -> Result<(), String>> Writing<'_, Again> {
    pub async fn perform(&self, type_name: &str, write: &Write) -> Result<(), WriteError> {
        let region = self.session.region(self.region);
        let (client, caller) = (&region.cloud_control, &region.cloud_control_caller);
        // A retry sends the same token again, so AWS acts once. A try after a refusal is a new request.
        match write {
            Write::Patch { identifier, patch } => {
                let request = client.update_resource().type_name(type_name).identifier(identifier);
                let request = request.patch_document(patch.to_string()).client_token(new_token());
                let answer = caller.sdk("cloudformation:UpdateResource", || request.clone().send()).await?;
                self.follow(answer.progress_event, false).await
            }
            Write::Delete { identifier } => {
                let request = client.delete_resource().type_name(type_name).identifier(identifier);
                let request = request.client_token(new_token());
                match caller.sdk("cloudformation:DeleteResource", || request.clone().send()).await {
                    Err(error) if error.code == "ResourceNotFoundException" => Ok(()),
                    answer => self.follow(answer?.progress_event, true).await,
                }
            }
            Write::Calls { calls, scope } => self.make(calls, scope.clone()).await,
        }
    }

    async fn send_patiently(&self, call: &Call, request: &Request) -> Result<Value, WriteError> {
        let mut retry = BusyRetry::new(self.wait);
        loop {
            match self.send(call, request).await {
                Err(why) if retry.wait_after(&why).await => {
                    (self.before_retry)(&why).await.map_err(WriteError::failed)?;
                }
                outcome => return outcome,
            }
        }
    }

    /// Polls a Cloud Control request to its end.
    async fn follow(&self, event: Option<ProgressEvent>, is_deletion: bool) -> Result<(), WriteError> {
        let region = self.session.region(self.region);
        let mut event = event.ok_or_else(|| WriteError::unknown("Cloud Control named no request".to_owned()))?;
        let token = event.request_token.clone().unwrap_or_default();
        let (started, mut pause, mut failed_polls) = (Instant::now(), FIRST_PAUSE, 0);
        loop {
            let code = event.error_code().map_or("cancelled", |code| code.as_str());
            match event.operation_status() {
                Some(OperationStatus::Success) => return Ok(()),
                Some(OperationStatus::Failed) if is_deletion && code == "NotFound" => return Ok(()),
                Some(OperationStatus::Failed | OperationStatus::CancelComplete) => {
                    let refused =
                        WriteError::refused(code.to_owned(), event.status_message().unwrap_or_default().to_owned());
                    // The handler had begun, so what it did is not known.
                    let is_open = matches!(code, "NotStabilized" | "ServiceTimeout" | "NetworkFailure");
                    return Err(if is_open {
                        WriteError { outcome: WriteOutcome::Unknown, ..refused }
                    } else {
                        refused
                    });
                }
                _ if started.elapsed() > MAX_REQUEST => {
                    return Err(WriteError::unknown(format!("Cloud Control request {token} is still running")));
                }
                _ => sleep(pause).await,
            }
            pause = (pause * 2).min(MAX_POLL_PAUSE);
            let send = || region.cloud_control.get_resource_request_status().request_token(&token).send();
            match region.cloud_control_caller.sdk("cloudformation:GetResourceRequestStatus", send).await {
                Ok(answer) => (event, failed_polls) = (answer.progress_event.unwrap_or(event), 0),
                Err(_) if failed_polls + 1 < MAX_FAILED_POLLS => failed_polls += 1,
                Err(error) => {
                    return Err(WriteError::unknown(format!("cannot follow Cloud Control request {token}: {error}")));
                }
            }
        }
    }

    /// One call at a time, each seeing the answers before it.
    async fn make(&self, calls: &[Call], mut scope: Scope) -> Result<(), WriteError> {
        let unmade = |gap: driftfold_model::Gap| WriteError::failed(gap.detail);
        let mut has_written = false;
        for call in calls {
            if !scope.holds(call.when.as_deref()).map_err(unmade)? {
                continue;
            }
            let requests = scope.requests(call).map_err(unmade)?;
            if let Some(refusal) = requests.iter().find_map(|request| placeholder_in(&request.input)) {
                return Err(WriteError::failed(format!("{} was not sent: {refusal}", call.call)));
            }
            let mut answers = Vec::new();
            for request in requests {
                let answer = match has_written {
                    true => self.send_patiently(call, &request).await?,
                    false => self.send(call, &request).await?,
                };
                has_written |= !call.is_read();
                answers.push(if call.each.is_some() { with_its_item(&answer, request) } else { answer });
            }
            let value = if call.each.is_some() { answers.into() } else { answers.pop().unwrap_or_default() };
            scope = call.name.iter().fold(scope, |scope, name| scope.with(name, value.clone()));
        }
        Ok(())
    }

    async fn send(&self, call: &Call, request: &Request) -> Result<Value, WriteError> {
        let region = self.session.region(request.region.as_deref().unwrap_or(self.region));
        let mode = if call.is_read() { Mode::Read { is_paged: call.paged != Some(false) } } else { Mode::Write };
        match region.apis.call(&call.call, &request.input, mode).await {
            Err(error) if call.means_empty(&error.code, &error.message) => Ok(json!({})),
            Err(error) if call.is_read() => Err(WriteError::failed(error.to_string())),
            answer => Ok(answer?),
        }
    }
}
