//! Reads a baseline of cdk-real-drift as one of ours.
//!
//! Ours holds each resource's whole read, and theirs only what no rule folded. So the read of that day is rebuilt:
//! today's, without what is loud in it, and with what they recorded.

mod file;

use driftfold_drift::baseline::{RecordedChildren, ResourceBaseline};
use driftfold_drift::diff::added::Family;
use driftfold_drift::diff::raw_pointer::{RawPointer, at_finding, at_path, edited};
use driftfold_drift::diff::{fold, for_each_resource};
use driftfold_drift::node::{DiffNode, Subject};
use driftfold_drift::read::Listing;
use driftfold_drift::secrets::mask_ruled;
use driftfold_drift::{Baseline, Resource, Stack, check};
use driftfold_masking::{SecretTable, UNKNOWN_SECRET, holds_mask};
use driftfold_model::path::{is_within, select};
use driftfold_model::value::{short_digest, sorted};
use driftfold_model::{Attribution, Finding, GapReason, Tier};
use serde_json::Value;

use self::file::Entry;
pub use self::file::{CdkrdBaseline, CdkrdError};

const HASH_KEY: &str = "__cdkrdRedactedSha256__";

impl CdkrdBaseline {
    pub fn for_stack(&self, stack: &Stack) -> Baseline {
        let attribution =
            Attribution { by: "cdkrd".to_owned(), at: self.captured_at.unwrap_or_default(), reason: None };
        let mut baseline = Baseline::of_reads(stack, None, &attribution);
        let mut loud = check(stack, None).findings;
        loud.retain(|finding| finding.tier() == Tier::Undeclared && finding.actual().is_some());
        for_each_resource(stack, |resource, read| {
            let id = &resource.logical_id;
            let recorded_id = self.recorded_physical_ids.get(id).map(|id| Value::from(id.as_str()));
            let is_same = |then: &Value| *then == stack.secret_table.reveal(&resource.read.physical_id.clone().into());
            let Some((subject, _)) = read.filter(|_| recorded_id.as_ref().is_none_or(is_same)) else {
                baseline.resources.remove(id);
                // That it was read once is what makes "not found" a deletion.
                if recorded_id.as_ref().is_some_and(is_same) {
                    baseline.resources.insert(id.clone(), of_unread(resource));
                }
                return;
            };
            let Some(then) = baseline.resources.get_mut(id) else { return };
            // Deploys are then held against the time of their record.
            then.deployed_at = then.deployed_at.filter(|_| self.captured_at.is_none());
            then.is_rebuilt = true;
            self.rebuild(subject, loud.iter().filter(|finding| finding.resource.logical_id == *id), then);
            for (type_name, children) in &mut then.children {
                let family = Family { stack, parent: resource, type_name };
                *children = self.children(&family, &resource.read.children[type_name]);
            }
        });
        baseline
    }

