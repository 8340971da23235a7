//! Where an entry and its live resource differ. The engine that judges stacks says which differences count.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashSet};

use driftfold_catalog::Catalog;
use driftfold_catalog::reading::Scope;
use driftfold_drift::StandaloneResource;
use driftfold_drift::diff::fingerprint::{fingerprint, value_hash};
use driftfold_masking::{MaskKey, holds_unreadable_mask, is_masked};
use driftfold_model::unknown::Unknown;
use driftfold_model::value::{any_leaf, for_each_leaf, items};
use driftfold_model::{Finding, Severity, StackId, Tier};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::sides::{Entry, Live};
use crate::mapping::{Attribute, Holder, TAGS, is_zero, named};

const ALL_TAGS: &str = "tags_all";

/// Of a set, only the elements that the other side lacks are given.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub path: String,
    pub state: Value,
    pub live: Value,
    pub severity: Severity,
    /// Of all that differs on the live side, for an ignore rule.
    #[serde(skip)]
    pub(super) fingerprint: String,
}

#[derive(Default)]
pub(super) struct Compared {
    pub differences: Vec<Difference>,
    /// The attributes that have a value, and could not be compared.
    pub unknown: Vec<String>,
    /// Those of them that it is a gap not to have compared. A secret is left out on purpose.
    pub limits: BTreeMap<Limit, Vec<String>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Limit {
    Clamped,
    OutOfReach,
    TooLarge,
    Expression,
    MaskKey,
}

impl Limit {
    pub fn reason(self) -> &'static str {
        match self {
            Self::Clamped => {
                "the stored state has only part of it; upload the state again, from Terraform 0.12 or later"
            }
            Self::OutOfReach => "part of it lies deeper than the mapping reaches",
            Self::TooLarge => "it is too large to compare",
            Self::MaskKey => "the mask key is missing; set $DRIFTFOLD_MASK_KEY to the key of this store",
            Self::Expression => "an expression of its mapping failed",
        }
    }
}

impl Compared {
    fn add_gap(&mut self, name: &str, limit: Limit) {
        if !self.unknown.iter().any(|known| known == name) {
            self.unknown.push(name.to_owned());
        }
        self.limits.entry(limit).or_default().push(name.to_owned());
    }
}

enum Verdict {
    Same,
    Unknown,
    TooLarge,
    Differs(Drift),
}

#[derive(Clone)]
struct Drift {
    severity: Severity,
    is_secret: bool,
    /// `None` where the mapping alone calls it drift.
    fingerprint: Option<String>,
}

/// One attribute of one resource.
struct AttributeComparison<'a> {
    subject: Live<'a>,
    place: &'a StackId,
    catalog: &'a Catalog,
    attribute: &'a Attribute,
    live: Option<Value>,
}

/// A place within an attribute's value: a JSON pointer, its name for people, and its form unless it is a map's entry.
type Spot<'a> = (Vec<&'a str>, String, Option<&'a Attribute>);

/// `left_out` names the attributes that other resources manage.
pub(super) fn compare(subject: Live, entry: &Entry, place: &StackId, catalog: &Catalog, left_out: &[&str]) -> Compared {
    let mut compared = Compared::default();
    for attribute in subject.mapping.attributes.iter().filter(|it| !left_out.contains(&it.name.as_str())) {
        let (name, live) = (&attribute.name, subject.view.attributes.get(&attribute.name));
        let is_among = |names: &BTreeSet<String>| names.contains(name) || name == TAGS && names.contains(ALL_TAGS);
        if is_among(&entry.instance.redacted) || subject.view.uncompared.contains(name) {
            compared.unknown.extend(live.map(|_| name.clone()));
            continue;
        }
        if is_among(&entry.instance.clamped) && attribute.is_compared() {
            compared.add_gap(name, Limit::Clamped);
            continue;
        }
        // An older provider did not know the attribute.
        let Some(stated) = stated(entry, attribute).filter(|_| attribute.is_compared()) else { continue };
        if live.into_iter().chain([&*stated]).any(holds_unreadable_mask) {
            compared.add_gap(name, Limit::MaskKey);
            continue;
        }
        if live == Some(&stated) || live.is_none() && is_zero(&stated) && !attribute.is_marker {
            continue;
        }
        let sides = [Some(&*stated), live].map(|side| prepared(attribute, side, live, place));
        let [Ok(state), Ok(live)] = sides else {
            compared.add_gap(name, Limit::Expression);
            continue;
        };
        let case = AttributeComparison { subject, place, catalog, attribute, live };
        match case.judge(state.as_ref()) {
            Verdict::Same => {}
            Verdict::Unknown => compared.unknown.push(name.clone()),
            Verdict::TooLarge => compared.add_gap(name, Limit::TooLarge),
            Verdict::Differs(drift) => compared.differences.extend(case.narrowed(state.as_ref(), drift)),
        }
    }
    for name in subject.mapping.out_of_reach(&entry.attributes).union(&subject.view.out_of_reach) {
        compared.add_gap(name, Limit::OutOfReach);
    }
    compared
}

