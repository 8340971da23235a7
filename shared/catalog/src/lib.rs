//! What is known of each resource type: facts from its schema, and the rules in `rules/<service>.toml`.
//!
//! Both are parsed on first use, one type and one file at a time, so that start-up costs nothing.

mod catalog;
mod common;
mod condition;
mod explain;
mod expression;
mod functions;
pub mod policy;
mod read_rules;
pub mod reading;
pub mod reference;
mod rule_file;
mod rules;
mod schema;
mod terraform;
pub mod trail;
mod type_spec;
mod validate;
mod write_rules;

pub use self::catalog::Catalog;
pub use self::common::common;
pub use self::condition::{Condition, Test};
pub use self::explain::{Explanation, PropertyExplanation};
pub use self::expression::{evaluate, try_evaluate};
pub use self::read_rules::{Call, Children, Omission, Reader, account_lookups};
pub use self::rule_file::{RuleError, RuleFile};
pub use self::rules::{Clause, Comparator, Contribution, DeletesData, Pattern, SeverityRule};
pub use self::schema::{Scalar, Schema, Shape};
pub use self::terraform::{AttributeRule, Exception, InventoryRule, Parent, TerraformRule, When, Within};
pub use self::type_spec::{Cursor, TypeSpec, is_custom_resource};
pub use self::write_rules::{Deleter, Writer};
