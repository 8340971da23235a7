//! Which declared values a rule's expressions depend on.

use driftfold_model::unknown::Unknown;
use driftfold_model::value::any_leaf;
use serde_json::Value;

const VARIABLE: &str = "$declared";

/// An unknown among the declared values that the expressions use.
pub fn unknown_in_use<'s>(sources: impl Iterator<Item = &'s String>, declared: &Value) -> Option<Unknown> {
    in_use(sources, declared).into_iter().find_map(Unknown::within)
}

/// Whether reading some other resource first could change what the expressions give.
pub fn awaits_attribute<'s>(sources: impl Iterator<Item = &'s String>, declared: &Value) -> bool {
    let mut is_pending = |leaf: &Value| leaf.as_str().is_some_and(|text| text.contains(Unknown::Attribute.mark()));
    in_use(sources, declared).into_iter().any(|value| any_leaf(value, &mut is_pending))
}

/// `$declared.Name` uses that property, and any other mention could use them all.
fn in_use<'s, 'd>(sources: impl Iterator<Item = &'s String>, declared: &'d Value) -> Vec<&'d Value> {
    let used = |after: &str| {
        let name = after.strip_prefix('.').and_then(|path| path.split(|c: char| !c.is_alphanumeric()).next());
        match name.filter(|name| !name.is_empty() && declared.is_object()) {
            Some(name) => declared.get(name),
            None => Some(declared),
        }
    };
    sources.flat_map(|source| source.split(VARIABLE).skip(1)).filter_map(used).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn only_the_properties_that_are_used_count() {
        let declared = json!({ "Name": "a", "Role": Unknown::Attribute.value(), "Password": Unknown::NoEcho.value() });
        let of = |source: &str| {
            let sources = [source.to_owned()];
            (awaits_attribute(sources.iter(), &declared), unknown_in_use(sources.iter(), &declared))
        };
        assert_eq!(of("$page[name = $declared.Name or id = $declared.Absent]"), (false, None));
        assert_eq!(of("$declared.Role"), (true, Some(Unknown::Attribute)));
        assert_eq!(of("$declared.Password"), (false, Some(Unknown::NoEcho)));
        assert_eq!(of("$merge([$declared])"), (true, Some(Unknown::NoEcho)));
    }
}
