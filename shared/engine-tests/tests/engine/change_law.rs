//! With a baseline, change is the test: any one edit to a recorded read is confirmed drift, a gap, or excused by a rule.
//!
//! The reads are those of `cases/`, and the real ones of the reference folder where there is one. The seed is fixed.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;

use driftfold_catalog::Scalar;
use driftfold_model::value::is_empty;
use driftfold_model::{Finding, Tier};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::strategy::ValueTree;
use proptest::test_runner::{RngSeed, TestRunner};
use serde_json::{Value, json};

use crate::support::{CATALOG, findings, record};

/// A snapshot, and the logical id of a resource in it that was read.
static READS: LazyLock<Vec<(Value, String)>> = LazyLock::new(|| {
    let reference = std::env::var("DRIFTFOLD_REFERENCE").unwrap_or("../shared".into());
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(reference).join("recordings/snapshots");
    let mut files: Vec<_> = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let real = files.iter().map(|file| serde_json::from_slice::<Value>(&std::fs::read(file).unwrap()).unwrap());
    let with_each_read = |snapshot: Value| {
        let reads = snapshot["resources"].as_object().unwrap().iter();
        let read = reads.filter(|(_, read)| read["live"].is_object() && !is_empty(&read["live"]));
        read.map(|(id, _)| (snapshot.clone(), id.clone())).collect::<Vec<_>>()
    };
    crate::cases::snapshots().into_iter().chain(real).flat_map(with_each_read).collect()
});

#[derive(Clone, Copy, Debug)]
enum Edit {
    Change,
    /// To a text with the resource's own name in it.
    Rename,
    Remove,
    /// The value was not there at the record.
    Add,
    /// The list has one more element, which is a changed copy of this one.
    Append,
}

/// The JSON pointer of each scalar that says something.
fn leaves(value: &Value, pointer: String, found: &mut Vec<String>) {
    let escaped = |name: &str| name.replace('~', "~0").replace('/', "~1");
    match value {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, it)| leaves(it, format!("{pointer}/{}", escaped(name)), found))
        }
        Value::Array(items) => items.iter().enumerate().for_each(|(n, it)| leaves(it, format!("{pointer}/{n}"), found)),
        scalar => found.extend((!is_empty(scalar)).then_some(pointer)),
    }
}

fn changed(value: &Value, text: &str) -> Value {
    match value {
        Value::Bool(switch) => json!(!switch),
        Value::Number(number) => json!(number.as_f64().unwrap() as i64 - 7),
        _ => json!(text),
    }
}

fn without(live: &Value, pointer: &str) -> Value {
    let mut live = live.clone();
    let removal = json!([{ "op": "remove", "path": pointer }]);
    json_patch::patch(&mut live, &serde_json::from_value::<json_patch::Patch>(removal).unwrap()).unwrap();
    live
}

/// The read at the record and at the check. `None` where the edit does not apply.
fn edited(live: &Value, pointer: &str, edit: Edit, name: &str) -> Option<[Value; 2]> {
    let with = |text: &str| {
        let mut live = live.clone();
        let leaf = live.pointer_mut(pointer).unwrap();
        *leaf = changed(leaf, text);
        live
    };
    Some(match edit {
        Edit::Change => [live.clone(), with("something-else")],
        Edit::Rename => [live.clone(), with(&format!("{name}-admin"))],
        Edit::Remove => [live.clone(), without(live, pointer)],
        Edit::Add if live.pointer(pointer)?.is_string() => [without(live, pointer), with(&format!("{name}-admin"))],
        Edit::Add => return None,
        Edit::Append => {
            let ends = pointer.match_indices('/').map(|(end, _)| end).chain([pointer.len()]);
            let mut steps = ends.map(|end| &pointer[..end]).collect::<Vec<_>>().into_iter();
            let list = steps.find(|above| live.pointer(above).is_some_and(Value::is_array))?;
            let mut longer = live.clone();
            longer.pointer_mut(list)?.as_array_mut()?.push(with("something-else").pointer(steps.next()?)?.clone());
            [live.clone(), longer]
        }
    })
}

/// Whether the type's schema has the place, so that somebody could have set it. AWS adds the others by itself.
fn is_in_schema(type_name: &str, pointer: &str) -> bool {
    let shapes = &CATALOG.get(type_name).schema.shapes;
    let step = |shape: usize, name: &str| {
        let shape = shapes.get(shape)?;
        shape.properties.get(name).copied().or(shape.items).or(shape.values)
    };
    let leaf = pointer.split('/').skip(1).try_fold(0, step);
    leaf.is_some_and(|leaf| matches!(shapes[leaf].scalar, Some(Scalar::Text | Scalar::Number | Scalar::Boolean)))
}

