//! `data/secrets.toml`: what a name says of the value under it.

use std::collections::{BTreeMap, HashMap};
use std::sync::LazyLock;

use serde::Deserialize;
use wildmatch::WildMatch;

/// No name of a secret is longer, so no more of a text is looked at.
pub const MAX_NAME: usize = 64;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SecretNames {
    endings: Vec<String>,
    words: Vec<String>,
    query_words: Vec<String>,
    pub not_secret: ScopedNames,
    pub texts: ScopedNames,
    pub document_maps: ScopedNames,
    pub maps: ScopedNames,
    maps_with_defined_keys: ScopedNames,
    readable_keys: Globs,
    reference_starts: Vec<String>,
    pub public_hosts: Vec<String>,
    pub token_prefixes: BTreeMap<usize, Vec<String>>,
    pub password_options: HashMap<String, Vec<String>>,
}

pub fn secret_names() -> &'static SecretNames {
    static NAMES: LazyLock<SecretNames> =
        LazyLock::new(|| toml::from_str(include_str!("../data/secrets.toml")).expect("every test reads this file"));
    &NAMES
}

/// For each name, the parts of a type's name under which it counts. The empty one is part of every name.
#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub struct ScopedNames(foldhash::HashMap<Vec<u8>, Vec<String>>);

impl From<Vec<String>> for ScopedNames {
    fn from(entries: Vec<String>) -> Self {
        let mut scopes = foldhash::HashMap::<_, Vec<_>>::default();
        for entry in &entries {
            let (scope, name) = entry.split_once(':').unwrap_or(("", entry));
            scopes.entry(name.into()).or_default().push(scope.to_owned());
        }
        Self(scopes)
    }
}

impl ScopedNames {
    pub fn has(&self, type_name: &str, name: &str) -> bool {
        let (mut buffer, mut length) = ([0; MAX_NAME], 0);
        for (slot, letter) in buffer.iter_mut().zip(name.bytes().filter(u8::is_ascii_alphanumeric)) {
            (*slot, length) = (letter.to_ascii_lowercase(), length + 1);
        }
        let applies = |scope: &String| scope.is_empty() || type_name.to_ascii_lowercase().contains(scope);
        self.0.get(&buffer[..length]).is_some_and(|scopes| scopes.iter().any(applies))
    }
}

#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
struct Globs(Vec<WildMatch>);

impl From<Vec<String>> for Globs {
    fn from(globs: Vec<String>) -> Self {
        Self(globs.iter().map(|glob| WildMatch::new_case_insensitive(glob)).collect())
    }
}

/// Case and punctuation aside, so that `DB_PASSWORD` and `dbPassword` both count.
pub fn names_a_secret(name: &str) -> bool {
    secret_names().endings.iter().any(|ending| start_of_ending(name.as_bytes(), ending).is_some())
}

/// For a name that a user chose, which may be shortened as no schema's is.
pub fn suggests_a_secret(name: &[u8]) -> bool {
    let SecretNames { endings, words, .. } = secret_names();
    endings.iter().any(|ending| start_of_ending(name, ending).is_some()) || ends_in_a_word(name, words)
}

pub fn is_secret_query_name(name: &[u8]) -> bool {
    suggests_a_secret(name) || ends_in_a_word(name, &secret_names().query_words)
}

pub fn is_readable_key(map: &str, key: &str) -> bool {
    let names = secret_names();
    names.maps_with_defined_keys.has("", map) && names.readable_keys.0.iter().any(|glob| glob.matches(key))
}

/// Whether the text only says where a value is, or is no value at all.
pub fn is_reference(text: &str) -> bool {
    let is_variable = |name: &str| {
        name.starts_with(|first: char| first.is_ascii_uppercase() || first == '_')
            && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'_')
    };
    let is_wrapped = |(start, end): &(&str, &str)| text.starts_with(start) && text.ends_with(end);
    text.starts_with("arn:")
        || text.starts_with("$(")
        || text.bytes().all(|byte| byte == b'*')
        || ["true", "false", "null"].iter().any(|word| text.eq_ignore_ascii_case(word))
        || text.strip_prefix('$').is_some_and(is_variable)
        || [("{{", "}}"), ("{%", "%}"), ("#{", "}")].iter().any(is_wrapped)
        || secret_names().reference_starts.iter().any(|start| text.starts_with(start))
        || has_placeholder(text)
}

/// `${name}`. A mask in its place could not be filled in.
fn has_placeholder(text: &str) -> bool {
    text.match_indices("${").any(|(at, _)| {
        let name = text[at + 2..].bytes().take(MAX_NAME);
        let length = name.take_while(|byte| byte.is_ascii_alphanumeric() || b"_.:-".contains(byte)).count();
        length > 0 && text.as_bytes().get(at + 2 + length) == Some(&b'}')
    })
}

fn ends_in_a_word(name: &[u8], words: &[String]) -> bool {
    let starts_a_word = |at: usize| {
        at == 0
            || !name[at - 1].is_ascii_alphabetic()
            || name[at].is_ascii_uppercase() && name[at - 1].is_ascii_lowercase()
    };
    words.iter().any(|word| start_of_ending(name, word).is_some_and(starts_a_word))
}

/// Where the ending starts in the name, if the name's letters and digits end in it.
fn start_of_ending(name: &[u8], ending: &str) -> Option<usize> {
    let mut letters = name.iter().enumerate().rev().take(MAX_NAME).filter(|(_, byte)| byte.is_ascii_alphanumeric());
    let mut start = None;
    for expected in ending.bytes().rev() {
        start = Some(letters.next().filter(|(_, letter)| letter.eq_ignore_ascii_case(&expected))?.0);
    }
    start
}
