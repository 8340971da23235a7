//! Finds secrets in text, and replaces them with keyed masks. It knows no resource type.

pub mod documents;
mod ids;
mod key;
pub mod masks;
pub mod names;
mod sameness;
pub mod scan;
mod secret_table;

pub use self::ids::mask_id;
pub use self::key::MaskKey;
pub use self::masks::{UNKNOWN_SECRET, has_unreadable_mask, holds_mask, holds_unreadable_mask, is_masked};
pub use self::sameness::{Sameness, revealed_texts, texts};
pub use self::secret_table::SecretTable;
