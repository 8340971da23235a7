//! Whether two texts are the same, although either may hold masks or unknowns.

use driftfold_model::unknown::{Unknown, could_be, is_encoding_of};
use driftfold_model::value::scalar_text;

use crate::key::MaskKey;
use crate::masks::{is_masked, is_split_form};
use crate::scan::hides_password_of;
use crate::secret_table::SecretTable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sameness {
    Same,
    /// Everything that can be compared agrees.
    Unverifiable(Unknown),
    Different,
}

impl Sameness {
    pub fn or_else(self, other: impl FnOnce() -> Self) -> Self {
        if self == Self::Different { other() } else { self }
    }
}

impl From<bool> for Sameness {
    fn from(is_same: bool) -> Self {
        if is_same { Self::Same } else { Self::Different }
    }
}

/// Equal as text, allowing for masks and unknowns.
pub fn texts(key: &MaskKey, declared: &str, live: &str) -> Sameness {
    if key.same_text(declared, live) || is_encoding_of(declared, live) || hides_password_of(declared, live) {
        return Sameness::Same;
    }
    could_be(declared, live).map_or(Sameness::Different, Sameness::Unverifiable)
}

/// As [`texts`], or else by `fallback`. The two may be masked in different places, so what they hide is compared too.
pub fn revealed_texts(
    secret_table: &SecretTable,
    declared: &str,
    live: &str,
    fallback: impl Fn(&str, &str) -> Sameness,
) -> Sameness {
    let compare =
        |declared: &str, live: &str| texts(secret_table.key(), declared, live).or_else(|| fallback(declared, live));
    compare(declared, live).or_else(|| {
        if !is_masked(declared) && !is_masked(live) {
            return Sameness::Different;
        }
        let [declared, live] = [declared, live].map(|text| secret_table.reveal(&text.into()));
        let [declared, live] = [&declared, &live].map(|value| scalar_text(value).unwrap_or_default());
        match is_split_form(&declared, &live) {
            true => Sameness::Unverifiable(Unknown::Secret),
            false => compare(&declared, &live),
        }
    })
}