/// The provider's default tags are only in `tags_all`.
fn stated<'e>(entry: &'e Entry, attribute: &Attribute) -> Option<Cow<'e, Value>> {
    let own = named(&entry.attributes, &attribute.name);
    let Some(Value::Object(all)) = entry.attributes.get(ALL_TAGS).filter(|_| attribute.name == TAGS) else {
        return own.map(Cow::Borrowed);
    };
    let tags = own.and_then(Value::as_object).into_iter().flatten().chain(all);
    let tags = tags.map(|(key, value)| (key.as_str(), value)).chain(entry.separate_tags.iter().copied());
    Some(Cow::Owned(tags.map(|(key, value)| (key, value.clone())).collect()))
}

fn prepared(
    attribute: &Attribute,
    value: Option<&Value>,
    live: Option<&Value>,
    place: &StackId,
) -> Result<Option<Value>, ()> {
    let mut value = value.and_then(|value| attribute.of_state(value)).or_else(|| attribute.rule.absent.clone());
    if let (Some(Value::Object(tags)), true) = (&mut value, attribute.name == TAGS) {
        tags.retain(|key, _| !key.starts_with("aws:"));
    }
    let (Some(value), Some(normal)) = (&value, &attribute.rule.normal) else { return Ok(value) };
    let scope = Scope::of_stack(place).with("now", live.cloned().unwrap_or_default());
    let normal = scope.evaluate_on(value, normal).map_err(drop)?;
    Ok(normal.and_then(|value| attribute.of_state(&value)))
}

fn is_same(attribute: &Attribute, state: Option<&Value>, live: Option<&Value>) -> bool {
    state.and_then(|it| attribute.canonical(it)) == live.and_then(|it| attribute.canonical(it))
}

impl AttributeComparison<'_> {
    fn judge(&self, state: Option<&Value>) -> Verdict {
        let Self { subject, place, catalog, attribute, live } = self;
        if is_same(attribute, state, live.as_ref()) {
            return Verdict::Same;
        }
        // The other attributes are the same on both sides, and are there for the rules that depend on them.
        let mut others = json!({});
        for other in subject.mapping.attributes.iter().filter(|it| it.name != attribute.name && !it.form.output) {
            subject.view.attributes.get(&other.name).into_iter().for_each(|value| other.write(value, &mut others));
        }
        let [declared, read] = [state, live.as_ref()].map(|side| {
            let mut model = others.clone();
            side.into_iter().for_each(|value| attribute.write(value, &mut model));
            model
        });
        let physical_id = subject.item.physical_id.as_deref().unwrap_or(subject.identifier);
        let differs = |property: &String| declared.get(property) != read.get(property);
        let properties = [&declared, &read].into_iter().filter_map(Value::as_object).flat_map(Map::keys);
        let differing: HashSet<String> = properties.filter(|it| differs(it)).cloned().collect();
        let mut findings = StandaloneResource { spec: &catalog.get(subject.mapping.model_type()), place, physical_id }
            .diff(declared, read);
        // The model is partial, so it may seem to lack what AWS presets.
        findings.retain(|finding| differing.contains(finding.property()) || !finding.is_drift());
        let is_unset = |it: &Finding| {
            it.actual().is_none() && !it.desired().into_iter().any(|it| any_leaf(it, &mut |it| !is_zero(it)))
        };
        let is_too_large = |it: &Finding| it.note.as_deref().is_some_and(|note| note.contains(Unknown::Limit.label()));
        let drift: Vec<&Finding> = findings.iter().filter(|it| it.is_drift() && !is_unset(it)).collect();
        match drift.iter().map(|finding| finding.severity).max().or(attribute.rule.exact.then_some(Severity::Medium)) {
            Some(severity) => {
                let least = subject.mapping.rule.severity.filter(|_| subject.mapping.is_part());
                let severity = attribute.rule.severity.unwrap_or(severity.max(least.unwrap_or(severity)));
                let hashes: Value = drift.iter().map(|finding| value_hash(finding)).collect();
                Verdict::Differs(Drift {
                    severity,
                    is_secret: findings.iter().any(|finding| finding.is_redacted()),
                    fingerprint: (!drift.is_empty()).then(|| fingerprint(&hashes)),
                })
            }
            None if findings.iter().any(is_too_large) => Verdict::TooLarge,
            None if findings.iter().any(|it| matches!(it.tier(), Tier::ReadGap | Tier::Unresolved)) => Verdict::Unknown,
            None => Verdict::Same,
        }
    }

    /// Each spot is judged as if it were the only one to differ.
    fn narrowed(&self, state: Option<&Value>, drift: Drift) -> Vec<Difference> {
        let (attribute, live, mut spots) = (self.attribute, self.live.as_ref(), Vec::new());
        find_spots(attribute, [state, live], (Vec::new(), attribute.name.clone(), Some(attribute)), &mut spots);
        let is_alone = spots.len() == 1;
        let narrow = spots.into_iter().filter_map(|(pointer, path, form)| {
            let sides = [state, live].map(|side| pointer.iter().try_fold(side?, |value, step| inside(value, step)));
            let verdict = match is_alone {
                true => Verdict::Differs(drift.clone()),
                false => self.judge(Some(&replaced(live, &pointer, sides[0]))),
            };
            let Verdict::Differs(drift) = verdict else { return None };
            Some(shown(self.catalog.mask_key(), path, form, sides, drift))
        });
        let narrow: Vec<Difference> = narrow.collect();
        match narrow.is_empty() {
            true => vec![shown(self.catalog.mask_key(), attribute.name.clone(), Some(attribute), [state, live], drift)],
            false => narrow,
        }
    }
}

