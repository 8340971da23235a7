//! A document's bytes: its format version, the id of its mask key, and bringing an old one up to date.

use std::borrow::Borrow;

use driftfold_catalog::Catalog;
use driftfold_drift::secrets::stored::{decode_masks, mask_baseline, mask_findings, mask_model};
use driftfold_masking::{MaskKey, SecretTable, has_unreadable_mask, is_masked};
use driftfold_model::json::{self, MAX_DOCUMENT_DEPTH};
use driftfold_model::text;
use driftfold_terraform::{mask_attributes, mask_stored_inventory, mask_stored_state};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Store;
use crate::error::StoreError;

/// Format 2 gave masks a key.
const FORMAT_VERSION: u64 = 2;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Versioned<T> {
    format_version: u64,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Header {
    format_version: u64,
    pub mask_key: Option<String>,
}

/// What kind of values a document holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Baseline,
    Findings,
    Reads,
    State,
    Inventory,
    /// A mask can be in one of its labels at most.
    Other,
}

impl Content {
    fn of(key: &str) -> Self {
        match key.split_once('/').unwrap_or_default() {
            ("baselines" | "archive", _) => Self::Baseline,
            ("results" | "reconciled" | "scans" | "history", _) => Self::Findings,
            ("progress", _) => Self::Reads,
            ("terraform", name) if name.starts_with("state.") => Self::State,
            ("inventory", _) => Self::Inventory,
            _ => Self::Other,
        }
    }

    fn mask(self, document: &mut Value, catalog: &Catalog, learned: &mut SecretTable) {
        let mask = |type_name: &str, model: &mut Value| match model {
            Value::Object(attributes) if !type_name.contains("::") => mask_attributes(catalog, type_name, attributes),
            model => mask_model(catalog, type_name, model),
        };
        match self {
            Self::Baseline => mask_baseline(catalog, document, learned),
            Self::Findings => mask_findings(document, &mask, learned),
            Self::State => mask_stored_state(catalog, document),
            Self::Inventory => mask_stored_inventory(catalog, document),
            // Reads are masked again before anything is done with them.
            Self::Reads | Self::Other => {}
        }
    }
}

/// How the header of a document with masks starts, as we write it.
fn header_naming(key_id: &str) -> String {
    format!("{{\n  \"formatVersion\": {FORMAT_VERSION},\n  \"maskKey\": \"{key_id}\",")
}

impl Store {
    /// Reads the bytes back, since a document that cannot be read would stop every later check and write.
    pub(crate) fn encode<T: Serialize + DeserializeOwned>(
        &self,
        key: &str,
        content: impl Borrow<T>,
    ) -> Result<Vec<u8>, StoreError> {
        let text = self.write(key, content.borrow(), self.catalog().mask_key())?;
        drop(content);
        json::parse::<T>(&text, MAX_DOCUMENT_DEPTH).map_err(|error| self.unstorable(key, &error))?;
        Ok(text.into_bytes())
    }

    /// `mask_key` is the one that the content's masks were made with.
    pub(crate) fn write(&self, key: &str, content: impl Serialize, mask_key: &MaskKey) -> Result<String, StoreError> {
        let versioned = Versioned { format_version: FORMAT_VERSION, content };
        let mut text = serde_json::to_string_pretty(&versioned).map_err(|error| self.unstorable(key, &error))? + "\n";
        if Content::of(key) == Content::Other || !is_masked(&text) {
            return Ok(text);
        } else if mask_key.is_missing() && has_unreadable_mask(&text) {
            return Err(self.key_is_missing(key));
        }
        if let Some(comma) = text.find(',').filter(|_| !mask_key.id().is_empty()) {
            text.replace_range(..=comma, &header_naming(mask_key.id()));
        }
        Ok(text)
    }

    fn unstorable(&self, key: &str, error: &serde_json::Error) -> StoreError {
        StoreError::Unstorable { place: self.locate(key), problem: error.to_string() }
    }

    pub(crate) fn key_is_missing(&self, key: &str) -> StoreError {
        let unknown = || format!("the mask key is missing; set ${} to it", MaskKey::VARIABLE);
        StoreError::MaskKey { place: self.locate(key), problem: self.key_problem().unwrap_or_else(unknown) }
    }

