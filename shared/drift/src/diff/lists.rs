//! Pairs the elements of a declared and a live list, and walks each pair.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use super::layout::{Layout, is_tag_property};
use super::ownership;
use super::place::Place;
use super::walk::{self, Event, Flow, GO_ON, Sink, agrees};
use crate::unknown::{Unknown, from_glob, spans};
use crate::value::{is_empty, items, scalar_text, short_digest, sorted};

/// Beyond this many candidate pairs, elements that are not equal as written are not tried against each other.
const MOST_TRIALS: usize = 40_000;
/// Beyond this many, an element is first sought by its declared fields.
const FEW_TRIALS: usize = 2_500;
const MOST_SHAPES: usize = 32;

/// Whether an undeclared list or tag map yields one finding for each element instead of one in all.
pub(crate) fn is_judged_by_element(place: &Place) -> bool {
    place.live.is_some_and(|live| live.is_array() && !is_empty(live))
        && (is_tag_property(place) || place.rules.has_rules_by_identity() || Layout::of(place).value.is_some())
        && Layout::of(place).is_subset
        && ownership::of(place).is_none()
        && !place.rules.own_clauses().any(|clause| clause.expects())
}

pub(crate) fn walk(place: &Place, sink: &mut Sink) -> Flow {
    let mut pairing = Pairing::new(place);
    if pairing.is_in_order() && !pairing.is_in_step() {
        return sink(place, Event::Differs);
    }
    pairing.pair_all();
    pairing.report(sink)
}

/// Visits each declared element with its live one, and then the live ones that are left. An entry is visited whole.
pub(crate) fn each_element<T>(place: &Place, mut visit: impl FnMut(&Place) -> T) -> Vec<T> {
    let mut pairing = Pairing::new(place);
    pairing.pair_all();
    pairing.layout.value = None;
    let declared = pairing.partner.iter().enumerate().map(|(declared, live)| (Some(declared), *live));
    let extra = Pairing::unpaired(&pairing.owner).into_iter().map(|live| (None, Some(live)));
    declared.chain(extra).map(|(declared, live)| pairing.visit(declared, live, &mut visit)).collect()
}

struct Pairing<'a> {
    place: &'a Place<'a>,
    layout: Layout<'a>,
    declared: &'a [Value],
    live: &'a [Value],
    declared_names: Vec<Option<String>>,
    live_names: Vec<Option<String>>,
    /// For each declared element, its live one, and the reverse.
    partner: Vec<Option<usize>>,
    owner: Vec<Option<usize>>,
}

impl<'a> Pairing<'a> {
    fn new(place: &'a Place<'a>) -> Self {
        let layout = Layout::of(place);
        let [declared, live] = [place.declared, place.live].map(|side| match side {
            Some(side) if side.is_array() || !is_empty(side) => items(side),
            _ => &[],
        });
        let (declared_names, live_names) = (layout.identities(declared), layout.identities(live));
        let (partner, owner) = (vec![None; declared.len()], vec![None; live.len()]);
        Self { place, layout, declared, live, declared_names, live_names, partner, owner }
    }

    /// An unknown element may stand for any number, so positions then mean nothing.
    fn is_in_order(&self) -> bool {
        self.layout.is_ordered && !self.declared.iter().any(|element| Unknown::whole(element).is_some())
    }

    fn is_in_step(&self) -> bool {
        self.declared.len() == self.live.len() && !self.names_moved()
    }

    fn pair_all(&mut self) {
        if self.is_in_order() && self.is_in_step() {
            return (0..self.declared.len()).for_each(|index| self.pair(index, index));
        }
        self.pair_by_identity();
        self.pair_equal();
        self.pair_by_declared_fields();
        self.pair_agreeing();
        self.pair_unknown();
        self.pair_alike();
    }

    fn pair(&mut self, declared: usize, live: usize) {
        (self.partner[declared], self.owner[live]) = (Some(live), Some(declared));
    }

    fn unpaired(side: &[Option<usize>]) -> Vec<usize> {
        (0..side.len()).filter(|index| side[*index].is_none()).collect()
    }

    fn unpaired_known(&self) -> Vec<usize> {
        let mut waiting = Self::unpaired(&self.partner);
        waiting.retain(|index| Unknown::whole(&self.declared[*index]).is_none());
        waiting
    }

    fn visit<T>(&self, declared: Option<usize>, live: Option<usize>, then: impl FnOnce(&Place) -> T) -> T {
        let names = [live.map(|index| &self.live_names[index]), declared.map(|index| &self.declared_names[index])];
        let identity = names.into_iter().flatten().find_map(Option::as_deref);
        // Two entries with different keys are compared whole, so that the keys are compared too.
        let is_entry = names.into_iter().flatten().all(|name| name.as_deref() == identity);
        let layout = if is_entry { &self.layout } else { &Layout::default() };
        let content =
            |side: &'a [Value], index: Option<usize>| index.map(|index| layout.content(&side[index], identity));
        then(&self.place.child(
            layout.step(declared, live, identity),
            content(self.declared, declared),
            content(self.live, live),
        ))
    }

