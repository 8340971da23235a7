//! The half of a read that does no I/O: what to ask AWS, and what its answers mean.

mod children;
pub mod conform;
mod identifier;
mod needs;
mod scope;

pub use self::children::Found;
pub use self::conform::conform;
pub use self::identifier::Identifier;
pub use self::needs::{awaits_attribute, unknown_in_use};
pub use self::scope::{Request, Scope};
