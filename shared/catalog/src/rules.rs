//! The format of a rule file. `docs/rules.md` describes each field.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;
use std::num::NonZeroUsize;
use std::sync::{Arc, OnceLock};

use lru::LruCache;
use regex::Regex;
use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer, StrDeserializer};
use serde::de::{MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;
use toml::Spanned;

use crate::condition::Condition;
use crate::read_rules::{Children, Omission, Reader};
use crate::terraform::{InventoryRule, TerraformRule};
use crate::write_rules::{Deleter, Writer};

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct TypeRules {
    pub properties: BTreeMap<Spanned<String>, OneOrMany<Clause>>,
    pub contributes: Vec<Spanned<Contribution>>,
    pub inherits: Vec<Spanned<Inheritance>>,
    pub identifier: Option<String>,
    /// The physical id ends in a credential.
    pub secret_id: bool,
    /// The physical id is that of a nested stack.
    pub stack: bool,
    /// It exists only within CloudFormation.
    pub nothing_to_read: bool,
    pub reader: Option<Reader>,
    pub supplement: Option<Reader>,
    pub omissions: Vec<Omission>,
    pub children: Vec<Children>,
    pub writers: Vec<Writer>,
    pub deleter: Option<Deleter>,
    pub inventory: Option<InventoryRule>,
    pub terraform: BTreeMap<String, TerraformRule>,
}

/// One statement about a property.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[serde(deny_unknown_fields, default)]
pub struct Clause {
    pub when: Option<Condition>,

    // What AWS puts there when the template says nothing.
    pub default: Option<Value>,
    pub one_of: Vec<Value>,
    pub pattern: Option<Pattern>,
    pub expr: Option<String>,
    pub managed_key: Option<String>,
    pub lookup: Option<String>,
    pub generated: Option<bool>,
    pub aws_adds: Vec<Value>,
    /// For a top-level property: AWS gives each new resource its `default`, and it can be deleted.
    pub preset: bool,

    // Who else sets it.
    pub moves: bool,
    pub between: Option<[Value; 2]>,
    /// For a digest, the declared properties whose content it is of.
    pub follows: Vec<String>,

    // How it is read.
    pub read_only: Option<bool>,
    pub returned: Option<bool>,
    /// AWS leaves it out of a read while it equals a default that we do not know.
    pub omitted_at_default: bool,
    pub live_name: Option<String>,
    pub secret: Option<bool>,
    /// For a top-level property: the other one that AWS returns its content in.
    pub returned_in: Option<String>,
    /// For a top-level map: the property in which AWS fills in each `${key}`.
    pub substitutes: Option<String>,

    // When two spellings are one value.
    pub compare: OneOrMany<Comparator>,
    pub same: Vec<Vec<Value>>,
    pub resolves: Vec<Value>,
    pub transform: Option<String>,
    /// AWS keeps one of the elements of this list that differ only in these fields.
    pub stored_once_without: Vec<String>,
    pub key: OneOrMany<String>,
    pub value: Option<String>,

    // How it is reverted.
    /// What to write to take an undeclared value off, where that is not its default.
    pub unset: Option<Value>,
    /// `false` for a write-only value that an update must leave out.
    pub resend: Option<bool>,
    /// For a top-level, write-only switch: what every update sends, whatever the template says.
    pub with_update: Option<Value>,
    /// The update handler refuses it, although the read handler gave it.
    pub rejected: bool,
    pub deletes_data: Option<DeletesData>,

    // How a finding is presented.
    pub severity: Option<SeverityRule>,
    pub hint: Option<String>,

    /// The property is not in the bundled schema, and that is no slip.
    pub unlisted: bool,
    pub source: Option<String>,

    #[serde(skip)]
    pub origin: Origin,
}

/// Where a rule was written.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub name: Arc<str>,
    pub is_users: bool,
}

impl Clause {
    /// No document or recording stands behind it.
    pub fn is_assumed(&self) -> bool {
        self.source.as_deref().is_some_and(|source| source.starts_with("Assumed"))
    }

