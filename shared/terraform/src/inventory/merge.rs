//! Takes listings and reads into an inventory. What fails never removes anything.

use std::collections::HashMap;
use std::sync::Arc;

use chrono::{DateTime, SubsecRound, Utc};
use driftfold_catalog::reading::{Scope, conform};
use driftfold_catalog::{Catalog, TypeSpec};
use driftfold_drift::StandaloneResource;
use driftfold_model::value::items;
use driftfold_model::{Gap, GapReason, StackId};
use serde::Deserialize;
use serde_json::Value;

use super::{Attempt, Inventory, Item, SyncTime, Wanted};
use crate::mapping::Mapping;
use crate::workspace::Workspace;
use crate::{View, tags};

/// One item of a rule's `found`.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Listed {
    pub id: String,
    pub physical_id: Option<String>,
    #[serde(default)]
    pub model: Value,
    pub made_by: Option<String>,
    #[serde(default)]
    pub open: bool,
    #[serde(default)]
    pub incidental: bool,
}

impl Listed {
    pub fn all(found: &Value) -> Result<Vec<Self>, Gap> {
        let listed = items(found).iter().flat_map(items).map(Self::deserialize).collect::<Result<_, _>>();
        listed.map_err(|_| Gap::new(GapReason::Failed, "a listed resource has no id"))
    }
}

/// Turns one type's models into views.
struct Viewer<'a> {
    mapping: &'static Mapping,
    /// With the user's rules, and the store's mask key.
    spec: Arc<TypeSpec>,
    /// Where some state has a resource of this type in that provider.
    of_awscc: Option<&'static Mapping>,
    place: &'a StackId,
    stamp: SyncTime,
}

impl Inventory {
    pub fn merge_listing(
        &mut self,
        mapping: &'static Mapping,
        found: Result<Vec<Listed>, Gap>,
        stamp: SyncTime,
        workspaces: &[Workspace],
        catalog: &Catalog,
    ) {
        let (place, model_type) = (self.place(), mapping.model_type());
        let viewer = Viewer::new(mapping, &place, stamp, workspaces, catalog);
        let mut holding = self.holdings.remove(model_type).unwrap_or_default();
        holding.listing = Some(Attempt { stamp, gap: found.as_ref().err().cloned() });
        if let Ok(found) = found {
            holding.probes.clear();
            holding.items.values_mut().for_each(|item| item.unlisted = true);
            for listed in found {
                viewer.merge_listed(holding.items.entry(listed.id.clone()).or_default(), listed);
            }
            // Listings can stop short, so the rest stay until a read finds them gone.
            holding.items.retain(|id, item| !(item.unlisted && self.is_accounted_for(model_type, id, item)));
        }
        self.holdings.insert(model_type.to_owned(), holding);
    }

    /// `Ok(None)` means that the resource is certainly gone.
    pub fn merge_read(
        &mut self,
        wanted: Wanted,
        read: Result<Option<Value>, Gap>,
        stamp: SyncTime,
        workspaces: &[Workspace],
        catalog: &Catalog,
    ) {
        let (place, Wanted { mapping, identifier, physical_id, declared }) = (self.place(), wanted);
        let holding = self.holdings.entry(mapping.model_type().to_owned()).or_default();
        let is_listed = holding.listing.as_ref().is_some_and(|listing| listing.gap.is_none() && listing.stamp == stamp);
        match (read, holding.items.get_mut(&identifier)) {
            (Ok(Some(model)), known) => {
                let viewer = Viewer::new(mapping, &place, stamp, workspaces, catalog);
                let mut item = known.map(std::mem::take).unwrap_or_else(|| Item {
                    unlisted: true,
                    physical_id: Some(physical_id).filter(|id| *id != identifier),
                    listed: viewer.kept_of(&identifier, declared),
                    ..Item::default()
                });
                viewer.merge_model(&mut item, &identifier, model);
                holding.probes.remove(&identifier);
                holding.items.insert(identifier, item);
            }
            (Ok(None), Some(item)) if is_listed && !item.unlisted => {
                let gap = Some(Gap::new(GapReason::Failed, "it is listed, and a read does not find it"));
                item.read = Some(Attempt { stamp, gap });
            }
            (Err(gap), Some(item)) if !(item.unlisted && gap.reason == GapReason::Unsupported) => {
                item.read = Some(Attempt { stamp, gap: Some(gap) });
            }
            (outcome, _) => {
                holding.items.remove(&identifier);
                holding.probes.insert(identifier, Attempt { stamp, gap: outcome.err() });
            }
        }
    }
}

