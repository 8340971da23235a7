//! The commands that settle a stack's findings, ready for a shell.

use std::collections::BTreeSet;

use driftfold_model::{Finding, GLOBAL, StackId, Tier};
use driftfold_tracking::ignore::is_ignorable;
use serde::{Deserialize, Serialize};

/// With more findings than this, a command is for the whole stack. It asks which are meant either way.
const MAX_NAMED: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Commands {
    OfStack { record: String, ignore: String, revert: String },
    OfTerraform { status: String, import_blocks: String, ignore: String },
}

impl Commands {
    /// `reader` is the role through which the account is read. It cannot write, so a revert does without it.
    pub fn new(stack: &StackId, store: &str, reader: Option<&str>) -> Self {
        let line = |verb: &str, role: Option<&str>| {
            let StackId { name, account, region, .. } = stack;
            let words = ["driftfold", verb, name, "--account", account, "--region", region, "--store", store];
            shell_line(words.into_iter().chain(role.into_iter().flat_map(|role| ["--role", role])))
        };
        Self::OfStack { record: line("record", reader), ignore: line("ignore", reader), revert: line("revert", None) }
    }

    /// They use only the store.
    pub fn for_terraform(place: &StackId, store: &str) -> Self {
        let line = |verb: &[&str]| {
            let region = ["--region", &place.region].into_iter().filter(|_| place.region != GLOBAL);
            let words = ["driftfold", "terraform"].iter().chain(verb).copied().chain(["--account", &place.account]);
            shell_line(words.chain(region).chain(["--store", store]))
        };
        Self::OfTerraform {
            status: line(&["status", "--stored"]),
            import_blocks: line(&["import-blocks", "--stored"]),
            ignore: line(&["ignore"]),
        }
    }

    /// The names of a stack's commands that can settle the finding.
    pub fn verbs_for(finding: &Finding) -> Vec<&'static str> {
        let all = [
            ("record", is_recordable(finding)),
            ("ignore", is_ignorable(finding)),
            ("revert", finding.tier.is_drift()),
        ];
        all.into_iter().filter_map(|(verb, applies)| applies.then_some(verb)).collect()
    }

    /// Those that can settle one of the findings, each with its purpose. `is_all` says that no finding is left out.
    pub fn for_findings(&self, findings: &[&Finding], is_all: bool) -> Vec<(&'static str, String)> {
        let of = |applies: fn(&Finding) -> bool| findings.iter().copied().filter(move |it| applies(it));
        let can_name = |count: usize| is_all && count <= MAX_NAMED;
        let by_finding = |purpose, line: &String, applies| {
            let ids: Vec<&str> = of(applies).map(|it| it.id.as_str()).collect();
            let options = ids.iter().filter(|_| can_name(ids.len())).flat_map(|id| ["--finding", id]);
            (!ids.is_empty()).then(|| (purpose, format!("{line} {}", shell_line(options)).trim_end().to_owned()))
        };
        let by_resource = |purpose, line: &String, applies, otherwise: Option<&str>| {
            let keys: BTreeSet<&str> = of(applies).map(|it| it.logical_id.as_str()).collect();
            let named = can_name(keys.len()).then(|| shell_line(keys.iter().copied()));
            Some((purpose, format!("{line} {}", named.as_deref().or(otherwise).filter(|_| !keys.is_empty())?)))
        };
        let all = match self {
            Self::OfStack { record, ignore, revert } => [
                by_finding("accept it", record, is_recordable),
                by_finding("stop reporting it", ignore, is_ignorable),
                by_finding("undo it, with credentials that may write to the account", revert, |_| true),
            ],
            Self::OfTerraform { status, import_blocks, ignore } => [
                (!findings.is_empty()).then(|| ("see it all", status.clone())),
                by_resource("adopt it", import_blocks, |it| it.tier == Tier::Added, Some("--all")),
                by_resource("stop reporting it", ignore, is_ignorable, None),
            ],
        };
        all.into_iter().flatten().collect()
    }
}

fn is_recordable(finding: &Finding) -> bool {
    matches!(finding.tier, Tier::Undeclared | Tier::Added)
}

pub fn shell_line<'w>(words: impl Iterator<Item = &'w str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}
