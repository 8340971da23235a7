//! Tells what kind of document a text is, and reads the two that are a state.

mod file;
mod shown;

use driftfold_catalog::Catalog;
use driftfold_model::text::{self, NotText};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::error::Category;

use crate::projection::{MAX_DEPTH, Projection};

pub const MAX_STATE_BYTES: usize = 128 << 20;
const SHOW: &str = "`terraform show -json > state.json`";

/// None quotes the document, which is full of secrets.
#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error("it is over {} MiB; split the workspace", MAX_STATE_BYTES >> 20)]
    TooLarge,
    #[error("it is empty; see whether the command that wrote it failed")]
    Empty,
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("it is cut off at line {0}, and half a state would make the rest seem unmanaged; get the whole file again")]
    CutOff(usize),
    #[error("it is not JSON at line {line}, column {column}; give a .tfstate file, or the output of {SHOW}")]
    NotJson { line: usize, column: usize },
    #[error("line {line}, column {column} is not as Terraform writes it; get the file again, with {SHOW}")]
    Misshapen { line: usize, column: usize },
    #[error("it is a plan, and not a state; run {SHOW} with no plan file")]
    Plan,
    #[error("it is an encrypted OpenTofu state; run `tofu show -json > state.json`, which decrypts it")]
    Encrypted,
    #[error("it only says where the backend is, as .terraform/terraform.tfstate does; run {SHOW}")]
    Backend,
    #[error("it is state version {0}, from before Terraform 0.12; apply once with 0.12 or later, which upgrades it")]
    Old(u64),
    #[error("it has {0}, which this driftfold does not read; upgrade driftfold")]
    UnknownVersion(String),
    #[error("it is JSON, but neither a .tfstate file nor the output of {SHOW}")]
    NotAState,
    #[error(
        "{0} nests deeper than {MAX_DEPTH} levels, which no real state does; check that this is the file you meant"
    )]
    TooDeep(String),
}

/// The keys that tell the kinds of document apart.
#[derive(Deserialize)]
struct Header {
    version: Option<Value>,
    format_version: Option<Value>,
    resources: Option<IgnoredAny>,
    values: Option<IgnoredAny>,
    lineage: Option<IgnoredAny>,
    encrypted_data: Option<IgnoredAny>,
    backend: Option<IgnoredAny>,
    planned_values: Option<IgnoredAny>,
    resource_changes: Option<IgnoredAny>,
    configuration: Option<IgnoredAny>,
}

pub fn parse(bytes: &[u8], catalog: &Catalog) -> Result<Projection, StateError> {
    if bytes.len() > MAX_STATE_BYTES {
        return Err(StateError::TooLarge);
    }
    // A saved plan is a zip.
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(StateError::Plan);
    }
    let text = &text::decode(bytes)?;
    match text.trim_start().chars().next() {
        None => return Err(StateError::Empty),
        Some('{') => {}
        Some(_) => return Err(read::<IgnoredAny>(text).err().unwrap_or(StateError::NotAState)),
    }
    let header: Header = read(text)?;
    let is_a_plan = [header.planned_values, header.resource_changes, header.configuration].iter().any(Option::is_some);
    match (&header.version, &header.format_version) {
        _ if header.encrypted_data.is_some() => Err(StateError::Encrypted),
        _ if is_a_plan => Err(StateError::Plan),
        _ if header.backend.is_some() => Err(StateError::Backend),
        (Some(Value::Number(version)), _)
            if header.resources.is_some() || header.lineage.is_some() || version.as_u64() < Some(4) =>
        {
            match version.as_u64() {
                Some(4) if header.resources.is_some() => file::project(read(text)?, catalog),
                Some(4) => Err(StateError::NotAState),
                Some(old @ 1..4) => Err(StateError::Old(old)),
                _ => Err(StateError::UnknownVersion(format!("state version {version}"))),
            }
        }
        (None, Some(Value::String(version))) => match version.split_once('.') {
            // Terraform 0.12 to 1.0 wrote the same layout as 0.1 and 0.2.
            Some(("0" | "1", _)) if header.values.is_some() => shown::project(read(text)?, catalog),
            Some(("0" | "1", _)) => {
                read::<shown::Empty>(text).map(|_| Projection::default()).or(Err(StateError::NotAState))
            }
            _ => Err(StateError::UnknownVersion(format!(
                "format version {:?}",
                version.chars().take(10).collect::<String>()
            ))),
        },
        _ => Err(StateError::NotAState),
    }
}

fn read<'t, T: Deserialize<'t>>(text: &'t str) -> Result<T, StateError> {
    serde_json::from_str(text).map_err(|error| {
        let (line, column) = (error.line(), error.column());
        match error.classify() {
            Category::Eof => StateError::CutOff(line),
            Category::Data => StateError::Misshapen { line, column },
            _ if error.to_string().starts_with("recursion limit") => StateError::TooDeep(format!("line {line}")),
            _ => StateError::NotJson { line, column },
        }
    })
}

/// `aws`, from `module.a.provider["HOST/hashicorp/aws"].alias`, `provider.aws.alias`, `HOST/hashicorp/aws` or `aws`.
fn provider_name(address: &str, type_name: &str) -> String {
    let source = match address.rsplit_once("provider[\"") {
        Some((_, rest)) => rest.split('"').next(),
        None => address.rsplit("provider.").next(),
    };
    let name = source.and_then(|source| source.rsplit('/').next()?.split('.').next()).filter(|name| !name.is_empty());
    name.or(type_name.split('_').next()).unwrap_or_default().to_owned()
}

/// As Terraform prints it.
fn address(module: &str, type_name: &str, name: &str, index: &Value) -> String {
    let index = if index.is_null() { String::new() } else { format!("[{index}]") };
    format!("{module}{}{type_name}.{name}{index}", if module.is_empty() { "" } else { "." })
}

#[derive(Deserialize, PartialEq, Eq)]
#[serde(rename_all = "lowercase")]
enum Mode {
    Managed,
    Data,
}
