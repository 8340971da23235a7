//! What must be read to judge only some resources of a stack.

use std::collections::{BTreeSet, HashMap};

use driftfold_catalog::reading::awaits_attribute;
use driftfold_catalog::{Catalog, TypeSpec};

use crate::snapshot::Snapshot;
use crate::template::{Declaration, Template, TemplateError, resolve};

pub struct Needs<'a> {
    pub template: &'a Template,
    pub catalog: &'a Catalog,
    /// The logical ids of the resources to judge.
    pub focus: &'a BTreeSet<String>,
}

impl Needs<'_> {
    /// Those of `unread` to read next, until there are none. One read can show that another is not needed.
    pub fn next(&self, snapshot: &Snapshot, unread: &BTreeSet<String>) -> Result<BTreeSet<String>, TemplateError> {
        let declarations = resolve(self.template, snapshot, self.catalog)?;
        let by_id: HashMap<&String, &Declaration> = declarations.iter().map(|it| (&it.logical_id, it)).collect();
        let still_unread = |start: BTreeSet<String>| &with_sources(&by_id, start) & unread;
        let first = still_unread(self.focus.clone());
        if !first.is_empty() {
            return Ok(first);
        }
        let mut stack = snapshot.clone().into_stack_with(self.template, self.catalog)?;
        stack.focus = Some(self.focus.clone());
        let causes = stack.causes();
        let awaits_its_claim = |it: &Declaration| {
            let keys = stack.judged().flat_map(|parent| claim_keys(&parent.spec, &it.resource_type));
            awaits_attribute(Vec::from_iter(keys).iter(), &it.properties)
        };
        // Until its attributes are known, such a resource could be about any other.
        let unplaced = declarations.iter().filter(|it| causes.contains(&it.logical_id) || awaits_its_claim(it));
        let sources = still_unread(unplaced.flat_map(|it| it.takes_from.clone()).collect());
        Ok(if sources.is_empty() { still_unread(causes) } else { sources })
    }

    /// Whether no other resource has a part in judging them, so that not even the others' ids are needed.
    pub fn stand_alone(&self, declarations: &[Declaration]) -> bool {
        let (judged, others): (Vec<_>, Vec<_>) =
            declarations.iter().partition(|it| self.focus.contains(&it.logical_id));
        let other_types: BTreeSet<&String> = others.iter().map(|it| &it.resource_type).collect();
        let is_related = |ours: &TypeSpec, theirs: &str| {
            self.catalog.get(theirs).contributions.iter().any(|rule| rule.to == ours.type_name)
                || ours.inheritances.iter().any(|rule| rule.from == theirs)
                || !claim_keys(ours, theirs).is_empty()
        };
        judged.iter().all(|it| {
            let spec = self.catalog.get(&it.resource_type);
            it.refers_to.is_empty() && !other_types.iter().any(|theirs| is_related(&spec, theirs))
        })
    }
}

/// With the resources that are declared as parts of these, which a call on the whole may change.
pub fn with_parts(mut focus: BTreeSet<String>, declarations: &[Declaration], catalog: &Catalog) -> BTreeSet<String> {
    let wholes: Vec<_> = declarations.iter().filter(|it| focus.contains(&it.logical_id)).collect();
    for whole in wholes {
        let spec = catalog.get(&whole.resource_type);
        let referrers = declarations.iter().filter(|it| it.refers_to.contains(&whole.logical_id));
        let parts = referrers.filter(|it| {
            !claim_keys(&spec, &it.resource_type).is_empty()
                || catalog.get(&it.resource_type).contributions.iter().any(|rule| rule.to == whole.resource_type)
        });
        focus.extend(parts.map(|it| it.logical_id.clone()));
    }
    focus
}

/// The expressions by which a resource of the type claims a child of the parent.
fn claim_keys(parent: &TypeSpec, type_name: &str) -> Vec<String> {
    let claims = parent.children.iter().flat_map(|rule| rule.claims());
    claims.filter(|(claimant, _)| *claimant == type_name).map(|(_, keys)| keys.to_owned()).collect()
}

/// With every resource that they take an attribute from, however indirectly. A secret can come that way.
fn with_sources(by_id: &HashMap<&String, &Declaration>, mut all: BTreeSet<String>) -> BTreeSet<String> {
    let mut due = Vec::from_iter(all.clone());
    while let Some(next) = due.pop() {
        let sources = by_id.get(&next).into_iter().flat_map(|it| &it.takes_from);
        due.extend(sources.filter(|source| all.insert((*source).clone())).cloned());
    }
    all
}
