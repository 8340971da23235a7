//! What a revert must leave alone, although a finding covers it.

use driftfold_model::unknown::{Unknown, could_be, spans};
use driftfold_model::value::items;
use serde_json::Value;

use super::refusal::Refusal;
use super::resource::Reverter;
use crate::diff::ownership;
use crate::diff::raw_pointer::RawPointer;
use crate::diff::walk::{agrees, agrees_fully};
use crate::node::effect::{Effect, EffectKind};
use crate::node::layout::Layout;
use crate::node::{Basis, DiffNode, Via};

impl Reverter<'_> {
    /// A finding on a whole list or object may have such a place inside it.
    pub(super) fn is_off_limits(&self, node: &DiffNode) -> bool {
        ownership::of(node).is_some() || (self.is_ignored)(node)
    }

    /// An element may be dropped only if nothing that we cannot see through could account for it.
    pub(super) fn may_drop(&self, element: &DiffNode) -> Result<(), Refusal> {
        let Some(list) = element.up else { return Ok(()) };
        if self.is_off_limits(element) {
            return Err(Refusal::HoldsIgnored);
        }
        let (layout, declared) = (Layout::of(list), list.declared.map_or(&[][..], items));
        for ours in declared {
            if let Some(unknown) = Unknown::within(ours).filter(|_| agrees(&element.against(ours, Basis::Template))) {
                return Err(Refusal::Unresolved(unknown.label()));
            }
            if layout.identity(ours).zip(name_of(element)).is_some_and(|(ours, name)| could_be(&ours, name).is_some()) {
                return Err(Refusal::QuestionMark);
            }
        }
        self.is_no_namesake(element)?;
        let could_be_theirs = |effect: &&Effect| match &effect.kind {
            EffectKind::PossibleElement(theirs) => agrees_fully(&element.against(theirs, Basis::Rule)),
            // A nameless element that has drifted cannot be told from a rogue one.
            EffectKind::Element(theirs) => {
                theirs.is_object() && layout.identity(theirs).is_none() && !self.holds_that_of(list, &effect.by)
            }
            _ => false,
        };
        self.effects_on(list).find(could_be_theirs).map_or(Ok(()), |effect| Err(Refusal::Shared(effect.by.clone())))
    }

    /// To write or drop an element under the name of a sibling's would be to write or drop that one.
    pub(super) fn is_no_namesake(&self, element: &DiffNode) -> Result<(), Refusal> {
        let (Some(list), Some(name)) = (element.up, name_of(element)) else { return Ok(()) };
        let layout = Layout::of(list);
        let is_namesake = |effect: &&Effect| match &effect.kind {
            EffectKind::Element(theirs) | EffectKind::PossibleElement(theirs) => {
                layout.identity(theirs).is_some_and(|theirs| spans(&theirs, name).is_some())
            }
            _ => false,
        };
        self.effects_on(list).find(is_namesake).map_or(Ok(()), |effect| Err(Refusal::Shared(effect.by.clone())))
    }

    fn effects_on(&self, list: &DiffNode) -> impl Iterator<Item = &Effect> {
        self.subject.effects.iter().filter(|effect| list.is_at(&effect.property))
    }

    /// Whether the list has the element of that resource, as it is declared or as it was read.
    fn holds_that_of(&self, list: &DiffNode, sibling: &str) -> bool {
        let raw = RawPointer::of(list, self.raw).and_then(|pointer| pointer.raw).map_or(&[][..], items);
        let is_there = |theirs: &Value| {
            let step = Via::Item { declared: None, live: None, identity: None, is_entry: false };
            raw.iter().any(|live| agrees_fully(&list.child(step, None, Some(live)).against(theirs, Basis::Rule)))
        };
        let mut theirs = self.effects_on(list).filter(|effect| effect.by == sibling);
        theirs.any(|effect| matches!(&effect.kind, EffectKind::Element(element) if is_there(element)))
    }
}

pub(super) fn name_of<'p>(node: &DiffNode<'p>) -> Option<&'p str> {
    match node.step {
        Via::Key(name) => Some(name),
        Via::Item { identity, .. } => identity,
        Via::Root => None,
    }
}
