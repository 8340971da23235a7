//! Runs `cases/*.yaml`. `docs/testing.md` describes the format.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::support::{findings, line, record, shop};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Case {
    name: String,
    resources: BTreeMap<String, CaseResource>,
    #[serde(default)]
    stack_tags: Map<String, Value>,
    #[serde(default)]
    lookups: Map<String, Value>,
    expect: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CaseResource {
    r#type: String,
    id: Option<String>,
    #[serde(default)]
    declared: Map<String, Value>,
    live: Option<Value>,
    recorded: Option<Value>,
}

impl Case {
    fn snapshot(&self, model: impl Fn(&CaseResource) -> Option<&Value>) -> Value {
        let mut snapshot = shop(json!({ "Resources": {} }), json!({}));
        for (logical_id, resource) in &self.resources {
            snapshot["template"]["Resources"][logical_id] =
                json!({ "Type": resource.r#type, "Properties": resource.declared });
            let physical_id = resource.id.clone().unwrap_or_else(|| logical_id.to_lowercase());
            snapshot["resources"][logical_id] = match model(resource) {
                Some(live) if live == "deleted" => json!({ "physicalId": physical_id, "deleted": true }),
                live => json!({ "physicalId": physical_id, "live": live }),
            };
        }
        snapshot["stack"]["tags"] = self.stack_tags.clone().into();
        snapshot["lookups"] = self.lookups.clone().into();
        snapshot
    }

    fn reported(&self) -> Vec<String> {
        let baseline =
            self.resources.values().any(|resource| resource.recorded.is_some()).then(|| {
                record(&self.snapshot(|resource| resource.recorded.as_ref().or(resource.live.as_ref())), None)
            });
        let mut found = findings(&self.snapshot(|resource| resource.live.as_ref()), baseline.as_ref());
        found.retain(|finding| finding.is_drift());
        found.iter_mut().for_each(|finding| finding.attribute_key = None);
        found.iter().map(|finding| format!("{} {}", line(finding), finding.severity.name())).collect()
    }
}

/// With the name of its file.
fn all_cases() -> Vec<(String, Case)> {
    let files = Path::new(env!("CARGO_MANIFEST_DIR")).join("cases").read_dir().unwrap();
    let mut paths: Vec<_> = files.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let mut all = Vec::new();
    for path in paths {
        let cases: Vec<Case> = serde_saphyr::from_str(&std::fs::read_to_string(&path).unwrap())
            .unwrap_or_else(|error| panic!("{}: {error}", path.display()));
        all.extend(cases.into_iter().map(|case| (path.file_name().unwrap().display().to_string(), case)));
    }
    all
}

pub fn snapshots() -> Vec<Value> {
    all_cases().iter().map(|(_, case)| case.snapshot(|resource| resource.live.as_ref())).collect()
}

#[test]
fn every_case_reports_what_it_expects_and_no_more() {
    let (mut count, mut failures) = (0, Vec::new());
    for (file, mut case) in all_cases() {
        let mut reported = case.reported();
        reported.sort();
        case.expect.sort();
        count += 1;
        if reported != case.expect {
            failures.push(format!("{file}: {}\n  expected {:?}\n  reported {reported:?}", case.name, case.expect));
        }
    }
    assert!(count > 100, "only {count} cases were found");
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Where a guess at one value is wrong it hides that value alone, and only until there is a baseline.
#[test]
fn an_assumed_rule_folds_no_more_than_one_value_or_pattern() {
    let mut assumed = Vec::new();
    for entry in Path::new(env!("CARGO_MANIFEST_DIR")).join("../catalog/rules").read_dir().unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        assumed.extend(text.lines().filter(|line| line.contains("source = \"Assumed")).map(str::to_owned));
    }
    assert!(!assumed.is_empty());
    let is_wide = |rule: &String| {
        ["moves", "returned", "transform", "aws_adds", "resolves", "between"].iter().any(|field| rule.contains(field))
            || rule.contains("generated") && !rule.contains("pattern")
    };
    assumed.retain(is_wide);
    assert_eq!(assumed, [""; 0]);
}
