//! A Terraform type's mapping to the model of a CloudFormation type. One serves both comparison and import blocks.

mod attribute;
mod awscc;
mod bare;
mod convention;
mod explain;
mod pattern;
mod provider;
mod view;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use driftfold_catalog::{Catalog, InventoryRule, TerraformRule, TypeSpec, trail};
use serde_json::{Map, Value};

pub(crate) use self::attribute::{Attribute, is_zero, named};
use self::convention::{Object, Pairing};
pub use self::explain::MappingExplanation;
pub(crate) use self::pattern::Pattern;
pub(crate) use self::provider::Holder;
pub use self::view::View;

/// The attribute that a resource's own tags are written to. A state has all of them in `tags_all`.
pub(crate) const TAGS: &str = "tags";

static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(BuiltIn::load);

#[derive(Debug)]
pub struct Mapping {
    pub type_name: String,
    pub spec: Arc<TypeSpec>,
    pub(crate) rule: TerraformRule,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) import: Pattern,
    pub(crate) key: Option<Pattern>,
    /// Of the model that it is read from.
    pub(crate) identifier: Pattern,
    pub(crate) physical_id: Option<Pattern>,
    pub(crate) parent_id: Option<Pattern>,
    pub(crate) is_regional: bool,
    /// Of an awscc type, the paths of the properties that are recursive, maps of objects, or beyond the limit.
    unfollowed: Vec<Vec<String>>,
    /// The provider's other attributes.
    unmapped: Vec<String>,
    problems: Vec<String>,
}

struct BuiltIn {
    /// By the model's type, with the one that is no part first.
    families: BTreeMap<&'static str, Vec<Mapping>>,
    /// The model's type and the place in its family, by the name or an alias.
    places: HashMap<String, (&'static str, usize)>,
}

impl BuiltIn {
    fn load() -> Self {
        let (mut families, mut places) = (BTreeMap::new(), HashMap::new());
        for model_type in Catalog::mapped_type_names() {
            let spec = Catalog::built_in().get(model_type);
            let of_rule = |(name, rule): (&String, &TerraformRule)| {
                Mapping::new(name, &spec, rule.clone(), provider::fields_of(name))
            };
            let mut family: Vec<Mapping> = spec.terraform.iter().map(of_rule).collect();
            family.sort_by_key(Mapping::is_part);
            for (place, mapping) in family.iter().enumerate() {
                places.extend(mapping.names().map(|name| (name.clone(), (model_type, place))));
            }
            families.insert(model_type, family);
        }
        Self { families, places }
    }
}

impl Mapping {
    pub fn all() -> impl Iterator<Item = &'static Self> {
        BUILT_IN.families.values().flatten()
    }

