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
use crate::node::{Basis, Place, Prefer};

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
    Loud,
}

pub fn fold(place: &Place) -> Folding {
    match by_rules(place) {
        // It has come since the read that it is held against, so AWS did not pick it at creation.
        Folding::Folded(Fold { is_watched: true, is_default: false, .. })
            if place.basis == Basis::Record && place.declared.is_none() && place.rules.is_expected() =>
        {
            Folding::Loud
        }
        folding => folding,
    }
}

fn by_rules(place: &Place) -> Folding {
    let Some(live) = place.live else { return Folding::Empty };
    match ownership::of(place) {
        Some(Ownership::Within(fold)) => return Folding::Folded(fold),
        Some(Ownership::Outside) => return Folding::Loud,
        None => {}
    }
    if let Some(fold) = inherited(place) {
        return Folding::Folded(fold);
    }
    if place.lacks_a_setting() {
        return Folding::Unverifiable(Unknown::Lookup);
    }
    // The first built-in clause that applies has the last word. A user's clause can only add to what is folded.
    for clause in place.rules.own_clauses().filter(|clause| clause.expects() && place.satisfies(clause.when.as_ref())) {
        match by_clause(place, live, clause) {
            Folding::Loud if clause.origin.is_users => {}
            Folding::Loud if is_empty(live) && !(live.is_array() && clause.default.is_some()) => return Folding::Empty,
            decided => return decided,
        }
    }
    if is_empty(live) && !place.is_tag() {
        return Folding::Empty;
    }
    without_own_rule(place, live)
}

fn inherited(place: &Place) -> Option<Fold> {
    place.subject.effects.iter().find_map(|effect| match &effect.kind {
        EffectKind::Inherited(value) if place.is_at(&effect.property) && equals(place, value) => {
            Some(Fold::unwatched(&effect.rule, format!("inherited from {}", effect.by)))
        }
        _ => None,
    })
}

fn equals(place: &Place, expected: &Value) -> bool {
    agrees_fully(&place.against(expected, Basis::Rule))
}

/// What AWS has here when nothing is declared, where that is known well enough to be written.
pub(crate) fn default_of(place: &Place) -> Option<Value> {
    let applies = |clause: &&Clause| clause.expects() && place.satisfies(clause.when.as_ref());
    if let Some(clause) = place.rules.own_clauses().filter(|clause| !clause.origin.is_users).find(applies) {
        return defaults(place, clause).next().filter(|_| !clause.is_assumed()).map(Cow::into_owned);
    }
    // A default that was found in prose may be a stray word.
    let documented = place.rules.shape().and_then(|shape| match shape.documented.as_slice() {
        [only] if shape.is_enum || only.is_number() || only.is_boolean() => Some(only),
        _ => None,
    });
    let by_name = || place.rules.common_clauses().filter(applies).find_map(|clause| clause.default.as_ref());
    place.rules.schema_default().or(documented).or_else(by_name).cloned()
}

/// As [`default_of`], or else the defaults of an object's parts.
pub fn expected_at(place: &Place) -> Option<Value> {
    let names = place.rules.shape().into_iter().flat_map(|shape| shape.properties.keys());
    let parts = || names.filter_map(|name| Some((name.clone(), default_of(&place.key(name))?))).collect();
    default_of(place).or_else(|| Some(parts()).filter(|parts| !is_empty(parts)))
}

fn defaults<'c>(place: &Place, clause: &'c Clause) -> impl Iterator<Item = Cow<'c, Value>> {
    let derived = |source: &String| {
        let subject = place.subject;
        let parent = place.parent().and_then(|parent| parent.live).unwrap_or(&Value::Null);
        let stack = if source.contains("$stack") { subject.stack_variable() } else { Value::Null };
        let variables = [("declared", subject.declared), ("parent", parent), ("stack", &stack)];
        evaluate(source, subject.live, &variables).map(Cow::Owned)
    };
    let stated = clause.default.iter().chain(&clause.one_of).filter_map(|value| place.fill(value, Prefer::Live));
    stated.chain(clause.expr.iter().filter_map(derived))
}

fn by_clause(place: &Place, live: &Value, clause: &Clause) -> Folding {
    let is_only_generated = clause.generated == Some(true) && clause.pattern.is_none();
    let is_default = defaults(place, clause).any(|default| equals(place, &default));
    let fits_pattern = || clause.pattern.as_ref().is_some_and(|pattern| fits(place, live, pattern));
    let managed =
        clause.managed_key.as_deref().map_or(Sameness::Different, |alias| compare::is_key_behind(place, alias, live));
    if let Some(name) = clause.lookup.as_deref().filter(|_| !is_default && !is_empty(live)) {
        return if clause.pattern.is_none() || fits_pattern() {
            by_lookup(place, live, name, clause)
        } else {
            Folding::Loud
        };
    }
    let tier = match managed {
        _ if is_default => Tier::AtDefault,
        Sameness::Same => Tier::AtDefault,
        _ if is_empty(live) => return Folding::Loud,
        _ if is_only_generated => Tier::Generated,
        _ if fits_pattern() => {
            if clause.generated == Some(true) {
                Tier::Generated
            } else {
                Tier::AtDefault
            }
        }
        Sameness::Unverifiable(unknown) => return Folding::Unverifiable(unknown),
        Sameness::Different => return Folding::Loud,
    };
    let fold = Fold::new(tier, Arc::clone(&clause.origin.name));
    Folding::Folded(Fold { is_default: fold.is_default && !clause.is_assumed(), ..fold })
}

