//! Gives each live resource, and each entry that has none, its status.

use std::collections::{HashMap, HashSet};

use driftfold_catalog::Catalog;
use driftfold_catalog::reading::Scope;
use driftfold_model::StackId;
use driftfold_model::value::is_empty;

use driftfold_tracking::trail::Agent;

use super::difference::compare;
use super::matching::{Match, Matching};
use super::row::{Row, Status};
use super::sides::{Entry, Live};
use crate::inventory::Inventory;
use crate::mapping::Mapping;
use crate::owners::Owners;
use crate::workspace::Presence;
use crate::{Declared, tags};

pub(super) struct RowBuilder<'m, 'a> {
    inventory: &'a Inventory,
    matching: &'m Matching<'a>,
    owners: &'m Owners,
    catalog: &'m Catalog,
    place: StackId,
    /// Why something that no entry matches may be managed all the same.
    unread_owner: Option<String>,
    /// By a parent and its attribute, which is then only a stale copy: whether Terraform's own resources stand for it.
    split_out: HashMap<(usize, &'static str), bool>,
    /// By type and key, what the states' awscc resources account for.
    awscc_claims: HashSet<(&'static str, String)>,
    /// By type and identifier, the models that an awscc resource manages whole.
    awscc_wholes: HashSet<(&'static str, &'a str)>,
}

impl<'m, 'a> RowBuilder<'m, 'a> {
    pub fn new(
        inventory: &'a Inventory,
        matching: &'m Matching<'a>,
        owners: &'m Owners,
        catalog: &'m Catalog,
        unread_owner: Option<String>,
    ) -> Self {
        let place = inventory.place();
        let (scope, mut awscc_claims) = (Scope::of_stack(&place), HashSet::new());
        for Entry { mapping, attributes, identifier, .. } in
            matching.entries.iter().filter(|it| it.mapping.is_of_awscc())
        {
            if !Mapping::claimed_by(mapping.model_type()).is_empty() {
                let (resource_type, physical_id) =
                    (mapping.model_type().to_owned(), identifier.clone().unwrap_or_default());
                let declared = Declared {
                    owner: String::new(),
                    resource_type,
                    physical_id,
                    properties: mapping.model_of(attributes),
                };
                awscc_claims.extend(declared.claims(&scope).into_iter().map(|(it, key)| (it.type_name.as_str(), key)));
            }
        }
        let matched = matching.live.iter().zip(&matching.matches).filter(|(_, it)| matches!(it, Match::Found(..)));
        let awscc_wholes = matched.filter(|(live, _)| live.mapping.is_of_awscc());
        let awscc_wholes = awscc_wholes.map(|(live, _)| (live.mapping.model_type(), live.identifier)).collect();
        let split_out = HashMap::new();
        let mut builder =
            Self { inventory, matching, owners, catalog, place, unread_owner, split_out, awscc_claims, awscc_wholes };
        for live in matching.live.iter().filter(|live| live.mapping.inline().is_some()) {
            if builder.stack_of(live).is_some() || builder.is_claimed_by_awscc(live) {
                builder.split_out.extend(matching.parent_of(live).zip(live.mapping.inline()).map(|key| (key, false)));
            }
        }
        for entry in matching.entries.iter().filter(|entry| entry.mapping.inline().is_some()) {
            let key = matching.parent(entry.mapping, entry.parent_id()).zip(entry.mapping.inline());
            builder.split_out.extend(key.map(|key| (key, true)));
        }
        builder
    }

    fn stack_of(&self, live: &Live) -> Option<&'a str> {
        match live.mapping.is_part() {
            true => self.inventory.stacks.of_view(live.mapping, live.view),
            false => self.inventory.stacks.of_item(live.mapping.model_type(), live.identifier, live.item),
        }
    }

    fn is_claimed_by_awscc(&self, Live { mapping, view, .. }: &Live) -> bool {
        let mut keys = mapping.key.iter().chain([&mapping.import]).filter_map(|pattern| pattern.fill(&view.attributes));
        !self.awscc_claims.is_empty() && keys.any(|key| self.awscc_claims.contains(&(&mapping.type_name, key)))
    }

    fn row(&self, mapping: &'static Mapping, id: &str) -> Row<'a> {
        let Inventory { account, region, .. } = self.inventory;
        let (type_name, model_type) = (mapping.type_name.as_str(), mapping.model_type());
        Row { id: id.to_owned(), type_name, mapped_type: type_name, model_type, account, region, ..Row::default() }
    }

    /// `None` for what is told as a part of another row, or is not worth one.
    pub fn of_live(&self, index: usize) -> Option<Row<'a>> {
        let live = self.matching.live[index];
        let row = Row { live: Some(live), stack: self.stack_of(&live), ..self.row(live.mapping, live.view.id()) };
        let mut row = match &self.matching.matches[index] {
            Match::Found(matched_by, _) => self.matched(index, Row { matched_by: Some(*matched_by), ..row })?,
            Match::Ambiguous => self.unmatched(&live, Row { is_doubtful: true, ..row })?,
            Match::None => self.unmatched(&live, row)?,
        };
        (row.owner, row.first_seen) = (self.owners.of(&row.key(), live.item), Some(live.view.first_seen));
        Some(row)
    }

    /// As [`RowBuilder::of_live`], with nothing compared.
    pub fn uncompared(&self, index: usize) -> Option<Row<'a>> {
        let live = self.matching.live[index];
        let Some(entry) = self.matching.entries_of(index).next() else { return self.of_live(index) };
        let row = Row { live: Some(live), status: Status::Managed, ..self.row(live.mapping, live.view.id()) };
        Some(Row { owner: self.owners.of(&row.key(), live.item), ..of_entry(entry, row) })
    }