/// Goes into maps, and into blocks that both sides have one of.
fn find_spots<'a>(attribute: &'a Attribute, sides: [Option<&'a Value>; 2], here: Spot<'a>, spots: &mut Vec<Spot<'a>>) {
    let (pointer, path, _) = &here;
    let below = |steps: &[&'a str], name: &str, form| ([pointer, steps].concat(), format!("{path}.{name}"), form);
    let is_one_block =
        attribute.form.is_block() && sides.iter().all(|side| side.is_some_and(|it| items(it).len() == 1));
    if attribute.form.holder == Some(Holder::Map) {
        let mut keys: Vec<&String> =
            sides.iter().flatten().filter_map(|it| it.as_object()).flat_map(Map::keys).collect();
        keys.sort();
        keys.dedup();
        let differs = |key: &&String| sides[0].and_then(|it| it.get(key)) != sides[1].and_then(|it| it.get(key));
        spots.extend(keys.into_iter().filter(differs).map(|key| below(&[key], key, None)));
    } else if is_one_block && (attribute.form.single || attribute.form.holder.is_none()) {
        for field in attribute.fields.iter().filter(|field| field.is_compared()) {
            let sides = sides.map(|side| items(side?).first()?.get(&field.name));
            if !is_same(field, sides[0], sides[1]) {
                let steps = ["0", &field.name];
                find_spots(
                    field,
                    sides,
                    below(&steps[attribute.form.holder.is_none().into()..], &field.name, Some(field)),
                    spots,
                );
            }
        }
    } else {
        spots.push(here);
    }
}

fn inside<'v>(value: &'v Value, step: &str) -> Option<&'v Value> {
    if value.is_array() { value.get(0) } else { value.get(step) }
}

fn replaced(whole: Option<&Value>, pointer: &[&str], value: Option<&Value>) -> Value {
    let Some((step, rest)) = pointer.split_first() else { return value.cloned().unwrap_or_default() };
    let inner = replaced(whole.and_then(|whole| inside(whole, step)), rest, value);
    if whole.is_some_and(Value::is_array) {
        return json!([inner]);
    }
    let mut fields = whole.and_then(Value::as_object).cloned().unwrap_or_default();
    fields.insert((*step).to_owned(), inner);
    fields.retain(|_, field| !field.is_null());
    fields.into()
}

fn shown(
    key: &MaskKey,
    path: String,
    form: Option<&Attribute>,
    sides: [Option<&Value>; 2],
    Drift { severity, is_secret, fingerprint: judged }: Drift,
) -> Difference {
    let [mut state, mut live] = sides.map(|side| {
        let canonical = side.zip(form).and_then(|(value, form)| form.canonical(value));
        canonical.or(side.cloned()).unwrap_or_default()
    });
    let fingerprint = judged.unwrap_or_else(|| fingerprint(&live));
    if is_secret {
        let mut plain = HashSet::new();
        for_each_leaf(&mut live, &mut |leaf| plain.extend(leaf.as_str().map(str::to_owned)));
        for_each_leaf(&mut state, &mut |leaf| {
            // One that has masks was masked where it needs them.
            if let Some(text) = leaf.as_str().filter(|text| !plain.contains(*text) && !is_masked(text)) {
                *leaf = key.mask(text).into();
            }
        });
    }
    if let (Value::Array(before), Value::Array(after), Some(Holder::Set)) =
        (&mut state, &mut live, form.and_then(|attribute| attribute.form.holder))
    {
        let shared: HashSet<String> = before.iter().map(Value::to_string).collect();
        let shared: HashSet<String> = after.iter().map(Value::to_string).filter(|it| shared.contains(it)).collect();
        [before, after].into_iter().for_each(|side| side.retain(|element| !shared.contains(&element.to_string())));
    }
    Difference { path, state, live, severity, fingerprint }
}
