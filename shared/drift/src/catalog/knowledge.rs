//! One type's schema and rules, merged into a tree that is walked beside a resource.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;
use wildmatch::WildMatch;

use super::rules::{Clause, Contribution, Inheritance, TypeRules};
use super::schema::{Schema, Shape};
use super::{Children, Deleter, InventoryRule, Reader, TerraformRule, Writer, common};
use crate::diff::reference;
use crate::path::{Selector, selectors, top_property};
use crate::snapshot::GapReason;
use crate::value::any_leaf;

#[derive(Debug)]
pub struct Knowledge {
    pub type_name: String,
    pub schema: Schema,
    pub reader: Option<Reader>,
    pub supplement: Option<Reader>,
    pub children: Vec<Children>,
    pub writers: Vec<Writer>,
    pub deleter: Option<Deleter>,
    pub inventory: Option<InventoryRule>,
    pub terraform: BTreeMap<String, TerraformRule>,
    /// The physical id is that of a nested stack.
    pub stack: bool,
    nothing_to_read: bool,
    pub(crate) secret_id: bool,
    pub(crate) identifier: Option<String>,
    pub(crate) contributions: Vec<Contribution>,
    pub(crate) inheritances: Vec<Inheritance>,
    pub(super) root: Node,
    /// Rules whose path starts with `**`, and so may start at any depth.
    pub(super) anywhere: Node,
    /// For each shape, its properties' shapes and the common rules that their names bring.
    listed: Vec<HashMap<String, Listed>>,
    /// The words that rules use to look values up.
    mentioned: BTreeSet<String>,
}

#[derive(Debug)]
struct Listed {
    shape: usize,
    common: Vec<&'static Clause>,
    has_secret_name: bool,
}

#[derive(Debug, Default)]
pub(super) struct Node {
    pub clauses: Vec<Clause>,
    read_only: bool,
    write_only: bool,
    create_only: bool,
    never_returned: bool,
    tags: bool,
    transform: Option<String>,
    pub keys: BTreeMap<String, Node>,
    pub each: Option<Box<Node>>,
    pub identities: Vec<(WildMatch, Node)>,
}

impl Node {
    fn children(&self) -> impl Iterator<Item = &Node> {
        self.keys.values().chain(self.each.as_deref()).chain(self.identities.iter().map(|(_, node)| node))
    }

    /// The rules for an element or map key: those for its name, then those for each.
    fn named(&self, name: Option<&str>) -> impl Iterator<Item = &Node> {
        let named = self.identities.iter().filter(move |(glob, _)| name.is_some_and(|name| glob.matches(name)));
        named.map(|(_, node)| node).chain(self.each.as_deref())
    }

    fn has_secrets(&self) -> bool {
        self.clauses.iter().any(|clause| clause.secret == Some(true)) || self.children().any(Node::has_secrets)
    }

    fn expects(&self) -> bool {
        self.clauses.iter().any(Clause::expects) || self.children().any(Node::expects)
    }

    fn descend(&mut self, path: &str) -> &mut Node {
        selectors(path).fold(self, |node, selector| match selector {
            Selector::Key(name) => node.keys.entry(name.to_owned()).or_default(),
            Selector::Each => node.each.get_or_insert_default(),
            Selector::Identity(glob) => {
                let known = node.identities.iter().position(|(known, _)| known.pattern() == glob);
                let index = known.unwrap_or_else(|| {
                    node.identities.push((WildMatch::new(glob), Node::default()));
                    node.identities.len() - 1
                });
                &mut node.identities[index].1
            }
        })
    }
}

