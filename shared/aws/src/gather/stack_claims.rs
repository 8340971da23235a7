//! What the stacks of an account hold, for an inventory.

use std::collections::BTreeMap;

use driftfold_catalog::Catalog;
use driftfold_cloudformation::template::{Template, resolve};
use driftfold_inventory::ecs::{StackFacts, tool_of_stack};
use driftfold_model::status::StatusGroup;
use driftfold_model::value::{items, short_digest};
use driftfold_model::{GLOBAL, Gap, GapReason, Tool};
use driftfold_terraform::{Declared, Inventory, Mapping, StackListing, StackSummary};
use futures::future::{join_all, try_join_all};
use futures::{StreamExt, stream};
use serde_json::json;

use super::{GatherError, Gatherer, ReadOptions};
use crate::api::Mode;
use crate::described_stack::DescribedStack;
use crate::error::{CallError, ErrorKind};
use crate::session::{Region, Session};
use crate::stacks::StackResource;

const STACKS_AT_ONCE: usize = 16;
/// A template for SAM that makes none of these is not told from a plain one.
const MADE_BY_SAM: [&str; 3] =
    ["AWS::Lambda::Function", "AWS::ApiGateway::RestApi", "AWS::StepFunctions::StateMachine"];

/// A stack is read only if a deploy has touched it since the inventory last saw it.
pub async fn stack_claims(session: &Session, inventory: &Inventory, catalog: &Catalog) -> StackListing {
    let mut listing = StackListing::default();
    let mut namesakes: BTreeMap<String, Vec<DescribedStack>> = BTreeMap::new();
    for stack in stacks(session, inventory, &mut listing.gap).await {
        namesakes.entry(stack.info.id.name.clone()).or_default().push(stack);
    }
    let is_known =
        |name: &String, stacks: &mut Vec<_>| version(stacks).is_some_and(|it| inventory.knows_stack(name, &it));
    listing.unchanged = namesakes.extract_if(.., is_known).map(|(name, _)| name).collect();

    let read = async |(name, stacks): (String, Vec<DescribedStack>)| {
        let claims = stacks
            .iter()
            .map(async |stack| Gatherer::new(session, stack, catalog, ReadOptions::default()).held(inventory).await);
        (name, version(&stacks), try_join_all(claims).await)
    };
    let mut reads = stream::iter(namesakes).map(read).buffered(STACKS_AT_ONCE);
    while let Some((name, version, held)) = reads.next().await {
        match held {
            Ok(held) => {
                let tool = held.iter().map(|it| it.tool).max().unwrap_or(Tool::CloudFormation);
                let is_of_sam = held.iter().any(|it| it.is_of_sam);
                listing.read.insert(name, StackSummary { version, tool, is_of_sam });
                listing.declared.extend(held.into_iter().flat_map(|it| it.declared));
            }
            Err(gap) => listing.gap = listing.gap.or(Some(gap)),
        }
    }
    listing
}

/// A stack in any region may hold a global resource.
async fn stacks(session: &Session, inventory: &Inventory, gap: &mut Option<Gap>) -> Vec<DescribedStack> {
    let home = session.region(&inventory.read_in);
    let mut regions = vec![home.name.clone()];
    if inventory.region == GLOBAL {
        match home.enabled_regions().await {
            Ok(others) => regions.extend(others.into_iter().filter(|region| *region != home.name)),
            Err(error) => *gap = Some(error.gap_of_action()),
        }
    }
    let listings = join_all(regions.iter().map(async |name| session.region(name).stacks().await)).await;
    let mut stacks = Vec::new();
    for (name, listing) in regions.iter().zip(listings) {
        match listing {
            Ok(listed) => stacks.extend(listed),
            // An organization commonly denies the regions that it does not use.
            Err(error) if error.kind == ErrorKind::Denied && *name != home.name => {}
            Err(error) => drop(gap.get_or_insert(error.gap_of_action())),
        }
    }
    stacks
}

/// Of the stacks that share a name. Another release may take other claims from the same stack.
fn version(stacks: &[DescribedStack]) -> Option<String> {
    let states: Vec<_> = stacks.iter().map(|stack| (&stack.info.id.id, stack.status(), stack.deployed_at)).collect();
    let is_at_rest = stacks.iter().all(|it| it.status_group() != StatusGroup::Moving && it.deployed_at.is_some());
    is_at_rest.then(|| short_digest(json!([env!("CARGO_PKG_VERSION"), Mapping::all().count(), states]).to_string(), 12))
}

struct Held {
    declared: Vec<Declared>,
    tool: Tool,
    is_of_sam: bool,
}

impl Gatherer<'_> {
    async fn held(&self, inventory: &Inventory) -> Result<Held, Gap> {
        let (stack, id) = (self.stack, &self.stack.info.id);
        let resources = self.region.stack_resources(&id.id).await.map_err(|error| error.gap_of_action())?;
        let types = resources.iter().map(|it| (it.logical_id.clone(), it.resource_type.clone()));
        let tool =
            tool_of_stack(&StackFacts { name: id.name.clone(), resources: types.collect() }, &stack.info.tags, false);
        let may_be_sam =
            tool == Tool::CloudFormation && resources.iter().any(|it| MADE_BY_SAM.contains(&&*it.resource_type));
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
                    Gap::new(GapReason::Unsupported, format!("in the stack {}, {error}", id.name))
                }
            })?,
            false => Vec::new(),
        };
        let is_of_sam = may_be_sam && !held.is_empty() && self.is_of_sam().await;
        let declared =
            held.into_iter().filter_map(|StackResource { logical_id, physical_id, resource_type, .. }| {
                let declaration = declarations.iter_mut().find(|it| it.logical_id == logical_id);
                let properties = declaration.map_or_else(|| json!({}), |it| it.properties.take());
                Some(Declared {
                    owner: format!("{}/{logical_id}", id.name),
                    resource_type,
                    physical_id: physical_id?,
                    properties,
                })
            });
        Ok(Held { declared: declared.collect(), tool, is_of_sam })
    }

    /// It is only a label, so a failure costs no more than that.
    async fn is_of_sam(&self) -> bool {
        let text = self.region.original_template(&self.stack.info.id.id).await.unwrap_or_default();
        Template::parse(text.into()).is_ok_and(|template| template.is_for_sam())
    }
}

impl Region {
    pub(super) async fn enabled_regions(&self) -> Result<Vec<String>, CallError> {
        let answer = self.apis.call("ec2:DescribeRegions", &json!({}), Mode::Read { is_paged: false }).await?;
        Ok(items(&answer["Regions"]).iter().filter_map(|it| Some(it["RegionName"].as_str()?.to_owned())).collect())
    }
}