    /// In an ordered list, whether a named element now stands where another was declared.
    fn names_moved(&self) -> bool {
        let places = self.declared_names.iter().zip(&self.live_names);
        let moved: HashSet<&String> =
            places.filter(|(declared, live)| declared != live).filter_map(|it| it.0.as_ref()).collect();
        !moved.is_empty() && self.live_names.iter().flatten().any(|name| moved.contains(name))
    }

    fn pair_by_identity(&mut self) {
        let named = self.live_names.iter().enumerate().filter_map(|(index, name)| Some((name.as_deref()?, index)));
        let by_name: HashMap<&str, usize> = named.collect();
        let found = self
            .declared_names
            .iter()
            .enumerate()
            .filter_map(|(index, name)| Some((index, *by_name.get(name.as_deref()?)?)));
        found.collect::<Vec<_>>().into_iter().for_each(|(declared, live)| self.pair(declared, live));
    }

    fn pair_equal(&mut self) {
        let mut by_value: HashMap<&Value, Vec<usize>> = HashMap::new();
        for index in Self::unpaired(&self.owner).into_iter().rev() {
            by_value.entry(&self.live[index]).or_default().push(index);
        }
        for index in Self::unpaired(&self.partner) {
            if let Some(live) = by_value.get_mut(&self.declared[index]).and_then(Vec::pop) {
                self.pair(index, live);
            }
        }
    }

