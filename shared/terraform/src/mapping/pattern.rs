//! An id that is made of a resource's attributes, such as `{cluster:name}/{name}`.

use std::borrow::Cow;

use driftfold_model::value::scalar_text;
use serde_json::{Map, Value};

#[derive(Debug)]
pub(crate) struct Pattern(Vec<Piece>);

#[derive(Debug)]
enum Piece {
    Text(String),
    /// The first of the names that has a value. One that starts with `=` is that text.
    Attribute(Vec<String>, Filter),
    /// `[…]`, which is left out unless all of it is there.
    Optional(Pattern),
}

#[derive(Clone, Copy, Debug)]
enum Filter {
    None,
    Name,
    Resource,
    Lower,
    Dns,
}

impl Pattern {
    pub fn id() -> Self {
        Self(vec![Piece::Attribute(vec!["id".to_owned()], Filter::None)])
    }

    pub fn parse(mut text: &str) -> Option<Self> {
        let mut pieces = Vec::new();
        while let Some(start) = text.find(['{', '[']) {
            pieces.push(Piece::Text(text[..start].to_owned()));
            let is_optional = text[start..].starts_with('[');
            let inside;
            (inside, text) = text[start + 1..].split_once(if is_optional { ']' } else { '}' })?;
            pieces.push(if is_optional { Piece::Optional(Self::parse(inside)?) } else { Piece::attribute(inside)? });
        }
        pieces.push(Piece::Text(text.to_owned()));
        Some(Self(pieces))
    }

    pub fn names(&self) -> Vec<&str> {
        let names = self.0.iter().flat_map(|piece| match piece {
            Piece::Text(_) => Vec::new(),
            Piece::Attribute(names, _) => names.iter().map(String::as_str).filter(|it| !it.starts_with('=')).collect(),
            Piece::Optional(pattern) => pattern.names(),
        });
        names.collect()
    }

    pub fn fill(&self, attributes: &Map<String, Value>) -> Option<String> {
        let mut filled = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => filled.push_str(text),
                Piece::Optional(pattern) => filled.extend(pattern.fill(attributes)),
                Piece::Attribute(names, filter) => {
                    let value = names.iter().find_map(|name| match name.strip_prefix('=') {
                        Some(text) => Some(Cow::Borrowed(text)),
                        None => scalar_text(attributes.get(name)?).filter(|text| !text.is_empty()),
                    });
                    filled.push_str(&filter.apply(&value?));
                }
            }
        }
        Some(filled)
    }
}

impl Piece {
    fn attribute(text: &str) -> Option<Self> {
        let (names, filter) = match text.split_once(':') {
            None => (text, Filter::None),
            Some((names, "name")) => (names, Filter::Name),
            Some((names, "resource")) => (names, Filter::Resource),
            Some((names, "lower")) => (names, Filter::Lower),
            Some((names, "dns")) => (names, Filter::Dns),
            Some(_) => return None,
        };
        Some(Self::Attribute(names.split('|').map(str::to_owned).collect(), filter))
    }
}

impl Filter {
    fn apply(self, text: &str) -> Cow<'_, str> {
        match self {
            Self::None => text.into(),
            Self::Name => text.rsplit(['/', ':']).next().unwrap_or(text).into(),
            Self::Resource => {
                text.strip_prefix("arn:").and_then(|arn| arn.split_once('/')).map_or(text, |it| it.1).into()
            }
            Self::Lower => text.to_lowercase().into(),
            Self::Dns => without_octal(text.trim_end_matches('.')).to_lowercase().into(),
        }
    }
}

/// Route 53 lists `*` as `\052`.
fn without_octal(name: &str) -> String {
    let mut parts = name.split('\\');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok()).filter(u8::is_ascii) {
            Some(byte) => plain.extend([char::from(byte)].into_iter().chain(part[3..].chars())),
            None => plain.extend(["\\", part]),
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_id_is_whole_or_there_is_none() {
        let attributes = json!({"zone": "Z1", "name": "\\052.Example.com.", "set": "", "port": 0, "arn": "a:b/c", "bus": "arn:a:bus/b/c"});
        for (pattern, expected) in [
            ("{zone}_{fqdn|name:dns}[_{set}]", Some("Z1_*.example.com")),
            ("{set|=default}/{arn:name}[:{port}]", Some("default/c:0")),
            ("{bus:resource} {arn:resource}", Some("b/c a:b/c")),
            ("{zone:lower}", Some("z1")),
            ("{zone}_{set}", None),
        ] {
            let filled = Pattern::parse(pattern).unwrap().fill(attributes.as_object().unwrap());
            assert_eq!(filled.as_deref(), expected);
        }
        assert!(["{zone", "{zone:upper}", "[{zone}"].iter().all(|text| Pattern::parse(text).is_none()));
    }
}
