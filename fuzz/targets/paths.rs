//! A text as a path, as the name of a finding, and as an ignore file with its globs.
#![no_main]

use driftfold_model::finding::FindingJson;
use driftfold_model::{Finding, StackId, Target, Tier, path};
use driftfold_tracking::IgnoreRules;
use driftfold_tracking::ignore::IgnoreRule;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (text, stack) =
        (String::from_utf8_lossy(bytes), Target::from(StackId::named("shop", "111122223333", "eu-west-1").unwrap()));
    path::select(&serde_json::json!({"A": [{"Key": "k", "B": [1, {"C": null}]}]}), &text);
    let finding = Finding::from(FindingJson {
        tier: Tier::Declared,
        logical_id: "Queue".into(),
        path: text.to_string(),
        ..FindingJson::default()
    });
    let own = [IgnoreRule::for_finding(&stack, &finding)];
    // The rule that is written for a finding must cover it, whatever it is called and whatever the file holds.
    for existing in [bytes, b""] {
        if let Ok(file) = IgnoreRules::append(existing, &own) {
            let mut findings = [finding.clone()];
            IgnoreRules::parse("", file.as_bytes()).unwrap().apply(&stack, &mut findings);
            assert_eq!(findings[0].tier(), Tier::Ignored);
        }
    }
});
