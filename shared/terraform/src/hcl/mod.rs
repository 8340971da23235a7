//! Import blocks and their resource stanzas. There is never one without the other.

mod layout;
mod names;
mod piece;
mod stanza;

use std::collections::BTreeSet;

use driftfold_model::GLOBAL;
use serde::Serialize;

use self::layout::one_line;
pub use self::piece::{Piece, pieces};
use crate::Row;
use crate::workspace::Workspace;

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

/// Of those of an account's rows that `is_chosen`. The report's `imports.js` joins the pieces in the same way.
pub fn import_blocks(rows: &[&Row], workspaces: &[Workspace], is_chosen: impl Fn(&Row) -> bool) -> ImportBlocks {
    let chosen: Vec<(&&Row, Piece)> = rows.iter().zip(pieces(rows, workspaces)).filter(|it| is_chosen(it.0)).collect();
    let written = chosen.iter().filter(|(_, piece)| matches!(piece, Piece::Written { .. }));
    let regions: BTreeSet<&str> = written.map(|(row, _)| row.region).filter(|region| *region != GLOBAL).collect();
    let (mut all, mut comments) = (ImportBlocks::default(), String::new());
    let [mut imports, mut stanzas, mut declarations] = [(); 3].map(|()| Vec::new());
    for (row, piece) in chosen {
        let remark = |detail: String| Remark { id: row.id.clone(), type_name: row.type_name.to_owned(), detail };
        match piece {
            Piece::LeftOut { reason, comment } => {
                all.left_out.push(remark(reason));
                comments += &comment;
            }
            Piece::Written { address, blocks, with_region, variables, lacking } => {
                let [import, stanza] = with_region.filter(|_| regions.len() > 1).unwrap_or(blocks);
                let above = if imports.is_empty() { heading(row.account, &regions) } else { String::new() };
                imports.push(above + &import);
                stanzas.push(stanza);
                declarations.push(variables);
                all.imported.push(remark(address));
                all.incomplete.extend(lacking.map(remark));
            }
        }
    }
    let parts = [imports, stanzas, declarations, vec![comments]].into_iter().flatten();
    all.hcl = parts.filter(|text| !text.is_empty()).collect::<Vec<_>>().join("\n");
    all
}

/// The first line of a document whose resources are in these regions.
pub fn heading(account: &str, regions: &BTreeSet<&str>) -> String {
    let needs = match Vec::from_iter(regions)[..] {
        [] => String::new(),
        [region] => format!(" in {region}"),
        _ => ", with AWS provider 6 or later".to_owned(),
    };
    let text = format!("For account {account}{needs}. Apply this once `terraform plan` shows nothing but imports.");
    format!("# {}\n", one_line(&text))
}
