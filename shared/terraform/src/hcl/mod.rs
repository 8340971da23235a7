//! Import blocks and their resource stanzas. There is never one without the other.

mod layout;
mod names;
mod stanza;

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value;

use self::layout::{Section, Term, document, one_line};
use self::names::Names;
use self::stanza::Stanza;
use crate::reconcile::sides::Live;
use crate::{GLOBAL, Row, Status, Workspace};

#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ImportBlocks {
    pub hcl: String,
    /// Each with its address.
    pub imported: Vec<Remark>,
    /// Each with the reason.
    pub left_out: Vec<Remark>,
    /// Each with the settings that its stanza lacks.
    pub incomplete: Vec<Remark>,
}

#[derive(Debug, Serialize)]
pub struct Remark {
    pub id: String,
    #[serde(rename = "type")]
    pub type_name: String,
    pub detail: String,
}

/// The rows are of one account. No label is one that a root module in `workspaces` has.
pub fn import_blocks(rows: &[&Row], workspaces: &[&Workspace]) -> ImportBlocks {
    let mut names = Names::default();
    for placed in workspaces.iter().flat_map(|workspace| workspace.instances()) {
        let (kind, label) = placed.instance.address.split_once('.').unwrap_or_default();
        names.reserve(kind, label.split('[').next().unwrap_or(label));
    }
    let importable = || rows.iter().filter(|row| importable(row).is_ok());
    let regions: BTreeSet<&str> = importable().map(|row| row.region).filter(|region| *region != GLOBAL).collect();
    let (mut blocks, mut imports, mut resources, mut variables) = (ImportBlocks::default(), vec![], vec![], vec![]);
    for row in rows {
        let remark = |detail: String| Remark { id: row.id.clone(), type_name: row.type_name.to_owned(), detail };
        let written = self::importable(row).and_then(|(live, mut id)| {
            let label = names.give(row.type_name, &wish(live));
            let mut stanza = Stanza::new(&mut names, row.type_name, &label);
            let mut resource = stanza.write(live)?;
            variables.append(&mut stanza.variables);
            if regions.len() > 1 && live.mapping.is_regional {
                id = format!("{id}@{}", row.region);
                resource.attributes.insert(0, ("region".to_owned(), Term::Scalar(row.region.into())));
            }
            let to = Term::reference(&[row.type_name, &label]);
            imports.push(Section::new("import", &[]).with("to", to).with("id", Term::Scalar(id.into())));
            Ok((live, label, resource))
        });
        match written {
            Err(reason) => blocks.left_out.push(remark(reason)),
            Ok((live, label, mut resource)) => {
                if !(live.mapping.is_part() || live.item.unmapped.is_empty()) {
                    let lacking = live.item.unmapped.join(", ");
                    resource.comments.push(format!("Add its {lacking} by hand, or an apply may remove that."));
                    blocks.incomplete.push(remark(lacking));
                }
                blocks.imported.push(remark(format!("{}.{label}", row.type_name)));
                resources.push(resource);
            }
        }
    }
    if let (Some(first), Some(row)) = (imports.first_mut(), rows.first()) {
        first.comments.push(heading(row.account, &regions));
    }
    blocks.hcl = document(&imports.into_iter().chain(resources).chain(variables).collect::<Vec<_>>());
    for (index, Remark { id, type_name, detail }) in blocks.left_out.iter().enumerate() {
        let space = if index == 0 && !blocks.hcl.is_empty() { "\n" } else { "" };
        blocks.hcl += &format!("{space}# {}\n", one_line(&format!("Left out: {type_name} {id}, as {detail}.")));
    }
    blocks
}

fn heading(account: &str, regions: &BTreeSet<&str>) -> String {
    let needs = match Vec::from_iter(regions)[..] {
        [] => String::new(),
        [region] => format!(" in {region}"),
        _ => ", with AWS provider 6 or later".to_owned(),
    };
    format!("For account {account}{needs}. Apply this once `terraform plan` shows nothing but imports.")
}

/// With its import id, or else the reason.
fn importable<'a>(row: &Row<'a>) -> Result<(Live<'a>, String), String> {
    let with_note = |what: &str| row.note.as_ref().map_or(what.to_owned(), |note| format!("{what}: {note}"));
    let live = match (row.status, row.live) {
        (Status::Unmanaged, Some(live)) if !row.is_doubtful => live,
        (Status::Managed | Status::Drifted, _) => {
            return Err(format!("it is {} already", row.address.unwrap_or_default()));
        }
        (Status::ManagedElsewhere, _) => {
            return Err(format!("the stack resource {} manages it", row.stack.unwrap_or_default()));
        }
        (Status::StateOnly, _) => return Err("it does not exist".to_owned()),
        (Status::AwsDefault, _) => return Err(row.note.clone().unwrap_or_default()),
        _ => return Err(with_note("it may be managed")),
    };
    live.item.doubt().map_or(Ok(()), Err)?;
    let id = live.import_id().filter(|id| !driftfold_drift::is_masked(id));
    Ok((live, id.ok_or("it has no import id")?))
}

/// A part goes by its whole, and by its own name too where there can be several.
fn wish(live: Live) -> String {
    let name_of = |view: &crate::View| {
        let texts = [view.tags().and_then(|tags| tags.get("Name")), view.attributes.get("name")];
        let named = texts
            .into_iter()
            .flatten()
            .filter_map(Value::as_str)
            .find(|it| it.contains(|c: char| c.is_ascii_alphanumeric()));
        let id = view.id();
        let is_path = id.starts_with("arn:") || id.contains("://") || id.contains(":policy/");
        named.unwrap_or(if is_path { id.rsplit(['/', ':']).next().unwrap_or(id) } else { id }).to_owned()
    };
    let (own, whole) = (name_of(live.view), live.item.views.first().map(name_of).unwrap_or_default());
    if own.contains(&whole) { own } else { format!("{whole} {own}") }
}
