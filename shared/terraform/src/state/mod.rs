//! Tells what kind of document a text is, and reads the two that are a state.

mod file;
mod shown;

use driftfold_catalog::Catalog;
use driftfold_model::text;
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use serde_json::error::Category;

use crate::error::{MAX_STATE_BYTES, StateError};
use crate::projection::Projection;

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
