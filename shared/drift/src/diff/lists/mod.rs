//! Pairs the elements of a declared and a live list, and walks each pair.

mod index;
mod matching;

use std::borrow::Cow;

use driftfold_masking::masks::without_digests;
use driftfold_model::unknown::{Unknown, from_glob, spans};
use driftfold_model::value::{is_empty, items, short_digest, sorted};
use foldhash::{HashMap, HashSet};
use serde_json::Value;

use self::index::Index;
use self::matching::{Matching, OverLimit};
use super::ownership;
use super::walk::{CONTINUE, Event, Flow, Memo, Sink, Walker};
use crate::node::DiffNode;
use crate::node::layout::{Layout, is_tag_property};

/// With no more candidate pairs than this, trying them is quicker than making keys.
const FEW_TRIALS: usize = 2_500;
/// For the elements that no key pairs. Past it, the list is a gap.
const MAX_TRIALS: usize = 250_000;
/// Once the list is known to differ, more pairs only make a revert smaller.
const MAX_TRIALS_ONCE_DIFFERENT: usize = 40_000;

/// Whether an undeclared list or tag map yields one finding for each element instead of one in all.
pub(crate) fn is_judged_by_element(node: &DiffNode) -> bool {
    node.live.is_some_and(|live| live.is_array() && !is_empty(live))
        && (is_tag_property(node) || node.rules.has_rules_by_identity() || Layout::of(node).value.is_some())
        && Layout::of(node).is_subset
        && ownership::of(node).is_none()
        && !node.rules.own_clauses().any(|clause| clause.expects())
}

pub(super) fn walk(walker: Walker, node: &DiffNode, sink: &mut Sink) -> Flow {
    let mut pairing = Pairing::new(walker, node);
    if pairing.is_in_order() && !pairing.is_in_step() {
        return sink(node, Event::Differs);
    }
    pairing.pair_all();
    pairing.report(sink)
}

/// Visits each declared element with its live one, and then the live ones that are left. An entry is visited whole.
pub fn each_element<T>(node: &DiffNode, mut visit: impl FnMut(&DiffNode) -> T) -> Vec<T> {
    let memo = Memo::default();
    let mut pairing = Pairing::new(Walker::new(&memo), node);
    pairing.pair_all();
    pairing.layout.value = None;
    let declared = pairing.partner.iter().enumerate().map(|(declared, live)| (Some(declared), *live));
    let extra = Pairing::unpaired(&pairing.owner).into_iter().map(|live| (None, Some(live)));
    declared.chain(extra).map(|(declared, live)| pairing.visit(declared, live, &mut visit)).collect()
}

struct Pairing<'a> {
    walker: Walker<'a>,
    node: &'a DiffNode<'a>,
    layout: Layout<'a>,
    declared: &'a [Value],
    live: &'a [Value],
    declared_names: Vec<Option<Cow<'a, str>>>,
    live_names: Vec<Option<Cow<'a, str>>>,
    /// For each declared element, its live one, and the reverse.
    partner: Vec<Option<usize>>,
    owner: Vec<Option<usize>>,
    /// The declared elements whose search for a partner was given up, in order.
    undecided: Vec<usize>,
}

impl<'a> Pairing<'a> {
    fn new(walker: Walker<'a>, node: &'a DiffNode<'a>) -> Self {
        let layout = Layout::of(node);
        let [declared, live] = [node.declared, node.live].map(|side| match side {
            Some(side) if side.is_array() || !is_empty(side) => items(side),
            _ => &[],
        });
        let (declared_names, live_names) = (layout.identities(declared), layout.identities(live));
        let (partner, owner) = (vec![None; declared.len()], vec![None; live.len()]);
        Self { walker, node, layout, declared, live, declared_names, live_names, partner, owner, undecided: Vec::new() }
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
        self.pair_agreeing();
        if self.undecided.is_empty() {
            self.pair_unknown();
            self.pair_alike();
        }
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

    fn visit<T>(&self, declared: Option<usize>, live: Option<usize>, then: impl FnOnce(&DiffNode) -> T) -> T {
        let names = [live.map(|index| &self.live_names[index]), declared.map(|index| &self.declared_names[index])];
        let identity = names.into_iter().flatten().find_map(Option::as_deref);
        // Two entries with different keys are compared whole, so that the keys are compared too.
        let is_entry = names.into_iter().flatten().all(|name| name.as_deref() == identity);
        let layout = if is_entry { &self.layout } else { &Layout::default() };
        let content =
            |side: &'a [Value], index: Option<usize>| index.map(|index| layout.content(&side[index], identity));
        then(&self.node.child(
            layout.step(declared, live, identity),
            content(self.declared, declared),
            content(self.live, live),
        ))
    }

    /// In an ordered list, whether a named element now stands where another was declared.
    fn names_moved(&self) -> bool {
        let places = self.declared_names.iter().zip(&self.live_names);
        let moved: HashSet<&Cow<str>> =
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
        if !self.partner.contains(&None) {
            return;
        }
        let mut by_value: HashMap<&Value, Vec<usize>> = HashMap::default();
        for index in Self::unpaired(&self.owner).into_iter().rev() {
            by_value.entry(&self.live[index]).or_default().push(index);
        }
        for index in Self::unpaired(&self.partner) {
            if let Some(live) = by_value.get_mut(&self.declared[index]).and_then(Vec::pop) {
                self.pair(index, live);
            }
        }
    }

    /// A declared element may agree with several live ones, so this finds the largest matching.
    fn pair_agreeing(&mut self) {
        let (waiting, free) = (self.unpaired_known(), Self::unpaired(&self.owner));
        if waiting.is_empty() || free.is_empty() {
            return;
        }
        let index = (waiting.len().saturating_mul(free.len()) > FEW_TRIALS).then(|| {
            Index::new(
                waiting.iter().map(|at| (*at, &self.declared[*at])),
                free.iter().map(|at| (*at, &self.live[*at])),
            )
        });
        let agrees = |declared, live| self.visit(Some(declared), Some(live), |element| self.walker.agrees(element));
        let mut matching = Matching::new(free, agrees);
        if let Some(index) = index {
            matching.pair_by_key(index);
        }
        // However long the list, one element can be sought in all of it.
        let mut max_trials = MAX_TRIALS + self.live.len();
        let (mut undecided, mut repeated) = (Vec::new(), None);
        for declared in waiting {
            match matching.search(declared, max_trials) {
                Ok(true) => {}
                Ok(false) => {
                    let is_repeated =
                        repeated.get_or_insert_with(|| self.repeated()).contains(&self.declared[declared]);
                    if !is_repeated && self.is_required(declared) {
                        max_trials = if self.walker.is_trial() { 0 } else { MAX_TRIALS_ONCE_DIFFERENT };
                    }
                }
                Err(OverLimit) => undecided.push(declared),
            }
        }
        let pairs = matching.into_pairs();
        pairs.into_iter().for_each(|(declared, live)| self.pair(declared, live));
        self.undecided = undecided;
    }

    fn repeated(&self) -> HashSet<&'a Value> {
        let mut seen = HashSet::default();
        self.declared.iter().filter(|element| !seen.insert(*element)).collect()
    }

