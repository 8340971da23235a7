//! One place in a resource, with the declared value, the live value and the rules that apply there.

pub mod effect;
pub mod layout;

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::BTreeSet;

use driftfold_catalog::reference::{self, Reference};
use driftfold_catalog::{Clause, Comparator, Condition, Cursor, Test};
use driftfold_model::arn::last_segment;
use driftfold_model::path::{Item, Path, Selector, Step, select, selectors};
use driftfold_model::value::field_of;
use serde_json::Value;

use self::effect::Effect;
use self::layout::is_tag_property;
use crate::stack::{Resource, Stack};

/// The resource being compared.
pub struct Subject<'a> {
    pub stack: &'a Stack,
    pub resource: &'a Resource,
    pub declared: &'a Value,
    pub live: &'a Value,
    /// What other resources do to this one.
    pub effects: &'a [Effect],
    /// Account lookups that a comparison needed and the snapshot lacks.
    pub wanted: &'a RefCell<BTreeSet<String>>,
}

impl<'a> Subject<'a> {
    pub fn root(&'a self) -> DiffNode<'a> {
        DiffNode {
            subject: self,
            up: None,
            step: Via::Root,
            rules: self.resource.spec.root(),
            declared: Some(self.declared),
            live: Some(self.live),
            live_key: None,
            basis: Basis::Template,
        }
    }

    /// `$stack`, in a rule's expression.
    pub fn stack_variable(&self) -> Value {
        let stack = &self.stack.info.id;
        serde_json::json!({
            "account": stack.account, "region": stack.region, "partition": stack.partition(),
            "physicalId": self.resource.read.physical_id,
        })
    }

    fn fact(&self, name: &str) -> Option<Value> {
        let physical_id = self.resource.read.physical_id.as_deref();
        if let Some(setting) = name.strip_prefix("Account.") {
            let value = self.stack.lookups.settings.get(setting).cloned();
            if value.is_none() {
                self.wanted.borrow_mut().insert(setting.to_owned());
            }
            return value;
        }
        let text = match name {
            "PhysicalId" => physical_id,
            "PhysicalName" => physical_id.map(last_segment),
            "LogicalId" => Some(self.resource.logical_id.as_str()),
            _ => self.stack.info.id.pseudo_parameter(name),
        };
        text.map(Value::from)
    }
}

/// Where a place's `declared` value comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    Template,
    /// An earlier read. AWS spelled both sides, so less is excused.
    Record,
    /// A default or an element that a rule gives.
    Rule,
}