    fn entries<'e>(&'e self, logical_id: &'e str, type_name: &'e str) -> impl Iterator<Item = &'e Entry> {
        self.recorded.iter().filter(move |entry| entry.logical_id == logical_id && entry.resource_type == type_name)
    }

    /// A resource that this baseline speaks of, and that was not read in full. Ours could not take its entries over.
    pub fn first_unread<'s>(&self, stack: &'s Stack) -> Option<&'s str> {
        let is_lost = |resource: &&Resource| {
            let (id, read) = (&resource.logical_id, &resource.read);
            let is_unread = read.live.is_none() && !read.deleted && resource.spec.lasting_gap().is_none();
            let has_gap = |entry: &Entry| match entry.logical_id.split_once('/') {
                Some((parent, _)) => {
                    parent == id
                        && (is_unread || read.children.get(&entry.resource_type).is_some_and(|it| it.gap.is_some()))
                }
                None => {
                    entry.logical_id == *id
                        && (is_unread || read.unread.get(&entry.path).is_some_and(|gap| gap.reason != GapReason::OptIn))
                }
            };
            let could_be_read = read.gap.as_ref().is_none_or(|gap| gap.reason != GapReason::Unsupported);
            could_be_read && (is_unread && self.complete_resources.contains(id) || self.recorded.iter().any(has_gap))
        };
        stack.resources.iter().find(is_lost).map(|resource| resource.logical_id.as_str())
    }

    fn rebuild<'f>(&self, subject: &Subject, loud: impl Iterator<Item = &'f Finding>, then: &mut ResourceBaseline) {
        let (resource, secret_table) = (subject.resource, &subject.stack.secret_table);
        let entries: Vec<&Entry> = self.entries(&resource.logical_id, &then.resource_type).collect();
        let edit =
            |place: &DiffNode, value: Option<Value>| RawPointer::of(place, subject.live).map(|site| site.edit(value));
        let mut edits = Vec::new();
        for finding in loud {
            match entries.iter().find(|entry| overlaps(&entry.path, &finding.path)) {
                Some(_) => {}
                None if self.complete_resources.contains(&resource.logical_id) => {
                    edits.extend(at_finding(subject, finding, &|place| edit(place, None)));
                }
                None => drop(then.unrecorded.insert(finding.path.clone())),
            }
        }
        for entry in entries.into_iter().filter(|entry| !entry.path.is_empty()) {
            let value_then = |place: &DiffNode| match entry.value.get(HASH_KEY) {
                _ if self.has_new_source(place, entry) => Ok(None),
                None => Ok(edit(place, Some(entry.value.clone()))),
                Some(hash) => match place.live.map(|live| is_hash_of(hash, live, secret_table)) {
                    Some(Some(true)) => Ok(None),
                    Some(None) => Err(()),
                    _ => Ok(edit(place, Some(UNKNOWN_SECRET.into()))),
                },
            };
            match at_path(&subject.root(), &entry.path, Some(&entry.value), &value_then) {
                Ok(found) => edits.extend(found),
                // A snapshot has only the mask, so whether the secret is the recorded one is not known.
                Err(()) => drop(then.unrecorded.insert(entry.path.clone())),
            }
        }
        let observed = self.observed_defaults.iter().filter(|it| it.logical_id == resource.logical_id);
        for mention in observed.filter(|it| it.resource_type == then.resource_type && !it.path.is_empty()) {
            let default =
                |place: &DiffNode| edit(place, Some(fold::expected_at(place).filter(|_| place.live.is_none())?));
            edits.extend(at_path(&subject.root(), &mention.path, None, &default));
        }
        then.live = edited(subject.live, &edits);
        // An older file holds its secrets in the clear.
        mask_ruled(&resource.spec, &mut Value::Null, Some(&mut then.live));
        then.live.sort_all_objects();
    }

    /// A digest of code is void once a deploy has changed what it is of.
    fn has_new_source(&self, place: &DiffNode, entry: &Entry) -> bool {
        let Some(hash) = self.recorded_source_fingerprints.get(&format!("{}::{}", entry.logical_id, entry.path)) else {
            return false;
        };
        let (declared, secret_table) = (place.subject.declared, &place.subject.stack.secret_table);
        let paths = place.rules.own_clauses().flat_map(|clause| &clause.follows);
        let parts: Vec<Value> = paths.map(|path| select(declared, path).pop().cloned().unwrap_or_default()).collect();
        let nested = parts.iter().filter_map(Value::as_object).flat_map(|fields| fields.values().cloned());
        let mut sources = parts.iter().cloned().chain(nested).chain([Value::from(parts.clone())]);
        !sources.any(|source| is_hash_of(&hash.as_str().into(), &source, secret_table) == Some(true))
    }

    fn children(&self, family: &Family, listing: &Listing) -> RecordedChildren {
        let (parent, spec) = (family.parent, family.stack.child_spec(family.type_name));
        let is_listed =
            |it: &file::Mention| it.logical_id == parent.logical_id && it.resource_type == parent.spec.type_name;
        let is_complete = self.enumerated_parents.iter().any(is_listed);
        let mut children = RecordedChildren::default();
        for entry in self.recorded.iter().filter(|entry| entry.resource_type == family.type_name) {
            let Some(id) = entry.logical_id.strip_prefix(&parent.logical_id).and_then(|it| it.strip_prefix('/')) else {
                continue;
            };
            let is_it = |child: &&driftfold_drift::read::Child| {
                family.stack.secret_table.reveal(&child.id.as_str().into()) == id
                    || family.cdkrd_ids(&child.id).iter().any(|it| it == id)
            };
            let child = listing.found.iter().find(is_it);
            // Where each tool builds a model of its own, only the properties that both have can be compared.
            let is_built = spec.reader.is_some() || family.rule().is_some_and(|rule| rule.complete);
            let mut model = driftfold_catalog::reading::conform(&spec, entry.value.clone());
            if let (Some(Value::Object(mut now)), Value::Object(then)) =
                (child.filter(|_| is_built).map(|it| family.model(it)), &model)
            {
                now.iter_mut()
                    .for_each(|(name, value)| then.get(name).into_iter().for_each(|then| value.clone_from(then)));
                model = now.into();
            }
            let mut id = child.map_or(id, |child| &child.id).to_owned();
            if spec.secret_id {
                driftfold_masking::mask_id(&spec.mask_key, &mut id, Some(&mut model), None);
            }
            mask_ruled(&spec, &mut Value::Null, Some(&mut model));
            children.models.insert(id, sorted(&model));
        }
        let others = listing.found.iter().filter(|it| !children.models.contains_key(&it.id));
        children.unrecorded = others.filter(|it| !is_complete || it.owner.is_some()).map(|it| it.id.clone()).collect();
        children
    }
}

fn of_unread(resource: &Resource) -> ResourceBaseline {
    ResourceBaseline {
        resource_type: resource.spec.type_name.clone(),
        physical_id: resource.read.physical_id.clone(),
        unrecorded: resource.spec.property_names().cloned().collect(),
        ..ResourceBaseline::default()
    }
}

/// The two tools may split one property into findings differently.
fn overlaps(left: &str, right: &str) -> bool {
    is_within(left, right) || is_within(right, left)
}

/// `None` when the value is masked for good. cdkrd sorts a list whose order means nothing.
fn is_hash_of(hash: &Value, value: &Value, secret_table: &SecretTable) -> Option<bool> {
    let plain = sorted(&secret_table.reveal(value));
    let fits = |value: &Value| *hash == format!("sha256:{}", short_digest(value.to_string(), 64));
    (!holds_mask(&plain)).then(|| fits(&plain) || fits(&with_sorted_lists(plain)))
}

fn with_sorted_lists(value: Value) -> Value {
    match value {
        Value::Array(items) => {
            let mut items: Vec<Value> = items.into_iter().map(with_sorted_lists).collect();
            items.sort_by_cached_key(Value::to_string);
            items.into()
        }
        Value::Object(fields) => fields.into_iter().map(|(name, field)| (name, with_sorted_lists(field))).collect(),
        scalar => scalar,
    }
}
