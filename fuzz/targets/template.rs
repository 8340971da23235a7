//! A template as JSON or YAML text, against the sample stack's reads.
#![no_main]

use driftfold_cloudformation::Snapshot;
use driftfold_fuzz::{CATALOG, findings, sample};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    findings(Snapshot { template: String::from_utf8_lossy(bytes).into(), ..sample() }, &CATALOG);
});
