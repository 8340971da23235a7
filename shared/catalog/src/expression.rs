//! JSONata, the language of a schema's `propertyTransform` and of a rule's `expr` and `transform`.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use driftfold_model::value::{for_each_leaf, from_float};
use foldhash::HashMap;
use jsonata_core::ast::AstNode;
use jsonata_core::evaluator::{Context, Evaluator, EvaluatorError, EvaluatorOptions};
use jsonata_core::parser;
use jsonata_core::value::JValue;
use serde::Deserialize;
use serde::de::value::MapDeserializer;
use serde_json::Value;

use crate::functions::{self, Function};

thread_local! {
    static PARSED: RefCell<HashMap<String, Option<AstNode>>> = RefCell::default();
}

pub(super) fn check_syntax(source: &str) -> Result<(), String> {
    parser::parse(source).map(drop).map_err(|error| format!("`{source}` is not valid JSONata: {error}"))
}

/// `None` when the expression fails or gives nothing.
pub fn evaluate(source: &str, input: &Value, variables: &[(&str, &Value)]) -> Option<Value> {
    try_evaluate(source, input, variables).ok().flatten()
}

/// A user's expression cannot run away with the check.
pub fn try_evaluate(source: &str, input: &Value, variables: &[(&str, &Value)]) -> Result<Option<Value>, String> {
    let mut context = Context::new();
    let mentions = |name: &str| source.split('$').skip(1).any(|rest| rest.starts_with(name));
    for (name, value) in variables.iter().filter(|(name, _)| mentions(name)) {
        let is_used_whole = source.split('$').skip(1).any(|rest| rest.strip_prefix(name).is_some_and(is_no_path));
        context.bind((*name).to_owned(), converted(value, source, is_used_whole)?);
    }
    let limits = EvaluatorOptions {
        timeout_ms: Some(5000),
        max_stack_depth: Some(300),
        max_sequence_length: Some(100_000),
        ..EvaluatorOptions::default()
    };
    let mut evaluator = Evaluator::with_options(context, limits);
    let reason = Rc::new(RefCell::new(None));
    for (name, function) in functions_named_in(source) {
        let reason = Rc::clone(&reason);
        let call = move |arguments: &[JValue]| match function(arguments.iter().map(to_json).collect()) {
            Ok(Value::Null) => Ok(JValue::Undefined),
            Ok(result) => Ok(JValue::from(result)),
            Err(why) => {
                *reason.borrow_mut() = Some(why);
                Err(EvaluatorError::EvaluationError("gap".to_owned()))
            }
        };
        evaluator.register_fn(name, call).map_err(|error| failure(&error))?;
    }
    PARSED.with_borrow_mut(|parsed| {
        if !parsed.contains_key(source) {
            parsed.insert(source.to_owned(), parser::parse(source).ok());
        }
        let program = parsed.get(source).and_then(Option::as_ref).ok_or("syntax")?;
        let result = evaluator.evaluate(program, &converted(input, source, may_use_context(source))?);
        let value = to_json(&result.map_err(|error| reason.take().unwrap_or_else(|| failure(&error)))?);
        Ok(Some(value).filter(|value| !value.is_null()))
    })
}

/// Most expressions name a field or two of a large object, and to convert the rest would take most of their time.
fn converted(value: &Value, source: &str, is_used_whole: bool) -> Result<JValue, String> {
    let converted = match value {
        Value::Object(fields) if !is_used_whole && !source.contains(['*', '%', '|', '\\']) => {
            let named = fields.iter().filter(|(name, _)| source.contains(*name));
            JValue::deserialize(MapDeserializer::new(named.map(|(name, field)| (name.as_str(), field))))
        }
        whole => JValue::deserialize(whole),
    };
    converted.map_err(|error| error.to_string())
}

/// Whether what follows a variable is anything but `.Name`.
fn is_no_path(rest: &str) -> bool {
    !rest.strip_prefix('.').is_some_and(|name| name.starts_with(|c: char| c.is_ascii_uppercase()))
}

/// The input is `$` or `$$`, and some functions take it in place of an argument that is left out.
fn may_use_context(source: &str) -> bool {
    const TAKE_AN_OBJECT: [&str; 4] = ["each", "eval", "lookup", "sift"];
    let is_context = |rest: &str| {
        !rest.starts_with(|c: char| c.is_ascii_alphabetic()) || TAKE_AN_OBJECT.iter().any(|it| rest.starts_with(it))
    };
    let is_empty_call = |rest: &str| rest.trim_start().starts_with(')');
    source.split('$').skip(1).any(is_context) || source.split('(').skip(1).any(is_empty_call)
}

fn functions_named_in(source: &str) -> BTreeMap<&str, &'static Function> {
    let names =
        source.split('$').skip(1).filter_map(|rest| rest.split(|c: char| !c.is_alphanumeric() && c != '_').next());
    names.filter_map(|name| Some((name, functions::find(name)?))).collect()
}

/// JSONata has only floats, so whole numbers are made whole again.
fn to_json(value: &JValue) -> Value {
    let mut value = Value::from(value);
    for_each_leaf(&mut value, &mut |leaf| {
        if let Some(number) = leaf.as_f64().filter(|_| leaf.is_f64()) {
            *leaf = from_float(number);
        }
    });
    value
}

/// With JSONata's code alone, as its text may hold data.
fn failure(error: &EvaluatorError) -> String {
    let is_code = |word: &&str| word.len() == 5 && word.bytes().skip(1).all(|byte| byte.is_ascii_digit());
    let text = error.to_string();
    let code = text.split([' ', ':']).take(5).find(is_code).or(text.split(':').next()).unwrap_or_default();
    format!("a rule's expression failed ({code})")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn an_expression_sees_fields_that_it_does_not_name() {
        let object = json!({ "Alpha": 1, "Beta": 2 });
        for source in [
            "$count($keys($))",
            "$count($keys($$))",
            "$count(*)",
            "$count($keys($it))",
            "$count($it.*)",
            "$it.$count($keys($))",
            "$lookup($it, 'Be' & 'ta')",
            "$it.Beta",
            "Beta",
        ] {
            assert_eq!(evaluate(source, &object, &[("it", &object)]), Some(json!(2)), "{source}");
        }
    }
}