    /// AWS adds fields and turns text into numbers. Those that declare the most choose first.
    fn pair_by_declared_fields(&mut self) {
        let (declared, live, waiting) = (self.declared, self.live, self.unpaired_known());
        if waiting.len().saturating_mul(Self::unpaired(&self.owner).len()) <= FEW_TRIALS {
            return;
        }
        let mut by_shape: BTreeMap<(Reverse<usize>, Vec<&String>), Vec<usize>> = BTreeMap::new();
        for index in waiting {
            let fields = declared[index].as_object().into_iter().flatten();
            let names: Vec<&String> = fields.filter(|(_, field)| scalar_text(field).is_some()).map(|it| it.0).collect();
            by_shape.entry((Reverse(names.len()), names)).or_default().push(index);
        }
        for ((_, names), indexes) in by_shape.into_iter().take(MOST_SHAPES) {
            let texts = |element: &'a Value| {
                names.iter().map(|name| &element[name]).chain([element]).map(scalar_text).collect::<Vec<_>>()
            };
            let mut by_texts: HashMap<_, Vec<usize>> = HashMap::new();
            Self::unpaired(&self.owner)
                .into_iter()
                .rev()
                .for_each(|it| by_texts.entry(texts(&live[it])).or_default().push(it));
            for index in indexes {
                let candidates = by_texts.get_mut(&texts(&declared[index]));
                if let Some(found) =
                    candidates.and_then(|all| all.pop_if(|it| self.visit(Some(index), Some(*it), agrees)))
                {
                    self.pair(index, found);
                }
            }
        }
    }

    /// A declared element may agree with several live ones, so this finds the largest matching.
    fn pair_agreeing(&mut self) {
        let (declared, live) = (self.unpaired_known(), Self::unpaired(&self.owner));
        if declared.len().saturating_mul(live.len()) > MOST_TRIALS {
            let in_step = declared.into_iter().zip(live).filter(|(d, l)| self.visit(Some(*d), Some(*l), agrees));
            return in_step.collect::<Vec<_>>().into_iter().for_each(|(declared, live)| self.pair(declared, live));
        }
        let fits =
            |index: usize| live.iter().copied().filter(|live| self.visit(Some(index), Some(*live), agrees)).collect();
        let candidates: HashMap<usize, Vec<usize>> = declared.iter().map(|index| (*index, fits(*index))).collect();
        for index in declared {
            self.augment(index, &candidates, &mut vec![false; self.live.len()]);
        }
    }

    fn augment(&mut self, index: usize, candidates: &HashMap<usize, Vec<usize>>, tried: &mut [bool]) -> bool {
        let choices = candidates.get(&index).map_or(&[][..], Vec::as_slice);
        let free = choices.iter().copied().find(|live| self.owner[*live].is_none());
        let mut can_be_freed = |live: &usize| {
            !std::mem::replace(&mut tried[*live], true)
                && self.owner[*live].is_some_and(|owner| self.augment(owner, candidates, tried))
        };
        let found = free.or_else(|| choices.iter().copied().find(&mut can_be_freed));
        found.inspect(|live| self.pair(index, *live)).is_some()
    }

    /// Each wholly unknown element accounts for one live element at most.
    fn pair_unknown(&mut self) {
        let unknown =
            Self::unpaired(&self.partner).into_iter().filter(|index| Unknown::whole(&self.declared[*index]).is_some());
        let pairs: Vec<_> = unknown.zip(Self::unpaired(&self.owner)).collect();
        pairs.into_iter().for_each(|(declared, live)| self.pair(declared, live));
    }

    /// With one nameless object left on each side, it is the same one, changed.
    fn pair_alike(&mut self) {
        if let ([declared], [live]) = (self.unpaired_known().as_slice(), Self::unpaired(&self.owner).as_slice())
            && self.declared[*declared].is_object()
            && self.live[*live].is_object()
            && self.declared_names[*declared].is_none()
            && !self.layout.is_subset
        {
            self.pair(*declared, *live);
        }
    }

    /// An element that AWS added, as AWS made it, is gone by now. One that is left under such a name was altered.
    fn is_named_as_aws_own(&self, index: usize) -> bool {
        let mut added = self.place.clauses(|clause| !clause.aws_adds.is_empty()).flat_map(|clause| &clause.aws_adds);
        self.live_names[index].as_deref().is_some_and(|name| {
            added
                .any(|element| self.layout.identity(&from_glob(element)).is_some_and(|own| spans(&own, name).is_some()))
        })
    }

    /// In order. A set holds a repeated element once.
    fn missing(&self) -> Vec<usize> {
        let mut missing = self.unpaired_known();
        if !missing.is_empty() {
            let paired: HashSet<&Value> = self.owner.iter().flatten().map(|index| &self.declared[*index]).collect();
            missing.retain(|index| !paired.contains(&self.declared[*index]) && !is_empty(&self.declared[*index]));
        }
        missing
    }

    fn report(&self, sink: &mut Sink) -> Flow {
        let mut missing = self.missing();
        let mut extra = Self::unpaired(&self.owner);
        extra.retain(|index| !is_empty(&self.live[*index]));
        let is_entry = |index: &usize| self.layout.value.is_some() && self.declared_names[*index].is_some();
        let is_unreturned = |element: &Place| element.clauses(|clause| clause.returned == Some(false)).next().is_some();
        let is_excused = |index: &usize| self.visit(Some(*index), None, is_unreturned);
        let lacks_elements = !missing.iter().all(|index| is_entry(index) || is_excused(index));
        let has_surplus = extra.iter().any(|index| !self.layout.is_subset || self.is_named_as_aws_own(*index));
        if lacks_elements || has_surplus || self.entry_fields_differ() {
            sink(self.place, Event::Differs)?;
            missing.clear();
            if !self.layout.is_subset {
                return GO_ON;
            }
        }
        // An unknown element may stand for none, and only a baseline can tell whether it did.
        let is_unknown = |index: usize| Unknown::whole(&self.declared[index]).is_some();
        for (declared, live) in self
            .partner
            .iter()
            .enumerate()
            .filter(|(index, live)| live.is_some() || missing.binary_search(index).is_ok() || is_unknown(*index))
        {
            self.visit(Some(declared), *live, |element| match live.is_none() && element.is_tag() {
                true => sink(element, Event::Differs),
                false => walk::walk(element, sink),
            })?;
        }
        for index in extra {
            self.report_extra(index, sink)?;
        }
        GO_ON
    }

    /// An element with no name is known by its content, since its position means nothing.
    fn report_extra(&self, index: usize, sink: &mut Sink) -> Flow {
        if self.live_names[index].is_some() {
            return self.visit(None, Some(index), |element| sink(element, Event::Undeclared));
        }
        let digest = short_digest(sorted(&self.live[index]).to_string(), 8);
        let step = Layout::default().step(None, Some(index), Some(&digest));
        sink(&self.place.child(step, None, Some(&self.live[index])), Event::Undeclared)
    }

    /// Whether a key/value entry declares some third field that differs.
    fn entry_fields_differ(&self) -> bool {
        let Some(value) = self.layout.value else { return false };
        let mut pairs = self.partner.iter().enumerate().filter_map(|(declared, live)| Some((declared, (*live)?)));
        pairs.any(|(declared, live)| {
            let step = Layout::default().step(Some(declared), Some(live), None);
            let element = self.place.child(step, Some(&self.declared[declared]), Some(&self.live[live]));
            let mut names = self.declared[declared].as_object().into_iter().flat_map(|fields| fields.keys());
            names.any(|name| name != value && !self.layout.key.contains(&name.as_str()) && !agrees(&element.key(name)))
        })
    }
}
