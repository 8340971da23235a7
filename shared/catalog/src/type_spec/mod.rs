//! One type's schema and rules, merged into a tree that is walked beside a resource.

mod cursor;

use std::collections::{BTreeMap, BTreeSet};

use driftfold_masking::MaskKey;
use driftfold_masking::names::names_a_secret;
use driftfold_model::GapReason;
use driftfold_model::path::{Selector, selectors, top_property};
use driftfold_model::value::any_leaf;
use foldhash::HashMap;
use wildmatch::WildMatch;

pub use self::cursor::Cursor;
use crate::common::common;
use crate::read_rules::{Children, Omission, Reader};
use crate::reference;
use crate::rules::{Clause, Contribution, Inheritance, TypeRules};
use crate::schema::{Schema, Shape};
use crate::terraform::{InventoryRule, TerraformRule};
use crate::write_rules::{Deleter, Writer};

#[derive(Debug)]
pub struct TypeSpec {
    pub type_name: String,
    pub schema: Schema,
    pub mask_key: MaskKey,
    pub reader: Option<Reader>,
    pub supplement: Option<Reader>,
    pub omissions: Vec<Omission>,
    pub children: Vec<Children>,
    pub writers: Vec<Writer>,
    pub deleter: Option<Deleter>,
    pub inventory: Option<InventoryRule>,
    pub terraform: BTreeMap<String, TerraformRule>,
    /// The physical id is that of a nested stack.
    pub stack: bool,
    nothing_to_read: bool,
    pub secret_id: bool,
    pub identifier: Option<String>,
    pub contributions: Vec<Contribution>,
    pub inheritances: Vec<Inheritance>,
    pub(super) root: Node,
    /// Rules whose path starts with `**`, and so may start at any depth.
    pub(super) anywhere: Node,
    /// For each shape, its properties' shapes and the common rules that their names bring.
    listed: Vec<HashMap<String, Listed>>,
    /// The words that rules use to look values up.
    mentioned: BTreeSet<String>,
    preset: Vec<String>,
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
    pub keys: HashMap<String, Node>,
    pub each: Option<Box<Node>>,
    pub identities: Vec<(Identity, Node)>,
    /// Where each glob is in `identities`.
    positions: BTreeMap<String, usize>,
}

/// The name of a list's element or a map's key, or a glob for it.
#[derive(Debug)]
pub(super) struct Identity {
    pub text: String,
    /// With the length of the text before its first wildcard, which rules most names out.
    glob: Option<(WildMatch, usize)>,
}

impl Identity {
    fn new(text: &str) -> Self {
        Self { text: text.to_owned(), glob: text.find(['*', '?']).map(|start| (WildMatch::new(text), start)) }
    }

    fn matches(&self, name: &str) -> bool {
        match &self.glob {
            Some((glob, start)) => name.starts_with(&self.text[..*start]) && glob.matches(name),
            None => self.text == name,
        }
    }
}

impl Node {
    pub fn sorted_keys(&self) -> BTreeMap<&String, &Node> {
        self.keys.iter().collect()
    }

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

    /// A rule for one element by its name is left out.
    fn secret_paths(&self) -> Vec<Vec<&str>> {
        let mut paths = self.each.as_deref().map(Node::secret_paths).unwrap_or_default();
        paths.extend(self.clauses.iter().any(|clause| clause.secret == Some(true)).then(Vec::new));
        for (name, node) in self.sorted_keys() {
            paths.extend(node.secret_paths().into_iter().map(|rest| [vec![name.as_str()], rest].concat()));
        }
        paths
    }

    fn expects(&self) -> bool {
        self.clauses.iter().any(Clause::expects) || self.children().any(Node::expects)
    }

    fn descend(&mut self, path: &str) -> &mut Node {
        selectors(path).fold(self, |node, selector| match selector {
            Selector::Key(name) => node.keys.entry(name.to_owned()).or_default(),
            Selector::Each => node.each.get_or_insert_default(),
            Selector::Identity(glob) => {
                let index = *node.positions.entry(glob.to_owned()).or_insert_with(|| {
                    node.identities.push((Identity::new(glob), Node::default()));
                    node.identities.len() - 1
                });
                &mut node.identities[index].1
            }
        })
    }
}

