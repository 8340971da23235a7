//! The `DRIFTFOLD_*` variables. A bad value or a misspelt name is never passed over.

use std::env;

use clap::CommandFactory;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use driftfold_aws::{TIMEOUT_VARIABLE, attempt_timeout};
use driftfold_masking::MaskKey;

use super::Arguments;

const PREFIX: &str = "DRIFTFOLD_";
const MAX_TYPOS: usize = 2;

/// Each option that has a variable, and that variable.
fn options_with_variables() -> Vec<(String, String)> {
    let command = Arguments::command();
    let pair = |arg: &clap::Arg| Some((format!("--{}", arg.get_long()?), arg.get_env()?.to_str()?.to_owned()));
    command.get_arguments().filter_map(pair).collect()
}

/// Our variables that are set, by name.
fn set_variables() -> impl Iterator<Item = (String, std::ffi::OsString)> {
    let named = env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value)));
    named.filter(|(name, _)| name.to_uppercase().starts_with(PREFIX))
}

/// What the parser of the options does not see, or would refuse without a name.
pub(super) fn validate() -> Result<(), clap::Error> {
    let refuse =
        |message: String| Err(clap::Error::raw(ErrorKind::InvalidValue, message + "; correct it or unset it\n"));
    if let Some((name, _)) = set_variables().find(|(_, value)| value.to_str().is_none()) {
        return refuse(format!("${name} is not UTF-8 text"));
    }
    attempt_timeout().map(drop).or_else(|problem| refuse(format!("${TIMEOUT_VARIABLE} is wrong: {problem}")))
}

/// clap blames the option, also for a value that came from its variable.
pub(super) fn with_variable_named(mut error: clap::Error) -> clap::Error {
    let text = |kind| error.get(kind).map(ToString::to_string);
    let (Some(arg), Some(value)) = (text(ContextKind::InvalidArg), text(ContextKind::InvalidValue)) else {
        return error;
    };
    let is_source = |(option, variable): &(String, String)| {
        arg.split(' ').next() == Some(option) && env::var(variable).is_ok_and(|set| set == value)
    };
    if let Some((_, variable)) = options_with_variables().into_iter().find(is_source) {
        error.insert(ContextKind::InvalidArg, ContextValue::String(format!("${variable}")));
    }
    error
}

/// A warning for each. Other programs may use our prefix, so only what resembles a variable or an option counts.
pub fn misspelt_variables() -> Vec<String> {
    let mut warnings: Vec<String> = set_variables().filter_map(|(name, _)| warning_for(&name)).collect();
    warnings.sort();
    warnings
}

fn warning_for(name: &str) -> Option<String> {
    let variables = options_with_variables().into_iter().map(|(_, variable)| variable);
    let known: Vec<String> = variables.chain([TIMEOUT_VARIABLE, MaskKey::VARIABLE].map(str::to_owned)).collect();
    if known.iter().any(|variable| variable == name) {
        return None;
    }
    let upper = name.to_uppercase();
    let is_near = |variable: &&String| {
        strsim::damerau_levenshtein(variable, &upper) <= MAX_TYPOS || variable.starts_with(&format!("{upper}_"))
    };
    if let Some(meant) = known.iter().find(is_near) {
        return Some(format!("${name} has no effect; did you mean ${meant}?"));
    }
    let option = upper.strip_prefix(PREFIX)?.to_lowercase().replace('_', "-");
    let is_option = Arguments::command().get_arguments().any(|arg| arg.get_long() == Some(&option));
    is_option.then(|| format!("${name} has no effect; pass --{option}"))
}
