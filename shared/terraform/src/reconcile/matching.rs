//! Ties live resources to entries of the same type, by one kind of id after another.

use std::borrow::Cow;
use std::collections::HashMap;

use serde::Serialize;

use super::sides::{self, Entry, Live};
use crate::inventory::Inventory;
use crate::mapping::Mapping;
use crate::workspace::{Presence, Workspace};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum MatchedBy {
    ImportId,
    /// The provider's own id.
    ExternalId,
    /// The attributes that tell one such resource from another, where the two sides have no id in common.
    Attributes,
    Arn,
    /// The entry's id is the live resource's identifier or ARN.
    Id,
}

const ORDER: [MatchedBy; 5] =
    [MatchedBy::ImportId, MatchedBy::ExternalId, MatchedBy::Attributes, MatchedBy::Arn, MatchedBy::Id];

#[derive(Clone, Default)]
pub(crate) enum Match {
    #[default]
    None,
    /// Several entries could be meant, so none is.
    Ambiguous,
    /// With more than one entry where each of them certainly is this resource.
    Found(MatchedBy, Vec<usize>),
}

pub(crate) struct Matching<'a> {
    pub entries: Vec<Entry<'a>>,
    pub live: Vec<Live<'a>>,
    /// For each live resource.
    pub matches: Vec<Match>,
    /// For each entry.
    pub is_taken: Vec<bool>,
    /// The live resources that are parents, by their type and each of their ids.
    parents: HashMap<(&'static str, Cow<'a, str>), usize>,
}

impl MatchedBy {
    pub fn label(self) -> &'static str {
        match self {
            Self::ImportId => "import id",
            Self::ExternalId => "provider's id",
            Self::Attributes => "attributes",
            Self::Arn => "ARN",
            Self::Id => "identifier",
        }
    }

    fn of_entry<'e>(self, entry: &'e Entry) -> Option<Cow<'e, str>> {
        let mapping = entry.mapping;
        match self {
            Self::ImportId => mapping.import.fill(&entry.attributes).map(Cow::from),
            Self::ExternalId => entry.text("id").map(Cow::from),
            Self::Attributes => mapping.key.as_ref()?.fill(&entry.attributes).map(Cow::from),
            _ if mapping.is_part() => None,
            Self::Arn => entry.text("arn").or(entry.text("id")).filter(|it| it.starts_with("arn:")).map(Cow::from),
            Self::Id => entry.identifier.as_deref().map(Cow::from),
        }
    }

    fn of_live<'l>(self, live: &Live<'l>) -> Option<Cow<'l, str>> {
        match self {
            Self::ImportId => live.import_id().map(Cow::from),
            Self::ExternalId => Some(live.view.id().into()),
            Self::Attributes => live.mapping.key.as_ref()?.fill(&live.view.attributes).map(Cow::from),
            Self::Arn => live.view.attributes.get("arn")?.as_str().map(Cow::from),
            Self::Id => Some(live.identifier.into()),
        }
    }
}

impl<'a> Matching<'a> {
    pub fn new(inventory: &'a Inventory, workspaces: &'a [Workspace]) -> Self {
        let (entries, live) = (sides::entries(inventory, workspaces), sides::live(inventory));
        let parent_types: Vec<&str> = Mapping::all().filter_map(|it| Some(it.parent()?.type_name.as_str())).collect();
        let mut parents = HashMap::new();
        for (index, live) in live.iter().enumerate().filter(|(_, it)| parent_types.contains(&&*it.mapping.type_name)) {
            let ids = [MatchedBy::Arn, MatchedBy::Id, MatchedBy::ExternalId, MatchedBy::ImportId];
            let ids = ids.into_iter().filter_map(|kind| kind.of_live(live));
            parents.extend(ids.map(|id| ((live.mapping.type_name.as_str(), id), index)));
        }
        let (matches, is_taken) = (vec![Match::None; live.len()], vec![false; entries.len()]);
        let mut matching = Self { entries, live, matches, is_taken, parents };
        ORDER.into_iter().for_each(|kind| matching.match_by(kind));
        matching
    }

    fn match_by(&mut self, kind: MatchedBy) {
        let mut groups: HashMap<_, (Vec<usize>, Vec<usize>)> = HashMap::new();
        for (index, entry) in self.entries.iter().enumerate().filter(|(index, _)| !self.is_taken[*index]) {
            if let Some(id) = kind.of_entry(entry) {
                groups.entry((&*entry.mapping.type_name, id)).or_default().0.push(index);
            }
        }
        for (index, live) in self.live.iter().enumerate().filter(|_| !groups.is_empty()).collect::<Vec<_>>() {
            if let Some(group) = kind.of_live(live).and_then(|id| groups.get_mut(&(&*live.mapping.type_name, id))) {
                group.1.push(index);
            }
        }
        for (mut entries, live) in groups.into_values() {
            // A deposed instance is the same resource as the current one that has its id.
            let is_deposed = |entry: &usize| self.entries[*entry].instance.deposed.is_some();
            entries.sort_by_key(is_deposed);
            let is_sure = |entry: &usize| self.entries[*entry].presence == Presence::Here;
            let is_one = entries.iter().filter(|entry| !is_deposed(entry)).count() <= 1;
            let is_exact = !matches!(kind, MatchedBy::Arn | MatchedBy::Id);
            if !is_one {
                entries.retain(|entry| is_exact && is_sure(entry));
            }
            match (&live[..], entries.is_empty()) {
                ([only], false) => {
                    entries.iter().for_each(|entry| self.is_taken[*entry] = true);
                    match &mut self.matches[*only] {
                        Match::Found(_, earlier) => earlier.extend(entries),
                        open => *open = Match::Found(kind, entries),
                    }
                }
                _ => live.iter().for_each(|index| {
                    if matches!(self.matches[*index], Match::None) {
                        self.matches[*index] = Match::Ambiguous;
                    }
                }),
            }
        }
    }

    pub fn entries_of(&self, live: usize) -> impl Iterator<Item = &Entry<'a>> {
        let found = if let Match::Found(_, entries) = &self.matches[live] { &entries[..] } else { &[] };
        found.iter().map(|entry| &self.entries[*entry])
    }

    pub fn untaken(&self) -> impl Iterator<Item = &Entry<'a>> {
        self.entries.iter().zip(&self.is_taken).filter(|(_, is_taken)| !**is_taken).map(|(entry, _)| entry)
    }

    pub fn parent(&self, mapping: &Mapping, id: Option<String>) -> Option<usize> {
        self.parents.get(&(mapping.parent()?.type_name.as_str(), id?.into())).copied()
    }

    pub fn parent_of(&self, live: &Live) -> Option<usize> {
        match live.mapping.is_part() {
            true => self.parent(live.mapping, Some(live.identifier.to_owned())),
            false => self.parent(live.mapping, live.mapping.parent_id.as_ref()?.fill(&live.view.attributes)),
        }
    }

    /// The identifier under which the inventory has, or would have, the model of an entry.
    pub fn identifier_of<'s>(&'s self, entry: &'s Entry) -> Option<&'s str> {
        let whole = self.parent(entry.mapping, entry.parent_id()).filter(|_| entry.mapping.is_part());
        whole.map(|whole| self.live[whole].identifier).or(entry.identifier.as_deref())
    }
}
