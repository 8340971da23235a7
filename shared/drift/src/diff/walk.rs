//! Walks the declared and the live value side by side, and says where they part.

use std::cell::RefCell;
use std::hash::BuildHasher;
use std::ops::ControlFlow;

use driftfold_catalog::{Clause, Comparator, policy};
use driftfold_masking::Sameness;
use driftfold_model::unknown::{Unknown, could_be};
use driftfold_model::value::{embedded_json, field_in, is_empty};
use foldhash::HashMap;
use serde_json::{Map, Value};

use super::absence::{AbsenceReason, absence_reason};
use super::fold::{self, Fold, Folding};
use super::lists;
use super::ownership::{self, Ownership};
use crate::compare;
use crate::node::layout::is_tag_property;
use crate::node::{Basis, DiffNode, Via};

pub(crate) enum Event {
    Differs,
    /// It differs, and a controller should have kept it within a declared range.
    OutOfRange,
    /// It differs because a controller moved it, as the template allows.
    Owned(Fold),
    Undeclared,
    /// Declared and not in the read, for a reason that is not drift.
    Absent(AbsenceReason),
    Unverifiable(Unknown),
    /// It agrees, though not to the letter. Other live values might agree as well, so a baseline watches it.
    Equivalent,
}

pub(crate) type Flow = ControlFlow<()>;
pub(crate) type Sink<'s> = dyn FnMut(&DiffNode, Event) -> Flow + 's;
pub(crate) const CONTINUE: Flow = ControlFlow::Continue(());

pub(crate) fn walk(node: &DiffNode, sink: &mut Sink) -> Flow {
    Walker::new(&Memo::default()).walk(node, sink)
}

/// Whether everything declared here is as declared. The live side may hold more.
pub(crate) fn agrees(node: &DiffNode) -> bool {
    Walker::new(&Memo::default()).trial().walk(node, &mut stop_at_difference).is_continue()
}

fn stop_at_difference(_: &DiffNode, event: Event) -> Flow {
    if matches!(event, Event::Differs | Event::OutOfRange) { ControlFlow::Break(()) } else { CONTINUE }
}

/// As [`agrees`], and the live side holds more only in fields that the declared side does not mention at all.
pub(crate) fn agrees_where_stated(node: &DiffNode) -> bool {
    let depth = node.ancestry().count();
    let is_in_stated_field = |inner: &DiffNode| {
        let field = inner.ancestry().count().checked_sub(depth + 1).and_then(|below| inner.ancestry().nth(below));
        field.is_some_and(|field| field.declared.is_some())
    };
    let flow = walk(node, &mut |inner, event| match event {
        Event::Undeclared if is_in_stated_field(inner) && matches!(fold::fold(inner), Folding::Unexplained) => {
            ControlFlow::Break(())
        }
        other => stop_at_difference(inner, other),
    });
    flow.is_continue()
}

/// As [`agrees`], and whatever more the live side holds is harmless.
pub(crate) fn agrees_fully(node: &DiffNode) -> bool {
    whole(|sink| walk(node, sink)) != Sameness::Different
}

fn whole(walk: impl FnOnce(&mut Sink) -> Flow) -> Sameness {
    let mut sameness = Sameness::Same;
    let flow = walk(&mut |inner, event| match event {
        Event::Undeclared if matches!(fold::fold(inner), Folding::Unexplained) => ControlFlow::Break(()),
        Event::Unverifiable(unknown) => {
            sameness = Sameness::Unverifiable(unknown);
            CONTINUE
        }
        other => stop_at_difference(inner, other),
    });
    if flow.is_break() { Sameness::Different } else { sameness }
}

pub(crate) fn is_starred_out(live: &Value) -> bool {
    live.as_str().is_some_and(|text| text.len() >= 4 && text.bytes().all(|byte| byte == b'*'))
}

/// The outcomes of one walk's trials. A value is tried before it is walked, so without them each level of nesting
/// would double the time.
#[derive(Default)]
pub(super) struct Memo(RefCell<HashMap<TrialKey, bool>>);

#[derive(PartialEq, Eq, Hash)]
struct TrialKey {
    /// A hash of its content, since a transform makes copies of it.
    declared: u64,
    /// Its address, which stands for its place. It must outlive the memo.
    live: *const Value,
    scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Scope {
    Whole,
    /// Without the place's own transform and ownership.
    Inside,
}

#[derive(Clone, Copy)]
pub(super) struct Walker<'m> {
    memo: &'m Memo,
    /// Only whether there is a difference is asked, and not where.
    is_trial: bool,
}

impl<'m> Walker<'m> {
    pub fn new(memo: &'m Memo) -> Self {
        Self { memo, is_trial: false }
    }

    fn trial(self) -> Self {
        Self { is_trial: true, ..self }
    }

    pub fn is_trial(self) -> bool {
        self.is_trial
    }

    pub fn agrees(self, node: &DiffNode) -> bool {
        self.run_trial(node, Scope::Whole)
    }

