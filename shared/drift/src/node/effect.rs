//! What one resource does to another.

use std::sync::Arc;

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Effect {
    /// A rule path in the resource that is affected.
    pub property: String,
    pub kind: EffectKind,
    /// The logical id of the cause.
    pub by: String,
    pub rule: Arc<str>,
}

#[derive(Clone, Debug)]
pub enum EffectKind {
    Element(Value),
    /// An element of another stack's resource whose link is unknown. It explains nothing, and a revert spares it.
    PossibleElement(Value),
    /// `None` for any value.
    Sets(Option<Value>),
    Between([Option<Value>; 2]),
    Among(Value),
    Inherited(Value),
}
