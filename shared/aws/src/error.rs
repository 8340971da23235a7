//! Why a call failed, in the classes that decide what to do about it.

use std::error::Error;

use aws_credential_types::provider::error::CredentialsError;
use aws_smithy_runtime_api::client::orchestrator::HttpResponse;
use aws_smithy_runtime_api::client::result::SdkError;
use aws_smithy_types::error::metadata::ProvideErrorMetadata;
use driftfold_model::{Gap, GapReason};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// There are none, or AWS does not accept them.
    Credentials,
    Denied,
    Throttled,
    /// The network or the service failed, and another try may work.
    Transient,
    Other,
}

#[derive(Clone, Debug)]
pub struct CallError {
    /// As IAM names it.
    pub action: String,
    pub kind: ErrorKind,
    /// Empty when AWS gave no answer.
    pub code: String,
    pub message: String,
}

const CREDENTIAL_CODES: &[&str] = &[
    "AuthFailure",
    "ExpiredToken",
    "ExpiredTokenException",
    "InvalidAccessKeyId",
    "InvalidClientTokenId",
    "InvalidSignatureException",
    "RequestExpired",
    "SignatureDoesNotMatch",
    "UnrecognizedClientException",
];
const DENIED_STEMS: &[&str] = &["AccessDenied", "AuthorizationError", "Forbidden", "NotAuthorized", "Unauthorized"];
const THROTTLED_STEMS: &[&str] = &[
    "Throttl",
    "TooManyRequests",
    "RequestLimitExceeded",
    "ThroughputExceeded",
    "SlowDown",
    "PriorRequestNotComplete",
];
const TRANSIENT_STEMS: &[&str] = &[
    "Concurrent",
    "NetworkFailure",
    "RequestTimeout",
    "ResourceConflict",
    "ServiceInternalError",
    "ServiceUnavailable",
];

impl CallError {
    pub(crate) fn new(action: &str, kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { action: action.to_owned(), kind, code: String::new(), message: message.into() }
    }

    pub(crate) fn answered(action: &str, status: u16, code: &str, message: &str) -> Self {
        let has = |stems: &[&str]| stems.iter().any(|stem| code.contains(stem));
        // A Cloud Control handler passes the service's refusal on as a general error, with the reason in its text.
        let kind = match () {
            () if CREDENTIAL_CODES.contains(&code) => ErrorKind::Credentials,
            () if has(DENIED_STEMS) || status == 403 || message.contains("is not authorized to perform") => {
                ErrorKind::Denied
            }
            () if has(THROTTLED_STEMS) || status == 429 || message.contains("Rate exceeded") => ErrorKind::Throttled,
            () if has(TRANSIENT_STEMS) || status >= 500 || code.is_empty() => ErrorKind::Transient,
            () => ErrorKind::Other,
        };
        let code = if code.is_empty() { format!("HTTP {status}") } else { code.to_owned() };
        Self { code, ..Self::new(action, kind, message) }
    }

    pub(crate) fn unanswered(action: &str, error: &(dyn Error + 'static)) -> Self {
        let causes: Vec<_> = std::iter::successors(Some(error), |error| (*error).source()).collect();
        let root_cause = causes.last().map(ToString::to_string).unwrap_or_default();
        let is_about_credentials = causes.iter().any(|cause| cause.is::<CredentialsError>());
        Self::new(action, if is_about_credentials { ErrorKind::Credentials } else { ErrorKind::Transient }, root_cause)
    }

    pub(crate) fn from_sdk<E: ProvideErrorMetadata + Error + 'static>(
        action: &str,
        error: &SdkError<E, HttpResponse>,
    ) -> Self {
        match error {
            SdkError::ServiceError(answer) => {
                let (status, details) = (answer.raw().status().as_u16(), answer.err());
                Self::answered(
                    action,
                    status,
                    details.code().unwrap_or_default(),
                    details.message().unwrap_or_default(),
                )
            }
            SdkError::ConstructionFailure(_) => Self { kind: ErrorKind::Other, ..Self::unanswered(action, error) },
            _ => Self::unanswered(action, error),
        }
    }

