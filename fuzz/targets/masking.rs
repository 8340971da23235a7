//! A text, through every scanner for secrets, as a value of its own and inside a document.
#![no_main]

use std::sync::LazyLock;

use driftfold_drift::secrets::mask_attribute;
use driftfold_masking::MaskKey;
use serde_json::{Value, json};

static KEY: LazyLock<MaskKey> = LazyLock::new(|| MaskKey::from_secret("fuzz"));

fn masked(mut value: Value) -> Value {
    mask_attribute(&KEY, "", "description", &mut value);
    value
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    KEY.rekey(&mut masked(json!([text, text.split(' ').collect::<Vec<_>>()])), None);
    // Whatever stands beside it, a document stays one and its secret is masked.
    let document = masked(json!({ "note": text, "password": "hunter2" }).to_string().into());
    let document: Value = serde_json::from_str(document.as_str().expect("it is a text")).expect("it is JSON");
    assert_eq!(document["password"], KEY.mask("hunter2"));
});