    /// Saves the key before the first mask is stored. If another process was first, the masks move to its key.
    pub(crate) async fn under_stored_key(&self, key: &str, bytes: Vec<u8>) -> Result<Vec<u8>, StoreError> {
        let ours = self.catalog().mask_key().clone();
        if !bytes.starts_with(header_naming(ours.id()).as_bytes()) {
            return Ok(bytes);
        }
        self.save_key().await?;
        let Some(stored) = self.masking().other_key().cloned() else { return Ok(bytes) };
        let (mut document, _) = self.parse_as_is(key, &bytes)?;
        stored.rekey(&mut document, Some(&ours));
        Ok(self.write(key, document, &stored)?.into_bytes())
    }

    pub(crate) fn parse<T: DeserializeOwned>(&self, key: &str, bytes: &[u8]) -> Result<T, StoreError> {
        let text = text::decode(bytes).map_err(|error| self.corrupt(key, error))?;
        let (header, catalog) = (self.header(key, &text)?, self.catalog());
        let is_ours = header.mask_key.as_ref().is_none_or(|id| id == catalog.mask_key().id());
        let unreadable = |error| self.corrupt(key, json::without_value(&error));
        if header.format_version == FORMAT_VERSION && is_ours && !catalog.has_user_secrets() {
            return json::parse(&text, MAX_DOCUMENT_DEPTH).map_err(unreadable);
        }
        // Only the text can give the line of a mistake.
        let located = |error| json::parse::<T>(&text, MAX_DOCUMENT_DEPTH).err().unwrap_or(error);
        T::deserialize(self.parse_current(key, bytes)?.0).map_err(|error| unreadable(located(error)))
    }

    /// The content under today's rules and this process's key, and whether what is stored shows more than that.
    pub(crate) fn parse_current(&self, key: &str, bytes: &[u8]) -> Result<(Value, bool), StoreError> {
        let ((mut document, header), content) = (self.parse_as_is(key, bytes)?, Content::of(key));
        let is_foreign = self.is_foreign(&header);
        let mut masking = self.masking();
        let catalog = masking.catalog.clone();
        if let Some(stored) = masking.other_key().filter(|stored| header.mask_key.as_deref() == Some(stored.id())) {
            catalog.mask_key().rekey(&mut document, Some(stored));
        }
        if is_foreign {
            // These two are compared with each other, which must not give drift.
            if matches!(content, Content::State | Content::Inventory) {
                MaskKey::missing("").rekey(&mut document, None);
            }
            return Ok((document, false));
        }
        let before = document.clone();
        if header.format_version < FORMAT_VERSION {
            decode_masks(&mut document);
            catalog.mask_key().rekey(&mut document, None);
        }
        if header.format_version < FORMAT_VERSION || catalog.has_user_secrets() {
            content.mask(&mut document, &catalog, &mut masking.learned);
        }
        let is_exposed = document != before;
        masking.has_met_exposed |= is_exposed;
        Ok((document, is_exposed))
    }

    /// Without its header.
    pub(crate) fn parse_as_is(&self, key: &str, bytes: &[u8]) -> Result<(Value, Header), StoreError> {
        let text = text::decode(bytes).map_err(|error| self.corrupt(key, error))?;
        let header = self.header(key, &text)?;
        let mut document: Value = json::parse(&text, MAX_DOCUMENT_DEPTH).map_err(|error| self.corrupt(key, error))?;
        let Some(fields) = document.as_object_mut() else { return Err(self.corrupt(key, "it is no JSON object")) };
        fields.retain(|name, _| name != "formatVersion" && name != "maskKey");
        Ok((document, header))
    }

    fn header(&self, key: &str, text: &str) -> Result<Header, StoreError> {
        let header: Header = serde_json::from_str(text).map_err(|error| self.corrupt(key, error))?;
        match header.format_version {
            found if found > FORMAT_VERSION => Err(StoreError::NewerVersion { place: self.locate(key), found }),
            _ => Ok(header),
        }
    }

    /// Whether its masks were made with another key than the store's, as when a file was copied in by hand.
    fn is_foreign(&self, header: &Header) -> bool {
        let masking = self.masking();
        let ours = masking.catalog.mask_key().id();
        let is_another = |id: &String| id != ours && masking.other_key().is_none_or(|stored| stored.id() != id);
        !ours.is_empty() && header.mask_key.as_ref().is_some_and(is_another)
    }

    pub(crate) fn has_foreign_masks(&self, key: &str, bytes: &[u8]) -> Result<bool, StoreError> {
        let text = text::decode(bytes).map_err(|error| self.corrupt(key, error))?;
        Ok(self.is_foreign(&self.header(key, &text)?))
    }
}
