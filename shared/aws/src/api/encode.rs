//! Feeds a JSON value to one of the SDK's serializers. A template's `"5"` is taken for 5, and a lone value for a list.

use aws_smithy_schema::Schema;
use aws_smithy_schema::serde::{SerdeError, SerializableStruct, ShapeSerializer};
use aws_smithy_types::date_time::Format;
use aws_smithy_types::{Blob, DateTime, Document, Number, base64};
use driftfold_model::value::{as_number, as_switch, items, scalar_text};
use serde_json::Value;

use super::model::{Kind, Member, Protocol};
use super::schemas::Schemas;

pub(super) struct Structure<'v> {
    pub schemas: Schemas,
    pub reference: Option<&'static Member>,
    pub schema: &'static Schema<'static>,
    pub value: &'v Value,
}

impl SerializableStruct for Structure<'_> {
    fn schema(&self) -> &Schema<'_> {
        self.schema
    }

    fn serialize_members(&self, out: &mut dyn ShapeSerializer) -> Result<(), SerdeError> {
        let shape = self.schemas.service.shape(self.reference);
        let fields = self.value.as_object().ok_or_else(|| SerdeError::custom("a structure must be an object"))?;
        if let Some(stray) = fields.keys().find(|name| !shape.members.iter().any(|(known, _)| known == *name)) {
            return Err(SerdeError::custom(format!("the API has no member `{stray}`")));
        }
        // EC2 has no way to say "an empty list".
        let is_ec2 = self.schemas.service.metadata.protocol == Protocol::Ec2;
        let is_given = |value: &&Value| !(value.is_null() || is_ec2 && value.as_array().is_some_and(Vec::is_empty));
        for ((name, member), schema) in shape.members.iter().zip(self.schema.members()) {
            match fields.get(name).filter(is_given) {
                Some(value) => write(out, self.schemas, member, schema, value)?,
                None if shape.required.contains(name) => {
                    return Err(SerdeError::custom(format!("`{name}` is missing")));
                }
                None => {}
            }
        }
        Ok(())
    }
}

fn write(
    out: &mut dyn ShapeSerializer,
    schemas: Schemas,
    member: &'static Member,
    schema: &Schema,
    value: &Value,
) -> Result<(), SerdeError> {
    let shape = schemas.service.shape(Some(member));
    // The value could be a secret, so the message leaves it out.
    let misfit = || SerdeError::custom(format!("`{}` has the wrong type", schema.member_name().unwrap_or_default()));
    let inner = |member: &'static Option<Member>| member.as_ref().zip(schema.member()).ok_or_else(misfit);
    let is_payload = schema.http_payload().is_some();
    let is_route53 = schemas.service.metadata.service_id == "Route 53";
    match shape.kind {
        _ if value.is_null() => out.write_null(schema),
        Kind::Structure if shape.document && is_payload => out.write_string(schema, &value.to_string()),
        Kind::Structure if shape.document => out.write_document(schema, &document(value)),
        Kind::Structure => {
            let own = if is_payload { schemas.payload(member) } else { schemas.structure(Some(member)) };
            let structure = Structure { schemas, reference: Some(member), schema: own, value };
            out.write_struct(if is_payload { own } else { schema }, &structure)
        }
        Kind::List => {
            let (member, item_schema) = inner(&shape.member)?;
            out.write_list(schema, &|out| {
                items(value).iter().try_for_each(|item| write(out, schemas, member, item_schema, item))
            })
        }
        Kind::Map => {
            let (member, value_schema) = inner(&shape.value)?;
            let (key_schema, entries) = schema.key().zip(value.as_object()).ok_or_else(misfit)?;
            out.write_map(schema, &|out| {
                entries.iter().try_for_each(|(key, entry)| {
                    out.write_string(key_schema, key)?;
                    write(out, schemas, member, value_schema, entry)
                })
            })
        }
        // Route 53 answers with `/hostedzone/ID`, and takes only the id.
        Kind::String if member.shape == "ResourceId" && member.traits.location.is_some() && is_route53 => {
            out.write_string(schema, value.as_str().and_then(|id| id.rsplit('/').next()).ok_or_else(misfit)?)
        }
        // Where a template has a JSON object, the API often takes its text.
        Kind::String => out.write_string(schema, &scalar_text(value).unwrap_or_else(|| value.to_string().into())),
        Kind::Boolean => out.write_boolean(schema, as_switch(value).ok_or_else(misfit)?),
        Kind::Integer | Kind::Long => {
            out.write_long(schema, scalar_text(value).and_then(|text| text.parse().ok()).ok_or_else(misfit)?)
        }
        Kind::Float | Kind::Double => {
            out.write_double(schema, scalar_text(value).and_then(|text| text.parse().ok()).ok_or_else(misfit)?)
        }
        Kind::Blob => {
            let bytes = value.as_str().and_then(|text| base64::decode(text).ok());
            out.write_blob(schema, Blob::new(bytes.ok_or_else(misfit)?))
        }
        Kind::Timestamp => {
            let written = || DateTime::from_str(value.as_str()?, Format::DateTimeWithOffset).ok();
            let time = as_number(value).map(DateTime::from_secs_f64).or_else(written);
            out.write_timestamp(schema, &time.ok_or_else(misfit)?)
        }
    }
}

fn document(value: &Value) -> Document {
    match value {
        Value::Null => Document::Null,
        Value::Bool(switch) => Document::Bool(*switch),
        Value::Number(number) => Document::Number(match (number.as_u64(), number.as_i64()) {
            (Some(whole), _) => Number::PosInt(whole),
            (_, Some(whole)) => Number::NegInt(whole),
            _ => Number::Float(number.as_f64().unwrap_or_default()),
        }),
        Value::String(text) => Document::String(text.clone()),
        Value::Array(items) => Document::Array(items.iter().map(document).collect()),
        Value::Object(fields) => {
            Document::Object(fields.iter().map(|(name, field)| (name.clone(), document(field))).collect())
        }
    }
}