/// An entry with no value is as good as none. Elastic Beanstalk labels each option with a resource of its own.
fn is_irrelevant(live: &Value, pointer: &str) -> bool {
    let (parent, name) = pointer.rsplit_once('/').unwrap();
    let entry = live.pointer(parent).unwrap();
    let is_option = entry.get("OptionName").is_some();
    let is_attribute = is_option || entry.get("Key").is_some() && parent.contains("Attributes/");
    is_attribute && is_empty(&entry["Value"]) || is_option && name == "ResourceName"
}

fn breach(snapshot: &Value, id: &str, leaf: Index, edit: Edit, is_unknown: bool) -> Option<String> {
    let (read, mut pointers) = (&snapshot["resources"][id], Vec::new());
    leaves(&read["live"], String::new(), &mut pointers);
    pointers.retain(|pointer| is_in_schema(snapshot["template"]["Resources"][id]["Type"].as_str().unwrap(), pointer));
    pointers.retain(|pointer| !is_irrelevant(&read["live"], pointer));
    let pointer = pointers.get(leaf.index(pointers.len().max(1)))?;
    let name = read["physicalId"].as_str()?.rsplit(['/', ':', '|']).next()?;
    let [before, after] = edited(&read["live"], pointer, edit, name)?.map(|live| {
        let mut snapshot = snapshot.clone();
        snapshot["resources"][id]["live"] = live;
        let declared = snapshot["template"]["Resources"][id]["Properties"].pointer_mut(pointer);
        declared
            .filter(|_| is_unknown)
            .into_iter()
            .for_each(|it| *it = json!({ "Fn::Select": [0, { "Fn::GetAZs": "" }] }));
        snapshot
    });
    let baseline = record(&before, None);
    let property = pointer.split('/').nth(1)?;
    let of_resource = |snapshot: &Value| -> Vec<Finding> {
        findings(snapshot, Some(&baseline)).into_iter().filter(|finding| finding.resource.logical_id == id).collect()
    };
    let (then, now) = (of_resource(&before), of_resource(&after));
    let is_here = |finding: &&Finding| finding.property().eq_ignore_ascii_case(property) || !then.contains(finding);
    let is_told = |it: &Finding| it.is_confirmed() || it.is_gap() || it.tier() == Tier::ReadGap;
    // Only a rule by which AWS or another resource sets the value has a note.
    let is_excused = |it: &Finding| it.tier() == Tier::Generated && it.rule().is_some() && it.note.is_some();
    let has_come_at_its_default =
        matches!(edit, Edit::Append) && now.iter().any(|it| it.tier() == Tier::AtDefault && !then.contains(it));
    // A baseline leaves out what the schema calls read-only, and the tags that AWS reserves.
    let is_configuration = record(&after, None).resources[id].live != baseline.resources[id].live;
    let [declared, live] = [&after["template"]["Resources"][id]["Properties"], &after["resources"][id]["live"]];
    let has_begun_to_return = matches!(edit, Edit::Add) && declared.pointer(pointer).is_some_and(Value::is_string);
    let is_as_declared = has_begun_to_return || declared.get(property).is_some_and(|it| *it == live[property]);
    let is_mended = then.iter().any(|it| it.tier() == Tier::Declared && !now.contains(it));
    let holds = now.iter().filter(is_here).any(is_told)
        || now.iter().chain(&then).filter(is_here).any(is_excused)
        || has_come_at_its_default
        || !is_configuration
        || is_as_declared
        || is_mended;
    let values = [&before, &after].map(|it| it["resources"][id]["live"].pointer(pointer).cloned().unwrap_or_default());
    let kind = &snapshot["template"]["Resources"][id]["Type"];
    (!holds).then(|| format!("{edit:?} {kind} {pointer} {} -> {} unknown={is_unknown}", values[0], values[1]))
}

fn edit() -> impl Strategy<Value = Edit> {
    prop::sample::select(vec![Edit::Change, Edit::Rename, Edit::Remove, Edit::Add, Edit::Append])
}

/// All breaches are told at once, since each is of one rule or type.
#[test]
fn any_edit_to_a_recorded_read_is_told_or_excused_by_a_rule() {
    let mut runner = TestRunner::new(ProptestConfig { rng_seed: RngSeed::Fixed(16), ..ProptestConfig::default() });
    let edits = prop::collection::vec((any::<Index>(), any::<Index>(), edit(), any::<bool>()), 4000);
    let mut breaches = BTreeSet::new();
    for (read, leaf, edit, is_unknown) in edits.new_tree(&mut runner).unwrap().current() {
        let (snapshot, id) = read.get(&READS);
        breaches.extend(breach(snapshot, id, leaf, edit, is_unknown));
    }
    assert!(breaches.is_empty(), "{}", Vec::from_iter(breaches).join("\n"));
}
