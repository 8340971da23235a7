use chrono::{DateTime, Utc};
use driftfold_aws::{CallError, EcsError, GatherError, NoRegion};
use driftfold_cloudformation::template::TemplateError;
use driftfold_store::StoreError;

/// Each is one line that gives the cause and the next step.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Call(#[from] CallError),
    #[error(transparent)]
    Ecs(EcsError),
    #[error("account {0} or region {1} is not enrolled; give one that the deployment watches")]
    NotWatched(String, String),
    #[error(transparent)]
    NoRegion(#[from] NoRegion),
    #[error(transparent)]
    Store(#[from] StoreError),
    #[error(transparent)]
    Template(#[from] TemplateError),
    #[error("no stack matches `{pattern}` in {region}; check the name, the region and the profile")]
    NoSuchStack { pattern: String, region: String },
    #[error("no stack of the CDK app matches `{pattern}`; it defines {names}")]
    NotInApp { pattern: String, names: String },
    #[error(
        "nothing was recorded, as {0} could not be read and what .cdkrd has of it would be lost; `check -v` says why"
    )]
    WouldLoseInherited(String),
    #[error("the stack is gone; deploy it again, or delete its baseline {0}")]
    StackDeleted(String),
    #[error("the stack is {0}, so it has nothing to check; deploy it first")]
    NothingDeployed(String),
    #[error("nothing was written, as {stack} is {status}; wait for it to settle, or pass --force if it never will")]
    MidOperation { stack: String, status: String },
    #[error("nothing was written, as the stack was deployed or deleted after the plan was made; run revert again")]
    StackMoved,
    #[error("that was saved, but the history lacks it: {0}")]
    NotInHistory(StoreError),
    #[error("cannot assume {arn}: {cause}")]
    Role { arn: String, cause: CallError },
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[error("the setting {name} is wrong: {problem}; correct that parameter and deploy again")]
    Setting { name: &'static str, problem: String },
    #[error("a rule file that may mask a secret has a mistake, and no earlier version is kept; see `driftfold doctor`")]
    NoGoodRules,
    #[error(
        "the snapshot's masks have another key than the store's; take it again with this store, or with its $DRIFTFOLD_MASK_KEY"
    )]
    OtherMaskKey,
    #[error(transparent)]
    Snapshot(#[from] driftfold_cloudformation::SnapshotError),
    #[error("a topic did not answer in {0} seconds; try again")]
    PublishTimeout(u64),
    #[error("the sync has not ended in {0} invocations; see the log for throttling or for a very large type")]
    SyncTooLong(u32),
    #[error("{0}")]
    Rendering(String),
    #[error("{0}")]
    Deploy(String),
    #[error("the rule is in the hub's own ignore.yaml, which a team cannot change; ask whoever runs driftfold")]
    CentralRule,
    #[error("the Slack secret {0}; store a webhook URL in it, or a JSON object of them by channel")]
    SlackSecret(String),
    #[error("the PagerDuty secret {0}; store an integration key in it, or a JSON object of them by service")]
    PagerDutySecret(String),
    #[error("{0} takes no post before {1}; the queue will try again")]
    Busy(&'static str, DateTime<Utc>),
}

impl Error {
    fn call(&self) -> Option<&CallError> {
        match self {
            Self::Call(cause) | Self::Role { cause, .. } => Some(cause),
            _ => None,
        }
    }

    /// By AWS, by the store, or of a template. No retry mends it.
    pub(crate) fn is_refusal(&self) -> bool {
        self.call().is_some_and(CallError::is_refusal)
            || matches!(self, Self::Store(StoreError::Unstorable { .. }) | Self::Template(_))
    }

    pub(crate) fn is_transient(&self) -> bool {
        self.call().is_some_and(CallError::is_worth_retrying)
            || matches!(self, Self::Store(StoreError::Unreachable { .. } | StoreError::Conflict { .. }))
    }
}

impl From<EcsError> for Error {
    fn from(error: EcsError) -> Self {
        match error {
            EcsError::Call(error) => error.into(),
            error => Self::Ecs(error),
        }
    }
}

impl From<GatherError> for Error {
    fn from(error: GatherError) -> Self {
        match error {
            GatherError::Call(error) => error.into(),
            GatherError::Template(error) => error.into(),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("malformed message: {0}")]
pub struct Malformed(pub(crate) String);

impl From<serde_json::Error> for Malformed {
    fn from(error: serde_json::Error) -> Self {
        Self(error.to_string())
    }
}
