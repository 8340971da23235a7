//! The built-in rule files and a user's, put together one type at a time.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use driftfold_masking::MaskKey;
use driftfold_model::path::top_property;

use crate::rule_file::RuleFile;
use crate::rules::{self, TypeRules};
use crate::schema::{self, Schema};
use crate::type_spec::TypeSpec;

const BUILT_IN: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/rule_files.rs"));
static PARSED: [OnceLock<RuleFile>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];

#[derive(Default)]
pub struct Catalog {
    user_files: Arc<[RuleFile]>,
    mask_key: MaskKey,
    loaded: Mutex<HashMap<String, Arc<TypeSpec>>>,
}

impl Catalog {
    /// For facts that no user's rule can change. It has no mask key, so it must not judge a live value.
    pub fn built_in() -> &'static Self {
        static CATALOG: LazyLock<Catalog> = LazyLock::new(Catalog::default);
        &CATALOG
    }

    /// The built-in knowledge, with a user's rules tried first.
    pub fn with_user_rules(user_files: Vec<RuleFile>) -> Self {
        Self { user_files: user_files.into(), ..Self::default() }
    }

    /// The same rules, with masks that are made with this key.
    pub fn with_key(&self, mask_key: MaskKey) -> Self {
        Self { user_files: Arc::clone(&self.user_files), mask_key, loaded: Mutex::default() }
    }

    pub fn mask_key(&self) -> &MaskKey {
        &self.mask_key
    }

    /// Whether one of the user's rules masks something.
    pub fn has_user_secrets(&self) -> bool {
        let mut types = self.user_files.iter().flat_map(|file| file.type_names().filter_map(|name| file.rules(name)));
        types.any(|rules| rules.properties.values().flat_map(|it| &it.0).any(|clause| clause.secret == Some(true)))
    }

    /// Never fails: a type that we have not heard of gets the general rules alone.
    pub fn get(&self, type_name: &str) -> Arc<TypeSpec> {
        let mut loaded = self.loaded.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(spec) = loaded.get(type_name) {
            return Arc::clone(spec);
        }
        let spec = Arc::new(self.assemble(type_name, Schema::bundled(type_name)));
        loaded.insert(type_name.to_owned(), Arc::clone(&spec));
        spec
    }

    /// As [`Catalog::get`], with a schema that came from the registry where the bundle has none.
    pub fn get_or(&self, type_name: &str, registry: Option<&Schema>) -> Arc<TypeSpec> {
        match (self.get(type_name), registry) {
            (bundled, Some(schema)) if !bundled.has_schema() => {
                Arc::new(self.assemble(type_name, Some(schema.clone())))
            }
            (bundled, _) => bundled,
        }
    }

    fn assemble(&self, type_name: &str, schema: Option<Schema>) -> TypeSpec {
        let files = self.user_files.iter().chain(built_in(&file_name(type_name)));
        TypeSpec::assemble(type_name, schema, self.mask_key.clone(), files.filter_map(|file| file.rules(type_name)))
    }

    /// Whether a built-in rule lets some other resource set this top-level property.
    pub fn is_contributed_to(type_name: &str, property: &str) -> bool {
        /// By type. Filling it for every type at once would parse most rule files at each start.
        static PROPERTIES: LazyLock<Mutex<HashMap<String, HashSet<&str>>>> = LazyLock::new(Mutex::default);
        let mut known = PROPERTIES.lock().unwrap_or_else(PoisonError::into_inner);
        let properties = known.entry(type_name.to_owned()).or_insert_with(|| {
            let mention = format!("to = \"{type_name}\"");
            let all = rules_in_files_with(&mention).flat_map(|rules| &rules.contributes).map(|rule| rule.get_ref());
            all.filter(|rule| rule.to == type_name).map(|rule| top_property(&rule.property)).collect()
        });
        properties.contains(property)
    }

    /// Whether a built-in rule lets a resource of the first type set this top-level property of the second.
    pub fn contributes(type_name: &str, to: &str, property: &str) -> bool {
        let rules = built_in(&file_name(type_name)).and_then(|file| file.rules(type_name));
        let mut contributions = rules.into_iter().flat_map(|rules| &rules.contributes).map(|rule| rule.get_ref());
        contributions.any(|rule| rule.to == to && top_property(&rule.property) == property)
    }

    /// Whether a resource of this type could account for something in another stack.
    pub fn reaches_other_stacks(&self, type_name: &str) -> bool {
        static CLAIMANTS: LazyLock<HashSet<&str>> = LazyLock::new(|| {
            let children = rules_in_files_with(".children]]").flat_map(|rules| &rules.children);
            children.flat_map(|rule| rule.claims()).map(|(claimant, _)| claimant).collect()
        });
        let spec = self.get(type_name);
        spec.affects_others() || spec.stack || CLAIMANTS.contains(type_name)
    }

    /// Every type that has built-in rules.
    pub fn ruled_type_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().filter_map(|(name, _)| built_in(name)).flat_map(RuleFile::type_names)
    }

    /// Every type that has an `inventory` table.
    pub fn listed_type_names() -> impl Iterator<Item = &'static str> {
        Self::type_names_with(".inventory", |rules| rules.inventory.is_some())
    }

    /// Every type that a Terraform type is mapped to.
    pub fn mapped_type_names() -> impl Iterator<Item = &'static str> {
        Self::type_names_with(".terraform", |rules| !rules.terraform.is_empty())
    }

    /// Only the files that have the text are parsed.
    fn type_names_with(text: &'static str, test: fn(&TypeRules) -> bool) -> impl Iterator<Item = &'static str> {
        let files = BUILT_IN.iter().filter(move |(_, file)| file.contains(text)).filter_map(|it| built_in(it.0));
        files.flat_map(move |file| file.type_names().filter(move |name| file.rules(name).is_some_and(test)))
    }

    /// Every type in the bundle.
    pub fn type_names() -> impl Iterator<Item = &'static str> {
        schema::type_names()
    }
}