    /// Of several entries, one that agrees with what is live settles it: the others are behind, and not drifted from.
    fn matched(&self, index: usize, mut row: Row<'a>) -> Option<Row<'a>> {
        let live = self.matching.live[index];
        let is_split_out = |name: &&'static str| self.split_out.contains_key(&(index, *name));
        let left_out: Vec<&str> =
            live.mapping.attributes.iter().map(|it| it.name.as_str()).filter(is_split_out).collect();
        let outcomes = self.matching.entries_of(index).map(|entry| {
            let is_behind = live.item.read.as_ref().is_some_and(|read| !read.follows(entry.upload.uploaded_at));
            let compared =
                live.item.doubt().map_or_else(|| Ok(compare(live, entry, &self.place, self.catalog, &left_out)), Err);
            (
                entry,
                compared.and_then(|compared| match is_behind && !compared.differences.is_empty() {
                    true => Err("the state is newer than the last read".to_owned()),
                    false => Ok(compared),
                }),
            )
        });
        let (entry, outcome) = outcomes.min_by_key(|(_, outcome)| match outcome {
            Ok(compared) if !compared.differences.is_empty() => 2,
            Ok(compared) if compared.limits.is_empty() => 0,
            _ => 1,
        })?;
        row = of_entry(entry, row);
        match outcome {
            Ok(compared) => {
                (row.diff, row.not_compared) = (compared.differences, compared.unknown);
                row.drift_unknown = !compared.limits.is_empty();
                for (limit, names) in compared.limits {
                    row.add_note(&format!("the drift of {} is unknown, as {}", names.join(", "), limit.reason()));
                }
            }
            Err(why) => {
                row.drift_unknown = true;
                row.add_note(&format!("its drift is unknown, as {why}"));
            }
        }
        row.status = if row.diff.is_empty() { Status::Managed } else { Status::Drifted };
        let is_rival =
            |other: &&Entry| !std::ptr::eq(other.instance, entry.instance) && other.instance.deposed.is_none();
        if let Some(other) = self.matching.entries_of(index).find(is_rival) {
            row.add_note(&format!("{} in \"{}\" manages it too", other.instance.address, other.upload.label));
        }
        row.stack.into_iter().for_each(|stack| row.add_note(&format!("the stack resource {stack} manages it too")));
        Some(row)
    }

    fn unmatched(&self, live: &Live<'a>, mut row: Row<'a>) -> Option<Row<'a>> {
        let Live { mapping, identifier, item, view } = *live;
        let is_awsccs = mapping.is_of_awscc() || self.awscc_wholes.contains(&(mapping.model_type(), identifier));
        if item.incidental || view.incidental || is_awsccs || self.is_claimed_by_awscc(live) {
            return None;
        }
        let parent = self.matching.parent_of(live);
        let parents_stack = parent.and_then(|parent| self.stack_of(&self.matching.live[parent]));
        let maker = item.made_by.as_deref().filter(|_| !(mapping.is_part() && item.open));
        let maker = maker.or_else(|| view.tags().and_then(tags::maker));
        let by_service = item.creator.as_ref().filter(|it| it.agent == Agent::Service && !mapping.is_part());
        let maker = maker.or_else(|| by_service?.name.as_deref());
        if mapping.is_part() && (parents_stack.is_some() || maker.is_some()) {
            return None;
        }
        row.stack = row.stack.or(parents_stack);
        let (status, note) = match () {
            () if row.stack.is_some() => (Status::ManagedElsewhere, None),
            () if let Some(maker) = maker => (Status::AwsDefault, Some(format!("{maker} made it"))),
            () if parent.is_some_and(|parent| self.is_held_inline(parent, mapping)) => return None,
            () if let Some(doubt) = item.doubt().filter(|_| item.unlisted || mapping.is_part()) => {
                (Status::Undetermined, Some(format!("it may be gone, and {doubt}")))
            }
            () if self.unread_owner.is_some() => (Status::Undetermined, self.unread_owner.clone()),
            () => (
                Status::Unmanaged,
                row.is_doubtful.then(|| "its id fits several entries, or several resources".to_owned()),
            ),
        };
        Some(Row { status, note, ..row })
    }