    /// Whether the list differs without this declared element. An entry that is missing is a finding of its own.
    fn is_required(&self, index: usize) -> bool {
        let is_entry = self.layout.value.is_some() && self.declared_names[index].is_some();
        let is_unreturned =
            |element: &DiffNode| element.clauses(|clause| clause.returned == Some(false)).next().is_some();
        !is_entry && !is_empty(&self.declared[index]) && !self.visit(Some(index), None, is_unreturned)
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
        let mut added = self.node.clauses(|clause| !clause.aws_adds.is_empty()).flat_map(|clause| &clause.aws_adds);
        self.live_names[index].as_deref().is_some_and(|name| {
            added
                .any(|element| self.layout.identity(&from_glob(element)).is_some_and(|own| spans(&own, name).is_some()))
        })
    }

    /// In order. A set holds a repeated element once.
    fn missing(&self) -> Vec<usize> {
        let mut missing = self.unpaired_known();
        missing.retain(|index| self.undecided.binary_search(index).is_err());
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
        let is_decided = self.undecided.is_empty();
        let lacks_elements = missing.iter().any(|index| self.is_required(*index));
        let has_surplus = match is_decided {
            true => extra.iter().any(|index| !self.layout.is_subset || self.is_named_as_aws_own(*index)),
            false => !self.layout.is_subset && extra.len() > Self::unpaired(&self.partner).len(),
        };
        if lacks_elements || has_surplus || self.entry_fields_differ() {
            sink(self.node, Event::Differs)?;
            missing.clear();
            if !self.layout.is_subset {
                return CONTINUE;
            }
        } else if !is_decided {
            sink(self.node, Event::Unverifiable(Unknown::Limit))?;
        }
        // An unknown element may stand for none, and only a baseline can tell whether it did.
        let is_unknown = |index: usize| is_decided && Unknown::whole(&self.declared[index]).is_some();
        for (declared, live) in self
            .partner
            .iter()
            .enumerate()
            .filter(|(index, live)| live.is_some() || missing.binary_search(index).is_ok() || is_unknown(*index))
        {
            self.visit(Some(declared), *live, |element| match live.is_none() && element.is_tag() {
                true => sink(element, Event::Differs),
                false => self.walker.walk_element(element, sink),
            })?;
        }
        for index in extra.into_iter().filter(|_| is_decided) {
            self.report_extra(index, sink)?;
        }
        CONTINUE
    }

    /// An element with no name is known by its content, since its position means nothing.
    fn report_extra(&self, index: usize, sink: &mut Sink) -> Flow {
        if self.live_names[index].is_some() {
            return self.visit(None, Some(index), |element| sink(element, Event::Undeclared));
        }
        // It is part of a path, which must not depend on the mask key.
        let digest = short_digest(&*without_digests(&sorted(&self.live[index]).to_string()), 8);
        let step = Layout::default().step(None, Some(index), Some(&digest));
        sink(&self.node.child(step, None, Some(&self.live[index])), Event::Undeclared)
    }

    /// Whether a key/value entry declares some third field that differs.
    fn entry_fields_differ(&self) -> bool {
        let Some(value) = self.layout.value else { return false };
        let mut pairs = self.partner.iter().enumerate().filter_map(|(declared, live)| Some((declared, (*live)?)));
        pairs.any(|(declared, live)| {
            let step = Layout::default().step(Some(declared), Some(live), None);
            let element = self.node.child(step, Some(&self.declared[declared]), Some(&self.live[live]));
            let mut names = self.declared[declared].as_object().into_iter().flat_map(|fields| fields.keys());
            names.any(|name| {
                name != value && !self.layout.key.contains(&name.as_str()) && !self.walker.agrees(&element.key(name))
            })
        })
    }
}
