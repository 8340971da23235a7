//! One client for every service, driven by botocore's API models. Nothing outside this module knows the SDK's codecs.

mod decode;
mod encode;
mod endpoint;
mod model;
mod paging;
mod s3;
mod schemas;
#[cfg(test)]
mod tests;
mod transport;
mod web;
mod wire;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use aws_config::SdkConfig;
use futures::FutureExt;
use futures::future::BoxFuture;
use serde_json::Value;

use self::model::{Operation, Service};
pub(crate) use self::s3::GET_OBJECT;
use self::s3::S3;
pub(crate) use self::transport::Transport;
use self::wire::Wire;
pub(crate) use self::wire::body;
use crate::calls::{ServiceCaller, new_token};
use crate::error::{CallError, ErrorKind};
use crate::pace::{Allowances, Pace};
use crate::truncation::FOREIGN;
use crate::xml::is_cut_short_xml;

/// A rule lists this code under `empty` where AWS leaves out a member that its model requires.
const EMPTY_ANSWER: &str = "EmptyAnswer";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    /// With `is_paged`, the pages of a listing are joined.
    Read {
        is_paged: bool,
    },
    Write,
}

/// Every service of one account in one region.
pub(crate) struct Apis {
    pub config: SdkConfig,
    region: String,
    pace: Pace,
    pub allowances: Allowances,
    s3: S3,
    connections: Mutex<HashMap<String, Arc<Connection>>>,
}

struct Connection {
    caller: ServiceCaller,
    /// `None` for a service with no model, or with no endpoint here.
    transport: OnceLock<Option<Transport>>,
}

impl Apis {
    pub fn new(config: SdkConfig, region: &str, pace: Pace) -> Self {
        let (s3, allowances) = (S3::new(config.clone()), Allowances::new(pace.budget.clone(), region));
        Self { config, region: region.to_owned(), pace, allowances, s3, connections: Mutex::default() }
    }

    /// `action` is `SERVICE:Operation`.
    pub fn call<'a>(
        &'a self,
        action: &'a str,
        input: &'a Value,
        mode: Mode,
    ) -> BoxFuture<'a, Result<Value, CallError>> {
        async move {
            let (service_name, operation_name) = action.split_once(':').unwrap_or_default();
            let connection = self.connection(service_name);
            if action == web::GET {
                let url = input["Url"].as_str().unwrap_or_default();
                return connection.caller.call(|| web::digest(&self.config, &self.region, url)).await;
            }
            let service = Service::bundled(service_name);
            let prefix = service.map_or(service_name, |service| &service.metadata.signing_name);
            let repeating = &connection.caller.costing(self.allowances.of_call(prefix, operation_name));
            let caller = &if mode == Mode::Write { repeating.without_repeats() } else { repeating.clone() };
            if let Some(answer) = self.s3.call(caller, action, input).await? {
                return Ok(answer);
            }
            let (service, operation, transport) = self.find(&connection, action)?;
            let (wire, mut input) = (&Wire::new(service, operation_name, operation), input.clone());
            let token =
                service.shape(operation.input.as_ref()).members.iter().find(|(_, it)| it.traits.idempotency_token);
            if let (Some((name, _)), Value::Object(members)) = (token, &mut input) {
                members.entry(name).or_insert_with(|| new_token().into());
            }
            let caller = if token.is_some() { repeating } else { caller };
            let send =
                |input: Value| async move { caller.call(|| attempt(action, wire, transport, &input, mode)).await };
            match operation.paging.as_ref().filter(|_| mode == Mode::Read { is_paged: true }) {
                Some(paging) => paging::joined(action, paging, &input, send).await,
                None => send(input).await,
            }
        }
        .boxed()
    }

    /// One page, for a caller with a budget of its own. Its errors name `permission`.
    pub async fn read_as(
        &self,
        caller: &ServiceCaller,
        action: &str,
        permission: &str,
        input: &Value,
    ) -> Result<Value, CallError> {
        let (service_name, operation_name) = action.split_once(':').unwrap_or_default();
        let connection = self.connection(service_name);
        let (service, operation, transport) = self.find(&connection, action)?;
        let wire = Wire::new(service, operation_name, operation);
        caller.call(|| attempt(permission, &wire, transport, input, Mode::Read { is_paged: false })).await
    }

    fn find<'c>(
        &self,
        connection: &'c Connection,
        action: &str,
    ) -> Result<(&'static Service, &'static Operation, &'c Transport), CallError> {
        let (service_name, operation_name) = action.split_once(':').unwrap_or_default();
        let failed = |problem: &str| CallError::new(action, ErrorKind::Other, problem);
        let (service, operation) = Service::bundled(service_name)
            .and_then(|service| Some((service, service.operations.get(operation_name)?)))
            .ok_or_else(|| failed("its API model is not bundled"))?;
        let transport = connection.transport.get_or_init(|| {
            let endpoint = endpoint::resolve(service, &self.config, &self.region)?;
            Some(Transport::signed(&self.config, &endpoint, &service.metadata.signing_name))
        });
        Ok((service, operation, transport.as_ref().ok_or_else(|| failed("AWS has no such endpoint here"))?))
    }

    /// For the calls of an SDK client.
    pub fn caller(&self, service: &str) -> ServiceCaller {
        self.connection(service).caller.costing(self.allowances.of_call(service, ""))
    }

    fn connection(&self, name: &str) -> Arc<Connection> {
        let mut connections = self.connections.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(connections.entry(name.to_owned()).or_insert_with(|| {
            Arc::new(Connection { caller: ServiceCaller::new(&self.pace, name), transport: OnceLock::new() })
        }))
    }
}

async fn attempt(
    action: &str,
    wire: &Wire,
    transport: &Transport,
    input: &Value,
    mode: Mode,
) -> Result<Value, CallError> {
    let request = wire.request(input).map_err(|error| CallError::new(action, ErrorKind::Other, error.to_string()))?;
    let response = transport.send(action, request).await?;
    if !response.status().is_success() {
        let (code, message) = wire.error(&response);
        return Err(CallError::answered(action, response.status().as_u16(), &code, &message));
    }
    // An empty answer would read as an empty listing, and so as a deletion. A parser's message may quote the body.
    let is_hollow = response.status().as_u16() == 200 && body(&response).is_empty() && wire.expects_a_body();
    let is_damaged = is_hollow || is_cut_short_xml(body(&response)) || wire.has_garbled_payload(&response);
    let output = wire.output(&response).ok().filter(|_| !is_damaged);
    match output {
        // A write that AWS accepted is done, whatever its answer holds.
        output if mode == Mode::Write => Ok(output.unwrap_or(Value::Object(Default::default()))),
        None => Err(CallError::new(action, ErrorKind::Transient, "the answer is malformed")),
        Some(output) if wire.is_foreign(&output, &response) => Err(CallError::new(action, ErrorKind::Other, FOREIGN)),
        Some(output) if wire.is_unexpectedly_empty(&output) => {
            Err(CallError { code: EMPTY_ANSWER.to_owned(), ..CallError::new(action, ErrorKind::Other, FOREIGN) })
        }
        Some(output) => Ok(output),
    }
}