    /// Whether the parent's own attribute stands for such resources, in its state or in the stanza that it will get.
    fn is_held_inline(&self, parent: usize, mapping: &'static Mapping) -> bool {
        let Some(name) = mapping.inline().filter(|name| self.split_out.get(&(parent, *name)) != Some(&true)) else {
            return false;
        };
        let whole = self.matching.live[parent];
        let attribute = whole.mapping.attribute(name);
        let Some(entry) = self.matching.entries_of(parent).next() else {
            return whole.item.made_by.is_none() && attribute.is_some_and(|attribute| !attribute.rule.write.is_never());
        };
        let is_withheld = entry.instance.redacted.contains(name) || entry.instance.clamped.contains(name);
        let is_compared = attribute.is_some_and(|attribute| attribute.is_compared());
        is_withheld || entry.attributes.get(name).is_some_and(|value| is_compared || !is_empty(value))
    }

    /// It is in the state only if a read, made after the upload, has shown so.
    pub fn of_untaken(&self, entry: &Entry<'a>) -> Row<'a> {
        let id = entry.text("id").map(str::to_owned).or_else(|| entry.mapping.key.as_ref()?.fill(&entry.attributes));
        let id = id.or_else(|| entry.mapping.import.fill(&entry.attributes));
        let mut row = of_entry(entry, self.row(entry.mapping, &id.unwrap_or_else(|| entry.instance.address.clone())));
        let (holding, identifier) =
            (self.inventory.holdings.get(entry.mapping.model_type()), self.matching.identifier_of(entry));
        let item = holding.zip(identifier).and_then(|(holding, id)| holding.items.get(id));
        let probe = holding.zip(identifier).and_then(|(holding, id)| holding.probes.get(id));
        let read = item.map_or(probe, |item| item.read.as_ref()).filter(|read| read.follows(entry.upload.uploaded_at));
        let doubt = match read {
            _ if identifier.is_none() => Some("the state does not say what to look for".to_owned()),
            None => Some("it has not been looked for since the upload".to_owned()),
            Some(read) if let Some(gap) = &read.gap => Some(format!("it could not be read ({gap})")),
            _ if item.is_some() && !entry.mapping.is_part() => {
                Some("its id fits several entries, or several resources".to_owned())
            }
            _ if entry.presence == Presence::Perhaps => {
                Some("it is not here, and its state covers other places too".to_owned())
            }
            _ => None,
        };
        row.status = if doubt.is_some() { Status::Undetermined } else { Status::StateOnly };
        row.is_doubtful = entry.presence != Presence::Here || entry.instance.deposed.is_some();
        let unsaid = (entry.presence == Presence::Unsaid)
            .then(|| "its state does not say which account and region it is in".to_owned());
        doubt.or(unsaid).iter().for_each(|note| row.add_note(note));
        row
    }
}

fn of_entry<'a>(entry: &Entry<'a>, mut row: Row<'a>) -> Row<'a> {
    (row.address, row.label) = (Some(entry.instance.address.as_str()), Some(entry.upload.label.as_str()));
    if entry.is_the_instance() {
        row.type_name = &entry.instance.type_name;
        entry.text("id").into_iter().for_each(|id| id.clone_into(&mut row.id));
    }
    let marks = [(entry.instance.tainted, "it is tainted"), (entry.instance.deposed.is_some(), "it is deposed")];
    marks.into_iter().filter(|(holds, _)| *holds).for_each(|(_, note)| row.add_note(note));
    row
}
