//! Decides whether a value that the template does not declare is harmless.

use std::borrow::Cow;
use std::sync::Arc;

use driftfold_catalog::{Clause, Pattern, common, evaluate, reference};
use driftfold_masking::Sameness;
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{as_number, as_switch, embedded_json, is_empty, items, same_scalar, scalar_text};
use driftfold_model::{Severity, Tier};
use serde_json::Value;

use super::generated;
use super::ownership::{self, Ownership};
use super::severity::Assessment;
use super::walk::agrees_fully;
use crate::compare;
use crate::node::effect::EffectKind;
use crate::node::layout::{Layout, is_tag_property};
use crate::node::{Basis, DiffNode, Prefer};

#[derive(Clone, Debug)]
pub struct Fold {
    /// `AtDefault` or `Generated`.
    pub tier: Tier,
    pub rule: Arc<str>,
    pub note: Option<String>,
    /// Whether a baseline holds the value still.
    pub is_watched: bool,
    /// The value says the same as its absence, so it is no change when it appears.
    pub is_default: bool,
}

impl Fold {
    fn new(tier: Tier, rule: impl Into<Arc<str>>) -> Self {
        Self { tier, rule: rule.into(), note: None, is_watched: true, is_default: tier == Tier::AtDefault }
    }

    pub fn unwatched(rule: &Arc<str>, note: String) -> Self {
        Self { tier: Tier::Generated, rule: Arc::clone(rule), note: Some(note), is_watched: false, is_default: false }
    }
}

pub enum Folding {
    /// The same as no value at all.
    Empty,
    Folded(Fold),
    Unverifiable(Unknown),
    Unexplained,
}

pub fn fold(node: &DiffNode) -> Folding {
    match by_rules(node) {
        // It has come since the read that it is held against, so AWS did not pick it at creation.
        Folding::Folded(Fold { is_watched: true, is_default: false, .. })
            if node.basis == Basis::Record && node.declared.is_none() && node.rules.is_expected() =>
        {
            Folding::Unexplained
        }
        folding => folding,
    }
}

fn by_rules(node: &DiffNode) -> Folding {
    let Some(live) = node.live else { return Folding::Empty };
    match ownership::of(node) {
        Some(Ownership::Within(fold)) => return Folding::Folded(fold),
        Some(Ownership::Outside) => return Folding::Unexplained,
        None => {}
    }
    if let Some(fold) = inherited(node) {
        return Folding::Folded(fold);
    }
    if node.lacks_a_setting() {
        return Folding::Unverifiable(Unknown::Lookup);
    }
    // The first built-in clause that applies has the last word. A user's clause can only add to what is folded.
    for clause in node.rules.own_clauses().filter(|clause| clause.expects() && node.satisfies(clause.when.as_ref())) {
        match by_clause(node, live, clause) {
            Folding::Unexplained if clause.origin.is_users => {}
            Folding::Unexplained if is_empty(live) && !(live.is_array() && clause.default.is_some()) => {
                return Folding::Empty;
            }
            decided => return decided,
        }
    }
    if is_empty(live) && !node.is_tag() {
        return Folding::Empty;
    }
    without_own_rule(node, live)
}

fn inherited(node: &DiffNode) -> Option<Fold> {
    node.subject.effects.iter().find_map(|effect| match &effect.kind {
        EffectKind::Inherited(value) if node.is_at(&effect.property) && equals(node, value) => {
            Some(Fold::unwatched(&effect.rule, format!("inherited from {}", effect.by)))
        }
        _ => None,
    })
}

fn equals(node: &DiffNode, expected: &Value) -> bool {
    node.live == Some(expected) || agrees_fully(&node.against(expected, Basis::Rule))
}

/// What AWS has here when nothing is declared, where that is known well enough to be written.
pub(crate) fn default_of(node: &DiffNode) -> Option<Value> {
    let applies = |clause: &&Clause| clause.expects() && node.satisfies(clause.when.as_ref());
    if let Some(clause) = node.rules.own_clauses().filter(|clause| !clause.origin.is_users).find(applies) {
        return defaults(node, clause).next().filter(|_| !clause.is_assumed()).map(Cow::into_owned);
    }
    // A default that was found in prose may be a stray word.
    let documented = node.rules.shape().and_then(|shape| match shape.documented.as_slice() {
        [only] if shape.is_enum || only.is_number() || only.is_boolean() => Some(only),
        _ => None,
    });
    let by_name = || node.rules.common_clauses().filter(applies).find_map(|clause| clause.default.as_ref());
    node.rules.schema_default().or(documented).or_else(by_name).cloned()
}

