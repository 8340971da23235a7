//! The part of a rule file that says how a type is reverted without Cloud Control. `docs/revert.md` describes it.

use serde::Deserialize;

use crate::read_rules::Call;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Writer {
    /// The rule paths whose findings it undoes.
    pub properties: Vec<String>,
    /// Gives the reason, when this change cannot be made.
    pub refuse: Option<String>,
    pub calls: Vec<Call>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deleter {
    pub calls: Vec<Call>,
}
