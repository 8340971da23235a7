//! `rules/common.toml`: what holds for every type.

use std::sync::LazyLock;

use serde::Deserialize;
use serde_json::{Map, Value};
use wildmatch::WildMatch;

use crate::rules::{Clause, OneOrMany, Origin};

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct CommonFile {
    #[serde(flatten)]
    lists: Common,
    names: Map<String, Value>,
}

#[derive(Debug, Deserialize)]
pub struct Common {
    pub identity_fields: Vec<String>,
    pub off_words: Vec<String>,
    pub unset_words: Vec<String>,
    fixed_attributes: Vec<String>,
    changing_attributes: Vec<String>,
    pub policy_additions: Vec<Value>,
    #[serde(skip)]
    by_name: Vec<(Vec<WildMatch>, Vec<Clause>)>,
}

pub fn common() -> &'static Common {
    static COMMON: LazyLock<Common> = LazyLock::new(|| load().expect("every test reads common.toml"));
    &COMMON
}

fn load() -> Result<Common, Box<dyn std::error::Error>> {
    let CommonFile { mut lists, names } = toml::from_str(include_str!("../rules/common.toml"))?;
    for (globs, clauses) in names {
        let OneOrMany::<Clause>(mut clauses) = serde_json::from_value(clauses)?;
        let first = globs.split(' ').next().unwrap_or_default();
        let origin = Origin { name: format!("common.toml: {first}").into(), is_users: false };
        clauses.iter_mut().for_each(|clause| clause.origin = origin.clone());
        lists.by_name.push((globs.split(' ').map(WildMatch::new).collect(), clauses));
    }
    Ok(lists)
}

impl Common {
    /// The rules for any property with this name. A glob that starts with `/` is for the top level alone.
    pub fn clauses_for(&self, name: &str, is_top_level: bool) -> Vec<&Clause> {
        let rooted = format!("/{name}");
        let (first, last) = (name.chars().next(), name.chars().next_back());
        let rules_out = |end: Option<&char>, own| end.is_some_and(|it| it.is_alphanumeric() && Some(*it) != own);
        let applies = |glob: &WildMatch| match glob.pattern_chars().first() {
            start if rules_out(start, first) || rules_out(glob.pattern_chars().last(), last) => false,
            Some('/') => is_top_level && glob.matches(&rooted),
            _ => glob.matches(name),
        };
        self.by_name.iter().filter(|(globs, _)| globs.iter().any(applies)).flat_map(|(_, clauses)| clauses).collect()
    }

    pub fn holds_under_any_name(&self, clause: &Clause) -> bool {
        self.clauses_for("", false).into_iter().any(|general| std::ptr::eq(general, clause))
    }

    pub fn is_fixed_attribute(&self, type_name: &str, attribute: &str) -> bool {
        let name = format!("{type_name}.{attribute}");
        let is_among = |globs: &[String]| globs.iter().any(|glob| WildMatch::new(glob).matches(&name));
        is_among(&self.fixed_attributes) && !is_among(&self.changing_attributes)
    }
}