    fn agrees_inside(self, node: &DiffNode) -> bool {
        self.run_trial(node, Scope::Inside)
    }

    fn run_trial(self, node: &DiffNode, scope: Scope) -> bool {
        let outcomes = &self.memo.0;
        let nested = node.declared.filter(|declared| holds_structure(declared)).zip(node.live);
        let key = nested.map(|(declared, live)| TrialKey {
            declared: outcomes.borrow().hasher().hash_one(declared),
            live,
            scope,
        });
        if let Some(known) = key.as_ref().and_then(|key| outcomes.borrow().get(key).copied()) {
            return known;
        }
        let flow = match scope {
            Scope::Whole => self.trial().walk(node, &mut stop_at_difference),
            Scope::Inside => self.trial().walk_inside(node, &mut stop_at_difference),
        };
        outcomes.borrow_mut().extend(key.map(|key| (key, flow.is_continue())));
        flow.is_continue()
    }

    /// For a list's element, which has most likely been tried already.
    pub fn walk_element(self, element: &DiffNode, sink: &mut Sink) -> Flow {
        match self.is_trial {
            true if self.agrees(element) => CONTINUE,
            true => sink(element, Event::Differs),
            false => self.walk(element, sink),
        }
    }

    fn walk(self, node: &DiffNode, sink: &mut Sink) -> Flow {
        let (declared, live) = match (node.declared, node.live) {
            (None, None) => return CONTINUE,
            (None, Some(_)) if lists::is_judged_by_element(node) => return lists::walk(self, node, sink),
            (None, Some(Value::Object(tags)))
                if is_tag_property(node) && !node.rules.own_clauses().any(Clause::expects) =>
            {
                return self.walk_fields(node, &Map::new(), tags, sink);
            }
            (None, Some(_)) => return sink(node, Event::Undeclared),
            (Some(_), None) => return sink(node, absence_reason(node).map_or(Event::Differs, Event::Absent)),
            (Some(declared), Some(live)) if declared == live => return CONTINUE,
            (Some(declared), Some(live)) => (declared, live),
        };
        if let Some(unknown) = Unknown::whole(declared) {
            return sink(node, Event::Unverifiable(unknown));
        }
        match ownership::of(node) {
            None => {}
            Some(_) if self.agrees_inside(node) => return self.walk_inside(node, sink),
            Some(Ownership::Within(fold)) => return sink(node, Event::Owned(fold)),
            Some(Ownership::Outside) => return sink(node, Event::OutOfRange),
        }
        let rewritten = compare::rewritten(node);
        if let Some(rewritten) = &rewritten
            && !self.agrees_inside(node)
        {
            let as_rewritten = node.against(rewritten, node.basis);
            if declared.is_array() || declared.is_object() {
                self.walk_inside(&as_rewritten, sink)?;
                return sink(node, Event::Equivalent);
            }
            if self.agrees_inside(&as_rewritten) {
                return self.walk_inside(&as_rewritten, sink);
            }
        }
        // AWS takes an empty text or list as "not given", and fills in its default.
        let is_blank = node.basis == Basis::Template && !declared.is_object() && is_empty(declared);
        if is_blank && matches!(fold::fold(node), Folding::Folded(_)) {
            return sink(node, Event::Undeclared);
        }
        if !live.is_object()
            && !is_empty(declared)
            && (is_empty(live) || is_starred_out(live))
            && let Some(absence_reason) =
                absence_reason(node).or(is_starred_out(live).then_some(AbsenceReason::NotReturned))
        {
            return sink(node, Event::Absent(absence_reason));
        }
        self.walk_inside(node, sink)
    }

    fn walk_inside(self, node: &DiffNode, sink: &mut Sink) -> Flow {
        let (Some(declared), Some(live)) = (node.declared, node.live) else { return CONTINUE };
        let parsed = [declared, live].map(|side| side.as_str().and_then(embedded_json));
        let (declared_json, live_json) = (parsed[0].as_ref().unwrap_or(declared), parsed[1].as_ref().unwrap_or(live));

        let sameness = if is_policy(node, declared_json, live_json) {
            policy::compare(declared_json, live_json, &node.subject.stack.info.id, &node.subject.stack.secret_table)
        } else if parsed.iter().any(Option::is_some) && is_structure(declared_json) && is_structure(live_json) {
            // A path cannot point into a text, so any difference is the whole value's.
            let parsed = DiffNode { declared: Some(declared_json), live: Some(live_json), ..node.clone() };
            whole(|sink| Walker::new(&Memo::default()).walk_structure(&parsed, sink))
        } else if !is_structure(declared) && !is_structure(live) {
            compare::scalars(node, declared, live)
        } else if node.compares_as(Comparator::Exact) {
            whole(|sink| Walker::new(self.memo).walk_structure(node, sink))
        } else {
            return self.walk_structure(node, sink);
        };
        match sameness {
            Sameness::Same => sink(node, Event::Equivalent),
            Sameness::Unverifiable(unknown) => sink(node, Event::Unverifiable(unknown)),
            Sameness::Different => sink(node, Event::Differs),
        }
    }

