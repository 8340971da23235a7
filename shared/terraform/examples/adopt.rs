//! Prints the import blocks of Cloud Control models that were read earlier, with no call to AWS.
//!
//! Standard input is a JSON array of `{"type": "AWS::SQS::Queue", "identifier": "…", "model": {…}}`.

use std::sync::LazyLock;

use chrono::Utc;
use driftfold_catalog::Catalog;
use driftfold_model::GLOBAL;
use driftfold_terraform::{Freshness, Inventory, Listed, Mapping, Owners, SyncTime, import_blocks, reconcile};
use driftfold_tracking::IgnoreRules;
use serde::Deserialize;
use serde_json::Value;

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

#[derive(Deserialize)]
struct Read {
    #[serde(rename = "type")]
    model_type: String,
    identifier: String,
    model: Value,
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let reads: Vec<Read> = serde_json::from_reader(std::io::stdin())?;
    let stamp = SyncTime { at: Utc::now(), states_at: None };
    let freshness = Freshness { since: stamp.at, types: None };
    let inventories = ["us-east-1", GLOBAL].map(|region| {
        let mut inventory = Inventory::empty("111122223333", region);
        inventory.read_in = "us-east-1".to_owned();
        let of_type = |mapping: &'static Mapping| reads.iter().filter(|read| read.model_type == mapping.model_type());
        for mapping in inventory.due_listings(driftfold_terraform::Mapping::types(), &freshness) {
            let listed = |it: &Read| Listed { id: it.identifier.clone(), model: it.model.clone(), ..Listed::default() };
            inventory.merge_listing(mapping, Ok(of_type(mapping).map(listed).collect()), stamp, &[], &CATALOG);
        }
        inventory.merge_stacks(Default::default(), stamp);
        for wanted in inventory.due_reads(&freshness) {
            let model =
                of_type(wanted.mapping).find(|it| it.identifier == wanted.identifier).map(|it| it.model.clone());
            inventory.merge_read(wanted, Ok(model), stamp, &[], &CATALOG);
        }
        inventory
    });
    let reconciled =
        inventories.each_ref().map(|it| reconcile(it, &[], &Owners::default(), &IgnoreRules::default(), &CATALOG));
    let rows: Vec<_> = reconciled.iter().flat_map(|reconciliation| &reconciliation.rows).collect();
    println!("{}", serde_json::to_string_pretty(&import_blocks(&rows, &[], |_| true))?);
    Ok(())
}
