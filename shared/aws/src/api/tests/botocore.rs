//! For every operation that we call, botocore writes a request and reads a reply, and so must this client.
//!
//! Neither opens a connection, so both name AWS's real hosts.

use std::collections::{BTreeMap, BTreeSet};
use std::process::Command;
use std::sync::{Arc, Mutex};

use aws_config::retry::RetryConfig;
use aws_config::{BehaviorVersion, Region};
use aws_credential_types::Credentials;
use aws_smithy_runtime_api::client::http::{HttpConnector, HttpConnectorFuture, SharedHttpConnector, http_client_fn};
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse};
use aws_smithy_types::body::SdkBody;
use driftfold_model::value::is_empty;
use serde::Deserialize;
use serde_json::{Value, json};

use super::vectors::{canonical_body, numbers_alike, same, sorted_pairs};
use crate::api::s3::{self, GET_OBJECT};
use crate::api::{Apis, Mode, web};
use crate::error::CallError;
use crate::pace::Pace;
use crate::truncation::FOREIGN;

const REGION: &str = "eu-west-1";
/// They differ with each request or each client.
const OWN_HEADERS: [&str; 5] = ["amz-sdk-", "content-length", "user-agent", "x-amz-date", "x-amz-user-agent"];

#[derive(Deserialize)]
struct Exchange {
    call: String,
    input: Value,
    request: Sent,
    reply: Reply,
    /// The output, or the error's code.
    answer: Value,
}

#[derive(Deserialize)]
struct Sent {
    method: String,
    url: String,
    headers: BTreeMap<String, String>,
    body: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
struct Reply {
    status: u16,
    headers: BTreeMap<String, String>,
    body: String,
}

/// Keeps the last request, and gives the reply that it was told to.
#[derive(Clone, Debug, Default)]
struct Tap(Arc<Mutex<(Reply, Option<HttpRequest>)>>);

impl HttpConnector for Tap {
    fn call(&self, request: HttpRequest) -> HttpConnectorFuture {
        let (reply, last) = &mut *self.0.lock().unwrap();
        *last = Some(request);
        let mut response = HttpResponse::new(reply.status.try_into().unwrap(), SdkBody::from(reply.body.clone()));
        for (name, value) in reply.headers.clone() {
            response.headers_mut().insert(name, value);
        }
        HttpConnectorFuture::ready(Ok(response))
    }
}

struct Client {
    apis: Apis,
    tap: Tap,
}

impl Client {
    fn new() -> Self {
        let (tap, credentials) = (Tap::default(), Credentials::new("test", "test", None, None, "test"));
        let connector = SharedHttpConnector::new(tap.clone());
        let config = aws_config::SdkConfig::builder()
            .behavior_version(BehaviorVersion::latest())
            .region(Region::new(REGION))
            .retry_config(RetryConfig::disabled())
            .identity_cache(aws_config::identity::IdentityCache::no_cache())
            .credentials_provider(aws_credential_types::provider::SharedCredentialsProvider::new(credentials))
            .http_client(http_client_fn(move |_, _| connector.clone()));
        Self { apis: Apis::new(config.build(), REGION, Pace::default()), tap }
    }

