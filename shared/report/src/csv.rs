//! A row for each finding, and one for a stack that has none. Columns may be added at the end, and are never removed.

use driftfold_alerts::notice::time;
use driftfold_model::Finding;
use driftfold_model::text::TerminalSafe;
use serde_json::Value;

use crate::target_report::TargetReport;

const COLUMNS: [&str; 21] = [
    "account",
    "region",
    "stack",
    "stack_status",
    "checked_at",
    "finding",
    "status",
    "tier",
    "severity",
    "resource",
    "type",
    "physical_id",
    "path",
    "before",
    "after",
    "opened_at",
    "changed_by",
    "changed_with",
    "changed_at",
    "note",
    "source",
];
/// A spreadsheet's cell holds 32,767 characters.
const MAX_CELL_LENGTH: usize = 32_000;

pub fn document<'s>(stacks: impl IntoIterator<Item = &'s TargetReport>) -> Result<String, String> {
    let mut rows = vec![COLUMNS.map(str::to_owned).to_vec()];
    for examined @ TargetReport { target, result, problem, .. } in stacks {
        let checked_at = result.as_ref().map(|result| time(result.checked_at)).unwrap_or_default();
        let start =
            [&target.account, &target.region, &target.name, examined.standing().name(), &checked_at].map(str::to_owned);
        let source = [target.source.name().to_owned()];
        let findings = examined.findings();
        if findings.is_empty() || problem.is_some() {
            let mut row = start.to_vec();
            row.resize(COLUMNS.len() - 2, String::new());
            rows.push([row, vec![problem.clone().unwrap_or_default()], source.to_vec()].concat());
        }
        rows.extend(
            findings.iter().map(|(shelf, it)| [&start[..], &cells(&target.name, shelf.name(), it), &source].concat()),
        );
    }
    table(&rows)
}

pub(crate) fn table(rows: &[Vec<String>]) -> Result<String, String> {
    let mut writer = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::Always).from_writer(Vec::new());
    let written = rows.iter().try_for_each(|row| writer.write_record(row.iter().map(|cell| inert(cell))));
    let bytes =
        written.map_err(|error| error.to_string()).and(writer.into_inner().map_err(|error| error.to_string()))?;
    String::from_utf8(bytes).map_err(|error| error.to_string())
}

fn cells(target: &str, status: &str, finding: &Finding) -> [String; 15] {
    let shown = |value: Option<&Value>| value.map(|it| it.as_str().map_or_else(|| it.to_string(), str::to_owned));
    let by = finding.changed_by.clone().unwrap_or_default();
    let tier = finding.kind.unignored().tier();
    [
        Some(finding.id.clone()),
        Some(status.to_owned()),
        Some(tier.name().to_owned()),
        Some(finding.severity.name().to_owned()),
        Some(finding.resource.label(target).to_owned()),
        Some(finding.resource.resource_type.clone()),
        finding.resource.physical_id.clone(),
        Some(finding.full_path()),
        shown(finding.desired()),
        shown(finding.actual()),
        finding.opened_at.map(time),
        by.actor,
        by.action,
        by.time.map(time),
        finding.note.clone(),
    ]
    .map(Option::unwrap_or_default)
}

/// A spreadsheet would run a cell that starts so, and some split a cell at a semicolon first.
fn inert(cell: &str) -> String {
    let end = cell.floor_char_boundary(MAX_CELL_LENGTH);
    let text = format!("{}{}", TerminalSafe(&cell[..end]), if end < cell.len() { "…" } else { "" });
    let guarded = text.split(';').map(|part| {
        let start = part.trim_start_matches(|letter: char| letter.is_whitespace() || letter == '"');
        let is_formula = start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
        format!("{}{part}", if is_formula { "'" } else { "" })
    });
    guarded.collect::<Vec<_>>().join(";")
}
