//! Reading one rule file.

use std::collections::BTreeMap;

use driftfold_model::text::{decode_up_to, line_at};
use toml::Spanned;

use crate::rules::{Origin, TypeRules};
use crate::validate;

const MAX_MIB: usize = 1;

#[derive(Debug, thiserror::Error)]
#[error("{file}: {problem}; correct the rule or remove it")]
pub struct RuleError {
    pub file: String,
    pub problem: String,
}

#[derive(Debug)]
pub struct RuleFile {
    types: BTreeMap<Spanned<String>, TypeRules>,
}

impl RuleFile {
    /// Reads a user's file, and checks it against the schemas.
    pub fn parse(name: &str, bytes: &[u8]) -> Result<Self, RuleError> {
        let text = decode_up_to(MAX_MIB, bytes)
            .map_err(|error| RuleError { file: name.to_owned(), problem: error.to_string() })?;
        Self::checked(name, &text, true)
    }

    pub(super) fn checked(name: &str, text: &str, is_users: bool) -> Result<Self, RuleError> {
        let file = Self::read(name, text, is_users)?;
        let mut problems: Vec<_> =
            file.types.iter().flat_map(|(kind, rules)| validate::problems(kind, rules, is_users)).collect();
        problems.sort();
        let located: Vec<_> = problems.iter().map(|(offset, problem)| on_line(text, *offset, problem)).collect();
        if located.is_empty() {
            Ok(file)
        } else {
            Err(RuleError { file: name.to_owned(), problem: located.join("; ") })
        }
    }

    pub(super) fn built_in(name: &str, text: &str) -> Result<Self, RuleError> {
        Self::read(name, text, false)
    }

    fn read(name: &str, text: &str, is_users: bool) -> Result<Self, RuleError> {
        let mut types: BTreeMap<Spanned<String>, TypeRules> = toml::from_str(text).map_err(|error| RuleError {
            file: name.to_owned(),
            problem: on_line(text, error.span().map_or(0, |span| span.start), error.message()),
        })?;
        for (kind, rules) in &mut types {
            let origin = |what: &str| Origin { name: format!("{name}: {kind} {what}").into(), is_users };
            for (path, clauses) in &mut rules.properties {
                let origin = origin(path.get_ref());
                clauses.0.iter_mut().for_each(|clause| clause.origin = origin.clone());
            }
            for contribution in rules.contributes.iter_mut().map(Spanned::get_mut) {
                contribution.origin = origin(&format!("contributes {}", contribution.property));
            }
            for inheritance in rules.inherits.iter_mut().map(Spanned::get_mut) {
                inheritance.origin = origin(&format!("inherits from {}", inheritance.from));
            }
        }
        Ok(Self { types })
    }

    pub(super) fn rules(&self, type_name: &str) -> Option<&TypeRules> {
        self.types.get(type_name)
    }

    pub fn type_names(&self) -> impl Iterator<Item = &str> {
        self.types.keys().map(|name| name.get_ref().as_str())
    }
}

fn on_line(text: &str, offset: usize, problem: &str) -> String {
    format!("line {}: {}", line_at(text.as_bytes(), offset), problem.trim().replace('\n', " "))
}
