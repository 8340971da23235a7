//! Lists and reads what an account holds, whoever made it.

use std::sync::Arc;

use driftfold_catalog::reading::{Identifier, Scope};
use driftfold_catalog::{Catalog, TypeSpec, Within};
use driftfold_model::value::items;
use driftfold_model::{Gap, GapReason, StackId};
use driftfold_terraform::{Listed, Wanted};
use futures::future::{BoxFuture, try_join_all};
use serde_json::{Value, json};

use super::ReadOptions;
use super::answers::Answers;
use super::resource::{ReadTarget, Reads};
use crate::once_map::OnceMap;
use crate::session::{Region, Session};

/// One round of calls in one region. Each distinct call is made once.
pub struct InventoryReader<'a> {
    region: Arc<Region>,
    scope: Scope,
    answers: Answers<'a>,
    catalog: &'a Catalog,
    listings: OnceMap<String, Found>,
}

type Found = Result<Arc<Value>, Gap>;

impl<'a> InventoryReader<'a> {
    pub fn new(session: &'a Session, place: &'a StackId, catalog: &'a Catalog) -> Self {
        let answers = Answers::new(session, &place.region, ReadOptions::default());
        let (region, scope) = (session.region(&place.region), Scope::of_stack(place));
        Self { region, scope, answers, catalog, listings: OnceMap::default() }
    }

    /// By the type's `inventory` table, or else by Cloud Control.
    pub async fn list(&self, spec: &TypeSpec) -> Result<Vec<Listed>, Gap> {
        Listed::all(&*self.found(spec).await?)
    }

    /// Made once, since the listings of a type's children need it too.
    fn found<'s>(&'s self, spec: &'s TypeSpec) -> BoxFuture<'s, Found> {
        Box::pin(self.listings.get(spec.type_name.clone(), || self.find(spec)))
    }

    async fn find(&self, spec: &TypeSpec) -> Found {
        let Some(rule) = &spec.inventory else {
            return Ok(Arc::new(self.region.list_resources(spec, None).await?.into()));
        };
        let scope = match rule.is_by_cloud_control() {
            true => self.scope.clone().with("listed", Value::from(self.listed(spec, rule.within.as_ref()).await?)),
            false => self.answers.about_existing(&rule.calls, self.scope.clone()).await?,
        };
        let found = scope.evaluate(&rule.found)?.unwrap_or_default();
        Ok(Arc::new(items(&found).iter().flat_map(items).cloned().collect()))
    }

    async fn listed(&self, spec: &TypeSpec, within: Option<&Within>) -> Result<Vec<Value>, Gap> {
        let Some(Within { type_name, each }) = within else { return self.region.list_resources(spec, None).await };
        let mut scope = self.scope.clone();
        if let Some(parent) = type_name {
            scope = scope.with("parents", self.found(&self.catalog.get(parent)).await?);
        }
        let models = scope.evaluate(each)?.unwrap_or_default();
        let listings = items(&models).iter().map(|model| self.region.list_resources(spec, Some(model)));
        Ok(try_join_all(listings).await?.into_iter().flatten().collect())
    }

    /// `None` when the resource is certainly gone. A read with a part missing is a gap, or that would seem removed.
    pub async fn read(&self, wanted: &Wanted) -> Result<Option<Value>, Gap> {
        let Wanted { mapping, identifier, physical_id, declared } = wanted;
        let spec = &*mapping.spec;
        if mapping.is_of_awscc() && (spec.reader.is_some() || mapping.listing().is_none()) {
            return self.region.read_resource(spec, identifier).await;
        }
        let declared = &if declared.is_null() { json!({}) } else { declared.clone() };
        let scope = self.scope.of_resource(Some(physical_id), declared).with("peers", json!([physical_id]));
        let sure = Some(Identifier { text: identifier.clone(), is_sure: true });
        let target = ReadTarget { spec, declared, identifier: sure, physical_id, scope };
        let read = Reads { region: &self.region, answers: &self.answers, of_stack: None }.read(&target).await;
        let unread = read.unread.into_values().find(|gap| gap.reason != GapReason::OptIn);
        let Some(mut live) = read.gap.or(unread).map_or(Ok(read.live), Err)? else { return Ok(None) };
        if let Some(details) = mapping.listing().and_then(|listing| listing.details.as_ref()) {
            let scope = self.scope.of_resource(Some(identifier), declared).with("live", live.clone());
            let model = self.answers.about_existing(&details.calls, scope).await?.evaluate(&details.model)?;
            if let Value::Object(live) = &mut live {
                live.retain(|name, _| !details.provides.contains(name));
                live.extend(
                    details.provides.iter().filter_map(|it| Some((it.clone(), model.as_ref()?.get(it)?.clone()))),
                );
            }
        }
        Ok(Some(live))
    }
}