    async fn ask(&self, call: &str, input: &Value, reply: Reply) -> Result<Value, CallError> {
        *self.tap.0.lock().unwrap() = (reply, None);
        self.apis.call(call, input, Mode::Read { is_paged: false }).await
    }
}

/// Of the signature, only its region and service count.
fn comparable_headers<'h>(headers: impl Iterator<Item = (&'h str, &'h str)>) -> BTreeMap<&'h str, String> {
    let scope = |signature: &str| signature.split('/').skip(2).take(2).collect::<Vec<_>>().join("/");
    let shared = headers.filter(|(name, _)| !OWN_HEADERS.iter().any(|own| name.starts_with(own)));
    shared
        .map(|(name, value)| {
            (name, if name == "authorization" { scope(value) } else { value.replace("; charset=utf-8", "") })
        })
        .collect()
}

fn same_request(ours: &HttpRequest, theirs: &Sent) -> Result<(), String> {
    let parts = |url: &str| {
        let (place, query) = url.split_once('?').unwrap_or((url, ""));
        // S3's Rust SDK names the operation there, for its logs.
        let pairs: Vec<String> = sorted_pairs(query).into_iter().filter(|pair| !pair.starts_with("x-id=")).collect();
        (place.to_owned(), pairs)
    };
    same(ours.method(), &theirs.method)?;
    same(parts(ours.uri()), parts(&theirs.url))?;
    let their_headers = theirs.headers.iter().map(|(name, value)| (name.as_str(), value.as_str()));
    // botocore names no type for a body of XML or plain text.
    let is_compared = |(name, _): &(&str, &str)| *name != "content-type" || theirs.headers.contains_key(*name);
    same(comparable_headers(ours.headers().iter().filter(is_compared)), comparable_headers(their_headers))?;
    let body = String::from_utf8_lossy(ours.body().bytes().unwrap());
    same_value(&canonical_body(&body, ours), &canonical_body(&theirs.body, ours))
}

/// The error leads to the first place that differs.
fn same_value(ours: &Value, theirs: &Value) -> Result<(), String> {
    match (ours, theirs) {
        (Value::Object(our_fields), Value::Object(their_fields)) => {
            let mut names = our_fields.keys().chain(their_fields.keys());
            names.try_for_each(|name| same_value(&ours[name], &theirs[name]).map_err(|it| format!("{name}.{it}")))
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            ours.iter().zip(theirs).try_for_each(|(ours, theirs)| same_value(ours, theirs))
        }
        _ => same(ours, theirs),
    }
}

/// Of S3's answers we keep only what the rules need.
fn with_the_members_of(ours: &Value, theirs: &Value) -> Value {
    match (ours, theirs) {
        (_, Value::Null) if is_empty(ours) => ours.clone(),
        (Value::Object(ours), Value::Object(_)) => {
            ours.iter().map(|(name, it)| (name.clone(), with_the_members_of(it, &theirs[name]))).collect()
        }
        (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
            ours.iter().zip(theirs).map(|(ours, theirs)| with_the_members_of(ours, theirs)).collect()
        }
        _ => theirs.clone(),
    }
}

fn exchanges(python: &str, calls: &BTreeSet<String>) -> Vec<Exchange> {
    let members: BTreeMap<_, _> = s3::OPERATIONS.iter().copied().collect();
    let order = json!({ "region": REGION, "calls": calls, "members": members, "bucketsInPage": s3::PAGE_SIZE });
    let output = Command::new(python).args(["-m", "sandbox.botocore_exchanges", &order.to_string()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

#[tokio::test]
#[ignore = "needs the sandbox; run `make test-rust`"]
async fn in_sandbox_every_operation_is_written_and_read_as_botocore_does() {
    let python = std::env::var("DRIFTFOLD_TEST_PYTHON").unwrap();
    let calls: BTreeSet<String> =
        crate::api::tests::rules::calls().into_iter().map(|it| it.call).filter(|it| it != web::GET).collect();
    let (client, mut differences, mut compared) = (Client::new(), Vec::new(), BTreeSet::new());
    for Exchange { call, input, request, reply, answer } in exchanges(&python, &calls) {
        let outcome = client.ask(&call, &input, reply).await;
        let sent = client.tap.0.lock().unwrap().1.take().ok_or(format!("nothing was sent: {outcome:?}"));
        let ours = outcome.unwrap_or_else(|it| if it.code.is_empty() { it.message } else { it.code }.into());
        let theirs = if call.starts_with("s3:") { with_the_members_of(&ours, &answer) } else { answer };
        let is_digest = call == GET_OBJECT && ours.is_object();
        let read = if is_digest { Ok(()) } else { same_value(&numbers_alike(&ours), &numbers_alike(&theirs)) };
        let problems = [sent.and_then(|sent| same_request(&sent, &request)).err(), read.err()];
        differences.extend(problems.into_iter().flatten().map(|problem| format!("{call}: {problem}")));
        compared.insert(call);
    }
    eprintln!("{} operations", compared.len());
    assert!(compared.is_superset(&calls));
    assert!(differences.is_empty(), "{} differences:\n{}", differences.len(), differences.join("\n"));
}

#[tokio::test(start_paused = true)]
async fn a_reply_in_another_form_is_an_error_and_an_empty_one_is_not() {
    let (client, api) = (Client::new(), json!({ "restApiId": "a" }));
    let query =
        |name: &str, inside: &str| format!("<{name}Response><{name}Result>{inside}</{name}Result></{name}Response>");
    for (call, input, body, is_foreign) in [
        ("apigateway:GetStages", &api, r#"{"_links": {}, "_embedded": {"item": []}}"#.to_owned(), true),
        ("apigateway:GetStages", &api, r#"{"item": []}"#.to_owned(), false),
        ("sqs:ListQueues", &json!({}), r#"{"queues": ["a"]}"#.to_owned(), true),
        ("sqs:ListQueues", &json!({}), "{}".to_owned(), false),
        ("iam:ListRoles", &json!({}), query("ListRoles", ""), true),
        ("iam:ListRoles", &json!({}), query("ListRoles", "<Roles/>"), false),
        ("sns:ListTopics", &json!({}), query("ListTopics", "<Items><a/></Items>"), true),
        ("ec2:DescribeVpcs", &json!({}), "<html><body>Sign in</body></html>".to_owned(), true),
        ("ec2:DescribeVpcs", &json!({}), "<DescribeVpcsResponse><vpcSet/></DescribeVpcsResponse>".to_owned(), false),
        ("s3:ListBuckets", &json!({}), "<ListAllMyBucketsResult><Items/></ListAllMyBucketsResult>".to_owned(), true),
    ] {
        let outcome = client.ask(call, input, Reply { status: 200, body: body.clone(), ..Reply::default() }).await;
        assert_eq!(outcome.err().map(|error| error.message), is_foreign.then(|| FOREIGN.to_owned()), "{call} {body}");
    }
}
