//! Why a state cannot be read.

use driftfold_model::text::NotText;

pub const MAX_STATE_BYTES: usize = 128 << 20;
const SHOW: &str = "`terraform show -json > state.json`";
pub(crate) const MAX_DEPTH: usize = 64;

/// None quotes the document, which is full of secrets.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error("it is over {} MiB; split the workspace", MAX_STATE_BYTES >> 20)]
    TooLarge,
    #[error("it is empty; see whether the command that wrote it failed")]
    Empty,
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("it is cut off at line {0}, and half a state would make the rest seem unmanaged; get the whole file again")]
    CutOff(usize),
    #[error("it is not JSON at line {line}, column {column}; give a .tfstate file, or the output of {SHOW}")]
    NotJson { line: usize, column: usize },
    #[error("line {line}, column {column} is not as Terraform writes it; get the file again, with {SHOW}")]
    Misshapen { line: usize, column: usize },
    #[error("it is a plan, and not a state; run {SHOW} with no plan file")]
    Plan,
    #[error("it is an encrypted OpenTofu state; run `tofu show -json > state.json`, which decrypts it")]
    Encrypted,
    #[error("it only says where the backend is, as .terraform/terraform.tfstate does; run {SHOW}")]
    Backend,
    #[error("it is state version {0}, from before Terraform 0.12; apply once with 0.12 or later, which upgrades it")]
    Old(u64),
    #[error("it has {0}, which this driftfold does not read; upgrade driftfold")]
    UnknownVersion(String),
    #[error("it is JSON, but neither a .tfstate file nor the output of {SHOW}")]
    NotAState,
    #[error(
        "{0} nests deeper than {MAX_DEPTH} levels, which no real state does; check that this is the file you meant"
    )]
    TooDeep(String),
}