/// The default is whatever the account has, such as its default security groups.
fn by_lookup(place: &Place, live: &Value, name: &str, clause: &Clause) -> Folding {
    let Some(found) = place.look_up(&format!("Account.{name}"), Prefer::Live) else {
        return Folding::Unverifiable(Unknown::Lookup);
    };
    match items(live).iter().all(|item| items(&found).iter().any(|known| same_scalar(known, item))) {
        true => Folding::Folded(Fold::new(Tier::AtDefault, Arc::clone(&clause.origin.name))),
        false => Folding::Loud,
    }
}

/// For a list, each item must fit.
fn fits(place: &Place, live: &Value, pattern: &Pattern) -> bool {
    let Some(texts) = items(live).iter().map(scalar_text).collect::<Option<Vec<_>>>() else { return false };
    if !pattern.text.contains("${") {
        return pattern.regex().is_some_and(|regex| texts.iter().all(|text| regex.is_match(text)));
    }
    let look_up = |name: &str| place.look_up(name, Prefer::Live).map(|value| value.into_owned());
    let escaped = |inside: &str| Some(regex::escape(&scalar_text(&reference::placeholder(inside, &look_up)?)?));
    reference::fill_text(&pattern.text, escaped).is_some_and(|filled| Pattern::matches_once(&filled, &texts))
}

fn without_own_rule(place: &Place, live: &Value) -> Folding {
    let at_default = |rule: &str| Folding::Folded(Fold::new(Tier::AtDefault, rule));
    // A tag or an environment variable is someone's choice, whatever its value.
    if place.is_tag() || is_tag_property(place) || place.rules.is_secret_by_rule() && place.rules.is_free_form() {
        return Folding::Loud;
    }
    let documented = place.rules.shape().map_or(&[][..], |shape| &shape.documented);
    if place.rules.schema_default().is_some_and(|default| equals(place, default)) {
        return at_default("schema default");
    }
    if documented.iter().any(|default| equals(place, default)) {
        return at_default("documented default");
    }
    let mut has_default = place.rules.schema_default().is_some() || !documented.is_empty();
    for clause in
        place.rules.common_clauses().filter(|clause| clause.expects() && place.satisfies(clause.when.as_ref()))
    {
        match by_clause(place, live, clause) {
            // What a name suggests gives way to what is known of this very property.
            Folding::Folded(fold) if has_default && fold.tier == Tier::AtDefault && as_switch(live).is_some() => {}
            Folding::Loud => {
                has_default |= clause.default.is_some() || !clause.one_of.is_empty() || clause.generated == Some(false)
            }
            decided => return decided,
        }
    }
    let parsed = live.as_str().and_then(embedded_json);
    let by_content = match parsed.as_ref().unwrap_or(live) {
        inner if inner.is_object() || inner.is_array() => {
            by_parts(&Place { live: Some(inner), ..place.clone() }, inner)
        }
        // A switch that was turned on and off again reads `false`. A number may be a limit that was not there before.
        scalar if !has_default && is_unset(scalar) => Folding::Folded(Fold {
            is_default: as_number(scalar).is_none(),
            ..Fold::new(Tier::AtDefault, "off or unset")
        }),
        // Anyone can give a policy the name of its role, so no grant is folded on a guess.
        scalar => generated::rule_for(place, scalar)
            .filter(|_| Assessment::of(&Place { declared: None, ..place.clone() }).severity() < Severity::High)
            .map_or(Folding::Loud, |rule| Folding::Folded(Fold::new(Tier::Generated, rule))),
    };
    match by_content {
        // Nobody can change it after creation, so with no default to hold it to, AWS chose it.
        Folding::Loud if place.rules.is_create_only() && !has_default && !place.rules.has_rules_inside() => {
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
fn by_parts(place: &Place, live: &Value) -> Folding {
    let mut parts: Vec<Folding> = Vec::new();
    match live {
        Value::Object(fields) => parts.extend(fields.keys().map(|name| fold(&place.key(name)))),
        list => {
            let layout = Layout::of(place);
            for (index, element) in items(list).iter().enumerate() {
                let identity = layout.identity(element);
                let step = layout.step(None, Some(index), identity.as_deref());
                parts.push(fold(&place.child(step, None, Some(layout.content(element, identity.as_deref())))));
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
        Folding::Loud => 6,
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
