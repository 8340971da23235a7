//! The code that would declare the live values. Each text is a JSON literal, which YAML and JavaScript read alike.

use driftfold_cloudformation::adoption::{Adoption, Amendment};
use driftfold_cloudformation::template::yaml_lines;
use driftfold_model::text::{TerminalSafe, json_literal};
use driftfold_model::value::short_digest;
use serde::Serialize;
use serde_json::{Value, json};

use crate::cdk;

#[derive(Debug, Serialize)]
pub struct Suggestion {
    /// To be merged into the template.
    pub yaml: String,
    /// For the constructor of a stack that has construct paths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cdk: Option<String>,
}

impl Suggestion {
    /// `None` when there is nothing to declare.
    pub fn new(adoptions: &[Adoption], is_cdk: bool) -> Option<Self> {
        let cdk = || cdk::block(adoptions.iter().map(statements).collect());
        (!adoptions.is_empty()).then(|| Self { yaml: yaml(adoptions), cdk: is_cdk.then(cdk) })
    }
}

fn yaml(adoptions: &[Adoption]) -> String {
    let (mut text, mut resources) = (String::new(), json!({}));
    for adoption in adoptions {
        text.extend(remark(adoption).map(|remark| format!("# {}: {remark}\n", TerminalSafe(&place(adoption)))));
        match &adoption.amendment {
            Amendment::Declare(value) => {
                let keys =
                    [&adoption.logical_id, "Properties"].into_iter().chain(adoption.path.iter().map(String::as_str));
                *keys.fold(&mut resources, |inner, key| {
                    if !inner.is_object() {
                        *inner = json!({});
                    }
                    &mut inner[key]
                }) = value.clone();
            }
            Amendment::Import(properties) => {
                resources[new_id(adoption)] =
                    json!({ "Type": adoption.resource_type, "DeletionPolicy": "Retain", "Properties": properties });
            }
            Amendment::Undeclare | Amendment::ByHand(_) => {}
        }
    }
    if resources != json!({}) {
        text.extend(yaml_lines(&json!({ "Resources": resources })).into_iter().map(|line| line + "\n"));
    }
    text
}

fn statements(adoption: &Adoption) -> String {
    let path =
        adoption.path.iter().map(|key| key.replace('\\', r"\\").replace('.', r"\.")).collect::<Vec<_>>().join(".");
    let (path, resource) = (json_literal(&path.into()), cdk::resource(&adoption.logical_id));
    let code = match &adoption.amendment {
        Amendment::Declare(value) => format!("{resource}.addPropertyOverride({path}, {});\n", json_literal(value)),
        Amendment::Undeclare => format!("{resource}.addPropertyDeletionOverride({path});\n"),
        Amendment::Import(properties) => cdk::retained(&new_id(adoption), &adoption.resource_type, properties),
        Amendment::ByHand(_) => String::new(),
    };
    let construct = adoption.construct_path.as_ref().unwrap_or(&adoption.logical_id);
    let remark = remark(adoption).filter(|_| adoption.amendment != Amendment::Undeclare);
    let remark = remark.map(|remark| format!(" {}: {remark}", adoption.path.join("."))).unwrap_or_default();
    format!("// {}\n{code}", TerminalSafe(&format!("{construct}{remark}").replace(" : ", ": ")))
}

fn remark(adoption: &Adoption) -> Option<String> {
    match &adoption.amendment {
        Amendment::Declare(_) if adoption.is_create_only => {
            Some("this is create-only, so a deploy may replace the resource".to_owned())
        }
        Amendment::Declare(_) if adoption.is_conditional => {
            Some("this takes the place of an Fn::If, or of its branch".to_owned())
        }
        Amendment::Declare(Value::Array(_)) => {
            Some("this is the whole list, so put back any Ref that it had".to_owned())
        }
        Amendment::Declare(_) => None,
        Amendment::Undeclare => Some("remove this from the template".to_owned()),
        Amendment::Import(_) => {
            Some(format!("import it as {}, since a plain deploy would make another", new_id(adoption)))
        }
        Amendment::ByHand(why) => Some(format!("no code is given, as {why}")),
    }
}

fn place(adoption: &Adoption) -> String {
    [&adoption.logical_id].into_iter().chain(&adoption.path).map(String::as_str).collect::<Vec<_>>().join(".")
}

fn new_id(adoption: &Adoption) -> String {
    let parent = adoption.logical_id.split('/').next().unwrap_or_default();
    let kind = adoption.resource_type.rsplit("::").next().unwrap_or_default();
    alphanumeric(&format!("{parent}{kind}{}", short_digest(&adoption.logical_id, 6).to_uppercase()))
}

fn alphanumeric(text: &str) -> String {
    text.chars().filter(char::is_ascii_alphanumeric).collect()
}
