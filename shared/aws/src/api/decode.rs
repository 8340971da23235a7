//! Draws a JSON value out of one of the SDK's deserializers.

use aws_smithy_schema::Schema;
use aws_smithy_schema::serde::{SerdeError, ShapeDeserializer};
use aws_smithy_types::{Document, Number, base64};
use driftfold_model::value::from_float;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value};

use super::model::{Kind, Member};
use super::schemas::Schemas;

/// IAM returns these URL-encoded.
const IAM_POLICY: &str = "policyDocumentType";

pub(super) fn structure(
    from: &mut dyn ShapeDeserializer,
    schemas: Schemas,
    reference: Option<&'static Member>,
) -> Result<Value, SerdeError> {
    let (shape, schema) = (schemas.service.shape(reference), schemas.structure(reference));
    let mut fields = Map::new();
    from.read_struct(schema, &mut |found, from| {
        let known = found.member_index().and_then(|index| shape.members.get(index).zip(schema.members().get(index)));
        let Some(((name, member), schema)) = known else { return from.skip_value() };
        match read(from, schemas, member, schema)? {
            Value::Null => {}
            value => drop(fields.insert(name.clone(), value)),
        }
        Ok(())
    })?;
    Ok(fields.into())
}

fn read(
    from: &mut dyn ShapeDeserializer,
    schemas: Schemas,
    member: &'static Member,
    schema: &Schema,
) -> Result<Value, SerdeError> {
    if from.is_null() {
        return from.read_null().map(|()| Value::Null);
    }
    let shape = schemas.service.shape(Some(member));
    let inner = |member: &'static Option<Member>| {
        member.as_ref().zip(schema.member()).ok_or_else(|| SerdeError::custom("the model is incomplete"))
    };
    Ok(match shape.kind {
        Kind::Structure if shape.document => document(from.read_document(schema)?),
        Kind::Structure => structure(from, schemas, Some(member))?,
        Kind::List => {
            let ((member, item_schema), mut items) = (inner(&shape.member)?, Vec::new());
            from.read_list(schema, &mut |from| read(from, schemas, member, item_schema).map(|item| items.push(item)))?;
            items.into()
        }
        Kind::Map => {
            let ((member, value_schema), mut entries) = (inner(&shape.value)?, Map::new());
            from.read_map(schema, &mut |key, from| {
                read(from, schemas, member, value_schema).map(|entry| drop(entries.insert(key, entry)))
            })?;
            entries.into()
        }
        Kind::String if member.shape == IAM_POLICY => {
            percent_decode_str(&from.read_string(schema)?).decode_utf8_lossy().into()
        }
        Kind::String => from.read_string(schema)?.into(),
        Kind::Boolean => from.read_boolean(schema)?.into(),
        Kind::Integer if schema.http_response_code().is_some() => from.read_integer(schema)?.into(),
        Kind::Integer | Kind::Long => from.read_long(schema)?.into(),
        Kind::Float | Kind::Double => number(from.read_double(schema)?),
        Kind::Blob => base64::encode(from.read_blob(schema)?).into(),
        Kind::Timestamp => number(from.read_timestamp(schema)?.as_secs_f64()),
    })
}

/// JSON has no word for what is not finite, so AWS's own is kept.
fn number(float: f64) -> Value {
    match float {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if float.is_nan() => "NaN".into(),
        _ => from_float(float),
    }
}

fn document(found: Document) -> Value {
    match found {
        Document::Bool(switch) => switch.into(),
        Document::Number(Number::PosInt(whole)) => whole.into(),
        Document::Number(Number::NegInt(whole)) => whole.into(),
        Document::Number(Number::Float(float)) => number(float),
        Document::String(text) => text.into(),
        Document::Array(items) => items.into_iter().map(document).collect(),
        Document::Object(fields) => fields.into_iter().map(|(name, field)| (name, document(field))).collect(),
        _ => Value::Null,
    }
}
