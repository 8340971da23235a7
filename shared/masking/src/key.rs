//! The key that makes a mask useless for testing guesses.
//!
//! A digest is the first 32 bits of the text's SHA-256, encrypted with FF1 (NIST SP 800-38G). So a digest of format 1,
//! which had no key, can be given one, and a store can move from one key to another.

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, LazyLock};

use aes::Aes256;
use driftfold_model::value::short_digest;
use fpe::ff1::{BinaryNumeralString, FF1};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::masks::{
    UNKNOWN_SECRET, UNREADABLE, has_mask, has_unreadable_mask, hidden_parts, masks_in, replace_masks, without_digests,
    write_mask,
};

const ID_DIGITS: usize = 16;

#[derive(Clone)]
pub struct MaskKey {
    /// Names the key in what is stored under it.
    id: Arc<str>,
    /// `None` when the key is not at hand.
    cipher: Option<Arc<FF1<Aes256>>>,
}

impl MaskKey {
    pub const VARIABLE: &str = "DRIFTFOLD_MASK_KEY";

    /// White space around the secret does not count.
    pub fn from_secret(secret: &str) -> Self {
        let bytes = Sha256::digest(format!("driftfold mask key\n{}", secret.trim()));
        Self { id: short_digest(bytes, ID_DIGITS).into(), cipher: FF1::new(&bytes, 2).ok().map(Arc::new) }
    }

    /// `None` if the system has no source of randomness.
    pub fn new_secret() -> Option<String> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).ok().map(|()| short_digest(bytes, 64))
    }

    /// A key of which only the id is known. The masks that it makes cannot be compared.
    pub fn missing(id: &str) -> Self {
        Self { id: id.into(), cipher: None }
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn is_missing(&self) -> bool {
        self.cipher.is_none()
    }

    /// The same text always gives the same mask, so a change still shows. Masks that are in the text stay.
    pub fn mask(&self, text: &str) -> String {
        let whole = |text: &str| self.sealed(text.chars().count(), Some(plain_digest(text)));
        if text == UNKNOWN_SECRET {
            return text.to_owned();
        } else if !has_mask(text) {
            return whole(text);
        }
        let (mut masked, mut done) = (String::new(), 0);
        for at in masks_in(text).map(|mask| mask.at).chain(std::iter::once(text.len()..text.len())) {
            masked.extend((done < at.start).then(|| whole(&text[done..at.start])));
            masked.push_str(&text[at.clone()]);
            done = at.end;
        }
        masked
    }

    /// Equal, although one side may be masked in whole or in part. An unreadable mask fits anything of its length.
    pub fn same_text(&self, left: &str, right: &str) -> bool {
        left == right
            || self.is_mask_of(left, right)
            || self.is_mask_of(right, left)
            || [left, right].into_iter().any(has_unreadable_mask) && without_digests(left) == without_digests(right)
    }

    fn is_mask_of(&self, masked: &str, plain: &str) -> bool {
        let Some(parts) = hidden_parts(masked, plain) else { return false };
        parts.iter().all(|(mask, hidden)| {
            self.is_missing() || mask.digest == UNREADABLE || self.mask(hidden) == masked[mask.at.clone()]
        })
    }

    /// Brings the masks in a value under this key. They are under `from`, or with `None` under no key.
    ///
    /// If either key is missing, they become unreadable.
    pub fn rekey(&self, value: &mut Value, from: Option<&Self>) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(rekeyed) = self.rekey_text(text, from) {
                    *text = rekeyed;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.rekey(item, from)),
            Value::Object(fields) => {
                fields.values_mut().for_each(|field| self.rekey(field, from));
                if fields.keys().any(|name| has_mask(name)) {
                    let renamed = |(name, field): (String, Value)| (self.rekey_text(&name, from).into_owned(), field);
                    *fields = std::mem::take(fields).into_iter().map(renamed).collect();
                }
            }
            _ => {}
        }
    }

    fn rekey_text<'t>(&self, text: &'t str, from: Option<&Self>) -> Cow<'t, str> {
        replace_masks(text, |mask| {
            let digest = u32::from_str_radix(mask.digest, 16).ok()?;
            Some(self.sealed(mask.length, from.map_or(Some(digest), |from| from.unsealed(mask.length, digest))))
        })
    }

    fn sealed(&self, length: usize, plain: Option<u32>) -> String {
        let digest = self.cipher.as_ref().zip(plain).and_then(|(cipher, plain)| {
            from_bits(&cipher.encrypt(&tweak(length), &BinaryNumeralString::from_bytes_le(&plain.to_be_bytes())).ok()?)
        });
        write_mask(length, &digest.map_or(UNREADABLE.to_owned(), |digest| format!("{digest:08x}")))
    }

    fn unsealed(&self, length: usize, digest: u32) -> Option<u32> {
        let bits = BinaryNumeralString::from_bytes_le(&digest.to_be_bytes());
        from_bits(&self.cipher.as_ref()?.decrypt(&tweak(length), &bits).ok()?)
    }
}

fn plain_digest(text: &str) -> u32 {
    let hash = Sha256::digest(text);
    u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]])
}

fn tweak(length: usize) -> [u8; 8] {
    (length as u64).to_be_bytes()
}

fn from_bits(bits: &BinaryNumeralString) -> Option<u32> {
    bits.to_bytes_le().try_into().ok().map(u32::from_be_bytes)
}

/// One that nobody else has, for work that is stored nowhere. It is the same throughout a process.
impl Default for MaskKey {
    fn default() -> Self {
        static OWN: LazyLock<MaskKey> =
            LazyLock::new(|| MaskKey::new_secret().map_or(MaskKey::missing(""), |it| MaskKey::from_secret(&it)));
        OWN.clone()
    }
}

impl fmt::Debug for MaskKey {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.debug_struct("MaskKey").field("id", &self.id).finish_non_exhaustive()
    }
}
