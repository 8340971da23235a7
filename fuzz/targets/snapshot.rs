//! A whole snapshot.
#![no_main]

use driftfold_cloudformation::Snapshot;
use driftfold_fuzz::{CATALOG, findings};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(snapshot) = Snapshot::parse(bytes) {
        findings(snapshot, &CATALOG);
    }
});