    fn walk_structure(self, node: &DiffNode, sink: &mut Sink) -> Flow {
        match (node.declared, node.live) {
            (Some(Value::Object(declared)), Some(Value::Object(live))) => self.walk_fields(node, declared, live, sink),
            (Some(declared), Some(live))
                if is_empty(declared) && is_empty(live) && !is_structure_pair(declared, live) =>
            {
                CONTINUE
            }
            (Some(Value::Array(_)), _) | (_, Some(Value::Array(_))) => lists::walk(self, node, sink),
            // JSON text that cannot be parsed while part of it is unknown.
            (Some(text @ Value::String(_)), _) => {
                sink(node, Unknown::within(text).map_or(Event::Differs, Event::Unverifiable))
            }
            _ => sink(node, Event::Differs),
        }
    }

    fn walk_fields(
        self,
        node: &DiffNode,
        declared: &Map<String, Value>,
        live: &Map<String, Value>,
        sink: &mut Sink,
    ) -> Flow {
        if node.up.is_some() && switches_choice(declared, live) {
            return sink(node, Event::Differs);
        }
        let mut renamed: Vec<&str> = Vec::new();
        for (name, value) in declared.iter().filter(|(_, value)| !value.is_null()) {
            if field_in(live, name) == Some(value) {
                continue;
            }
            let field = field(node, name);
            renamed.extend(field.live_key);
            self.walk(&field, sink)?;
        }
        for (name, value) in live.iter().filter(|(_, value)| !value.is_null()) {
            if field_in(declared, name).is_none_or(Value::is_null) && !renamed.contains(&name.as_str()) {
                self.walk(&node.child(Via::Key(name), None, Some(value)), sink)?;
            }
        }
        CONTINUE
    }
}

/// A resource with a `Statement` property is not itself a document.
fn is_policy(node: &DiffNode, declared: &Value, live: &Value) -> bool {
    node.up.is_some()
        && is_structure_pair(declared, live)
        && (policy::is_document(declared) || node.compares_as(Comparator::IamPolicy))
}

fn is_structure(value: &Value) -> bool {
    value.is_object() || value.is_array()
}

fn is_structure_pair(declared: &Value, live: &Value) -> bool {
    is_structure(declared) && is_structure(live)
}

fn holds_structure(value: &Value) -> bool {
    match value {
        Value::Array(elements) => elements.iter().any(is_structure),
        Value::Object(fields) => fields.values().any(is_structure),
        _ => false,
    }
}

/// As [`DiffNode::key`], and finds a declared field that the read has under another name.
pub(crate) fn field<'a>(node: &'a DiffNode<'a>, name: &'a str) -> DiffNode<'a> {
    let mut field = node.key(name);
    if let (None, Some(_), Some(Value::Object(declared)), Some(Value::Object(live))) =
        (field.live, field.declared, node.declared, node.live)
        && let Some((other, found)) =
            under_another_name(&field, name, live).filter(|(other, _)| !declared.contains_key(*other))
    {
        (field.live, field.live_key) = (Some(found), Some(other.as_str()));
    }
    field
}

/// Whether two objects here can differ in one field and agree in the rest.
pub(crate) fn is_compared_by_field(node: &DiffNode) -> bool {
    let (Some(declared), Some(live)) = (node.declared, node.live) else { return false };
    let is_choice = declared.as_object().zip(live.as_object()).is_none_or(|(ours, live)| switches_choice(ours, live));
    !(is_choice || is_policy(node, declared, live) || node.compares_as(Comparator::Exact))
}

/// `{"Allow": {}}` against `{"Block": {}}`: an empty object is how many services spell a choice.
fn switches_choice(declared: &Map<String, Value>, live: &Map<String, Value>) -> bool {
    let only_in = |here: &Map<String, Value>, there: &Map<String, Value>, must_be_empty: bool| {
        here.iter()
            .any(|(name, value)| value.is_object() && !there.contains_key(name) && (!must_be_empty || is_empty(value)))
    };
    only_in(declared, live, true) && only_in(live, declared, declared.len() > 1)
}

fn under_another_name<'v>(
    field: &DiffNode,
    name: &str,
    live: &'v Map<String, Value>,
) -> Option<(&'v String, &'v Value)> {
    let ruled = field.rules.clauses().find_map(|clause| live.get_key_value(clause.live_name.as_deref()?));
    // The keys of a free-form map are the user's own, and their case counts unless a rule says otherwise.
    let ignores_case = !field.rules.is_free_form() || field.up.is_some_and(|map| map.compares_as(Comparator::KeyCase));
    let is_masked_form = |other: &str| could_be(name, other) == Some(Unknown::NonAscii);
    ruled.or_else(|| {
        live.iter().find(|(other, _)| ignores_case && other.eq_ignore_ascii_case(name) || is_masked_form(other))
    })
}
