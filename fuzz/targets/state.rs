//! A Terraform state, as far as the reads that it calls for and its rows.
#![no_main]

use std::sync::LazyLock;

use driftfold_catalog::Catalog;
use driftfold_terraform::{Freshness, Inventory, Upload, Workspace, parse, reconcile, wanted_reads};

static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(projection) = parse(bytes, &CATALOG) else { return };
    let workspaces = [Workspace::new(Upload::default().of(&projection), Ok(projection))];
    for region in ["us-east-1", "global"] {
        let inventory = Inventory::empty("123456789012", region);
        wanted_reads(&inventory, &workspaces, &Freshness { since: chrono::DateTime::UNIX_EPOCH, types: None });
        reconcile(&inventory, &workspaces, &Default::default(), &Default::default(), &CATALOG).findings();
    }
});
