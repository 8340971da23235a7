//! Masks a resource's secrets before anything is compared, so that no finding, snapshot or baseline can hold one.

mod leaves;
pub(crate) mod no_echo;
mod ruled;
mod stack;
pub mod stored;
pub(crate) mod tags;

pub use self::ruled::{mask_attribute, mask_ruled, mask_text};
