//! The two things that are matched: the states' entries for a place, and its live resources.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use driftfold_catalog::reading::Scope;
use driftfold_model::value::{is_empty, items};
use serde_json::{Map, Value};

use crate::inventory::{Inventory, Item};
use crate::mapping::Mapping;
use crate::projection::Instance;
use crate::uploads::Upload;
use crate::workspace::{Placed, Presence, Workspace};
use crate::{View, tags};

/// An instance of a state, or one of the resources that it stands for.
pub(crate) struct Entry<'a> {
    pub upload: &'a Upload,
    pub instance: &'a Instance,
    pub mapping: &'static Mapping,
    pub attributes: Cow<'a, Map<String, Value>>,
    pub presence: Presence,
    /// That of the model which it is read from.
    pub identifier: Option<String>,
    /// The tags that other instances set on it.
    pub separate_tags: Vec<(&'a str, &'a Value)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Live<'a> {
    pub mapping: &'static Mapping,
    pub identifier: &'a str,
    pub item: &'a Item,
    pub view: &'a View,
}

impl Entry<'_> {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.attributes.get(name)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn is_the_instance(&self) -> bool {
        matches!(self.attributes, Cow::Borrowed(_))
    }

    pub fn parent_id(&self) -> Option<String> {
        self.mapping.parent_id.as_ref()?.fill(&self.attributes)
    }
}

impl Live<'_> {
    pub fn import_id(&self) -> Option<String> {
        self.mapping.import.fill(&self.view.attributes)
    }
}

/// The newest upload's come first.
pub(crate) fn entries<'a>(inventory: &Inventory, workspaces: &'a [Workspace]) -> Vec<Entry<'a>> {
    let (scope, mut entries) = (Scope::of_stack(&inventory.place()), Vec::new());
    let mut tags_of: HashMap<&str, Vec<(&str, &Value)>> = HashMap::new();
    for placed in workspaces.iter().flat_map(Workspace::instances) {
        if let Some((resource, key, value)) = tags::separate(&placed.instance) {
            tags_of.entry(resource).or_default().push((key, value));
        }
    }
    for workspace in workspaces {
        for placed @ Placed { instance, mapping, .. } in workspace.instances() {
            let presence = workspace.presence(placed, &inventory.account, &inventory.region);
            if presence == Presence::Elsewhere {
                continue;
            }
            let mut add = |mapping: &'static Mapping, attributes: Cow<'a, _>| {
                let identifier = mapping.identifier.fill(&attributes);
                let ids = ["id", "arn"].into_iter().filter_map(|name| instance.attributes.get(name)?.as_str());
                let separate_tags = ids.filter_map(|id| tags_of.get(id)).flatten().copied().collect();
                entries.push(Entry {
                    upload: &workspace.upload,
                    instance,
                    mapping,
                    attributes,
                    presence,
                    identifier,
                    separate_tags,
                });
            };
            if let Some(mapping) = mapping.filter(|mapping| inventory.holds(mapping)) {
                add(mapping, Cow::Borrowed(&instance.attributes));
            }
            for (mapping, source) in Mapping::claimed_by(&instance.type_name).iter().filter(|it| inventory.holds(it.0))
            {
                // JSONata would map over a null.
                let set = instance.attributes.iter().filter(|(_, value)| !is_empty(value));
                let set: Value = set.map(|(name, value)| (name.clone(), value.clone())).collect();
                let claimed = scope.evaluate_on(&set, source).ok().flatten();
                let claimed = claimed.iter().flat_map(items).flat_map(items).filter_map(Value::as_object);
                claimed.for_each(|attributes| add(mapping, Cow::Owned(attributes.clone())));
            }
        }
    }
    entries
}

/// Each item's views stand together, in their order.
pub(crate) fn live(inventory: &Inventory) -> Vec<Live<'_>> {
    let mut all = Vec::new();
    for (model_type, holding) in &inventory.holdings {
        let import_id = |item: &Item| Mapping::family(model_type).first()?.import.fill(&item.views.first()?.attributes);
        // A state may spell the identifier of a listed resource in another way, and a read then finds it again.
        let has_unlisted = holding.items.values().any(|item| item.unlisted);
        let listed = holding.items.values().filter(|item| has_unlisted && !item.unlisted);
        let listed: HashSet<String> = listed.filter_map(import_id).collect();
        for (identifier, item) in &holding.items {
            let is_twin = item.unlisted && import_id(item).is_some_and(|id| listed.contains(&id));
            let views = item.views.iter().filter_map(|view| Some((Mapping::of(&view.type_name)?, view)));
            let views = views.filter(|(mapping, _)| !is_twin || mapping.is_of_awscc());
            all.extend(views.map(|(mapping, view)| Live { mapping, identifier, item, view }));
        }
    }
    all
}
