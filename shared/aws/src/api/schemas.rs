//! Builds the schemas that the SDK's codecs work from. Each is built once and lives as long as its model.

use aws_smithy_schema::traits::{HttpTrait, TimestampFormat};
use aws_smithy_schema::{Schema, ShapeId, ShapeType};

use super::model::{Kind, Member, Namespace, Operation, Protocol, Service, Shape, Traits};

type Built = &'static Schema<'static>;

#[derive(Clone, Copy)]
pub(super) struct Schemas {
    pub service: &'static Service,
    is_request: bool,
}

impl Schemas {
    pub fn for_requests(service: &'static Service) -> Self {
        Self { service, is_request: true }
    }

    pub fn for_responses(service: &'static Service) -> Self {
        Self { service, is_request: false }
    }

    pub fn input(self, operation: &'static Operation) -> Built {
        operation.input_schema.get_or_init(|| {
            let schema = self.build_structure(operation.input.as_ref());
            let schema = operation.input.iter().fold(schema, |schema, input| self.named(schema, &input.traits));
            schema.with_http(HttpTrait::new(&operation.http.method, &operation.http.request_uri, None))
        })
    }

    /// Its members do not hold their own members, so a recursive shape needs no cycle.
    pub fn structure(self, member: Option<&'static Member>) -> Built {
        self.service.shape(member).schemas[usize::from(self.is_request)].get_or_init(|| self.build_structure(member))
    }

    /// The structure as the root of a body, which is in its member's namespace.
    pub fn payload(self, member: &'static Member) -> Built {
        member.payload_schema.get_or_init(|| Box::new(in_namespace(self.build_structure(Some(member)), &member.traits)))
    }

    fn build_structure(self, reference: Option<&'static Member>) -> Schema<'static> {
        let shape = self.service.shape(reference);
        let members = shape.members.iter().enumerate().map(|(index, (name, member))| {
            // A label in the URI goes by its location name.
            let label =
                member.traits.location_name.as_ref().filter(|_| member.traits.location.as_deref() == Some("uri"));
            let schema = self.member(label.unwrap_or(name), index, member);
            let schema = bound_to_http(schema, name, &member.traits, self.shape(member));
            leaked(match shape.payload.as_ref() == Some(name) {
                true => self.as_payload(schema, member),
                false => schema,
            })
        });
        let id = id(reference.map_or("Unit", |member| &member.shape));
        self.named(Schema::new_struct(id, ShapeType::Structure, members.collect::<Vec<_>>().leak()), &shape.traits)
    }

    fn as_payload(self, schema: Schema<'static>, member: &'static Member) -> Schema<'static> {
        let shape = self.shape(member);
        let root = member.traits.location_name.as_ref().or(shape.traits.location_name.as_ref());
        schema.with_http_payload().with_xml_name(root.unwrap_or(&member.shape))
    }

    fn shape(self, member: &Member) -> &'static Shape {
        self.service.shape(Some(member))
    }

    fn member(self, name: &'static str, index: usize, member: &'static Member) -> Schema<'static> {
        let shape = self.shape(member);
        let mut schema = Schema::new_member(id(&member.shape), shape_type(shape), name, index);
        if let Some(item) = &shape.member {
            let mut item = self.member("member", 0, item);
            // In a flattened list the items take the list's name, whatever their own.
            if member.traits.flattened && self.is_request && self.service.metadata.protocol == Protocol::RestXml {
                item = item.with_xml_name(member.traits.location_name.as_deref().unwrap_or(name));
            }
            schema = schema.with_list_member(leaked(item));
        }
        if let Some((key, value)) = shape.key.as_ref().zip(shape.value.as_ref()) {
            schema =
                schema.with_map_members(leaked(self.member("key", 0, key)), leaked(self.member("value", 1, value)));
        }
        let format = member.traits.timestamp_format.as_deref().or(shape.traits.timestamp_format.as_deref());
        schema = match format {
            Some("iso8601") => schema.with_timestamp_format(TimestampFormat::DateTime),
            Some("rfc822") => schema.with_timestamp_format(TimestampFormat::HttpDate),
            Some(_) => schema.with_timestamp_format(TimestampFormat::EpochSeconds),
            None => schema,
        };
        if member.traits.jsonvalue {
            schema = schema.with_media_type("application/json");
        }
        if self.is_request && self.service.metadata.protocol == Protocol::Ec2 {
            return schema.with_xml_flattened().with_xml_name(ec2_name(name, &member.traits));
        }
        if member.traits.flattened || shape.traits.flattened {
            schema = schema.with_xml_flattened();
        }
        if member.traits.xml_attribute {
            schema = schema.with_xml_attribute();
        }
        self.named(in_namespace(schema, &shape.traits), &member.traits)
    }

    fn named(self, schema: Schema<'static>, traits: &'static Traits) -> Schema<'static> {
        let schema = in_namespace(schema, traits);
        match (traits.location_name.as_deref().filter(|_| traits.location.is_none()), self.service.metadata.protocol) {
            (None, _) | (_, Protocol::Json) => schema,
            (Some(name), Protocol::RestJson) => schema.with_json_name(name),
            (Some(name), _) => schema.with_xml_name(name),
        }
    }
}

fn in_namespace(schema: Schema<'static>, traits: &'static Traits) -> Schema<'static> {
    match &traits.xml_namespace {
        None => schema,
        Some(Namespace::Uri(uri)) => schema.with_xml_namespace(uri, None),
        Some(Namespace::Full { uri, prefix }) => schema.with_xml_namespace(uri, prefix.as_deref()),
    }
}

fn bound_to_http(
    schema: Schema<'static>,
    name: &'static str,
    traits: &'static Traits,
    shape: &Shape,
) -> Schema<'static> {
    let wire_name = traits.location_name.as_deref();
    match traits.location.as_deref() {
        Some("uri") => schema.with_http_label(),
        Some("querystring") if shape.kind == Kind::Map => schema.with_http_query_params(),
        Some("querystring") => schema.with_http_query(wire_name.unwrap_or(name)),
        Some("header") => schema.with_http_header(wire_name.unwrap_or(name)),
        Some("headers") => schema.with_http_prefix_headers(wire_name.unwrap_or_default()),
        Some("statusCode") => schema.with_http_response_code(),
        _ => schema,
    }
}

fn ec2_name(name: &'static str, traits: &'static Traits) -> &'static str {
    traits.query_name.as_deref().unwrap_or_else(|| {
        let mut name = traits.location_name.as_deref().unwrap_or(name).to_owned();
        name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        name.leak()
    })
}

fn shape_type(shape: &Shape) -> ShapeType {
    match shape.kind {
        Kind::Structure if shape.document => ShapeType::Document,
        Kind::Structure => ShapeType::Structure,
        Kind::List => ShapeType::List,
        Kind::Map => ShapeType::Map,
        Kind::String => ShapeType::String,
        Kind::Boolean => ShapeType::Boolean,
        Kind::Integer | Kind::Long => ShapeType::Long,
        Kind::Float | Kind::Double => ShapeType::Double,
        Kind::Blob => ShapeType::Blob,
        Kind::Timestamp => ShapeType::Timestamp,
    }
}

fn id(name: &'static str) -> ShapeId<'static> {
    ShapeId::from_parts(name, "", name)
}

fn leaked(schema: Schema<'static>) -> Built {
    Box::leak(Box::new(schema))
}