impl Knowledge {
    pub(super) fn assemble<'r>(
        type_name: &str,
        schema: Option<Schema>,
        rules: impl Iterator<Item = &'r TypeRules>,
    ) -> Self {
        let schema = schema.unwrap_or_default();
        let (mut root, mut anywhere) = (Node::default(), Node::default());
        schema.read_only.iter().for_each(|path| root.descend(path).read_only = true);
        schema.write_only.iter().for_each(|path| root.descend(path).write_only = true);
        schema.create_only.iter().for_each(|path| root.descend(path).create_only = true);
        schema.never_returned.iter().for_each(|path| root.descend(path).never_returned = true);
        schema.tags.iter().for_each(|path| root.descend(path).tags = true);
        schema.transforms.iter().for_each(|(path, source)| root.descend(path).transform = Some(source.clone()));

        let (mut contributions, mut inheritances) = (Vec::new(), Vec::new());
        let mut mentioned: BTreeSet<String> = schema.identifier.iter().cloned().collect();
        let all: Vec<&TypeRules> = rules.collect();
        for rules in &all {
            for (path, clauses) in &rules.properties {
                let node = match path.get_ref().strip_prefix("**.") {
                    Some(rest) => anywhere.descend(rest),
                    None => root.descend(path.get_ref()),
                };
                node.clauses.extend(clauses.0.iter().cloned());
                mentioned.extend(clauses.0.iter().flat_map(words_looked_up));
            }
            contributions.extend(rules.contributes.iter().map(|rule| rule.get_ref().clone()));
            inheritances.extend(rules.inherits.iter().map(|rule| rule.get_ref().clone()));
        }
        mentioned.extend(words(&serde_json::to_string(&(&contributions, &inheritances)).unwrap_or_default()));

        let list = |(index, shape): (usize, &Shape)| {
            let listed = |(name, shape): (&String, &usize)| {
                let (common, has_secret_name) = (common().clauses_for(name, index == 0), common().names_a_secret(name));
                (name.clone(), Listed { shape: *shape, common, has_secret_name })
            };
            shape.properties.iter().map(listed).collect()
        };
        let listed = schema.shapes.iter().enumerate().map(list).collect();
        Self {
            type_name: type_name.to_owned(),
            schema,
            reader: all.iter().find_map(|rules| rules.reader.clone()),
            supplement: all.iter().find_map(|rules| rules.supplement.clone()),
            children: all.iter().flat_map(|rules| rules.children.clone()).collect(),
            writers: all.iter().flat_map(|rules| rules.writers.clone()).collect(),
            deleter: all.iter().find_map(|rules| rules.deleter.clone()),
            inventory: all.iter().find_map(|rules| rules.inventory.clone()),
            terraform: all.iter().flat_map(|rules| rules.terraform.clone()).collect(),
            stack: all.iter().any(|rules| rules.stack),
            nothing_to_read: all.iter().any(|rules| rules.nothing_to_read),
            secret_id: all.iter().any(|rules| rules.secret_id),
            identifier: all.iter().find_map(|rules| rules.identifier.clone()),
            contributions,
            inheritances,
            root,
            anywhere,
            listed,
            mentioned,
        }
    }

    pub fn has_schema(&self) -> bool {
        !self.schema.shapes.is_empty()
    }

    /// Why a resource of this type can never be read, where that is no fault.
    pub fn lasting_gap(&self) -> Option<GapReason> {
        let is_custom = is_custom_resource(&self.type_name);
        is_custom.then_some(GapReason::CustomResource).or(self.nothing_to_read.then_some(GapReason::NothingToRead))
    }

    /// Whether rules call a service's own API for this type.
    pub fn has_calls(&self) -> bool {
        self.reader.is_some() || self.supplement.is_some() || !self.children.is_empty()
    }

    /// Cloud Control reads a resource before it does anything to it.
    pub(crate) fn cloud_control_can(&self, verb: &str) -> bool {
        !self.stack && self.schema.has_handler("read") && self.schema.has_handler(verb)
    }

    /// Whether a template could declare this top-level property. A digest of code is ours, and a status is AWS's.
    pub(crate) fn can_set(&self, property: &str) -> bool {
        self.property_names().any(|name| name == property) && !self.schema.read_only.iter().any(|path| path == property)
    }

    /// Whether an update through Cloud Control has to send this top-level property again.
    pub(crate) fn is_resent(&self, property: &str) -> bool {
        let rules = self.at(property);
        rules.is_write_only() && !rules.is_create_only() && !rules.clauses().any(|clause| clause.resend == Some(false))
    }

    /// Whether the identifier takes more than the physical id.
    pub fn has_derived_identifier(&self) -> bool {
        self.identifier.is_some() || self.schema.identifier.len() > 1
    }

    /// Whether one of the type's own rules masks something.
    pub fn has_secrets(&self) -> bool {
        self.root.has_secrets() || self.anywhere.has_secrets()
    }

    /// Whether a read can hold the property at this path.
    pub fn returns(&self, path: &str) -> bool {
        let is_supplied = self.supplement.iter().flat_map(|it| &it.provides).any(|name| name == top_property(path));
        let rules = self.at(path);
        let ruled = rules.clauses().find_map(|clause| clause.returned);
        ruled.unwrap_or(is_supplied || !(rules.is_write_only() || rules.is_never_returned()))
    }

    pub(crate) fn affects_others(&self) -> bool {
        !self.contributions.is_empty()
    }

    pub(crate) fn property_names(&self) -> impl Iterator<Item = &String> {
        self.schema.shapes.iter().take(1).flat_map(|shape| shape.properties.keys())
    }

    /// Whether a rule or the identifier needs the declared value of a property with this name.
    pub(crate) fn looks_up(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }

    pub(crate) fn root(&self) -> Cursor<'_> {
        let shape = self.has_schema().then_some(0);
        Cursor { knowledge: self, shape, nodes: vec![&self.root], common: Cow::Borrowed(&[]), flags: Flags::default() }
    }

    pub(crate) fn at(&self, path: &str) -> Cursor<'_> {
        selectors(path).fold(self.root(), |cursor, selector| match selector {
            Selector::Key(name) => cursor.key(name),
            Selector::Each => cursor.item(None),
            Selector::Identity(identity) => cursor.item(Some(identity)),
        })
    }
}