impl<'a> Viewer<'a> {
    fn new(
        mapping: &'static Mapping,
        place: &'a StackId,
        stamp: SyncTime,
        workspaces: &[Workspace],
        catalog: &Catalog,
    ) -> Self {
        let of_awscc = workspaces.iter().find_map(|workspace| workspace.awscc_mapping(mapping.model_type()));
        Self { mapping, spec: catalog.get(mapping.model_type()), of_awscc, place, stamp }
    }

    fn standalone<'s>(&'s self, physical_id: &'s str) -> StandaloneResource<'s> {
        StandaloneResource { spec: &self.spec, place: self.place, physical_id }
    }

    /// Only a reader or a supplement has a use for it.
    fn kept_of(&self, identifier: &str, mut model: Value) -> Value {
        let spec = &self.mapping.spec;
        if spec.reader.is_none() && spec.supplement.is_none() || !model.is_object() {
            return Value::Null;
        }
        self.standalone(identifier).mask(&mut model);
        model
    }

    fn merge_listed(&self, item: &mut Item, listed: Listed) {
        let Listed { id, physical_id, model, made_by, open, incidental } = listed;
        let model =
            conform(&self.mapping.spec, if model.is_object() { model } else { Value::Object(Default::default()) });
        let by_tag = || item.views.first().and_then(View::tags).and_then(tags::maker).map(str::to_owned);
        let (made_by, listed) = (made_by.or_else(by_tag), self.kept_of(&id, model.clone()));
        *item = Item { unlisted: false, physical_id, listed, made_by, open, incidental, ..std::mem::take(item) };
        if self.mapping.listing().is_some_and(|listing| listing.complete) {
            self.merge_model(item, &id, model);
        } else if item.views.is_empty() {
            // An expression may fail on so little, and the id alone still names the resource.
            let bare = || View {
                type_name: self.mapping.type_name.clone(),
                attributes: [("id".to_owned(), id.clone().into())].into_iter().collect(),
                ..View::default()
            };
            let views = self.views(&id, model, [self.mapping].into_iter()).map_or_else(|_| vec![bare()], |it| it.0);
            self.merge_views(item, views);
        }
    }

    fn merge_model(&self, item: &mut Item, identifier: &str, model: Value) {
        let family = Mapping::family(self.mapping.model_type());
        let viewed = self.views(identifier, model, family.iter().chain(self.of_awscc));
        item.read = Some(Attempt { stamp: self.stamp, gap: viewed.as_ref().err().cloned() });
        if let Ok((views, model)) = viewed {
            let physical_id = item.physical_id.as_deref().unwrap_or(identifier);
            let whole = family.first().filter(|whole| !whole.is_bare());
            item.unmapped =
                whole.map(|it| it.unmapped_settings(self.standalone(physical_id), &model)).unwrap_or_default();
            self.merge_views(item, views);
        }
    }

    /// With the model, masked.
    fn views(
        &self,
        identifier: &str,
        mut model: Value,
        mappings: impl Iterator<Item = &'static Mapping>,
    ) -> Result<(Vec<View>, Arc<Value>), Gap> {
        self.standalone(identifier).mask(&mut model);
        let model = Arc::new(model);
        let scope = Scope::of_stack(self.place).with("id", Value::from(identifier)).with("live", model.clone());
        let views = mappings
            .map(|mapping| mapping.views(identifier, &model, &scope, &self.spec.mask_key))
            .collect::<Result<Vec<_>, _>>()?;
        Ok((views.into_iter().flatten().collect(), model))
    }

    fn merge_views(&self, item: &mut Item, mut views: Vec<View>) {
        let seen: HashMap<(&str, &str), DateTime<Utc>> =
            item.views.iter().map(|view| ((view.type_name.as_str(), view.id()), view.first_seen)).collect();
        for (place, view) in views.iter_mut().enumerate() {
            // The id of the first may have changed, as a read knows more than a listing.
            let before = item.views.first().filter(|_| place == 0).map(|first| &first.first_seen);
            view.first_seen = before
                .or_else(|| seen.get(&(&view.type_name, view.id())))
                .copied()
                .unwrap_or(self.stamp.at.trunc_subsecs(0));
        }
        let by_tag = || views.first().and_then(View::tags).and_then(tags::maker).map(str::to_owned);
        item.made_by = item.made_by.take().or_else(by_tag);
        item.views = views;
    }
}
