//! One operation's requests and responses, in its service's protocol.

use aws_smithy_json::protocol::aws_json_rpc::AwsJsonRpcProtocol;
use aws_smithy_json::protocol::aws_rest_json_1::AwsRestJsonProtocol;
use aws_smithy_query::protocol::AwsQueryProtocol;
use aws_smithy_runtime_api::client::orchestrator::{HttpRequest, HttpResponse, Metadata};
use aws_smithy_schema::codec::Codec;
use aws_smithy_schema::protocol::ClientProtocol;
use aws_smithy_schema::serde::SerdeError;
use aws_smithy_types::config_bag::ConfigBag;
use aws_smithy_types::date_time::Format;
use aws_smithy_xml::codec::{XmlCodec, XmlCodecSettings, find_depth2_element_slice_by};
use aws_smithy_xml::protocol::aws_rest_xml::{AwsRestXmlProtocol, parse_wrapped_error_metadata};
use serde_json::{Value, json};

use super::decode;
use super::encode::Structure;
use super::model::{Kind, Operation, Protocol, Service};
use super::schemas::Schemas;
use crate::truncation::content_names;

pub(super) struct Wire {
    service: &'static Service,
    operation: &'static Operation,
    protocol: Box<dyn ClientProtocol>,
    settings: ConfigBag,
}

impl Wire {
    pub fn new(service: &'static Service, name: &str, operation: &'static Operation) -> Self {
        let facts = &service.metadata;
        let protocol: Box<dyn ClientProtocol> = match (facts.protocol, facts.json_version.as_str()) {
            (Protocol::Json, "1.0") => {
                Box::new(AwsJsonRpcProtocol::aws_json_1_0().with_target_prefix(&facts.target_prefix))
            }
            (Protocol::Json, _) => {
                Box::new(AwsJsonRpcProtocol::aws_json_1_1().with_target_prefix(&facts.target_prefix))
            }
            (Protocol::RestJson, _) => Box::new(AwsRestJsonProtocol::new()),
            (Protocol::RestXml, _) => Box::new(AwsRestXmlProtocol::new()),
            // EC2's requests are query requests with other names, which the schemas supply.
            (Protocol::Query | Protocol::Ec2, _) => {
                Box::new(AwsQueryProtocol::new().with_service_version(&facts.api_version))
            }
        };
        let mut settings = ConfigBag::base();
        settings.interceptor_state().store_put(Metadata::new(name.to_owned(), facts.service_id.as_str()));
        Self { service, operation, protocol, settings }
    }

    pub fn request(&self, input: &Value) -> Result<HttpRequest, SerdeError> {
        let schemas = Schemas::for_requests(self.service);
        let schema = schemas.input(self.operation);
        let input = Structure { schemas, reference: self.operation.input.as_ref(), schema, value: input };
        let mut request = self.protocol.serialize_request(&input, schema, "", &self.settings)?;
        self.finish_payload(&mut request);
        // It answers in HAL otherwise, which its model does not say.
        if self.service.metadata.service_id == "API Gateway" && !request.headers().contains_key("accept") {
            request.headers_mut().insert("accept", "application/json");
        }
        if self.service.metadata.aws_query_compatible.is_some() {
            request.headers_mut().insert("x-amzn-query-mode", "true");
        }
        Ok(request)
    }

    /// The codecs leave this to generated code.
    fn finish_payload(&self, request: &mut HttpRequest) {
        let input = self.service.shape(self.operation.input.as_ref());
        let Some((_, member)) = input.members.iter().find(|(name, _)| input.payload.as_ref() == Some(name)) else {
            return;
        };
        let (shape, is_empty) =
            (self.service.shape(Some(member)), request.body().bytes().is_some_and(<[u8]>::is_empty));
        let content_type = match shape.kind {
            Kind::Structure if is_empty && !shape.union && self.service.metadata.protocol == Protocol::RestJson => {
                *request.body_mut() = "{}".into();
                request.headers_mut().insert("content-length", "2");
                "application/json"
            }
            Kind::Structure => "application/json",
            Kind::Blob => "application/octet-stream",
            _ => "text/plain",
        };
        if !is_empty && !request.headers().contains_key("content-type") {
            request.headers_mut().insert("content-type", content_type);
        }
    }

    pub fn output(&self, response: &HttpResponse) -> Result<Value, SerdeError> {
        let (schemas, output) = (Schemas::for_responses(self.service), self.operation.output.as_ref());
        if self.service.metadata.protocol == Protocol::Ec2 && output.is_some() {
            let codec = XmlCodec::new(XmlCodecSettings::builder().default_timestamp_format(Format::DateTime).build());
            return decode::structure(&mut codec.create_deserializer(body(response)), schemas, output);
        }
        let mut from = self.protocol.deserialize_response(response, schemas.structure(output), &self.settings)?;
        decode::structure(from.as_mut(), schemas, output)
    }

    pub fn expects_a_body(&self) -> bool {
        let output = self.service.shape(self.operation.output.as_ref());
        output.members.iter().any(|(_, member)| member.traits.location.is_none())
    }

    /// A bare payload has no syntax that a parser would hold it to. Those that we read are text, and never a page.
    pub fn has_garbled_payload(&self, response: &HttpResponse) -> bool {
        let shape = self.service.shape(self.operation.output.as_ref());
        let payload = shape.members.iter().find(|(name, _)| shape.payload.as_ref() == Some(name));
        payload.is_some_and(|(_, member)| matches!(self.service.shape(Some(member)).kind, Kind::Blob))
            && !str::from_utf8(body(response)).is_ok_and(|text| !text.trim_start().starts_with('<'))
    }

    /// Whether the answer is in some other form than the model's, and so says nothing of what there is.
    pub fn is_foreign(&self, output: &Value, response: &HttpResponse) -> bool {
        let shape = self.service.shape(self.operation.output.as_ref());
        let mut members = shape.members.iter().filter(|(_, member)| member.traits.location.is_none());
        let is_given = |name: &String| output.get(name).is_some_and(|it| shape.payload.is_none() || *it != json!({}));
        self.expects_a_body()
            && !members.any(|(name, _)| is_given(name))
            && content_names(body(response)).is_none_or(|names| !names.is_empty())
    }

    /// Whether the answer is empty, although the model says that it always has some member.
    pub fn is_unexpectedly_empty(&self, output: &Value) -> bool {
        let shape = self.service.shape(self.operation.output.as_ref());
        let mut members = shape.members.iter().filter(|(_, member)| member.traits.location.is_none());
        let is_given = |name: &String| output.get(name).is_some_and(|it| shape.payload.is_none() || *it != json!({}));
        members.clone().any(|(name, _)| shape.required.contains(name)) && !members.any(|(name, _)| is_given(name))
    }

    /// The code and the message. Both are empty when the response is not one of AWS's errors.
    pub fn error(&self, response: &HttpResponse) -> (String, String) {
        let parsed = match self.service.metadata.protocol {
            Protocol::Ec2 => parse_wrapped_error_metadata(
                find_depth2_element_slice_by(body(response), |name| name == "Errors").unwrap_or_default(),
            ),
            _ => self.protocol.parse_error_metadata(response, &self.settings),
        };
        let found = parsed.unwrap_or_default().build();
        let old_code = response.headers().get("x-amzn-query-error").and_then(|text| text.split(';').next());
        (old_code.or(found.code()).unwrap_or_default().to_owned(), found.message().unwrap_or_default().to_owned())
    }
}

pub(crate) fn body(response: &HttpResponse) -> &[u8] {
    response.body().bytes().unwrap_or_default()
}
