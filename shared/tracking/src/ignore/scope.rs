//! The rules that share a stack, an account and a region, indexed so that a finding meets only those that may cover it.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use aho_corasick::automaton::Automaton;
use aho_corasick::nfa::noncontiguous::NFA;
use driftfold_model::{Source, Target, is_account};
use wildmatch::WildMatch;

use super::Loaded;
use super::rule::DEFAULT_SOURCES;

#[derive(Debug, Default)]
pub(super) struct Scope {
    source: Option<Source>,
    stack: Option<String>,
    account: Option<String>,
    region: Option<String>,
    /// Their positions among all the rules, in order.
    pub rules: Vec<usize>,
    index: OnceLock<Option<Index>>,
    has_met_its_place: AtomicBool,
    has_met_its_stack: AtomicBool,
}

/// Each rule is filed under one anchor: a text that every name that it covers contains.
#[derive(Debug)]
struct Index {
    anchors: NFA,
    rules_by_anchor: Vec<Vec<usize>>,
}

impl Scope {
    pub fn group(rules: &[Loaded]) -> Vec<Self> {
        let mut positions: HashMap<_, Vec<usize>> = HashMap::new();
        for (position, Loaded { rule, .. }) in rules.iter().enumerate() {
            positions
                .entry((rule.only_source(), [&rule.stack, &rule.account, &rule.region]))
                .or_default()
                .push(position);
        }
        let scope = |((source, globs), rules): ((_, [&Option<String>; 3]), _)| {
            let [stack, account, region] = globs.map(Clone::clone);
            Self { source, stack, account, region, rules, ..Self::default() }
        };
        positions.into_iter().map(scope).collect()
    }

    /// For when its rules are put after this many others.
    pub fn moved_by(mut self, offset: usize) -> Self {
        self.rules.iter_mut().for_each(|position| *position += offset);
        self
    }

    /// Whether the stack is in it, which is remembered.
    pub fn meets(&self, target: &Target) -> bool {
        let is_its_source =
            self.source.map_or(DEFAULT_SOURCES.contains(&target.source), |source| source == target.source);
        let is_its_place = is_its_source && fits(&self.account, &target.account) && fits(&self.region, &target.region);
        let is_its_stack = is_its_place && fits(&self.stack, &target.name);
        self.has_met_its_place.fetch_or(is_its_place, Ordering::Relaxed);
        self.has_met_its_stack.fetch_or(is_its_stack, Ordering::Relaxed);
        is_its_stack
    }

    /// Whether its rules have had the chance to match. Those for other stacks have only if all were seen.
    pub fn was_tried(&self, saw_every_stack: bool) -> bool {
        if saw_every_stack { &self.has_met_its_place } else { &self.has_met_its_stack }.load(Ordering::Relaxed)
    }

    /// Whether its account or region is spelled as none can be.
    pub fn is_for_nowhere(&self) -> bool {
        let plain = |glob: &Option<String>| glob.clone().filter(|glob| !has_wildcard(glob));
        let is_region = |text: String| {
            let parts: Vec<&str> = text.split('-').collect();
            parts.len() >= 3 && text == text.to_lowercase() && parts[parts.len() - 1].parse::<u8>().is_ok()
        };
        !(plain(&self.account).is_none_or(|text| is_account(&text)) && plain(&self.region).is_none_or(is_region))
    }

    /// The positions of the rules that may cover a name. One may come more than once.
    pub fn candidates(&self, all: &[Loaded], name: &str) -> Vec<usize> {
        let index = self.index.get_or_init(|| Index::new(&self.rules, all)).as_ref();
        index.and_then(|index| index.find(name)).unwrap_or_else(|| self.rules.clone())
    }
}

impl Index {
    /// A rule's anchor is the one of its literal parts that the fewest rules have.
    fn new(positions: &[usize], all: &[Loaded]) -> Option<Self> {
        let mut counts: HashMap<&String, usize> = HashMap::new();
        for literal in positions.iter().flat_map(|position| all[*position].glob.literals()) {
            *counts.entry(literal).or_default() += 1;
        }
        let mut by_anchor: HashMap<&String, Vec<usize>> = HashMap::new();
        for position in positions {
            let anchor = all[*position].glob.literals().min_by_key(|literal| counts[literal])?;
            by_anchor.entry(anchor).or_default().push(*position);
        }
        let (anchors, rules_by_anchor): (Vec<_>, _) = by_anchor.into_iter().unzip();
        Some(Self { anchors: NFA::builder().prefilter(false).build(anchors).ok()?, rules_by_anchor })
    }

    fn find(&self, name: &str) -> Option<Vec<usize>> {
        let found = self.anchors.try_find_overlapping_iter(name.into()).ok()?;
        Some(found.flat_map(|anchor| &self.rules_by_anchor[anchor.pattern().as_usize()]).copied().collect())
    }
}

fn has_wildcard(glob: &str) -> bool {
    glob.contains(['*', '?'])
}

pub(super) fn fits(glob: &Option<String>, value: &str) -> bool {
    glob.as_deref().is_none_or(|glob| glob == value || has_wildcard(glob) && WildMatch::new(glob).matches(value))
}

#[cfg(test)]
mod tests {
    use crate::ignore::IgnoreRules;

    #[test]
    fn among_thousands_of_rules_a_name_meets_only_its_own() {
        for (shape, own) in [("R#.Policies", 1), ("R#-*.Policies", 1), ("*.Tags[#]", 1), ("Other#.*", 0)] {
            let rule = |number: usize| format!("- path: '{}'\n", shape.replace('#', &number.to_string()));
            let file = format!("ignore:\n{}", (0..2000).map(rule).collect::<String>());
            let rules = IgnoreRules::parse("", file.as_bytes()).unwrap();
            let name = shape.replace("Other", "R").replace('#', "1234").replace('*', "x");
            assert_eq!(rules.scopes[0].candidates(&rules.rules, &name), vec![1234; own], "{shape}");
        }
    }
}
