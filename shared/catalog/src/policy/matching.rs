//! Compares two canonical policies. Elements that are wholly known pair up by value, in linear time.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashSet;

use driftfold_masking::{Sameness, SecretTable, is_masked, revealed_texts};
use driftfold_model::unknown::Unknown;
use driftfold_model::value::any_leaf;
use serde_json::Value;

/// Elements with unknown or masked parts have no key, and are tried against each other this often at most.
const MAX_TRIALS: usize = 1_000_000;

/// One comparison, and the work that it has done.
pub(super) struct Matcher<'v> {
    secret_table: &'v SecretTable,
    trials: Cell<usize>,
}

impl<'v> Matcher<'v> {
    pub fn new(secret_table: &'v SecretTable) -> Self {
        Self { secret_table, trials: Cell::new(0) }
    }

    pub fn values(&self, declared: &Value, live: &Value) -> Sameness {
        if let Some(unknown) = Unknown::whole(declared) {
            return Sameness::Unverifiable(unknown);
        }
        match (declared, live) {
            (Value::String(declared), Value::String(live)) => {
                revealed_texts(self.secret_table, declared, live, |_, _| Sameness::Different)
            }
            (Value::Array(declared), Value::Array(live)) => match (declared.as_slice(), live.as_slice()) {
                ([declared], [live]) => self.values(declared, live),
                (declared, live) => self.sets(declared, live, |_| false),
            },
            (Value::Object(declared), Value::Object(live))
                if live.keys().all(|name| declared.contains_key(name) || name == "Sid") =>
            {
                all(declared.iter().map(|(name, value)| self.values(value, live.get(name).unwrap_or(&Value::Null))))
            }
            _ => Sameness::from(declared == live),
        }
    }

    /// Each element that is not wholly known accounts for one live element at most. A live element that
    /// `is_optional` needs no declared one.
    pub fn sets(&self, declared: &[Value], live: &[Value], is_optional: impl Fn(&Value) -> bool) -> Sameness {
        let (unsettled, mut unexplained) = without_equals(declared, live);
        unexplained.retain(|element| !is_optional(element));
        if unsettled.is_empty() && unexplained.is_empty() {
            return Sameness::Same;
        }

        let (mut ours, mut theirs) = (Candidates::new(unsettled.clone()), Candidates::new(live.iter().collect()));
        let mut outcomes = Vec::with_capacity(unsettled.len());
        for element in unsettled {
            let found = theirs.seek(element, |live| self.trial(element, live));
            // An unknown element may stand for none.
            match found.or_else(|| self.values(element, &Value::Null)) {
                Sameness::Different => return Sameness::Different,
                outcome => outcomes.push(outcome),
            }
        }
        let is_surplus = |element: &&Value| ours.seek(element, |ours| self.trial(ours, element)) == Sameness::Different;
        if unexplained.len() > outcomes.len() || unexplained.iter().any(is_surplus) {
            return Sameness::Different;
        }
        all(outcomes)
    }

    fn trial(&self, declared: &Value, live: &Value) -> Sameness {
        if self.trials.get() >= MAX_TRIALS {
            return Sameness::Unverifiable(Unknown::Limit);
        }
        self.trials.set(self.trials.get() + 1);
        self.values(declared, live)
    }
}

/// The declared and the live elements that have no equal on the other side. A service may label a statement.
fn without_equals<'v>(declared: &'v [Value], live: &'v [Value]) -> (Vec<&'v Value>, Vec<&'v Value>) {
    let known: HashSet<&Value> = declared.iter().filter(|element| Unknown::within(element).is_none()).collect();
    let (mut settled, mut unexplained) = (HashSet::new(), Vec::new());
    for element in live {
        match [known.get(element), known.get(&*without_label(element))] {
            [None, None] => unexplained.push(element),
            equals => settled.extend(equals.into_iter().flatten().copied()),
        }
    }
    (declared.iter().filter(|element| !settled.contains(element)).collect(), unexplained)
}