    /// Whether AWS turned the caller away, which no retry mends.
    pub fn is_refusal(&self) -> bool {
        matches!(self.kind, ErrorKind::Denied | ErrorKind::Credentials)
    }

    pub fn is_worth_retrying(&self) -> bool {
        matches!(self.kind, ErrorKind::Throttled | ErrorKind::Transient)
    }

    /// Whether a later check may well succeed. Only an error that AWS itself named can be taken to last.
    pub fn is_transient(&self) -> bool {
        let has_expired = self.kind == ErrorKind::Credentials && self.code.contains("Expired");
        self.is_worth_retrying() || self.code.is_empty() || has_expired
    }

    /// Whether a write that ends so may have been carried out all the same.
    pub(crate) fn is_inconclusive(&self) -> bool {
        let is_busy = ["Concurrent", "ResourceConflict"].iter().any(|stem| self.code.contains(stem));
        self.kind == ErrorKind::Transient && !is_busy
    }

    pub(crate) fn gap(&self) -> Gap {
        let reason = match self.kind {
            ErrorKind::Credentials if self.is_transient() => GapReason::Failed,
            ErrorKind::Denied | ErrorKind::Credentials => GapReason::Denied,
            ErrorKind::Throttled => GapReason::Throttled,
            ErrorKind::Transient | ErrorKind::Other => GapReason::Failed,
        };
        Gap::new(reason, self.cause())
    }

    /// For a call that is not the resource's plain read.
    pub(crate) fn gap_of_action(&self) -> Gap {
        Gap { detail: format!("{}: {}", self.action, self.cause()), ..self.gap() }
    }

    pub(crate) fn cause(&self) -> String {
        let message = self.message.split_whitespace().collect::<Vec<_>>().join(" ");
        [self.code.as_str(), &message].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(": ")
    }
}

impl std::fmt::Display for CallError {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (action, cause) = (&self.action, self.cause());
        match self.kind {
            ErrorKind::Credentials if self.code.is_empty() => write!(
                formatter,
                "no usable AWS credentials ({cause}); sign in with the AWS CLI, pass --profile, or set AWS_ACCESS_KEY_ID"
            ),
            ErrorKind::Credentials => {
                write!(formatter, "AWS refused the credentials ({cause}); sign in again or renew them")
            }
            ErrorKind::Denied => {
                write!(formatter, "{action} was denied ({cause}); allow that action for this role or user")
            }
            ErrorKind::Throttled => write!(formatter, "{action} was throttled on every try ({cause}); try again later"),
            ErrorKind::Transient => {
                write!(formatter, "{action} kept failing ({cause}); check the network and the region, then try again")
            }
            ErrorKind::Other => write!(formatter, "{action} failed ({cause})"),
        }
    }
}

impl Error for CallError {}

#[cfg(test)]
mod tests {
    use super::ErrorKind::*;
    use super::*;

    #[test]
    fn credentials_that_ran_out_are_a_passing_fault_and_no_denial() {
        let judged = |code| {
            let error = CallError::answered("x:Y", 403, code, "");
            (error.is_transient(), error.gap().reason)
        };
        assert_eq!(["ExpiredToken", "RequestExpired"].map(judged), [(true, GapReason::Failed); 2]);
        assert_eq!(["InvalidClientTokenId", "AccessDenied"].map(judged), [(false, GapReason::Denied); 2]);
    }

    #[test]
    fn answers_fall_into_the_class_that_decides_the_next_step() {
        for (status, code, message, kind) in [
            (400, "Throttling", "", Throttled),
            (400, "GeneralServiceException", "Rate exceeded (Service: Iam)", Throttled),
            (400, "AccessDeniedException", "", Denied),
            (400, "GeneralServiceException", "User: x is not authorized to perform: sqs:ListQueueTags", Denied),
            (403, "ExpiredToken", "", Credentials),
            (409, "ConcurrentOperationException", "", Transient),
            (502, "HandlerFailureException", "", Transient),
            (200, "", "", Transient),
            (400, "InvalidRequestException", "", Other),
            (404, "ResourceNotFoundException", "", Other),
        ] {
            assert_eq!(CallError::answered("x:Y", status, code, message).kind, kind, "{code}");
        }
    }
}
