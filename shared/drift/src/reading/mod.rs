//! The half of a read that does no I/O: what to ask AWS, and what its answers mean.

mod children;
mod conform;
mod identifier;
mod needs;
mod scope;

pub use children::{Claims, Found};
pub use conform::conform;
pub(crate) use conform::fitted;
pub use identifier::Identifier;
pub use needs::{awaits_attribute, unknown_in_use};
pub use scope::{Request, Scope};