/// As [`default_of`], or else the defaults of an object's parts.
pub fn expected_at(node: &DiffNode) -> Option<Value> {
    let names = node.rules.shape().into_iter().flat_map(|shape| shape.properties.keys());
    let parts = || names.filter_map(|name| Some((name.clone(), default_of(&node.key(name))?))).collect();
    default_of(node).or_else(|| Some(parts()).filter(|parts| !is_empty(parts)))
}

fn defaults<'c>(node: &DiffNode, clause: &'c Clause) -> impl Iterator<Item = Cow<'c, Value>> {
    let derived = |source: &String| {
        let subject = node.subject;
        let parent = node.parent().and_then(|parent| parent.live).unwrap_or(&Value::Null);
        let stack = if source.contains("$stack") { subject.stack_variable() } else { Value::Null };
        let variables = [("declared", subject.declared), ("parent", parent), ("stack", &stack)];
        evaluate(source, subject.live, &variables).map(Cow::Owned)
    };
    let stated = clause.default.iter().chain(&clause.one_of).filter_map(|value| node.fill(value, Prefer::Live));
    stated.chain(clause.expr.iter().filter_map(derived))
}

fn by_clause(node: &DiffNode, live: &Value, clause: &Clause) -> Folding {
    let is_only_generated = clause.generated == Some(true) && clause.pattern.is_none();
    let is_default = defaults(node, clause).any(|default| equals(node, &default));
    let fits_pattern = || clause.pattern.as_ref().is_some_and(|pattern| fits(node, live, pattern));
    let managed =
        clause.managed_key.as_deref().map_or(Sameness::Different, |alias| compare::is_key_behind(node, alias, live));
    if let Some(name) = clause.lookup.as_deref().filter(|_| !is_default && !is_empty(live)) {
        return if clause.pattern.is_none() || fits_pattern() {
            by_lookup(node, live, name, clause)
        } else {
            Folding::Unexplained
        };
    }
    let tier = match managed {
        _ if is_default => Tier::AtDefault,
        Sameness::Same => Tier::AtDefault,
        _ if is_empty(live) => return Folding::Unexplained,
        _ if is_only_generated => Tier::Generated,
        _ if fits_pattern() => {
            if clause.generated == Some(true) {
                Tier::Generated
            } else {
                Tier::AtDefault
            }
        }
        Sameness::Unverifiable(unknown) => return Folding::Unverifiable(unknown),
        Sameness::Different => return Folding::Unexplained,
    };
    let fold = Fold::new(tier, Arc::clone(&clause.origin.name));
    Folding::Folded(Fold { is_default: fold.is_default && !clause.is_assumed(), ..fold })
}

/// The default is whatever the account has, such as its default security groups.
fn by_lookup(node: &DiffNode, live: &Value, name: &str, clause: &Clause) -> Folding {
    let Some(found) = node.look_up(&format!("Account.{name}"), Prefer::Live) else {
        return Folding::Unverifiable(Unknown::Lookup);
    };
    match items(live).iter().all(|item| items(&found).iter().any(|known| same_scalar(known, item))) {
        true => Folding::Folded(Fold::new(Tier::AtDefault, Arc::clone(&clause.origin.name))),
        false => Folding::Unexplained,
    }
}

/// For a list, each item must fit.
fn fits(node: &DiffNode, live: &Value, pattern: &Pattern) -> bool {
    let Some(texts) = items(live).iter().map(scalar_text).collect::<Option<Vec<_>>>() else { return false };
    if !pattern.text.contains("${") {
        return pattern.regex().is_some_and(|regex| texts.iter().all(|text| regex.is_match(text)));
    }
    let look_up = |name: &str| node.look_up(name, Prefer::Live).map(|value| value.into_owned());
    let escaped = |inside: &str| Some(regex::escape(&scalar_text(&reference::placeholder(inside, &look_up)?)?));
    reference::fill_text(&pattern.text, escaped).is_some_and(|filled| Pattern::matches_filled(&filled, &texts))
}

