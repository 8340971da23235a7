//! The intrinsic functions. One whose input is unknown or malformed gives an unknown, never a guess.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use driftfold_model::unknown::{BASE64_OF, Unknown, mark_unknowns};
use driftfold_model::value::{as_number, items, scalar_text};
use ipnet::IpNet;
use serde_json::{Map, Value};

use super::TemplateError;
use super::resolve::Resolver;

const MAX_CIDR_BLOCKS: usize = 256;

impl Resolver<'_> {
    pub(super) fn call(&self, name: &str, argument: &Value) -> Result<Value, TemplateError> {
        match (name, items(argument)) {
            ("Fn::If", [Value::String(condition), yes, no]) => return self.choose(condition, yes, no),
            ("Fn::Sub", [Value::String(text)]) => return self.substitute(text, &Map::new()),
            ("Fn::Sub", [Value::String(text), Value::Object(variables)]) => return self.substitute(text, variables),
            ("Fn::And" | "Fn::Or" | "Fn::Not" | "Fn::Equals", _) => {
                let holds = self.holds(&serde_json::json!({ name: argument }))?;
                return Ok(holds.map_or(Unknown::Function.value(), Value::Bool));
            }
            _ => {}
        }
        let mut argument = self.value(argument)?;
        if name != "Fn::Join" {
            // Only a join can still complete a dynamic reference.
            mark_unknowns(&mut argument);
        }
        let result = match (name, items(&argument)) {
            ("Ref", [Value::String(target)]) => Some(self.reference(target)?),
            ("Fn::GetAtt", [Value::String(both)]) => {
                both.split_once('.').map(|(id, name)| self.attribute(id, name)).transpose()?
            }
            ("Fn::GetAtt", [Value::String(id), names @ ..]) => {
                join(".", names).map(|name| self.attribute(id, &name)).transpose()?
            }
            ("Fn::ImportValue", [Value::String(export)]) => Some(self.import(export)?),
            ("Fn::FindInMap", [map, top, second, rest @ ..]) => self.find_in_map([map, top, second], rest.first())?,
            ("Fn::Join", [Value::String(separator), Value::Array(parts)]) => {
                self.expansion.spend(separator.len().saturating_mul(parts.len()))?;
                join(separator, parts).map(Value::from)
            }
            ("Fn::Split", [Value::String(separator), Value::String(text)]) => split(separator, text),
            ("Fn::Select", [index, Value::Array(list)]) => {
                whole_number(index).and_then(|index| list.get(index).cloned())
            }
            ("Fn::Base64", [text]) => scalar_text(text).map(|text| base64(&text)),
            ("Fn::Cidr", [Value::String(block), count, bits]) => cidr(block, count, bits),
            ("Fn::Length", list) if argument.is_array() => Some(Value::from(list.len())),
            ("Fn::ToJsonString", _) if Unknown::whole(&argument).is_none() => Some(Value::from(argument.to_string())),
            ("Fn::GetAZs", [Value::String(region)])
                if region.is_empty() || *region == self.snapshot.stack.id.region =>
            {
                self.zones.map(|zones| Value::from(zones.to_vec()))
            }
            // Fn::GetStackOutput was answered at deploy time, and may answer otherwise now.
            _ => None,
        };
        if matches!(name, "Fn::Base64" | "Fn::ToJsonString") {
            self.expansion.spend(result.as_ref().and_then(Value::as_str).map_or(0, str::len))?;
        }
        Ok(result.unwrap_or_else(|| unknown_from(argument)))
    }

    fn choose(&self, condition: &str, yes: &Value, no: &Value) -> Result<Value, TemplateError> {
        match self.condition(condition) {
            Some(holds) => self.value(if holds { yes } else { no }),
            None => {
                let (yes, no) = (self.value(yes)?, self.value(no)?);
                Ok(if yes == no { yes } else { unknown_from(Value::Array(vec![yes, no])) })
            }
        }
    }

    fn substitute(&self, mut rest: &str, variables: &Map<String, Value>) -> Result<Value, TemplateError> {
        let resolved = variables.iter().map(|(name, value)| Ok((name.clone(), self.value(value)?)));
        let variables = resolved.collect::<Result<Map<_, _>, TemplateError>>()?;
        let mut text = String::new();
        while let Some((before, inside)) = rest.split_once("${")
            && let Some((name, after)) = inside.split_once('}')
        {
            text.push_str(before);
            if let Some(literal) = inside.strip_prefix('!') {
                text.push_str("${");
                rest = literal;
                continue;
            }
            let name = name.trim();
            let value = match (variables.get(name), name.split_once('.')) {
                (Some(value), _) => self.expansion.copy(value)?,
                (None, Some((logical_id, attribute))) => self.attribute(logical_id, attribute)?,
                (None, None) => self.reference(name)?,
            };
            match joinable(&value) {
                Some(part) => text.push_str(&part),
                None if value.is_null() => {}
                None => text.push(Unknown::within(&value).unwrap_or(Unknown::Function).mark()),
            }
            rest = after;
        }
        Ok(Value::from(text + rest))
    }

    fn import(&self, export: &str) -> Result<Value, TemplateError> {
        let value = self.snapshot.lookups.exports.as_ref().and_then(|exports| exports.get(export));
        self.expansion.copy(&value.map_or(Unknown::Export.value(), |value| Value::from(value.as_str())))
    }

    fn find_in_map(&self, keys: [&Value; 3], options: Option<&Value>) -> Result<Option<Value>, TemplateError> {
        if keys.iter().any(|key| Unknown::within(key).is_some()) {
            return Ok(None);
        }
        let mappings = self.template.document.get("Mappings");
        match keys.iter().fold(mappings, |level, key| level?.get(scalar_text(key)?.as_ref())) {
            Some(found) => self.expansion.copy(found).map(Some),
            // A DefaultValue of AWS::NoValue has already been dropped from the options.
            None => Ok(options.map(|options| options["DefaultValue"].clone())),
        }
    }
}

/// An unknown that is as secret as anything that it was made from.
fn unknown_from(mut inputs: Value) -> Value {
    mark_unknowns(&mut inputs);
    Unknown::within(&inputs).unwrap_or(Unknown::Function).value()
}

/// Text that waits to be encoded cannot be joined to other text.
fn joinable(value: &Value) -> Option<std::borrow::Cow<'_, str>> {
    scalar_text(value).filter(|text| !text.starts_with(BASE64_OF))
}

fn join(separator: &str, parts: &[Value]) -> Option<String> {
    Some(parts.iter().map(joinable).collect::<Option<Vec<_>>>()?.join(separator))
}

fn split(separator: &str, text: &str) -> Option<Value> {
    (!separator.is_empty() && Unknown::in_text(text).is_none()).then(|| text.split(separator).collect())
}

fn base64(text: &str) -> Value {
    match text.contains('?') || Unknown::in_text(text).is_some() {
        true => Value::from(format!("{BASE64_OF}{text}")),
        false => Value::from(BASE64_STANDARD.encode(text)),
    }
}

fn whole_number(value: &Value) -> Option<usize> {
    as_number(value).filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as usize)
}

fn cidr(block: &str, count: &Value, host_bits: &Value) -> Option<Value> {
    let block: IpNet = block.parse().ok()?;
    let count = whole_number(count).filter(|count| *count <= MAX_CIDR_BLOCKS)?;
    let prefix = block.max_prefix_len().checked_sub(u8::try_from(whole_number(host_bits)?).ok()?)?;
    Some(block.subnets(prefix).ok()?.take(count).map(|subnet| subnet.to_string()).collect())
}
