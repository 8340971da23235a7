//! When two spellings are one value.

mod comparators;
mod names;
pub(crate) mod policy;
mod transform;

use std::borrow::Cow;
use std::net::IpAddr;

use chrono::DateTime;
use serde_json::Value;

pub(crate) use names::{is_key_behind, last_segment, names_same_thing};
pub(crate) use transform::rewritten;

use crate::catalog::Comparator;
use crate::diff::place::{Basis, Place};
use crate::masking::{MaskKey, Vault, hides_password_of, is_masked, is_split_form};
use crate::unknown::{Unknown, could_be, is_encoding_of};
use crate::value::{same_scalar, scalar_text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sameness {
    Same,
    /// Everything that can be compared agrees.
    Unverifiable(Unknown),
    Different,
}

impl Sameness {
    fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Different { other() } else { self }
    }
}

impl From<bool> for Sameness {
    fn from(is_same: bool) -> Self {
        if is_same { Self::Same } else { Self::Different }
    }
}

pub(crate) fn scalars(place: &Place, declared: &Value, live: &Value) -> Sameness {
    let (Some(wanted), Some(found)) = (scalar_text(declared), scalar_text(live)) else {
        return Sameness::from(declared == live);
    };
    Sameness::from(same_scalar(declared, live))
        .or_else(|| revealed_texts(&place.subject.stack.vault, &wanted, &found, |a, b| by_rule(place, a, b)))
        .or_else(|| match place.basis {
            // AWS spelled both of these, so any other difference is a change.
            Basis::Record => Sameness::Different,
            Basis::Template | Basis::Rule => respelled(place, &wanted, &found)
                .or_else(|| is_key_behind(place, &wanted, live))
                .or_else(|| transform::schema_allows(place, live).into()),
        })
}

/// Equal as text, allowing for masks and unknowns.
pub(crate) fn texts(key: &MaskKey, declared: &str, live: &str) -> Sameness {
    if key.same_text(declared, live) || is_encoding_of(declared, live) || hides_password_of(declared, live) {
        return Sameness::Same;
    }
    could_be(declared, live).map_or(Sameness::Different, Sameness::Unverifiable)
}

/// As [`texts`], or else by `fallback`. The two may be masked in different places, so what they hide is compared too.
pub(crate) fn revealed_texts(
    vault: &Vault,
    declared: &str,
    live: &str,
    fallback: impl Fn(&str, &str) -> Sameness,
) -> Sameness {
    let compare = |declared: &str, live: &str| texts(vault.key(), declared, live).or_else(|| fallback(declared, live));
    compare(declared, live).or_else(|| {
        if !is_masked(declared) && !is_masked(live) {
            return Sameness::Different;
        }
        let [declared, live] = [declared, live].map(|text| vault.reveal(&text.into()));
        let [declared, live] = [&declared, &live].map(|value| scalar_text(value).unwrap_or_default());
        match is_split_form(&declared, &live) {
            true => Sameness::Unverifiable(Unknown::Secret),
            false => compare(&declared, &live),
        }
    })
}

fn by_rule(place: &Place, declared: &str, live: &str) -> Sameness {
    let is = |text: &str, word: &Value| scalar_text(word).is_some_and(|word| word.eq_ignore_ascii_case(text));
    let (mut wanted, mut found) = (Cow::Borrowed(declared), Cow::Borrowed(live));
    for clause in place
        .scalar_clauses(|clause| !(clause.compare.0.is_empty() && clause.same.is_empty() && clause.resolves.is_empty()))
    {
        let are_synonyms =
            |words: &Vec<Value>| [declared, live].iter().all(|text| words.iter().any(|word| is(text, word)));
        let is_request = place.basis == Basis::Template && clause.resolves.iter().any(|word| is(declared, word));
        if is_request || clause.same.iter().any(are_synonyms) {
            return Sameness::Same;
        }
        for comparator in &clause.compare.0 {
            // A value above its default may have grown, or been raised by hand. Only a baseline can accept it.
            let applies = *comparator != Comparator::Grows || place.basis != Basis::Rule;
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
        texts(place.subject.stack.vault.key(), &wanted, &found)
    }
}

/// The ways in which any service may echo a value back.
fn respelled(place: &Place, declared: &str, live: &str) -> Sameness {
    // In a free-form map the text is the user's, and AWS leaves it alone.
    if place.rules.is_free_form() || place.is_tag() {
        return Sameness::Different;
    }
    let has_fixed_case = place.rules.is_create_only() || place.rules.shape().is_some_and(|shape| shape.is_enum);
    let without_space = |text: &str| text.split_whitespace().collect::<String>();
    let is_own_account = |id: &str, word: &str| id == place.subject.stack.info.id.account && word.eq_ignore_ascii_case("self");
    let instant = |text: &str| DateTime::parse_from_rfc3339(text).ok();
    Sameness::from(
        (has_fixed_case && declared.eq_ignore_ascii_case(live))
            || declared.trim_end() == live.trim_end()
            || is_own_account(declared, live) || is_own_account(live, declared)
            || names_same_thing(declared, live, &place.subject.stack.info.id)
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
