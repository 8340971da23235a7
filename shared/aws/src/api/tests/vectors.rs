//! botocore's protocol test vectors, which are not part of this repository. `docs/reading.md` lists what is left out.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_types::base64;
use aws_smithy_types::body::SdkBody;
use aws_smithy_types::error::display::DisplayErrorContext;
use driftfold_model::value::{as_number, items};
use serde_json::{Value, json};

use crate::api::model::{Kind, Member, Service};
use crate::api::wire::Wire;

/// By a word in the vector's id.
const NOT_APPLICABLE: &[(&str, &[&str])] = &[
    ("host prefixes", &["EndpointTrait"]),
    ("request compression", &["ContentEncoding", "SDKAppendsGzip", "SDKAppendedGzip"]),
    ("request checksums", &["HttpChecksumRequired"]),
    ("idempotency tokens", &["IdempotencyTokenAutoFill"]),
    ("endpoint paths", &["HostWithPath"]),
    (
        "XML root names",
        &["BodyWithXmlName", "XmlHttpPayloadWithUnion", "HttpPayloadWithXmlName", "XmlAttributesOnPayload"],
    ),
    ("nulls in dense maps", &["DeserializesDenseSetMapAndSkipsNull"]),
];

fn folder() -> PathBuf {
    let reference = std::env::var("DRIFTFOLD_REFERENCE").unwrap_or("../shared".into());
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(reference).join("protocols")
}