#[derive(Clone, Copy)]
pub enum Via<'a> {
    Root,
    Key(&'a str),
    /// `is_entry` when the place is the value of an entry in a key/value list.
    Item {
        declared: Option<usize>,
        live: Option<usize>,
        identity: Option<&'a str>,
        is_entry: bool,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prefer {
    Live,
    Declared,
}

#[derive(Clone)]
pub struct DiffNode<'a> {
    pub subject: &'a Subject<'a>,
    pub up: Option<&'a DiffNode<'a>>,
    pub step: Via<'a>,
    pub rules: Cursor<'a>,
    pub declared: Option<&'a Value>,
    pub live: Option<&'a Value>,
    /// The key that the read has, where that is not the declared one.
    pub live_key: Option<&'a str>,
    pub basis: Basis,
}

impl<'a> DiffNode<'a> {
    pub fn key(&'a self, name: &'a str) -> DiffNode<'a> {
        let field = |side: Option<&'a Value>| field_of(side?, name).filter(|value| !value.is_null());
        self.child(Via::Key(name), field(self.declared), field(self.live))
    }

    pub fn child(&'a self, step: Via<'a>, declared: Option<&'a Value>, live: Option<&'a Value>) -> DiffNode<'a> {
        let rules = match step {
            Via::Key(name) => self.rules.key(name),
            Via::Item { identity, .. } => self.rules.item(identity),
            Via::Root => self.rules.clone(),
        };
        DiffNode {
            subject: self.subject,
            up: Some(self),
            step,
            rules,
            declared,
            live,
            live_key: None,
            basis: self.basis,
        }
    }

    /// The same place, compared with something other than the template.
    pub fn against(&self, expected: &'a Value, basis: Basis) -> DiffNode<'a> {
        DiffNode { declared: Some(expected), basis, ..self.clone() }
    }

    /// This place, then each one above it.
    pub fn ancestry(&self) -> impl Iterator<Item = &DiffNode<'a>> {
        std::iter::successors(Some(self), |node| node.up)
    }

    pub fn path(&self) -> Path<'a> {
        let mut steps: Vec<Step> = Vec::new();
        for node in self.ancestry() {
            match node.step {
                Via::Root => {}
                Via::Key(name) => steps.push(Step::Key { declared: name, live: node.live_key.unwrap_or(name) }),
                Via::Item { declared, live, identity, .. } => {
                    steps.push(Step::Item(Item { declared, live, identity }));
                }
            }
        }
        steps.reverse();
        Path(steps)
    }

    /// The object that holds this property, or holds the list that this is an element of.
    pub fn parent(&self) -> Option<&'a DiffNode<'a>> {
        self.ancestry().find(|node| matches!(node.step, Via::Key(_)))?.up
    }

    pub fn is_nested(&self) -> bool {
        self.up.is_some_and(|parent| parent.up.is_some())
    }

    /// One tag, in a list or a map.
    pub fn is_tag(&self) -> bool {
        let is_entry = match self.step {
            Via::Item { identity, .. } => identity.is_some(),
            Via::Key(_) => self.rules.is_free_form(),
            Via::Root => false,
        };
        is_entry && self.up.is_some_and(is_tag_property)
    }

    /// Whether a rule path names this place.
    pub fn is_at(&self, path: &str) -> bool {
        let mut wanted: Vec<Selector> = selectors(path).collect();
        let fits = |node: &DiffNode| match (node.step, wanted.pop()) {
            (Via::Root, None) | (Via::Key(_) | Via::Item { .. }, Some(Selector::Each)) => true,
            (Via::Key(name), Some(Selector::Key(wanted))) => name == wanted,
            (Via::Item { identity, .. }, Some(Selector::Identity(wanted))) => identity == Some(wanted),
            _ => false,
        };
        self.ancestry().all(fits)
    }

    /// The clauses whose condition holds here.
    pub fn clauses(&self, is_relevant: impl Fn(&Clause) -> bool) -> impl Iterator<Item = &'a Clause> {
        self.rules.clauses().filter(move |clause| is_relevant(clause) && self.satisfies(clause.when.as_ref()))
    }

    /// As [`DiffNode::clauses`]. A rule on a list of scalars covers its items, and so does one on a map of them.
    pub fn scalar_clauses(&self, is_relevant: impl Fn(&Clause) -> bool + Copy) -> impl Iterator<Item = &'a Clause> {
        let container = self.up.filter(|_| matches!(self.step, Via::Item { .. }) || self.rules.is_free_form());
        self.clauses(is_relevant).chain(container.into_iter().flat_map(move |container| container.clauses(is_relevant)))
    }

    pub fn compares_as(&self, comparator: Comparator) -> bool {
        self.clauses(|clause| clause.compare.0.contains(&comparator)).next().is_some()
    }

    pub fn satisfies(&self, condition: Option<&Condition>) -> bool {
        condition.into_iter().flat_map(|condition| &condition.0).all(|(name, test)| self.passes(name, test))
    }

    /// Whether a rule here has a condition on an account setting that could not be read.
    pub fn lacks_a_setting(&self) -> bool {
        let failed = &self.subject.stack.lookups.failed;
        let names = self.rules.own_clauses().flat_map(|clause| &clause.when).flat_map(|when| &when.0);
        let mut settings = names.filter_map(|(name, _)| name.strip_prefix("Account."));
        !failed.is_empty() && settings.any(|setting| failed.iter().any(|name| name == setting))
    }

    fn passes(&self, name: &str, test: &Test) -> bool {
        let is_declared = || {
            self.anchor(Reference::parse(name)).is_some_and(|(node, path)| {
                node.basis == Basis::Template && node.declared.is_some_and(|root| !select(root, path).is_empty())
            })
        };
        let is_contributed = || self.subject.effects.iter().any(|effect| effect.property == name);
        test.declared.is_none_or(|wanted| wanted == is_declared())
            && test.contributed.is_none_or(|wanted| wanted == is_contributed())
            && test.passes(self.look_up(name, Prefer::Live).as_deref())
    }

    /// The place that a reference starts from, and its path from there.
    fn anchor<'r>(&self, reference: Reference<'r>) -> Option<(&DiffNode<'a>, &'r str)> {
        match reference {
            Reference::Own => Some((self, "")),
            Reference::Property(path) => Some((self.ancestry().last()?, path)),
            Reference::Near { levels, path } => {
                let field = self.ancestry().filter(|node| matches!(node.step, Via::Key(_))).nth(levels - 1)?;
                Some((field.up?, path))
            }
            Reference::Fact(_) => None,
        }
    }

    /// The value that a rule refers to. A path through `*` gives a list.
    pub fn look_up(&self, name: &str, prefer: Prefer) -> Option<Cow<'a, Value>> {
        let reference = Reference::parse(name);
        if let Reference::Fact(name) = reference {
            return self.subject.fact(name).map(Cow::Owned);
        }
        let (node, path) = self.anchor(reference)?;
        let sides = match (reference, prefer) {
            (Reference::Own, _) => [node.live, None],
            (_, Prefer::Live) => [node.live, node.declared],
            (_, Prefer::Declared) => [node.declared, node.live],
        };
        sides.into_iter().flatten().find_map(|root| match select(root, path).as_slice() {
            [] => None,
            [one] if !path.contains('*') => Some(Cow::Borrowed(*one)),
            many => Some(Cow::Owned(many.iter().copied().cloned().collect())),
        })
    }

    /// A rule's value with its `${...}` placeholders filled in.
    pub fn fill<'v>(&self, value: &'v Value, prefer: Prefer) -> Option<Cow<'v, Value>> {
        reference::fill(value, &|name| self.look_up(name, prefer).map(Cow::into_owned))
    }
}
