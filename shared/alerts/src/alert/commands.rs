//! The commands that settle a stack's findings, ready for a shell.

use std::collections::BTreeSet;

use driftfold_model::{Finding, GLOBAL, Source, Target, Tier};
use driftfold_tracking::ignore::is_ignorable;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// With more findings than this, a command is for the whole stack. It asks which are meant either way.
const MAX_NAMED: usize = 5;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Commands {
    OfStack {
        record: String,
        ignore: String,
        revert: String,
    },
    OfTerraform {
        status: String,
        import_blocks: String,
        ignore: String,
    },
    OfInventory {
        inventory: String,
        record: String,
        ignore: String,
    },
    /// For findings that are decided on in the store alone.
    OfStore {
        ignore: String,
    },
}

impl Commands {
    /// `reader` is the role through which the account is read. It cannot write, so a revert is run with the
    /// account's own credentials, and reaches the store through `hub_profile`.
    pub fn new(target: &Target, store: &str, reader: Option<&str>, hub_profile: &str) -> Self {
        let Target { name, account, region, .. } = target;
        let line = |words: &[&str], role: Option<&str>| {
            let mut line = [&["driftfold"], words, &["--account", account]].concat();
            line.extend(["--region", region].into_iter().filter(|_| region != GLOBAL));
            line.extend(["--store", store]);
            line.extend(role.into_iter().flat_map(|role| ["--role", role]));
            shell_line(line.into_iter())
        };
        match target.source {
            Source::Stack => Self::OfStack {
                record: line(&["record", name], reader),
                ignore: line(&["ignore", name], reader),
                revert: match reader.is_some() && !hub_profile.is_empty() {
                    true => line(&["revert", name, "--store-profile", hub_profile], None),
                    false => line(&["revert", name], None),
                },
            },
            Source::Terraform => Self::OfTerraform {
                status: line(&["terraform", "status", "--stored"], None),
                import_blocks: line(&["terraform", "import-blocks", "--stored"], None),
                ignore: line(&["terraform", "ignore"], None),
            },
            Source::Inventory => Self::OfInventory {
                inventory: line(&["inventory", "--stored", "--unmanaged"], None),
                record: line(&["record", "--stored"], None),
                ignore: line(&["ignore", "--stored"], None),
            },
            Source::Ecs => Self::OfStore { ignore: line(&["ignore", "--stored"], None) },
        }
    }

    /// The names of the commands that can settle the finding.
    pub fn verbs_for(&self, finding: &Finding) -> Vec<&'static str> {
        let is_of_stack = matches!(self, Self::OfStack { .. });
        let all = [
            ("record", (is_of_stack || matches!(self, Self::OfInventory { .. })) && is_recordable(finding)),
            ("ignore", is_ignorable(finding)),
            ("revert", is_of_stack && finding.is_drift()),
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
            let keys: BTreeSet<&str> = of(applies).map(|it| it.resource.logical_id.as_str()).collect();
            let named = can_name(keys.len()).then(|| shell_line(keys.iter().copied()));
            Some((purpose, format!("{line} {}", named.as_deref().or(otherwise).filter(|_| !keys.is_empty())?)))
        };
        let all = match self {
            Self::OfStack { record, ignore, revert } => vec![
                by_finding("accept it", record, is_recordable),
                by_finding("stop reporting it", ignore, is_ignorable),
                by_finding("undo it, with credentials that may write to the account", revert, |_| true),
            ],
            Self::OfTerraform { status, import_blocks, ignore } => vec![
                (!findings.is_empty()).then(|| ("see it all", status.clone())),
                by_resource("adopt it", import_blocks, |it| it.tier() == Tier::Added, Some("--all")),
                by_resource("stop reporting it", ignore, is_ignorable, None),
            ],
            Self::OfInventory { inventory, record, ignore } => vec![
                (!findings.is_empty()).then(|| ("see all that is unmanaged", inventory.clone())),
                by_finding("accept it", record, is_recordable).filter(|_| can_name(findings.len())),
                by_finding("stop reporting it", ignore, is_ignorable).filter(|_| can_name(findings.len())),
            ],
            Self::OfStore { ignore } => {
                vec![by_finding("stop reporting it", ignore, is_ignorable).filter(|_| can_name(findings.len()))]
            }
        };
        all.into_iter().flatten().collect()
    }
}

fn is_recordable(finding: &Finding) -> bool {
    matches!(finding.tier(), Tier::Undeclared | Tier::Added)
}

pub fn shell_line<'w>(words: impl Iterator<Item = &'w str>) -> String {
    shlex::Quoter::new().allow_nul(true).join(words).unwrap_or_default()
}
