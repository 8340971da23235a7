//! A user's rule file, applied to the sample stack.
#![no_main]

use driftfold_catalog::{Catalog, RuleFile};
use driftfold_fuzz::{findings, sample};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(file) = RuleFile::parse("fuzzed.toml", bytes) {
        findings(sample(), &Catalog::with_user_rules(vec![file]));
    }
});