/// `AWS::SQS::Queue` is filed in `sqs.toml`, and `Custom::Thing` in `custom.toml`.
fn file_name(type_name: &str) -> String {
    let service = type_name.strip_prefix("AWS::").unwrap_or(type_name).split("::").next().unwrap_or_default();
    format!("{}.toml", service.to_lowercase())
}

/// Searching the text first spares parsing the files that cannot matter.
fn rules_in_files_with(text: &str) -> impl Iterator<Item = &'static rules::TypeRules> {
    let files = BUILT_IN.iter().filter(move |(_, file)| file.contains(text)).filter_map(|(name, _)| built_in(name));
    files.flat_map(|file| file.type_names().filter_map(|name| file.rules(name)))
}

fn built_in(name: &str) -> Option<&'static RuleFile> {
    let index = BUILT_IN.binary_search_by_key(&name, |(name, _)| name).ok()?;
    let (name, text) = BUILT_IN[index];
    Some(PARSED[index].get_or_init(|| RuleFile::built_in(name, text).expect("a test parses every built-in rule file")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_built_in_rule_fits_its_schema_and_is_in_its_services_file() {
        let mut problems = Vec::new();
        for (name, text) in BUILT_IN {
            match RuleFile::checked(name, text, false) {
                Err(error) => problems.push(error.to_string()),
                Ok(file) => problems.extend(
                    file.type_names()
                        .filter(|kind| file_name(kind) != *name)
                        .map(|kind| format!("{name} holds {kind}")),
                ),
            }
        }
        assert!(BUILT_IN.len() > 5);
        assert!(problems.is_empty(), "{}", problems.join("\n"));
    }

    #[test]
    fn every_bundled_schema_loads() {
        let catalog = Catalog::default();
        assert!(Catalog::type_names().count() >= 1957);
        Catalog::type_names().for_each(|name| assert!(catalog.get(name).has_schema(), "{name}"));
        assert!(!catalog.get("AWS::SQS::Queu").has_schema());
    }
}
