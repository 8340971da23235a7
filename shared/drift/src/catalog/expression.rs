//! JSONata, the language of a schema's `propertyTransform` and of a rule's `expr` and `transform`.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;
use jsonata_core::ast::AstNode;
use jsonata_core::evaluator::{Context, Evaluator, EvaluatorError, EvaluatorOptions};
use jsonata_core::parser;
use jsonata_core::value::JValue;
use serde::Deserialize;
use serde_json::Value;

use crate::compare::policy;
use crate::snapshot::StackId;
use crate::unknown::Unknown;
use crate::value::{embedded_json, for_each_leaf, from_float, items, short_digest};

thread_local! {
    static PARSED: RefCell<HashMap<String, Option<AstNode>>> = RefCell::default();
}

pub(super) fn check_syntax(source: &str) -> Result<(), String> {
    parser::parse(source).map(drop).map_err(|error| format!("`{source}` is not valid JSONata: {error}"))
}

/// `None` when the expression fails or gives nothing.
pub(crate) fn evaluate(source: &str, input: &Value, variables: &[(&str, &Value)]) -> Option<Value> {
    try_evaluate(source, input, variables).ok().flatten()
}

/// A user's expression cannot run away with the check.
pub(crate) fn try_evaluate(source: &str, input: &Value, variables: &[(&str, &Value)]) -> Result<Option<Value>, String> {
    let mut context = Context::new();
    let mentions = |name: &str| source.split('$').skip(1).any(|rest| rest.starts_with(name));
    let converted = |value: &Value| JValue::deserialize(value).map_err(|error| error.to_string());
    for (name, value) in variables.iter().filter(|(name, _)| mentions(name)) {
        context.bind((*name).to_owned(), converted(value)?);
    }
    let limits = EvaluatorOptions {
        timeout_ms: Some(5000),
        max_stack_depth: Some(300),
        max_sequence_length: Some(100_000),
        ..EvaluatorOptions::default()
    };
    let mut evaluator = Evaluator::with_options(context, limits);
    for (name, function) in FUNCTIONS.into_iter().filter(|(name, _)| mentions(name)) {
        let call = move |arguments: &[JValue]| {
            let arguments: Vec<Value> = arguments.iter().map(Value::from).collect();
            Ok(function(&arguments).map_or(JValue::Undefined, JValue::from))
        };
        evaluator.register_fn(name, call).map_err(|error| failure(&error))?;
    }
    let reason = Rc::new(RefCell::new(None));
    if mentions("gap") {
        let reason = Rc::clone(&reason);
        let give_up = move |arguments: &[JValue]| {
            *reason.borrow_mut() = arguments.first().and_then(|text| Value::from(text).as_str().map(str::to_owned));
            Err(EvaluatorError::EvaluationError("gap".to_owned()))
        };
        evaluator.register_fn("gap", give_up).map_err(|error| failure(&error))?;
    }
    PARSED.with_borrow_mut(|parsed| {
        if !parsed.contains_key(source) {
            parsed.insert(source.to_owned(), parser::parse(source).ok());
        }
        let result =
            evaluator.evaluate(parsed.get(source).and_then(Option::as_ref).ok_or("syntax")?, &converted(input)?);
        let mut value = Value::from(&result.map_err(|error| reason.take().unwrap_or_else(|| failure(&error)))?);
        for_each_leaf(&mut value, &mut whole_if_it_is);
        Ok(Some(value).filter(|value| !value.is_null()))
    })
}

/// JSONata has only floats.
fn whole_if_it_is(leaf: &mut Value) {
    if let Some(number) = leaf.as_f64().filter(|_| leaf.is_f64()) {
        *leaf = from_float(number);
    }
}

/// With JSONata's code alone, as its text may hold data.
fn failure(error: &EvaluatorError) -> String {
    let is_code = |word: &&str| word.len() == 5 && word.bytes().skip(1).all(|byte| byte.is_ascii_digit());
    let text = error.to_string();
    let code = text.split([' ', ':']).take(5).find(is_code).or(text.split(':').next()).unwrap_or_default();
    format!("a rule's expression failed ({code})")
}

type Function = fn(&[Value]) -> Option<Value>;

const FUNCTIONS: [(&str, Function); 5] =
    [("addedByAws", added_by_aws), ("digest", digest), ("known", known), ("parse", parse), ("without", without)];

fn added_by_aws(arguments: &[Value]) -> Option<Value> {
    let [statement, stack] = arguments else { return None };
    let fact = |name: &str| Some(stack.get(name)?.as_str()?.to_owned());
    let stack = StackId { account: fact("account")?, region: fact("region")?, ..StackId::default() };
    Some(policy::is_added_by_aws(statement, &stack).into())
}

fn digest(arguments: &[Value]) -> Option<Value> {
    Some(short_digest(arguments.first()?.as_str()?, 64).into())
}

fn known(arguments: &[Value]) -> Option<Value> {
    Some(arguments.first().is_some_and(|value| !value.is_null() && Unknown::within(value).is_none()).into())
}

/// What is not JSON text is given back as it is.
fn parse(arguments: &[Value]) -> Option<Value> {
    let value = arguments.first().filter(|value| !value.is_null())?;
    Some(value.as_str().and_then(embedded_json).unwrap_or_else(|| value.clone()))
}

fn without(arguments: &[Value]) -> Option<Value> {
    let [Value::Object(fields), names] = arguments else { return None };
    let kept = fields.iter().filter(|(name, _)| !items(names).iter().any(|unwanted| unwanted == *name));
    Some(kept.map(|(name, field)| (name.clone(), field.clone())).collect())
}
