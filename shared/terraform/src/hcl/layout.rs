//! Builds HCL that is laid out as `terraform fmt` would have it. The library does the quoting and escaping.

use hcl_edit::expr::{
    Array, Expression, FuncArgs, FuncCall, Object, ObjectKey, ObjectValue, ObjectValueTerminator, Traversal,
    TraversalOperator,
};
use hcl_edit::structure::{Attribute, Block, Body};
use hcl_edit::{Decorate, Decorated, Ident, Number};

/// A list of scalars that is wider than this has one on each line.
const MAX_LIST_WIDTH: usize = 80;

pub(super) enum Term {
    Scalar(serde_json::Value),
    /// `var.password`.
    Reference(Vec<String>),
    List(Vec<Term>),
    Map(Vec<(String, Term)>),
    Json(Box<Term>),
}

#[derive(Default)]
pub(super) struct Section {
    pub kind: String,
    pub labels: Vec<String>,
    pub comments: Vec<String>,
    pub attributes: Vec<(String, Term)>,
    pub sections: Vec<Section>,
}

impl Section {
    pub fn new(kind: &str, labels: &[&str]) -> Self {
        Self { kind: kind.to_owned(), labels: labels.iter().map(|&it| it.to_owned()).collect(), ..Self::default() }
    }

    pub fn with(mut self, name: &str, term: Term) -> Self {
        self.attributes.push((name.to_owned(), term));
        self
    }

    fn block(&self, depth: usize, is_first: bool) -> Block {
        let mut block = Block::new(Ident::new_sanitized(&self.kind));
        block.labels = self.labels.iter().map(|label| label.as_str().into()).collect();
        let keys = self.attributes.iter().map(|(name, term)| (Decorated::new(Ident::new_sanitized(name)), term));
        for (key, value) in aligned(keys.collect(), |key| key.len(), depth + 1) {
            block.body.push(Attribute::new(key, value));
        }
        for section in &self.sections {
            block.body.push(section.block(depth + 1, block.body.is_empty()));
        }
        block.body.decor_mut().set_suffix(indent(depth));
        let comments = self.comments.iter().map(|text| format!("{}# {}\n", indent(depth), one_line(text)));
        let space = if is_first { "" } else { "\n" };
        block.decor_mut().set_prefix(format!("{space}{}{}", comments.collect::<String>(), indent(depth)));
        block
    }
}

pub(super) fn document(sections: &[Section]) -> String {
    let blocks = sections.iter().enumerate().map(|(index, section)| section.block(0, index == 0));
    blocks.collect::<Body>().to_string()
}

/// Nothing in a comment can end it.
pub(super) fn one_line(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}'), " ")
}

fn indent(depth: usize) -> String {
    "  ".repeat(depth)
}

/// The equals signs of neighbouring one-line values stand below each other.
fn aligned<K: Decorate>(pairs: Vec<(K, &Term)>, width: impl Fn(&K) -> usize, depth: usize) -> Vec<(K, Expression)> {
    let mut lines: Vec<_> =
        pairs.into_iter().map(|(key, term)| (key, term.expression(depth), term.is_tall())).collect();
    for run in lines.chunk_by_mut(|above, below| !above.2 && !below.2) {
        let widest = run.iter().map(|(key, ..)| width(key)).max().unwrap_or_default();
        for (key, ..) in run {
            let padding = " ".repeat(widest + 1 - width(key));
            key.decorate((indent(depth), padding));
        }
    }
    lines.into_iter().map(|(key, value, _)| (key, value)).collect()
}

impl Term {
    pub fn reference(names: &[&str]) -> Self {
        Self::Reference(names.iter().map(|&name| name.to_owned()).collect())
    }

    fn is_tall(&self) -> bool {
        match self {
            Self::Scalar(_) | Self::Reference(_) => false,
            Self::Map(entries) => !entries.is_empty(),
            Self::Json(inner) => inner.is_tall(),
            Self::List(terms) => {
                let width = |term: &Self| if let Self::Scalar(value) = term { value.to_string().len() + 2 } else { 0 };
                terms.iter().any(Self::is_tall)
                    || terms.len() > 1 && terms.iter().map(width).sum::<usize>() > MAX_LIST_WIDTH
            }
        }
    }

    fn expression(&self, depth: usize) -> Expression {
        use serde_json::Value;
        match self {
            Self::Scalar(Value::String(text)) => text.as_str().into(),
            Self::Scalar(Value::Bool(switch)) => (*switch).into(),
            Self::Scalar(Value::Number(number)) => {
                let whole = number.as_i64().map(Number::from).or(number.as_u64().map(Number::from));
                whole.or(number.as_f64().and_then(Number::from_f64)).map_or_else(Expression::null, Expression::from)
            }
            Self::Scalar(_) => Expression::null(),
            Self::Reference(names) => {
                let mut names = names.iter().map(Ident::new_sanitized);
                let root = Expression::from(names.next().unwrap_or_else(|| Ident::new_sanitized("")));
                let steps: Vec<_> = names.map(|name| Decorated::new(TraversalOperator::GetAttr(name.into()))).collect();
                if steps.is_empty() { root } else { Traversal::new(root, steps).into() }
            }
            Self::Json(inner) => {
                FuncCall::new(Ident::new_sanitized("jsonencode"), FuncArgs::from(vec![inner.expression(depth)])).into()
            }
            Self::List(terms) if self.is_tall() => {
                let on_its_line =
                    |term: &Self| term.expression(depth + 1).decorated((format!("\n{}", indent(depth + 1)), ""));
                let mut list: Array = terms.iter().map(on_its_line).collect();
                list.set_trailing_comma(true);
                list.set_trailing(format!("\n{}", indent(depth)));
                list.into()
            }
            Self::List(terms) => terms.iter().map(|term| term.expression(depth)).collect::<Array>().into(),
            Self::Map(entries) => map(entries, depth).into(),
        }
    }
}

fn map(entries: &[(String, Term)], depth: usize) -> Object {
    let key = |name: &str| match Ident::try_new(name) {
        // As bare keys, these would be taken for keywords.
        Ok(ident) if name.is_ascii() && !["for", "if", "in", "null", "true", "false"].contains(&name) => {
            ObjectKey::from(ident)
        }
        _ => ObjectKey::from(Expression::from(name)),
    };
    let width = |key: &ObjectKey| match key {
        ObjectKey::Ident(ident) => ident.len(),
        ObjectKey::Expression(text) => Expression::from(text.as_str().unwrap_or_default()).to_string().chars().count(),
    };
    let mut object = Object::new();
    for (mut key, value) in aligned(entries.iter().map(|(name, term)| (key(name), term)).collect(), width, depth + 1) {
        let mut value = ObjectValue::new(value);
        value.set_terminator(ObjectValueTerminator::Newline);
        if object.is_empty() {
            key.decor_mut().set_prefix(format!("\n{}", indent(depth + 1)));
        }
        object.insert(key, value);
    }
    object.set_trailing(if entries.is_empty() { String::new() } else { indent(depth) });
    object
}
