//! When two spellings are one value.

mod comparators;
mod key_aliases;
mod transform;

use std::borrow::Cow;
use std::net::IpAddr;

use chrono::DateTime;
use driftfold_catalog::Comparator;
use driftfold_masking::{Sameness, revealed_texts, texts};
use driftfold_model::names::names_same_thing;
use driftfold_model::value::{same_scalar, scalar_text};
use serde_json::Value;

pub(crate) use self::key_aliases::is_key_behind;
pub(crate) use self::transform::rewritten;
use crate::node::{Basis, DiffNode};

pub(crate) fn scalars(node: &DiffNode, declared: &Value, live: &Value) -> Sameness {
    let (Some(wanted), Some(found)) = (scalar_text(declared), scalar_text(live)) else {
        return Sameness::from(declared == live);
    };
    Sameness::from(same_scalar(declared, live))
        .or_else(|| revealed_texts(&node.subject.stack.secret_table, &wanted, &found, |a, b| by_rule(node, a, b)))
        .or_else(|| match node.basis {
            // AWS spelled both of these, so any other difference is a change.
            Basis::Record => Sameness::Different,
            Basis::Template | Basis::Rule => respelled(node, &wanted, &found)
                .or_else(|| is_key_behind(node, &wanted, live))
                .or_else(|| transform::schema_allows(node, live).into()),
        })
}

fn by_rule(node: &DiffNode, declared: &str, live: &str) -> Sameness {
    let is = |text: &str, word: &Value| scalar_text(word).is_some_and(|word| word.eq_ignore_ascii_case(text));
    let (mut wanted, mut found) = (Cow::Borrowed(declared), Cow::Borrowed(live));
    for clause in node
        .scalar_clauses(|clause| !(clause.compare.0.is_empty() && clause.same.is_empty() && clause.resolves.is_empty()))
    {
        let are_synonyms =
            |words: &Vec<Value>| [declared, live].iter().all(|text| words.iter().any(|word| is(text, word)));
        let is_request = node.basis == Basis::Template && clause.resolves.iter().any(|word| is(declared, word));
        if is_request || clause.same.iter().any(are_synonyms) {
            return Sameness::Same;
        }
        for comparator in &clause.compare.0 {
            // A value above its default may have grown, or been raised by hand. Only a baseline can accept it.
            let applies = *comparator != Comparator::Grows || node.basis != Basis::Rule;
            if applies && comparators::accepts(*comparator, declared, live) {
                return Sameness::Same;
            }
            for text in [&mut wanted, &mut found] {
                if let Some(canonical) = comparators::canonical(*comparator, text) {
                    *text = Cow::Owned(canonical);
                }
            }
        }
    }
    if matches!((&wanted, &found), (Cow::Borrowed(_), Cow::Borrowed(_))) {
        Sameness::Different
    } else {
        texts(node.subject.stack.secret_table.key(), &wanted, &found)
    }
}

/// The ways in which any service may echo a value back.
fn respelled(node: &DiffNode, declared: &str, live: &str) -> Sameness {
    // In a free-form map the text is the user's, and AWS leaves it alone.
    if node.rules.is_free_form() || node.is_tag() {
        return Sameness::Different;
    }
    let has_fixed_case = node.rules.is_create_only() || node.rules.shape().is_some_and(|shape| shape.is_enum);
    let without_space = |text: &str| text.split_whitespace().collect::<String>();
    let is_own_account =
        |id: &str, word: &str| id == node.subject.stack.info.id.account && word.eq_ignore_ascii_case("self");
    let instant = |text: &str| DateTime::parse_from_rfc3339(text).ok();
    Sameness::from(
        (has_fixed_case && declared.eq_ignore_ascii_case(live))
            || declared.trim_end() == live.trim_end()
            || is_own_account(declared, live)
            || is_own_account(live, declared)
            || names_same_thing(declared, live, &node.subject.stack.info.id)
            || (declared.contains("-----BEGIN ") && without_space(declared) == without_space(live))
            || network(declared).is_some_and(|block| network(live) == Some(block))
            || instant(declared).is_some_and(|moment| instant(live) == Some(moment)),
    )
}

/// AWS rewrites a block in its shortest form, with the host bits cleared.
fn network(text: &str) -> Option<ipnet::IpNet> {
    text.parse::<ipnet::IpNet>()
        .ok()
        .or_else(|| text.parse::<IpAddr>().ok().map(ipnet::IpNet::from))
        .map(|block| block.trunc())
}