    /// Those that are read from one type of model, with the one that is no part first.
    pub fn family(model_type: &str) -> &'static [Self] {
        match BUILT_IN.families.get(model_type) {
            Some(family) => family,
            None => Self::bare(model_type).map_or(&[], std::slice::from_ref),
        }
    }

    /// The CloudFormation types that are listed, and that some Terraform type is mapped to.
    pub fn types() -> impl Iterator<Item = &'static str> {
        BUILT_IN.families.keys().copied().filter(|name| Self::family(name).iter().any(|it| it.listing().is_some()))
    }

    /// By its name or an alias, in the aws or the awscc provider.
    pub fn of(type_name: &str) -> Option<&'static Self> {
        static OF_AWSCC: LazyLock<Mutex<HashMap<&str, &Mapping>>> = LazyLock::new(Mutex::default);
        if let Some((model_type, place)) = BUILT_IN.places.get(type_name) {
            return Self::family(model_type).get(*place);
        }
        if type_name.contains("::") {
            return Self::family(type_name).first().filter(|mapping| mapping.is_bare());
        }
        let model_type = awscc::model_type(type_name)?;
        let mut made = OF_AWSCC.lock().unwrap_or_else(PoisonError::into_inner);
        // There is one for each type of the catalog at most, so these may live for ever.
        Some(made.entry(model_type).or_insert_with(|| {
            let spec = Catalog::built_in().get(model_type);
            let (fields, mut unfollowed) = awscc::fields_of(&spec.schema);
            unfollowed.retain(|path| path.first().is_some_and(|property| spec.returns(property)));
            let mapping = Self::new(type_name, &spec, TerraformRule::default(), Some(fields));
            Box::leak(Box::new(Self { unfollowed, ..mapping }))
        }))
    }

    /// The mappings whose resources one of this type can stand for, each with the expression that says which.
    pub fn claimed_by(type_name: &str) -> &'static [(&'static Self, &'static str)] {
        static CLAIMS: LazyLock<HashMap<&str, Vec<(&Mapping, &str)>>> = LazyLock::new(|| {
            let mut claims: HashMap<_, Vec<_>> = HashMap::new();
            for (mapping, (claimant, source)) in
                Mapping::all().flat_map(|it| it.rule.claims.iter().map(move |c| (it, c)))
            {
                claims.entry(claimant.as_str()).or_default().push((mapping, source.as_str()));
            }
            claims
        });
        CLAIMS.get(type_name).map_or(&[], Vec::as_slice)
    }

    fn new(type_name: &str, spec: &Arc<TypeSpec>, rule: TerraformRule, fields: Option<provider::Fields>) -> Self {
        let mut pairing = Pairing { spec, rule: &rule, problems: Vec::new(), used: Default::default() };
        pairing.problems.extend(fields.is_none().then(|| "its schema is not bundled; run `make provider`".to_owned()));
        let fields = fields.unwrap_or_default();
        let object = match spec.schema.shapes.first().filter(|_| rule.part.as_deref().is_none_or(is_the_model)) {
            Some(shape) => Object::Described(shape, String::new()),
            None => Object::Undescribed,
        };
        let attributes = pairing.attributes(&fields, &object, "");
        let Pairing { mut problems, used, .. } = pairing;
        let unused = rule.attributes.keys().filter(|name| !used.contains(*name));
        problems.extend(unused.map(|name| format!("{name} is no attribute, or is in a block that is not mapped")));
        let has = |name: &String| spec.schema.shapes.first().is_some_and(|it| it.properties.contains_key(name));
        problems.extend(rule.unwritten.iter().filter(|name| !has(name)).map(|name| format!("the model has no {name}")));
        let is_mapped = |name: &str| attributes.iter().any(|attribute| attribute.name == name);
        let mut pattern = |text: Option<&String>| {
            let parsed = Pattern::parse(text?);
            let is_sound = parsed.as_ref().is_some_and(|it| it.names().iter().all(|it| *it == "id" || is_mapped(it)));
            problems.extend((!is_sound).then(|| format!("{text:?} is no pattern of mapped attributes")));
            parsed
        };
        let parent_id = rule.parent.as_ref().map(|parent| &parent.id);
        let identifier = rule.identifier.as_ref().or(parent_id.filter(|_| rule.part.is_some()));
        let is_open = |(name, field): &(&String, &provider::Field)| !field.form.output && !is_mapped(name);
        Self {
            type_name: type_name.to_owned(),
            spec: Arc::clone(spec),
            import: pattern(rule.import.as_ref()).unwrap_or_else(Pattern::id),
            key: pattern(rule.key.as_ref()),
            identifier: pattern(identifier).unwrap_or_else(Pattern::id),
            physical_id: pattern(rule.physical_id.as_ref()),
            parent_id: pattern(parent_id),
            is_regional: fields.get("region").is_some_and(|region| !region.form.output),
            unmapped: fields.iter().filter(is_open).map(|(name, _)| name.clone()).collect(),
            unfollowed: Vec::new(),
            attributes,
            problems,
            rule,
        }
    }

    /// Its own, and its aliases.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.rule.aliases.iter().chain([&self.type_name])
    }

    pub fn model_type(&self) -> &str {
        &self.spec.type_name
    }

    /// `None` for a type that is not in the default inventory.
    pub fn listing(&self) -> Option<&InventoryRule> {
        self.spec.inventory.as_ref()
    }

    pub fn is_global(&self) -> bool {
        let is_of_global_service = || self.is_bare() && trail::is_global(&trail::of_type(self.model_type()));
        self.listing().map_or_else(is_of_global_service, |listing| listing.global)
    }

    pub fn is_part(&self) -> bool {
        self.rule.part.is_some()
    }

    pub fn is_of_awscc(&self) -> bool {
        self.type_name.starts_with(awscc::PREFIX)
    }

    pub fn parent(&self) -> Option<&'static Self> {
        match &self.rule.parent.as_ref()?.type_name {
            Some(name) => Self::of(name),
            None => Self::family(self.model_type()).first().filter(|_| self.is_part()),
        }
    }

    /// The parent's attribute that can hold such resources instead.
    pub(crate) fn inline(&self) -> Option<&str> {
        self.rule.parent.as_ref()?.inline.as_deref()
    }

    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The attributes that hold a value which the mapping does not reach, in a model or in a state.
    pub(crate) fn out_of_reach(&self, fields: &Map<String, Value>) -> BTreeSet<String> {
        awscc::attributes_holding(&self.unfollowed, fields)
    }

    /// A state's attributes in the shape of the model, as far as they are mapped.
    pub(crate) fn model_of(&self, attributes: &Map<String, Value>) -> Value {
        let mut model = Value::Object(Map::new());
        for attribute in &self.attributes {
            let value = named(attributes, &attribute.name).and_then(|value| attribute.of_state(value));
            value.into_iter().for_each(|value| attribute.write(&value, &mut model));
        }
        model
    }
}

/// `$` or `$[CONDITION]`, so that the part has the properties of the schema.
fn is_the_model(part: &str) -> bool {
    part == "$" || part.starts_with("$[") && part.ends_with(']')
}

/// In lower case, with only its letters and digits.
pub(crate) fn squashed(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|letter| letter.to_ascii_lowercase()).collect()
}
