//! What the key of a mask does, and what is left of a check without it.

use driftfold_catalog::Catalog;
use driftfold_cloudformation::Snapshot;
use driftfold_drift::check;
use driftfold_masking::MaskKey;
use driftfold_model::value::short_digest;
use driftfold_model::{Finding, GapReason};
use serde_json::{Value, json};

use crate::secrets::hiding_places;
use crate::support::{CATALOG, one, parsed, record, stack};

fn digest(mask: &str) -> &str {
    &mask[mask.len() - 9..mask.len() - 1]
}

#[test]
fn a_mask_keeps_its_shape_and_says_nothing_of_the_texts_own_digest() {
    let [ours, theirs] = ["ours", "theirs"].map(|secret| MaskKey::from_secret(secret).mask("abc"));
    assert!(ours.starts_with("<redacted:3 chars:") && u32::from_str_radix(digest(&ours), 16).is_ok(), "{ours}");
    assert!(![digest(&theirs), &short_digest("abc", 8)].contains(&digest(&ours)));
    assert_eq!(MaskKey::from_secret(" ours\r\n").mask("abc"), ours);
}

/// Every stored mask depends on these. The digest was checked with Ubiq's implementation of FF1.
#[test]
fn a_key_gives_the_masks_that_it_gave_when_they_were_stored() {
    let key = MaskKey::from_secret("test");
    assert_eq!((key.id(), &*key.mask("abc")), ("e5435db9b85fcf7e", "<redacted:3 chars:4b036ee9>"));
}

#[test]
fn a_mask_of_format_1_gets_a_key_and_then_another() {
    let [first, second] = ["first", "second"].map(MaskKey::from_secret);
    let document = |mask: &str| json!({ "url": [format!("https://app:{mask}@db")], mask: 1 });
    let mut stored = document("<redacted:3 chars:ba7816bf>");
    first.rekey(&mut stored, None);
    assert_eq!(stored, document(&first.mask("abc")));
    second.rekey(&mut stored, Some(&first));
    assert_eq!(stored, document(&second.mask("abc")));
}

fn is_gap_and_no_drift(findings: &[Finding]) -> bool {
    findings.iter().any(|it| it.gap() == Some(GapReason::MaskKey)) && !findings.iter().any(|it| it.is_drift())
}

#[test]
fn without_the_key_a_recorded_secret_is_a_gap_whether_it_changed_or_not() {
    let keyless = CATALOG.with_key(MaskKey::missing(CATALOG.mask_key().id()));
    for ((kind, old), (_, new)) in hiding_places("old-s3cret").into_iter().zip(hiding_places("new-s3cret")) {
        let baseline = record(&one(kind, json!({}), old.clone()), None);
        for live in [&old, &new] {
            let stack = parsed(&one(kind, json!({}), live.clone())).into_stack(&keyless).unwrap();
            let result = check(&stack, Some(&baseline));
            assert!(is_gap_and_no_drift(&result.findings), "{kind}: {:?}", result.findings);
        }
    }
}

#[test]
fn without_the_key_a_declared_secret_is_a_gap_too() {
    let keyless = Catalog::default().with_key(MaskKey::missing("0123456789abcdef"));
    for live in ["old-s3cret", "new-s3cret", "a-longer-s3cret"] {
        let snapshot = one("AWS::SSM::Parameter", json!({ "Value": "old-s3cret" }), json!({ "Value": live }));
        let result = check(&parsed(&snapshot).into_stack(&keyless).unwrap(), None);
        assert!(is_gap_and_no_drift(&result.findings), "{live}: {:?}", result.findings);
    }
}

#[test]
fn a_snapshot_names_its_key_and_gives_the_same_drift_without_it() {
    let changed = one("AWS::SSM::Parameter", json!({ "Value": "old-s3cret" }), json!({ "Value": "new-s3cret" }));
    let saved: Value = json!(Snapshot::of(&stack(&changed)));
    assert_eq!(saved["maskKey"], CATALOG.mask_key().id());
    let elsewhere = parsed(&saved).into_stack(&CATALOG.with_key(MaskKey::missing(CATALOG.mask_key().id()))).unwrap();
    assert_eq!(check(&elsewhere, None).findings.iter().filter(|it| it.is_drift()).count(), 1);
}
