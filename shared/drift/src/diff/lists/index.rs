//! Finds the likely partners of a list's elements by a normalised key, in time that grows with the list's size.
//!
//! A key only suggests a partner, and the walk decides. So it may take two values for one, and needs no rules.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash};
use std::net::IpAddr;

use chrono::DateTime;
use driftfold_model::value::{as_number, embedded_json, scalar_text};
use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use ipnet::IpNet;
use serde_json::Value;

/// Of the elements that share a token, how many are looked at.
const MAX_SCANNED: usize = 256;
/// How many candidates each way of looking gives.
const MAX_CANDIDATES: usize = 8;

/// The hash of a value or of one of its words, with the fields that lead to it.
type Token = u64;

pub(super) struct Index {
    /// The tokens of each element, by its position. Only those that both lists have are kept, which leaves out what
    /// AWS added, and what it spelled in a way that is not foreseen here.
    declared: BTreeMap<usize, Vec<Token>>,
    live: BTreeMap<usize, Vec<Token>>,
    /// The live elements that have a token or a key, and no partner yet.
    holders: HashMap<Token, BTreeSet<usize>>,
}

impl Index {
    pub fn new<'v>(
        declared: impl Iterator<Item = (usize, &'v Value)>,
        live: impl Iterator<Item = (usize, &'v Value)>,
    ) -> Self {
        let mut declared: BTreeMap<_, _> = declared.map(|(position, element)| (position, tokens(element))).collect();
        let mut live: BTreeMap<_, _> = live.map(|(position, element)| (position, tokens(element))).collect();
        keep_shared(&mut declared, &live);
        keep_shared(&mut live, &declared);
        let mut holders: HashMap<Token, BTreeSet<usize>> = HashMap::default();
        for (position, tokens) in &live {
            for token in with_key(tokens) {
                holders.entry(token).or_default().insert(*position);
            }
        }
        Self { declared, live, holders }
    }

    /// Those that state the most come first, as the others might take their partners.
    pub fn declared(&self) -> Vec<usize> {
        let mut positions: Vec<usize> = self.declared.keys().copied().collect();
        positions.sort_by_key(|position| Reverse(self.declared[position].len()));
        positions
    }

    /// The live elements that have the same key, and then those that have all its tokens and more.
    pub fn candidates(&self, declared: usize) -> impl Iterator<Item = usize> {
        let tokens = &self.declared[&declared];
        let same_key = self.holders.get(&hash(tokens)).into_iter().flatten().take(MAX_CANDIDATES);
        let rarest = tokens.iter().filter_map(|token| self.holders.get(token)).min_by_key(|holders| holders.len());
        let has_more = |live: &&usize| {
            let held = &self.live[*live];
            held.len() > tokens.len() && tokens.iter().all(|token| held.binary_search(token).is_ok())
        };
        let with_more = rarest.into_iter().flatten().take(MAX_SCANNED).filter(has_more).take(MAX_CANDIDATES);
        same_key.chain(with_more).copied()
    }

    pub fn remove(&mut self, live: usize) {
        for token in with_key(&self.live[&live]) {
            self.holders.entry(token).or_default().remove(&live);
        }
    }
}

fn keep_shared(side: &mut BTreeMap<usize, Vec<Token>>, other: &BTreeMap<usize, Vec<Token>>) {
    let theirs: HashSet<&Token> = other.values().flatten().collect();
    for tokens in side.values_mut() {
        tokens.retain(|token| theirs.contains(token));
    }
}

/// An element's key is the hash of all its tokens.
fn with_key(tokens: &[Token]) -> impl Iterator<Item = Token> {
    tokens.iter().copied().chain([hash(tokens)])
}

fn hash(value: impl Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Sorted, and each once.
fn tokens(element: &Value) -> Vec<Token> {
    let mut tokens = Vec::new();
    add_tokens(element, 0, &mut tokens);
    tokens.sort_unstable();
    tokens.dedup();
    tokens
}

/// `fields` is the hash of the field names above the value. Positions in lists are left out.
fn add_tokens(value: &Value, fields: u64, tokens: &mut Vec<Token>) {
    match value {
        Value::Array(elements) => elements.iter().for_each(|element| add_tokens(element, fields, tokens)),
        Value::Object(object) if object.is_empty() => tokens.push(fields),
        Value::Object(object) => {
            for (name, field) in object {
                add_tokens(field, hash((fields, name.to_lowercase())), tokens);
            }
        }
        scalar => match scalar.as_str().and_then(embedded_json) {
            Some(parsed) => add_tokens(&parsed, fields, tokens),
            None => tokens.extend(spellings(scalar).iter().map(|text| hash((fields, text)))),
        },
    }
}

/// A text gives its words too, which a name shares with its ARN, and a pattern with what it stands for.
fn spellings(scalar: &Value) -> Vec<String> {
    let Some(text) = scalar_text(scalar) else { return Vec::new() };
    if let Some(number) = as_number(scalar) {
        return vec![number.to_string(), text.into_owned()];
    }
    if let Some(block) = text.parse().ok().or_else(|| text.parse::<IpAddr>().ok().map(IpNet::from)) {
        return vec![block.trunc().to_string()];
    }
    if let Ok(instant) = DateTime::parse_from_rfc3339(&text) {
        return vec![instant.timestamp_micros().to_string()];
    }
    let text = text.to_lowercase();
    let words: Vec<&str> = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let last_segment = text.rsplit(['/', ':']).next().unwrap_or_default();
    let mut spellings = vec![words.join(" "), last_segment.to_owned()];
    spellings.extend(words.into_iter().map(str::to_owned));
    spellings.retain(|spelling| !spelling.is_empty());
    spellings
}
