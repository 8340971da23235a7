//! The parts of a template's text that have no effect.

use std::collections::HashSet;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Skipped {
    /// CloudFormation accepts a repeated key, and uses its last value. Only YAML's parser gives a line.
    RepeatedKey { path: String, line: Option<usize> },
    /// A second YAML document, or any other text after the template's end.
    SecondDocument { line: usize },
}

impl fmt::Display for Skipped {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::RepeatedKey { path, line } => {
                let place = line.map(|line| format!(" on line {line}")).unwrap_or_default();
                write!(formatter, "the key {path} is repeated{place}, and only its last value counts; remove one")
            }
            Self::SecondDocument { line } => {
                write!(formatter, "a second document starts on line {line}, and is not read; merge it into the first")
            }
        }
    }
}

/// `body` is valid JSON.
pub(super) fn repeated_json_keys(body: &str) -> Vec<Skipped> {
    let mut search = KeySearch::default();
    _ = search.deserialize(&mut serde_json::Deserializer::from_str(body));
    search.repeated
}

#[derive(Default)]
struct KeySearch {
    path: Vec<String>,
    repeated: Vec<Skipped>,
}

impl<'de> DeserializeSeed<'de> for &mut KeySearch {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! pass_over {
    ($($visit:ident($($scalar:ty)?)),*) => {
        $(fn $visit<E>(self $(, _: $scalar)?) -> Result<(), E> {
            Ok(())
        })*
    };
}

impl<'de> Visitor<'de> for &mut KeySearch {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("JSON")
    }

    pass_over!(visit_unit(), visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_f64(f64), visit_str(&str));

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        for index in 0usize.. {
            self.path.push(index.to_string());
            let item = items.next_element_seed(&mut *self)?;
            self.path.pop();
            if item.is_none() {
                break;
            }
        }
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        let mut seen = HashSet::new();
        while let Some(key) = fields.next_key::<String>()? {
            let is_repeated = seen.contains(&key);
            self.path.push(key);
            if is_repeated && self.repeated.len() < crate::template::MAX_REPEATED_KEYS {
                self.repeated.push(Skipped::RepeatedKey { path: self.path.join("."), line: None });
            }
            fields.next_value_seed(&mut *self)?;
            seen.extend(self.path.pop());
        }
        Ok(())
    }
}
