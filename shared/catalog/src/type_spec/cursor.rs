//! A place in the tree of a type's knowledge, which moves as a resource is walked.

use std::borrow::Cow;

use driftfold_masking::names::names_a_secret;
use serde_json::Value;

use super::{Node, TypeSpec};
use crate::common::common;
use crate::rules::Clause;
use crate::schema::Shape;

/// Facts that pass from a property to everything inside it, apart from the last two.
#[derive(Clone, Copy, Default)]
struct Flags {
    write_only: bool,
    create_only: bool,
    secret: bool,
    secret_name: bool,
    free_form: bool,
}

/// The rules' nodes for one place. Most places have one at most, and that takes no allocation.
#[derive(Clone, Default)]
struct Nodes<'a> {
    first: Option<&'a Node>,
    more: Vec<&'a Node>,
}

impl<'a> Nodes<'a> {
    fn push(&mut self, node: &'a Node) {
        match self.first {
            None => self.first = Some(node),
            Some(_) => self.more.push(node),
        }
    }

    fn iter(&self) -> impl Iterator<Item = &'a Node> {
        self.first.into_iter().chain(self.more.iter().copied())
    }
}

/// What is known of one place in a resource.
#[derive(Clone)]
pub struct Cursor<'a> {
    spec: &'a TypeSpec,
    shape: Option<usize>,
    nodes: Nodes<'a>,
    common: Cow<'a, [&'static Clause]>,
    flags: Flags,
}

impl<'a> Cursor<'a> {
    pub(super) fn at_root(spec: &'a TypeSpec) -> Self {
        let shape = spec.has_schema().then_some(0);
        let nodes = Nodes { first: Some(&spec.root), more: Vec::new() };
        Self { spec, shape, nodes, common: Cow::Borrowed(&[]), flags: Flags::default() }
    }

    pub fn key(&self, name: &str) -> Self {
        let listed = self.shape.and_then(|shape| self.spec.listed.get(shape)?.get(name));
        let mut nodes = Nodes::default();
        for node in self.nodes.iter() {
            node.keys.get(name).into_iter().chain(node.named(Some(name))).for_each(|node| nodes.push(node));
        }
        self.spec.anywhere.keys.get(name).into_iter().for_each(|node| nodes.push(node));
        let shape = listed.map(|listed| listed.shape).or_else(|| self.shape()?.values);
        let is_free_form = listed.is_none() && self.shape().is_none_or(|shape| shape.properties.is_empty());
        let is_top_level = self.nodes.first.is_some_and(|node| std::ptr::eq(node, &self.spec.root));
        let by_name = match listed {
            Some(listed) => Cow::Borrowed(listed.common.as_slice()),
            None if is_free_form && !is_top_level => Cow::Borrowed(&[][..]),
            None => Cow::Owned(common().clauses_for(name, is_top_level)),
        };
        let mut child = self.child(shape, nodes, by_name);
        child.flags.secret_name = listed.map_or_else(|| names_a_secret(name), |listed| listed.has_secret_name);
        child.flags.free_form = is_free_form && !is_top_level;
        child
    }

    pub fn item(&self, identity: Option<&str>) -> Self {
        let mut nodes = Nodes::default();
        self.nodes.iter().flat_map(|node| node.named(identity)).for_each(|node| nodes.push(node));
        // A schema may give an object where AWS takes a list of them.
        let shape = self.shape().and_then(|shape| if shape.list { shape.items } else { self.shape });
        self.child(shape, nodes, Cow::Borrowed(&[]))
    }

    fn child(&self, shape: Option<usize>, nodes: Nodes<'a>, common: Cow<'a, [&'static Clause]>) -> Self {
        let mut child = Self { spec: self.spec, shape, nodes, common, flags: self.flags };
        child.flags.write_only |= child.nodes.iter().any(|node| node.write_only);
        child.flags.create_only |= child.nodes.iter().any(|node| node.create_only);
        // A user's rule can add a secret, but not unmask one.
        let said = child.clauses().find_map(|clause| clause.secret.filter(|secret| *secret || !clause.origin.is_users));
        child.flags.secret = said.unwrap_or(child.flags.secret);
        child
    }

    pub fn shape(&self) -> Option<&'a Shape> {
        self.spec.schema.shapes.get(self.shape?)
    }

    /// The type's own rules, then those that the property's name brings.
    pub fn clauses(&self) -> impl Iterator<Item = &'a Clause> {
        self.own_clauses().chain(self.common_clauses())
    }

    pub fn own_clauses(&self) -> impl Iterator<Item = &'a Clause> {
        self.nodes.iter().flat_map(|node| &node.clauses)
    }

    pub fn common_clauses(&self) -> impl Iterator<Item = &'a Clause> {
        self.common.iter().copied()
    }

    /// Whether rules are written for single elements of this list.
    pub fn has_rules_by_identity(&self) -> bool {
        self.nodes.iter().any(|node| !node.identities.is_empty())
    }

    /// Whether a rule says what some part of this value should be.
    pub fn has_rules_inside(&self) -> bool {
        self.nodes.iter().any(|node| node.children().any(Node::expects))
    }

    /// The schema names this place, or leaves its parent open to any key.
    pub fn is_expected(&self) -> bool {
        self.shape.is_some() || self.flags.free_form || !self.spec.has_schema()
    }

    pub fn is_free_form(&self) -> bool {
        self.flags.free_form
    }

    pub fn is_read_only(&self) -> bool {
        self.clauses()
            .find_map(|clause| clause.read_only)
            .unwrap_or_else(|| self.nodes.iter().any(|node| node.read_only))
    }

    pub fn is_write_only(&self) -> bool {
        self.flags.write_only
    }

    pub fn is_create_only(&self) -> bool {
        self.flags.create_only
    }

    pub fn is_never_returned(&self) -> bool {
        self.nodes.iter().any(|node| node.never_returned)
    }

    pub fn is_schemas_tag_property(&self) -> bool {
        self.nodes.iter().any(|node| node.tags)
    }

    /// A rule says that everything here is secret.
    pub fn is_secret_by_rule(&self) -> bool {
        self.flags.secret
    }

    pub fn has_secret_name(&self) -> bool {
        self.flags.secret_name && !self.is_declared_readable()
    }

    /// A built-in rule says that its name only sounds secret.
    pub fn is_declared_readable(&self) -> bool {
        self.clauses().any(|clause| clause.secret == Some(false) && !clause.origin.is_users)
    }

    pub fn is_secret(&self) -> bool {
        self.is_secret_by_rule() || self.has_secret_name()
    }

    pub fn schema_transform(&self) -> Option<&'a str> {
        self.nodes.iter().find_map(|node| node.transform.as_deref())
    }

    pub fn schema_default(&self) -> Option<&'a Value> {
        self.shape()?.default.as_ref()
    }
}