pub fn is_custom_resource(type_name: &str) -> bool {
    type_name.starts_with("Custom::") || type_name == "AWS::CloudFormation::CustomResource"
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).map(str::to_owned)
}

fn words_looked_up(clause: &Clause) -> Vec<String> {
    let by_value = clause.when.iter().flat_map(|when| &when.0).filter(|(_, test)| test.declared.is_none());
    let mut texts: Vec<&str> = by_value.map(|(name, _)| name.as_str()).collect();
    texts.extend(clause.expr.as_deref().into_iter().chain(clause.transform.as_deref()));
    texts.extend(clause.pattern.iter().flat_map(|pattern| reference::named_in(&pattern.text)));
    for value in
        clause.default.iter().chain(&clause.one_of).chain(&clause.aws_adds).chain(clause.between.iter().flatten())
    {
        any_leaf(value, &mut |leaf| {
            texts.extend(reference::named_in(leaf.as_str().unwrap_or_default()));
            false
        });
    }
    texts.into_iter().flat_map(words).collect()
}

/// Facts that pass from a property to everything inside it, apart from the last two.
#[derive(Clone, Copy, Default)]
struct Flags {
    write_only: bool,
    create_only: bool,
    secret: bool,
    secret_name: bool,
    free_form: bool,
}

/// What is known of one place in a resource.
#[derive(Clone)]
pub(crate) struct Cursor<'a> {
    knowledge: &'a Knowledge,
    shape: Option<usize>,
    nodes: Vec<&'a Node>,
    common: Cow<'a, [&'static Clause]>,
    flags: Flags,
}

impl<'a> Cursor<'a> {
    pub fn key(&self, name: &str) -> Self {
        let listed = self.shape.and_then(|shape| self.knowledge.listed.get(shape)?.get(name));
        let nodes = self.nodes.iter().flat_map(|node| node.keys.get(name).into_iter().chain(node.named(Some(name))));
        let shape = listed.map(|listed| listed.shape).or_else(|| self.shape()?.values);
        let is_free_form = listed.is_none() && self.shape().is_none_or(|shape| shape.properties.is_empty());
        let is_top_level = self.nodes.first().is_some_and(|node| std::ptr::eq(*node, &self.knowledge.root));
        let by_name = match listed {
            Some(listed) => Cow::Borrowed(listed.common.as_slice()),
            None if is_free_form && !is_top_level => Cow::Borrowed(&[][..]),
            None => Cow::Owned(common().clauses_for(name, is_top_level)),
        };
        let mut child = self.child(shape, nodes.chain(self.knowledge.anywhere.keys.get(name)).collect(), by_name);
        child.flags.secret_name = listed.map_or_else(|| common().names_a_secret(name), |listed| listed.has_secret_name);
        child.flags.free_form = is_free_form && !is_top_level;
        child
    }

    pub fn item(&self, identity: Option<&str>) -> Self {
        let nodes = self.nodes.iter().flat_map(|node| node.named(identity));
        // A schema may give an object where AWS takes a list of them.
        let shape = self.shape().and_then(|shape| if shape.list { shape.items } else { self.shape });
        self.child(shape, nodes.collect(), Cow::Borrowed(&[]))
    }

    fn child(&self, shape: Option<usize>, nodes: Vec<&'a Node>, common: Cow<'a, [&'static Clause]>) -> Self {
        let mut child = Self { knowledge: self.knowledge, shape, nodes, common, flags: self.flags };
        child.flags.write_only |= child.nodes.iter().any(|node| node.write_only);
        child.flags.create_only |= child.nodes.iter().any(|node| node.create_only);
        // A user's rule can add a secret, but not unmask one.
        let said = child.clauses().find_map(|clause| clause.secret.filter(|secret| *secret || !clause.origin.is_users));
        child.flags.secret = said.unwrap_or(child.flags.secret);
        child
    }

    pub fn shape(&self) -> Option<&'a Shape> {
        self.knowledge.schema.shapes.get(self.shape?)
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
        self.shape.is_some() || self.flags.free_form || !self.knowledge.has_schema()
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
        self.flags.secret_name && !self.clauses().any(|clause| clause.secret == Some(false) && !clause.origin.is_users)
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
