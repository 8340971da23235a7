//! What was seen of a target, and what was done to it. An entry is written once, and never changed.

use driftfold_drift::revert::Op;
use driftfold_model::{Attribution, Finding, Target, Trigger};
use serde::{Deserialize, Serialize};

use crate::check_log::CheckLog;
use crate::exception::Exception;
use crate::lifecycle::Transition;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Entry {
    #[serde(rename = "stack")]
    pub target: Target,
    #[serde(flatten)]
    pub attribution: Attribution,
    #[serde(flatten)]
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase", tag = "kind")]
pub enum Event {
    /// A check by the service that found something different.
    Check {
        trigger: Trigger,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        alert_id: Option<String>,
        findings: Vec<Transition>,
    },
    /// A deploy made the baseline of `born`, and moved that of `updated`.
    Birth {
        born: Vec<String>,
        updated: Vec<String>,
        findings: Vec<Finding>,
    },
    Record {
        findings: Vec<Finding>,
    },
    Ignore {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        until: Option<String>,
        findings: Vec<Finding>,
    },
    /// Written before the first write to AWS. Each finding's `actual` is what was about to be overwritten.
    Revert {
        ops: Vec<Op>,
    },
    /// The stack was deleted. `baseline` is where its baseline is now.
    Archive {
        #[serde(default, skip_serializing_if = "Option::is_none")]
        baseline: Option<String>,
        #[serde(default, skip_serializing_if = "CheckLog::is_empty")]
        checks: CheckLog,
    },
    /// An exception was removed. It is as it was until then.
    Withdraw {
        exception: Exception,
    },
    Renew {
        exception: Exception,
        until: String,
    },
}

impl Event {
    /// Drops every finding but these, and returns whether one is left.
    pub fn narrow_to(&mut self, ids: &[String]) -> bool {
        fn keep<T>(list: &mut Vec<T>, is_wanted: impl Fn(&T) -> bool) -> bool {
            list.retain(is_wanted);
            !list.is_empty()
        }
        match self {
            Self::Check { findings, .. } => keep(findings, |it| ids.contains(&it.finding.id)),
            Self::Birth { findings, .. } | Self::Record { findings } | Self::Ignore { findings, .. } => {
                keep(findings, |it| ids.contains(&it.id))
            }
            Self::Revert { ops } => keep(ops, |it| ids.contains(&it.finding.id)),
            Self::Archive { .. } | Self::Withdraw { .. } | Self::Renew { .. } => false,
        }
    }
}