fn without_label(statement: &Value) -> Cow<'_, Value> {
    let Some(fields) = statement.as_object().filter(|fields| fields.contains_key("Sid")) else {
        return Cow::Borrowed(statement);
    };
    Cow::Owned(fields.iter().filter(|(name, _)| *name != "Sid").map(|(name, it)| (name.clone(), it.clone())).collect())
}

/// The elements of one side that an element of the other may match, though the two are not equal.
struct Candidates<'v> {
    all: Vec<&'v Value>,
    inexact: Vec<&'v Value>,
    last_found: usize,
}

impl<'v> Candidates<'v> {
    fn new(all: Vec<&'v Value>) -> Self {
        let inexact = all.iter().copied().filter(|element| is_inexact(element)).collect();
        Self { all, inexact, last_found: 0 }
    }

    /// Starts at the last match, since AWS mostly keeps the order.
    fn seek(&mut self, element: &Value, trial: impl Fn(&Value) -> Sameness) -> Sameness {
        let pool = if is_inexact(element) { &self.all } else { &self.inexact };
        for index in (0..pool.len()).map(|step| (self.last_found + step) % pool.len()) {
            let outcome = trial(pool[index]);
            if outcome != Sameness::Different {
                self.last_found = index;
                return outcome;
            }
        }
        Sameness::Different
    }
}

/// Whether it can match a value that it does not equal. Unknowns are not ASCII, and AWS hides a password with stars.
fn is_inexact(element: &Value) -> bool {
    let is_inexact_text = |text: &str| !text.is_ascii() || is_masked(text) || text.contains("****");
    any_leaf(element, &mut |leaf| leaf.as_str().is_some_and(is_inexact_text))
}

pub(super) fn all(parts: impl IntoIterator<Item = Sameness>) -> Sameness {
    let mut whole = Sameness::Same;
    for part in parts {
        match part {
            Sameness::Different => return part,
            Sameness::Unverifiable(_) => whole = part,
            Sameness::Same => {}
        }
    }
    whole
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn compared(declared: &[Value], live: &[Value]) -> (Sameness, usize) {
        let secret_table = SecretTable::new(Default::default());
        let matcher = Matcher::new(&secret_table);
        (matcher.sets(declared, live, |_| false), matcher.trials.get())
    }

    fn grants(bucket: &str, count: usize) -> Vec<Value> {
        (0..count).map(|number| json!({ "Effect": "Allow", "Resource": [format!("{bucket}/{number}")] })).collect()
    }

    #[test]
    fn known_statements_need_no_trial_in_any_order() {
        let declared = grants("files", 5000);
        let mut live: Vec<Value> = declared.iter().rev().cloned().collect();
        live.iter_mut().enumerate().for_each(|(number, statement)| statement["Sid"] = number.to_string().into());
        assert_eq!(compared(&declared, &live), (Sameness::Same, 0));
        live[2500]["Resource"] = json!(["*"]);
        assert_eq!(compared(&declared, &live), (Sameness::Different, 0));
    }

    #[test]
    fn statements_with_unknowns_take_linear_work_while_their_order_is_kept() {
        let declared = grants(&Unknown::Attribute.mark().to_string(), 5000);
        let mut live = grants("files", 5000);
        let (outcome, trials) = compared(&declared, &live);
        assert_eq!((outcome, trials <= 4 * 5000), (Sameness::Unverifiable(Unknown::Attribute), true));
        live[4000]["Resource"] = json!(["*"]);
        assert_eq!(compared(&declared, &live).0, Sameness::Different);
    }

    #[test]
    fn past_the_limit_the_answer_is_unknown() {
        let declared = grants(&Unknown::Attribute.mark().to_string(), 20);
        let live: Vec<Value> = grants("files", 20).into_iter().rev().collect();
        let secret_table = SecretTable::new(Default::default());
        let matcher = Matcher { secret_table: &secret_table, trials: Cell::new(MAX_TRIALS - 50) };
        assert_eq!(matcher.sets(&declared, &live, |_| false), Sameness::Unverifiable(Unknown::Limit));
    }
}