    /// Whether the clause says what an undeclared value should be.
    pub fn expects(&self) -> bool {
        self.default.is_some()
            || !self.one_of.is_empty()
            || self.pattern.is_some()
            || self.expr.is_some()
            || self.managed_key.is_some()
            || self.lookup.is_some()
            || self.generated.is_some()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparator {
    Set,
    Ordered,
    Subset,
    Exact,
    IamPolicy,
    KeyCase,
    Case,
    VersionPrefix,
    MinorUpgrade,
    PlatformUpdate,
    Grows,
    AnyRevision,
    TrailingDot,
    TrailingSlash,
    Whitespace,
    OnOff,
    Decimal,
    Words,
    SshKey,
    Properties,
    Rate,
    EpochHour,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum SeverityRule {
    Low,
    Medium,
    High,
    /// High when the value was switched off or removed.
    HighWhenOff,
    /// High when the value was switched on.
    HighWhenOn,
}

/// When a write of this value makes AWS delete the resource's data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum DeletesData {
    /// It is how long data is kept. No value, or a negative one, means for ever.
    WhenLower,
    /// It switches expiry on, or says what expires.
    WhenSet,
}

/// What a resource of this type does to another resource in the stack.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Contribution {
    pub to: String,
    pub when: Option<Condition>,
    /// Our property that names the other resource.
    pub link: String,
    /// Picks `target`, and perhaps `element`, out of the link.
    pub link_pattern: Option<Pattern>,
    /// The other resource's property that the link equals, where that is not its physical id.
    pub target: Option<String>,
    pub property: String,
    /// An element that we add to that list.
    pub element: Option<Value>,
    /// The value that we give that property. With none of these four, any value is ours.
    pub value: Option<Value>,
    pub between: Option<[Value; 2]>,
    /// For each field name, the values that we may move it between.
    pub among: Option<BTreeMap<String, Value>>,
    pub source: Option<String>,
    #[serde(skip)]
    pub origin: Origin,
}

/// Values that a resource takes from another one when it does not declare them.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub struct Inheritance {
    pub from: String,
    pub link: String,
    /// `Name`, or `OurName=TheirName`.
    pub properties: Vec<String>,
    pub source: Option<String>,
    #[serde(skip)]
    pub origin: Origin,
}

impl Inheritance {
    pub fn names(&self) -> impl Iterator<Item = (&str, &str)> {
        self.properties.iter().map(|name| name.split_once('=').unwrap_or((name, name)))
    }
}

/// A regular expression that must match the whole text. It is compiled on first use.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[serde(transparent)]
pub struct Pattern {
    pub text: String,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub fn compile(text: &str) -> Result<Regex, regex::Error> {
        Regex::new(&format!("^(?:{text})$"))
    }

    /// For a pattern with a resource's values in it. On ASCII the lite engine means the same, and compiles far sooner.
    pub fn matches_filled(pattern: &str, texts: &[impl AsRef<str>]) -> bool {
        const KEPT: NonZeroUsize = NonZeroUsize::new(256).expect("it is not zero");
        thread_local! {
            static RECENT: RefCell<LruCache<String, Option<regex_lite::Regex>>> = RefCell::new(LruCache::new(KEPT));
        }
        let texts = || texts.iter().map(AsRef::as_ref);
        let by_lite = |recent: &mut LruCache<_, Option<_>>| {
            let lite = recent.get_or_insert_ref(pattern, || regex_lite::Regex::new(&format!("^(?:{pattern})$")).ok());
            lite.as_ref().map(|lite| texts().all(|text| lite.is_match(text)))
        };
        let is_ascii = pattern.is_ascii() && texts().all(str::is_ascii);
        let matches = is_ascii.then(|| RECENT.with_borrow_mut(by_lite)).flatten();
        matches.unwrap_or_else(|| Self::compile(pattern).is_ok_and(|regex| texts().all(|text| regex.is_match(text))))
    }

    pub fn regex(&self) -> Option<&Regex> {
        self.compiled.get_or_init(|| Self::compile(&self.text).ok()).as_ref()
    }
}

/// A list that may be written as its only item. Unlike an untagged enum, it keeps the item's own error and line.
#[derive(Clone, Debug, Serialize)]
pub struct OneOrMany<T>(pub Vec<T>);

impl<T> Default for OneOrMany<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMany<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Either<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Either<T> {
            type Value = Vec<T>;

            fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
                formatter.write_str("a table such as { default = 0 }, a name, or a list of them")
            }

            fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<Vec<T>, E> {
                T::deserialize(StrDeserializer::new(text)).map(|one| vec![one])
            }

            fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Vec<T>, A::Error> {
                T::deserialize(MapAccessDeserializer::new(map)).map(|one| vec![one])
            }

            fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Vec<T>, A::Error> {
                Vec::deserialize(SeqAccessDeserializer::new(list))
            }
        }

        deserializer.deserialize_any(Either(PhantomData)).map(Self)
    }
}

#[cfg(test)]
mod tests {
    use super::Pattern;

    #[test]
    fn a_pattern_that_is_used_once_means_the_same_as_any_other() {
        for (pattern, text, expected) in [
            (r"(?i)queue\-[a-z0-9]{3}", "Queue-A1b", true),
            ("a|b", "ab", false),
            (r"\w+", "größe", true),
            ("(?i)é", "É", true),
            (r"\p{Lu}[a-z&&[^b]]", "Aa", true),
            (r"[a-z&&[^b]]", "b", false),
            ("(", "(", false),
        ] {
            assert_eq!(Pattern::matches_filled(pattern, &[text]), expected, "{pattern}");
        }
    }
}