fn check_all(direction: &str, check: fn(&'static Service, &Wire, &Value) -> Result<(), String>) {
    let files = folder().join(direction).read_dir().unwrap();
    let (mut counts, mut failures) = (BTreeMap::<&str, usize>::new(), Vec::new());
    for file in files {
        let suites: Vec<Value> = serde_json::from_slice(&std::fs::read(file.unwrap().path()).unwrap()).unwrap();
        for (suite, case) in
            suites.iter().flat_map(|suite| items(&suite["cases"]).iter().map(move |case| (suite, case)))
        {
            let (id, name) = (case["id"].as_str().unwrap(), case["given"]["name"].as_str().unwrap());
            let class = NOT_APPLICABLE.iter().find(|(_, words)| words.iter().any(|word| id.contains(word)));
            let class = class.filter(|(class, _)| direction == "input" || !class.starts_with("XML"));
            *counts.entry(class.map_or("checked", |(class, _)| class)).or_default() += 1;
            if class.is_none() {
                let model = json!({ "metadata": suite["metadata"], "shapes": suite["shapes"], "operations": { name: case["given"] } });
                let service: &'static Service = Box::leak(serde_json::from_value(model).unwrap());
                let outcome = check(service, &Wire::new(service, name, &service.operations[name]), case);
                failures.extend(outcome.err().map(|problem| format!("{id}: {problem}")));
            }
        }
    }
    eprintln!("{direction}: {counts:?}");
    assert!(counts["checked"] > 100);
    assert!(failures.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}

pub(super) fn same<T: PartialEq + std::fmt::Debug>(found: T, expected: T) -> Result<(), String> {
    if found == expected { Ok(()) } else { Err(format!("{found:?} is not {expected:?}")) }
}

/// The vectors write a blob as its text, where we use base64. They also keep the nulls of a structure.
fn in_our_form(service: &Service, member: Option<&Member>, value: &Value) -> Value {
    let shape = service.shape(member);
    let each = |member: &Option<Member>, value| in_our_form(service, member.as_ref(), value);
    match (shape.kind, value) {
        (Kind::Blob, Value::String(text)) => base64::encode(text).into(),
        (Kind::List, Value::Array(items)) => items.iter().map(|item| each(&shape.member, item)).collect(),
        (Kind::Map, Value::Object(map)) => map.iter().map(|(key, it)| (key.clone(), each(&shape.value, it))).collect(),
        (Kind::Structure, Value::Object(fields)) if !shape.document => {
            let given = shape.members.iter().filter(|(name, _)| fields.get(name).is_some_and(|it| !it.is_null()));
            given.map(|(name, member)| (name.clone(), in_our_form(service, Some(member), &fields[name]))).collect()
        }
        _ => value.clone(),
    }
}

/// `1` and `1.0` are one number.
pub(super) fn numbers_alike(value: &Value) -> Value {
    match value {
        Value::Number(_) => as_number(value).into(),
        Value::Array(items) => items.iter().map(numbers_alike).collect(),
        Value::Object(fields) => fields.iter().map(|(name, it)| (name.clone(), numbers_alike(it))).collect(),
        other => other.clone(),
    }
}

/// The children are in name order, which keeps the order of a list's items.
fn xml_tree(element: roxmltree::Node) -> Value {
    let name = |node: &roxmltree::Node| format!("{:?}", node.tag_name());
    let mut children: Vec<_> = element.children().filter(roxmltree::Node::is_element).collect();
    children.sort_by_key(name);
    let attributes: BTreeMap<&str, &str> = element.attributes().map(|it| (it.name(), it.value())).collect();
    let text = element.text().filter(|_| children.is_empty());
    json!([name(&element), attributes, text, children.into_iter().map(xml_tree).collect::<Value>()])
}

pub(super) fn canonical_body(body: &str, request: &HttpRequest) -> Value {
    let kind = request.headers().get("content-type").unwrap_or_default();
    match () {
        () if kind.contains("json") && !body.is_empty() => {
            numbers_alike(&serde_json::from_str(body).unwrap_or_default())
        }
        () if kind.contains("form-urlencoded") => json!(sorted_pairs(&body.replace('+', " "))),
        () => roxmltree::Document::parse(body).map_or(body.into(), |document| xml_tree(document.root_element())),
    }
}

pub(super) fn sorted_pairs(query: &str) -> Vec<String> {
    let decoded =
        |pair: &str| percent_encoding::percent_decode_str(pair.trim_end_matches('=')).decode_utf8_lossy().into_owned();
    let mut pairs: Vec<String> = query.split('&').filter(|pair| !pair.is_empty()).map(decoded).collect();
    pairs.sort();
    pairs
}

#[test]
#[ignore = "needs the reference folder; run `make test-rust`"]
fn with_reference_requests_are_written_as_the_vectors_say() {
    check_all("input", |service, wire, case| {
        let (operation, expected) = (service.operations.values().next().unwrap(), &case["serialized"]);
        let input = in_our_form(service, operation.input.as_ref(), case.get("params").unwrap_or(&json!({})));
        let request = wire.request(&input).map_err(|error| DisplayErrorContext(error).to_string())?;
        let parts = |uri: &str| {
            let (path, query) = uri.split_once('?').unwrap_or((uri, ""));
            (path.to_owned(), sorted_pairs(query))
        };
        same(request.method(), expected["method"].as_str().unwrap())?;
        same(parts(request.uri()), parts(expected["uri"].as_str().unwrap()))?;
        for (name, value) in expected["headers"].as_object().into_iter().flatten() {
            same((name, request.headers().get(name.to_lowercase())), (name, value.as_str()))?;
        }
        for name in items(&expected["forbidHeaders"]).iter().filter_map(Value::as_str) {
            same((name, request.headers().get(name.to_lowercase())), (name, None))?;
        }
        let body = String::from_utf8_lossy(request.body().bytes().unwrap());
        let Some(expected) = expected["body"].as_str() else { return Ok(()) };
        same(canonical_body(&body, &request), canonical_body(expected, &request))
    });
}

#[test]
#[ignore = "needs the reference folder; run `make test-rust`"]
fn with_reference_responses_are_read_as_the_vectors_say() {
    check_all("output", |service, wire, case| {
        let given = &case["response"];
        let status = u16::try_from(given["status_code"].as_u64().unwrap()).unwrap().try_into().unwrap();
        let mut response = HttpResponse::new(status, SdkBody::from(given["body"].as_str().unwrap_or_default()));
        for (name, value) in given["headers"].as_object().into_iter().flatten() {
            response.headers_mut().insert(name.clone(), value.as_str().unwrap().to_owned());
        }
        if let Some(code) = case["errorCode"].as_str() {
            let (found, message) = wire.error(&response);
            same(found.as_str(), code)?;
            return case["errorMessage"].as_str().map_or(Ok(()), |expected| same(message.as_str(), expected));
        }
        let output = service.operations.values().next().unwrap().output.as_ref();
        let expected = in_our_form(service, output, case.get("result").unwrap_or(&json!({})));
        let found = wire.output(&response).map_err(|error| DisplayErrorContext(error).to_string())?;
        same(numbers_alike(&found), numbers_alike(&expected))
    });
}
