#[derive(Debug, thiserror::Error)]
pub enum StoreError {
    #[error("cannot {verb} {place}: {cause}; check that the store exists and that you may {verb} it")]
    Unreachable { verb: &'static str, place: String, cause: String },
    #[error("{place} was changed by someone else at the same time; try again")]
    Conflict { place: String },
    #[error("{place} is damaged: {problem}; it was left as it is, so correct it or restore an earlier version")]
    Corrupt { place: String, problem: String },
    #[error("{place}: {problem}")]
    OverLimit { place: String, problem: String },
    #[error(
        "{place} has format version {found}, which a newer driftfold wrote; it was left as it is, so upgrade driftfold"
    )]
    NewerVersion { place: String, found: u64 },
    #[error(
        "{place} was not written, as it could not be read again: {problem}; simplify that value, or leave its stack out"
    )]
    Unstorable { place: String, problem: String },
    #[error("{place} was left as it is, since {problem}")]
    MaskKey { place: String, problem: String },
    #[error(transparent)]
    Rule(#[from] driftfold_catalog::RuleError),
}

impl StoreError {
    /// Whether the store did not answer, and may on another try.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Unreachable { .. }) && self.lasting_cause().is_none()
    }

    /// S3's refusal, if another try would get the same.
    pub fn lasting_cause(&self) -> Option<&str> {
        const CODES: [&str; 5] = ["AccessDenied", "AllAccessDisabled", "InvalidObjectState", "KMS.", "NoSuchBucket"];
        let Self::Unreachable { cause, .. } = self else { return None };
        let is_lasting = CODES.iter().any(|code| cause.starts_with(code)) && !cause.starts_with("KMS.Throttling");
        is_lasting.then_some(cause)
    }
}
