//! Masks a physical id that is itself a credential, such as an API key's.

use driftfold_model::arn::last_segment;
use driftfold_model::value::for_each_leaf;
use serde_json::Value;

use crate::key::MaskKey;
use crate::masks::has_mask;

/// Masks its last segment there and wherever the texts repeat it. Returns whether that changed anything.
pub fn mask_id(key: &MaskKey, id: &mut String, model: Option<&mut Value>, label: Option<&mut String>) -> bool {
    let secret = last_segment(id).to_owned();
    if secret.is_empty() || has_mask(id) {
        return false;
    }
    let mask = key.mask(&secret);
    let scrub = |text: &mut String| *text = text.replace(&secret, &mask);
    label.into_iter().chain([id]).for_each(scrub);
    model.into_iter().for_each(|model| {
        for_each_leaf(model, &mut |leaf| {
            if let Value::String(text) = leaf {
                scrub(text);
            }
        });
    });
    true
}