fn without_own_rule(node: &DiffNode, live: &Value) -> Folding {
    let at_default = |rule: &str| Folding::Folded(Fold::new(Tier::AtDefault, rule));
    // A tag or an environment variable is someone's choice, whatever its value.
    if node.is_tag() || is_tag_property(node) || node.rules.is_secret_by_rule() && node.rules.is_free_form() {
        return Folding::Unexplained;
    }
    let documented = node.rules.shape().map_or(&[][..], |shape| &shape.documented);
    if node.rules.schema_default().is_some_and(|default| equals(node, default)) {
        return at_default("schema default");
    }
    if documented.iter().any(|default| equals(node, default)) {
        return at_default("documented default");
    }
    let mut has_default = node.rules.schema_default().is_some() || !documented.is_empty();
    for clause in node.rules.common_clauses().filter(|clause| clause.expects() && node.satisfies(clause.when.as_ref()))
    {
        match by_clause(node, live, clause) {
            // What a name suggests gives way to what is known of this very property.
            Folding::Folded(fold) if has_default && fold.tier == Tier::AtDefault && as_switch(live).is_some() => {}
            Folding::Unexplained => {
                has_default |= clause.default.is_some() || !clause.one_of.is_empty() || clause.generated == Some(false)
            }
            decided => return decided,
        }
    }
    let parsed = live.as_str().and_then(embedded_json);
    let by_content = match parsed.as_ref().unwrap_or(live) {
        inner if inner.is_object() || inner.is_array() => {
            by_parts(&DiffNode { live: Some(inner), ..node.clone() }, inner)
        }
        // A switch that was turned on and off again reads `false`. A number may be a limit that was not there before.
        scalar if !has_default && is_unset(scalar) => Folding::Folded(Fold {
            is_default: as_number(scalar).is_none(),
            ..Fold::new(Tier::AtDefault, "off or unset")
        }),
        // Anyone can give a policy the name of its role, so no grant is folded on a guess.
        scalar => generated::rule_for(node, scalar)
            .filter(|_| Assessment::of(&DiffNode { declared: None, ..node.clone() }).severity() < Severity::High)
            .map_or(Folding::Unexplained, |rule| Folding::Folded(Fold::new(Tier::Generated, rule))),
    };
    match by_content {
        // Nobody can change it after creation, so with no default to hold it to, AWS chose it.
        Folding::Unexplained if node.rules.is_create_only() && !has_default && !node.rules.has_rules_inside() => {
            Folding::Folded(Fold::new(Tier::Generated, "set at creation"))
        }
        folding => folding,
    }
}

pub(crate) fn is_off(value: &Value) -> bool {
    as_switch(value) == Some(false) || is_word(value, &common().off_words) || value.as_f64() == Some(0.0)
}

fn is_unset(value: &Value) -> bool {
    is_off(value) || is_word(value, &common().unset_words) || matches!(as_number(value), Some(0.0 | -1.0))
}

fn is_word(value: &Value, words: &[String]) -> bool {
    value.as_str().is_some_and(|text| words.iter().any(|word| word.eq_ignore_ascii_case(text)))
}

/// An object or list is harmless when each of its parts is.
fn by_parts(node: &DiffNode, live: &Value) -> Folding {
    let mut parts: Vec<Folding> = Vec::new();
    match live {
        Value::Object(fields) => parts.extend(fields.keys().map(|name| fold(&node.key(name)))),
        list => {
            let layout = Layout::of(node);
            for (index, element) in items(list).iter().enumerate() {
                let identity = layout.identity(element);
                let step = layout.step(None, Some(index), identity.as_deref());
                parts.push(fold(&node.child(step, None, Some(layout.content(element, identity.as_deref())))));
            }
        }
    }
    let weight = |part: &Folding| match part {
        Folding::Empty => 0,
        Folding::Folded(fold) if fold.is_default => 1,
        Folding::Folded(fold) if !fold.is_watched => 2,
        Folding::Folded(fold) if fold.tier == Tier::AtDefault => 3,
        Folding::Folded(_) => 4,
        Folding::Unverifiable(_) => 5,
        Folding::Unexplained => 6,
    };
    match parts.into_iter().max_by_key(weight) {
        // AWS may bring an object along with a value that it moves by itself.
        Some(Folding::Folded(fold)) => Folding::Folded(Fold {
            is_watched: true,
            is_default: fold.is_default || !fold.is_watched,
            note: None,
            ..fold
        }),
        other => other.unwrap_or(Folding::Empty),
    }
}
