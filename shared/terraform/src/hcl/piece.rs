//! What one resource adds to a document. It is the same whichever others are chosen, so that a page can put it together.

use driftfold_model::GLOBAL;
use serde::Serialize;
use serde_json::Value;

use super::layout::{Section, Term, document, one_line};
use super::names::Names;
use super::stanza::Stanza;
use crate::reconcile::sides::Live;
use crate::workspace::Workspace;
use crate::{Row, Status};

#[derive(Debug, Serialize)]
#[serde(untagged, rename_all_fields = "camelCase")]
pub enum Piece {
    Written {
        address: String,
        /// The import block and the stanza.
        blocks: [String; 2],
        /// The same, for a document that spans regions.
        #[serde(skip_serializing_if = "Option::is_none")]
        with_region: Option<[String; 2]>,
        #[serde(skip_serializing_if = "String::is_empty")]
        variables: String,
        /// The settings that the stanza lacks.
        #[serde(skip_serializing_if = "Option::is_none")]
        lacking: Option<String>,
    },
    LeftOut {
        reason: String,
        comment: String,
    },
}

/// One for each of an account's rows. No label is one that a root module in `workspaces` has.
pub fn pieces(rows: &[&Row], workspaces: &[Workspace]) -> Vec<Piece> {
    let mut names = Names::default();
    for placed in workspaces.iter().flat_map(Workspace::instances) {
        let (kind, label) = placed.instance.address.split_once('.').unwrap_or_default();
        names.reserve(kind, label.split('[').next().unwrap_or(label));
    }
    let mut regions = rows.iter().map(|row| row.region).filter(|region| *region != GLOBAL);
    let spans_regions = regions.next().is_some_and(|first| regions.any(|other| other != first));
    let piece = |row: &&Row| {
        written(row, &mut names, spans_regions).unwrap_or_else(|reason| {
            let comment = format!("# {}\n", one_line(&format!("Left out: {} {}, as {reason}.", row.type_name, row.id)));
            Piece::LeftOut { reason, comment }
        })
    };
    rows.iter().map(piece).collect()
}

fn written(row: &Row, names: &mut Names, may_need_region: bool) -> Result<Piece, String> {
    let (live, id) = importable(row)?;
    let label = names.give(row.type_name, &wish(live));
    let mut stanza = Stanza::new(names, row.type_name, &label);
    let mut resource = stanza.write(live)?;
    let lacking = (!(live.mapping.is_part() || live.item.unmapped.is_empty())).then(|| live.item.unmapped.join(", "));
    resource.comments.extend(lacking.iter().map(|it| format!("Add its {it} by hand, or an apply may remove that.")));
    let blocks_of = |id: &str, resource: &Section| {
        let to = Term::reference(&[row.type_name, &label]);
        let import = Section::new("import", &[]).with("to", to).with("id", Term::Scalar(id.into()));
        [&import, resource].map(|section| document(std::slice::from_ref(section)))
    };
    let blocks = blocks_of(&id, &resource);
    let with_region = (may_need_region && live.mapping.is_regional).then(|| {
        resource.attributes.insert(0, ("region".to_owned(), Term::Scalar(row.region.into())));
        blocks_of(&format!("{id}@{}", row.region), &resource)
    });
    let (address, variables) = (format!("{}.{label}", row.type_name), document(&stanza.variables));
    Ok(Piece::Written { address, blocks, with_region, variables, lacking })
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
    let id = live.import_id().filter(|id| !driftfold_masking::is_masked(id));
    Ok((live, id.ok_or("it has no import id")?))
}

/// A part goes by its whole, and by its own name too where there can be several.
fn wish(live: Live) -> String {
    let name_of = |view: &crate::View| {
        let texts =
            [view.tags().and_then(|tags| tags.get("Name")), view.attributes.get("name"), view.attributes.get("family")];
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