impl TypeSpec {
    pub(super) fn assemble<'r>(
        type_name: &str,
        schema: Option<Schema>,
        mask_key: MaskKey,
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
                if clauses.0.iter().any(|clause| clause.secret == Some(false) && !clause.origin.is_users) {
                    mentioned.extend(words(path.get_ref()).last());
                }
            }
            contributions.extend(rules.contributes.iter().map(|rule| rule.get_ref().clone()));
            inheritances.extend(rules.inherits.iter().map(|rule| rule.get_ref().clone()));
        }
        mentioned.extend(words(&serde_json::to_string(&(&contributions, &inheritances)).unwrap_or_default()));

        let list = |(index, shape): (usize, &Shape)| {
            let listed = |(name, shape): (&String, &usize)| {
                let (common, has_secret_name) = (common().clauses_for(name, index == 0), names_a_secret(name));
                (name.clone(), Listed { shape: *shape, common, has_secret_name })
            };
            shape.properties.iter().map(listed).collect()
        };
        let listed = schema.shapes.iter().enumerate().map(list).collect();
        let preset = root.sorted_keys().into_iter().filter(|(_, node)| node.clauses.iter().any(|clause| clause.preset));
        Self {
            preset: preset.map(|(name, _)| name.clone()).collect(),
            type_name: type_name.to_owned(),
            mask_key,
            schema,
            reader: all.iter().find_map(|rules| rules.reader.clone()),
            supplement: all.iter().find_map(|rules| rules.supplement.clone()),
            omissions: all.iter().flat_map(|rules| rules.omissions.clone()).collect(),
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
        self.reader.is_some() || self.supplement.is_some() || !self.children.is_empty() || !self.omissions.is_empty()
    }

    /// Cloud Control reads a resource before it does anything to it.
    pub fn cloud_control_can(&self, verb: &str) -> bool {
        !self.stack && self.schema.has_handler("read") && self.schema.has_handler(verb)
    }

    /// Whether a template could declare this top-level property. A digest of code is ours, and a status is AWS's.
    pub fn can_set(&self, property: &str) -> bool {
        self.property_names().any(|name| name == property) && !self.schema.read_only.iter().any(|path| path == property)
    }

    /// Whether an update through Cloud Control has to send this top-level property again.
    pub fn is_resent(&self, property: &str) -> bool {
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

    /// The keys that lead to each place that the type's own rules mask, and whether they may start at any depth.
    pub fn secret_paths(&self) -> Vec<(Vec<&str>, bool)> {
        let of = |node, is_anywhere| Node::secret_paths(node).into_iter().map(move |keys| (keys, is_anywhere));
        of(&self.root, false).chain(of(&self.anywhere, true)).collect()
    }

    /// Whether a read can hold the property at this path.
    pub fn returns(&self, path: &str) -> bool {
        let is_supplied = self.supplement.iter().flat_map(|it| &it.provides).any(|name| name == top_property(path));
        let rules = self.at(path);
        let ruled = rules.clauses().find_map(|clause| clause.returned);
        ruled.unwrap_or(is_supplied || !(rules.is_write_only() || rules.is_never_returned()))
    }

    /// Whether `Fn::GetAtt` gives the same for as long as the resource lives, or until a deploy changes it.
    pub fn is_fixed_attribute(&self, attribute: &str) -> bool {
        let rules = self.at(attribute);
        let is_settable = rules.shape().is_some() && self.can_set(top_property(attribute)) && !rules.is_read_only();
        self.stack
            || rules.is_create_only()
            || self.schema.identifier.iter().any(|part| part == attribute)
            || !is_settable && common().is_fixed_attribute(&self.type_name, attribute)
    }

    /// The top-level properties that AWS gives each new resource.
    pub fn preset_properties(&self) -> impl Iterator<Item = &str> {
        self.preset.iter().map(String::as_str)
    }

    pub fn affects_others(&self) -> bool {
        !self.contributions.is_empty()
    }

    pub fn property_names(&self) -> impl Iterator<Item = &String> {
        self.schema.shapes.iter().take(1).flat_map(|shape| shape.properties.keys())
    }

    /// Whether a rule or the identifier needs the declared value of a property with this name.
    pub fn looks_up(&self, name: &str) -> bool {
        self.mentioned.contains(name)
    }

    pub fn root(&self) -> Cursor<'_> {
        Cursor::at_root(self)
    }

    pub fn at(&self, path: &str) -> Cursor<'_> {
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
