//! An account in memory, synced in the order in which the real one is.

use std::collections::HashMap;
use std::sync::LazyLock;

use chrono::{DateTime, TimeDelta, Utc};
use driftfold_catalog::Catalog;
use driftfold_model::{GLOBAL, Gap, GapReason};
use driftfold_terraform::{
    Declared, Freshness, ImportBlocks, Inventory, Listed, Owners, Reconciliation, SyncTime, Upload, Wanted, Workspace,
    import_blocks, parse, reconcile, wanted_reads,
};
use driftfold_tracking::IgnoreRules;
use serde_json::{Value, json};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

pub const ACCOUNT: &str = "111122223333";
pub const REGION: &str = "eu-west-1";
pub const QUEUE: &str = "AWS::SQS::Queue";
pub const ROLE: &str = "AWS::IAM::Role";
pub const GROUP: &str = "AWS::EC2::SecurityGroup";

pub struct World {
    /// By type and identifier.
    pub live: HashMap<(&'static str, String), Value>,
    /// These identifiers are left out of listings.
    pub unlisted: Vec<String>,
    /// A type, whose listing is denied, or an identifier, whose read is.
    pub denied: Vec<String>,
    /// Type, physical id and properties.
    pub in_stacks: Vec<(&'static str, String, Value)>,
    pub workspaces: Vec<Workspace>,
    pub owners: Owners,
    pub ignore: IgnoreRules,
    pub inventories: [Inventory; 2],
    pub now: DateTime<Utc>,
}

pub fn url(name: &str) -> String {
    format!("https://sqs.{REGION}.amazonaws.com/{ACCOUNT}/{name}")
}

pub fn with(mut object: Value, more: Value) -> Value {
    object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    object
}

/// As a state has it.
pub fn queue(name: &str, more: Value) -> (&'static str, Value) {
    let arn = format!("arn:aws:sqs:{REGION}:{ACCOUNT}:{name}");
    ("aws_sqs_queue", with(json!({ "id": url(name), "url": url(name), "arn": arn, "name": name }), more))
}

impl World {
    pub fn new() -> Self {
        let inventories = [REGION, GLOBAL].map(|region| {
            let mut inventory = Inventory::empty(ACCOUNT, region);
            inventory.read_in = REGION.to_owned();
            inventory
        });
        Self {
            live: HashMap::new(),
            unlisted: Vec::new(),
            denied: Vec::new(),
            in_stacks: Vec::new(),
            workspaces: Vec::new(),
            owners: Owners::default(),
            ignore: IgnoreRules::default(),
            inventories,
            now: DateTime::UNIX_EPOCH,
        }
    }

    pub fn add(&mut self, model_type: &'static str, identifier: &str, model: Value) -> &mut Self {
        self.live.insert((model_type, identifier.to_owned()), model);
        self
    }

    pub fn add_queue(&mut self, name: &str, more: Value) -> &mut Self {
        let arn = format!("arn:aws:sqs:{REGION}:{ACCOUNT}:{name}");
        self.add(QUEUE, &url(name), with(json!({ "QueueName": name, "Arn": arn }), more))
    }

    /// Each instance is named for its place in the list.
    pub fn upload(&mut self, label: &str, instances: &[(&str, Value)]) -> &mut Self {
        let resource = |(index, (type_name, attributes)): (usize, &(&str, Value))| {
            let instance = if attributes.get("attributes").is_some() {
                attributes.clone()
            } else {
                json!({ "attributes": attributes })
            };
            json!({ "mode": "managed", "type": type_name, "name": format!("r{index}"), "instances": [instance] })
        };
        let state = json!({ "version": 4, "resources": instances.iter().enumerate().map(resource).collect::<Value>() });
        let projection = parse(state.to_string().as_bytes(), &CATALOG).unwrap();
        self.now += TimeDelta::minutes(1);
        let upload = Upload { label: label.to_owned(), uploaded_at: self.now, ..Upload::default() }.of(&projection);
        self.workspaces.retain(|workspace| workspace.upload.label != label);
        self.workspaces.insert(0, Workspace::new(upload, Ok(projection)));
        self
    }

    pub fn sync(&mut self) -> &mut Self {
        self.now += TimeDelta::minutes(1);
        let stamp = SyncTime { at: self.now, states_at: self.workspaces.iter().map(|it| it.upload.uploaded_at).max() };
        let (freshness, workspaces) = (&Freshness { since: self.now, types: None }, &self.workspaces);
        let refusal = |name: &str| self.denied.iter().any(|it| it == name).then(|| Gap::new(GapReason::Denied, "no"));
        let read = |inventory: &mut Inventory, wanted: Wanted| {
            let model = self.live.get(&(wanted.mapping.model_type(), wanted.identifier.clone())).cloned();
            let outcome = refusal(&wanted.identifier).map_or(Ok(model), Err);
            inventory.merge_read(wanted, outcome, stamp, workspaces, &CATALOG);
        };
        for inventory in &mut self.inventories {
            for mapping in inventory.due_listings(driftfold_terraform::Mapping::types(), freshness) {
                let found = self
                    .live
                    .iter()
                    .filter(|((kind, id), _)| *kind == mapping.model_type() && !self.unlisted.contains(id));
                let found =
                    found.map(|((_, id), model)| Listed { id: id.clone(), model: model.clone(), ..Listed::default() });
                inventory.merge_listing(
                    mapping,
                    refusal(mapping.model_type()).map_or(Ok(found.collect()), Err),
                    stamp,
                    workspaces,
                    &CATALOG,
                );
            }
            let declared = self.in_stacks.iter().cloned().map(|(resource_type, physical_id, properties)| Declared {
                owner: "shop/It".to_owned(),
                resource_type: resource_type.to_owned(),
                physical_id,
                properties,
            });
            let stacks = driftfold_terraform::StackListing {
                declared: declared.collect(),
                gap: refusal("stacks"),
                ..Default::default()
            };
            inventory.merge_stacks(stacks, stamp);
            inventory.due_reads(freshness).into_iter().for_each(|wanted| read(inventory, wanted));
            wanted_reads(inventory, workspaces, freshness).into_iter().for_each(|wanted| read(inventory, wanted));
            assert!(wanted_reads(inventory, workspaces, freshness).is_empty());
            // What is classified has been through the store.
            *inventory = serde_json::from_value(json!(inventory)).unwrap();
        }
        self
    }

    pub fn reconciled(&self) -> [Reconciliation<'_>; 2] {
        self.inventories
            .each_ref()
            .map(|inventory| reconcile(inventory, &self.workspaces, &self.owners, &self.ignore, &CATALOG))
    }

    pub fn rows(&self) -> Vec<Value> {
        self.reconciled().iter().flat_map(|it| &it.rows).map(|row| json!(row)).collect()
    }

    /// `STATUS TYPE ID`, with a queue's name for its URL.
    pub fn statuses(&self) -> Vec<String> {
        let line =
            |row: Value| ["status", "type", "id"].map(|key| row[key].as_str().unwrap().replace(&url(""), "")).join(" ");
        let mut lines: Vec<String> = self.rows().into_iter().map(line).collect();
        lines.sort();
        lines
    }

    pub fn only_row(&self) -> Value {
        let [row] = &self.rows()[..] else { panic!("{:?}", self.statuses()) };
        row.clone()
    }

    pub fn blocks(&self) -> ImportBlocks {
        let reconciled = self.reconciled();
        let rows: Vec<_> = reconciled.iter().flat_map(|it| &it.rows).collect();
        let blocks = import_blocks(&rows, &self.workspaces, |_| true);
        let body = hcl_edit::parser::parse_body(&blocks.hcl).unwrap_or_else(|error| panic!("{error}\n{}", blocks.hcl));
        assert_eq!(
            [body.get_blocks("import").count(), body.get_blocks("resource").count()],
            [blocks.imported.len(); 2]
        );
        blocks
    }
}
