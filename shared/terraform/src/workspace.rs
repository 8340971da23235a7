//! The state that counts for one label, and the account and region of each of its instances.

use std::collections::{BTreeSet, HashMap};

use driftfold_model::arn::Arn;
use driftfold_model::{GLOBAL, is_account};
use serde_json::Value;

use crate::mapping::Mapping;
use crate::projection::{Instance, Projection};
use crate::uploads::Upload;

pub struct Workspace {
    pub upload: Upload,
    /// Or why it could not be read.
    state: Result<Vec<Placed>, String>,
    /// All that the state names.
    accounts: BTreeSet<String>,
    regions: BTreeSet<String>,
    of_awscc: HashMap<&'static str, &'static Mapping>,
}

pub(crate) struct Placed {
    pub instance: Instance,
    pub mapping: Option<&'static Mapping>,
    place: Location,
}

#[derive(Clone, Default, PartialEq)]
struct Location {
    account: Option<String>,
    region: Option<String>,
}

/// Whether an instance is in some account and region.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Presence {
    Elsewhere,
    /// Its state covers several places, and does not say which is its own.
    Perhaps,
    /// Its state names no place at all.
    Unsaid,
    Here,
}

impl Location {
    /// Before provider 6, only an ARN gives the region.
    fn of(instance: &Instance) -> Self {
        let text = |name: &str| instance.attributes.get(name).and_then(Value::as_str).filter(|text| !text.is_empty());
        let arn = text("arn").or(text("id")).and_then(Arn::parse);
        Self {
            account: arn.map(|arn| arn.account).filter(|id| is_account(id)).map(str::to_owned),
            region: arn.map(|arn| arn.region).filter(|name| !name.is_empty()).or(text("region")).map(str::to_owned),
        }
    }
}

impl Projection {
    /// Those that its ARNs name.
    pub fn accounts(&self) -> BTreeSet<String> {
        self.instances.iter().filter_map(|instance| Location::of(instance).account).collect()
    }
}

impl Workspace {
    pub fn new(upload: Upload, projection: Result<Projection, String>) -> Self {
        let place = |instance: Instance| Placed {
            mapping: Mapping::of(&instance.type_name),
            place: Location::of(&instance),
            instance,
        };
        let mut state: Result<Vec<Placed>, _> =
            projection.map(|it| it.instances.into_iter().filter(Instance::is_of_aws).map(place).collect());
        state.iter_mut().for_each(|instances| place_by_reference(instances));
        let instances = || state.iter().flatten();
        let mappings = instances().filter_map(|placed| placed.mapping).filter(|mapping| mapping.is_of_awscc());
        Self {
            accounts: instances().filter_map(|placed| placed.place.account.clone()).collect(),
            regions: instances().filter_map(|placed| placed.place.region.clone()).collect(),
            of_awscc: mappings.map(|mapping| (mapping.model_type(), mapping)).collect(),
            upload,
            state,
        }
    }

    pub fn problem(&self) -> Option<&str> {
        self.state.as_ref().err().map(String::as_str)
    }

    pub fn regions(&self) -> &BTreeSet<String> {
        &self.regions
    }

    pub(crate) fn instances(&self) -> &[Placed] {
        self.state.as_deref().unwrap_or_default()
    }

    pub fn awscc_mappings(&self) -> impl Iterator<Item = &'static Mapping> {
        self.of_awscc.values().copied()
    }

    pub(crate) fn awscc_mapping(&self, model_type: &str) -> Option<&'static Mapping> {
        self.of_awscc.get(model_type).copied()
    }

    pub(crate) fn presence(&self, placed: &Placed, account: &String, region: &String) -> Presence {
        let among = |own: Option<&String>, all: &BTreeSet<String>, wanted: &String| match own {
            Some(own) if own == wanted => Presence::Here,
            None if all.is_empty() => Presence::Unsaid,
            None if all.contains(wanted) && all.len() == 1 => Presence::Here,
            None if all.contains(wanted) => Presence::Perhaps,
            _ => Presence::Elsewhere,
        };
        let account = among(placed.place.account.as_ref().or(self.upload.account.as_ref()), &self.accounts, account);
        match region == GLOBAL {
            true => account,
            false => account.min(among(placed.place.region.as_ref(), &self.regions, region)),
        }
    }
}

/// A route has no ARN, and is where its table is.
fn place_by_reference(instances: &mut [Placed]) {
    let mut known: HashMap<String, Option<Location>> = HashMap::new();
    for placed in instances.iter().filter(|placed| placed.instance.attributes.contains_key("arn")) {
        if let Some(id) = placed.instance.attributes.get("id").and_then(Value::as_str) {
            let place = known.entry(id.to_owned()).or_insert_with(|| Some(placed.place.clone()));
            place.take_if(|place| *place != placed.place);
        }
    }
    for Placed { instance, mapping, place } in instances {
        let Some(mapping) = mapping.filter(|_| place.account.is_none() || place.region.is_none()) else { continue };
        let parent = mapping.parent_id.as_ref().and_then(|pattern| pattern.fill(&instance.attributes));
        if let Some(Location { account, region }) = parent.and_then(|id| known.get(&id)?.as_ref()) {
            place.account = place.account.take().or_else(|| account.clone());
            place.region = place.region.take().or_else(|| region.clone());
        }
    }
}
