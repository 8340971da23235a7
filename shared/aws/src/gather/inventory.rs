//! Lists and reads what an account holds, whoever made it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use driftfold_catalog::reading::{Identifier, Scope};
use driftfold_catalog::{Catalog, TypeSpec, Within};
use driftfold_cloudformation::template::resolve;
use driftfold_model::value::items;
use driftfold_model::{GLOBAL, Gap, GapReason, StackId};
use driftfold_terraform::{Declared, Inventory, Listed, Wanted};
use futures::future::{BoxFuture, join_all, try_join_all};
use serde_json::{Value, json};
use tokio::sync::OnceCell;

use super::answers::Answers;
use super::resource::{ReadTarget, Reads};
use super::{GatherError, Gatherer, ReadOptions};
use crate::api::Mode;
use crate::described_stack::DescribedStack;
use crate::error::{CallError, ErrorKind};
use crate::session::{Region, Session};
use crate::stacks::StackResource;

/// One round of calls in one region. Each distinct call is made once.
pub struct InventoryReader<'a> {
    region: Arc<Region>,
    scope: Scope,
    answers: Answers<'a>,
    catalog: &'a Catalog,
    listings: Mutex<HashMap<String, Arc<OnceCell<Found>>>>,
}

type Found = Result<Arc<Value>, Gap>;

impl<'a> InventoryReader<'a> {
    pub fn new(session: &'a Session, place: &'a StackId, catalog: &'a Catalog) -> Self {
        let answers = Answers::new(session, &place.region, ReadOptions::default());
        let (region, scope) = (session.region(&place.region), Scope::of_stack(place));
        Self { region, scope, answers, catalog, listings: Mutex::default() }
    }

    /// By the type's `inventory` table, or else by Cloud Control.
    pub async fn list(&self, spec: &TypeSpec) -> Result<Vec<Listed>, Gap> {
        Listed::all(&*self.found(spec).await?)
    }

    /// Made once, since the listings of a type's children need it too.
    fn found<'s>(&'s self, spec: &'s TypeSpec) -> BoxFuture<'s, Found> {
        let mut listings = self.listings.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = Arc::clone(listings.entry(spec.type_name.clone()).or_default());
        Box::pin(async move { cell.get_or_init(|| self.find(spec)).await.clone() })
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
        let read = Reads { region: &self.region, answers: &self.answers, is_for_stack: false }.read(&target).await;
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

/// What the stacks hold that could be in this inventory. A stack in any region may hold a global resource.
pub async fn stack_resources(session: &Session, inventory: &Inventory) -> (Vec<Declared>, Option<Gap>) {
    let home = session.region(&inventory.read_in);
    let (mut regions, mut gap) = (vec![home.name.clone()], None);
    if inventory.region == GLOBAL {
        match home.enabled_regions().await {
            Ok(others) => regions.extend(others.into_iter().filter(|region| *region != home.name)),
            Err(error) => gap = Some(error.gap_of_action()),
        }
    }
    let (catalog, mut declared) = (&Catalog::default(), Vec::new());
    let in_region = async |name: &String| {
        let stacks = match session.region(name).stacks().await {
            // An organization commonly denies the regions that it does not use.
            Err(error) if error.kind == ErrorKind::Denied && *name != home.name => Vec::new(),
            Err(error) => return vec![Err(error.gap_of_action())],
            Ok(stacks) => stacks,
        };
        let Some(first) = stacks.first() else { return Vec::new() };
        let gatherer = Gatherer::new(session, first, catalog, ReadOptions::default());
        join_all(stacks.iter().map(|stack| gatherer.held_by(stack, inventory))).await
    };
    for held in join_all(regions.iter().map(in_region)).await.into_iter().flatten() {
        match held {
            Ok(held) => declared.extend(held),
            Err(unread) => gap = gap.or(Some(unread)),
        }
    }
    (declared, gap)
}

impl Gatherer<'_> {
    async fn held_by(&self, stack: &DescribedStack, inventory: &Inventory) -> Result<Vec<Declared>, Gap> {
        let resources = self.region.stack_resources(&stack.info.id.id).await.map_err(|error| error.gap_of_action())?;
        let held = resources.iter().filter(|it| it.is_held() && inventory.could_hold(&it.resource_type));
        let held: Vec<StackResource> = held.cloned().collect();
        let declarations = async {
            let template = self.template_of(stack).await?;
            Ok(resolve(&template, &self.unread(stack, &template, resources).await?, self.catalog)?)
        };
        let mut declarations = match held.iter().any(|it| inventory.needs_properties(&it.resource_type)) {
            true => declarations.await.map_err(|error| match error {
                GatherError::Call(error) => error.gap_of_action(),
                GatherError::Template(error) => {
                    Gap::new(GapReason::Unsupported, format!("in the stack {}, {error}", stack.info.id.name))
                }
            })?,
            false => Vec::new(),
        };
        let declared =
            held.into_iter().filter_map(|StackResource { logical_id, physical_id, resource_type, .. }| {
                let declaration = declarations.iter_mut().find(|it| it.logical_id == logical_id);
                let properties = declaration.map_or_else(|| json!({}), |it| it.properties.take());
                let owner = format!("{}/{logical_id}", stack.info.id.name);
                Some(Declared { owner, resource_type, physical_id: physical_id?, properties })
            });
        Ok(declared.collect())
    }
}

impl Region {
    pub(super) async fn enabled_regions(&self) -> Result<Vec<String>, CallError> {
        let answer = self.apis.call("ec2:DescribeRegions", &json!({}), Mode::Read { is_paged: false }).await?;
        Ok(items(&answer["Regions"]).iter().filter_map(|it| Some(it["RegionName"].as_str()?.to_owned())).collect())
    }
}
