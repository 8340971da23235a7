//! Replaces secrets before anything is compared, so that no finding, snapshot or baseline can hold one.

mod documents;
mod echoes;
mod ids;
mod key;
mod leaves;
mod masks;
mod names;
mod ruled;
mod scan;
pub mod stored;
mod tags;
mod vault;

pub use documents::rewrite_texts;
pub(crate) use echoes::mask_echoes;
pub(crate) use ids::mask_id;
pub use key::MaskKey;
pub use masks::{UNKNOWN_SECRET, has_unreadable_mask, holds_mask, holds_unreadable_mask, is_masked};
pub(crate) use masks::{is_split_form, masks_in, without_digests};
pub use names::names_a_secret;
pub(crate) use ruled::mask_ruled;
pub use ruled::{mask_attribute, mask_text};
pub(crate) use scan::hides_password_of;
pub(crate) use tags::mask_stack_tags;
pub use vault::Vault;
