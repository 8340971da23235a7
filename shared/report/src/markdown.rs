//! A check for a pull request or a job summary. An account's text is only ever inside code, where it cannot link or mention.

use driftfold_model::text::TerminalSafe;
use driftfold_model::{Finding, Scan, Severity};

use crate::hunks;
use crate::target_report::{FindingGroup, TargetReport, TargetStatus};

/// GitHub takes 65,536 characters in a comment.
const MAX_BYTES: usize = 60_000;
/// So that one finding cannot crowd out the others.
const FINDING_BYTES: usize = 6_000;
const MAX_SPAN_LENGTH: usize = 500;

/// `has_baselines` says whether they were consulted.
pub fn document(stacks: &[TargetReport], has_baselines: bool) -> String {
    let standing = |stack: &TargetReport| match stack.standing() {
        TargetStatus::Unwatched if !has_baselines => match stack.result.as_ref().is_some_and(Scan::has_gaps) {
            true => TargetStatus::Unchecked,
            false => TargetStatus::Clean,
        },
        standing => standing,
    };
    let count = |wanted| stacks.iter().filter(|stack| standing(stack) == wanted).count();
    let counts = TargetStatus::ALL.map(|it| (count(it), it.name())).into_iter().filter(|(count, _)| *count > 0);
    let counts: Vec<String> = counts.map(|(count, name)| format!("{count} {name}")).collect();
    let text = format!("## driftfold: {} of {} stack(s)\n", counts.join(", "), stacks.len());
    let mut sorted: Vec<&TargetReport> = stacks.iter().collect();
    sorted.sort_by_key(|stack| standing(stack));
    fitted(text, sorted.into_iter().flat_map(|stack| parts(stack, standing(stack))))
}

/// What a deploy would undo, and then what it leaves alone.
pub fn gate(stacks: &[TargetReport]) -> String {
    let results = || stacks.iter().filter_map(|stack| stack.result.as_ref());
    let verdict = match results().map(Scan::drifted).sum() {
        0 if results().count() < stacks.len() || results().any(Scan::has_gaps) => {
            "this deploy could not be judged in full".to_owned()
        }
        0 => "this deploy undoes no change made by hand".to_owned(),
        count => format!("this deploy would undo {count} change(s) made by hand"),
    };
    let is_of_note = |stack: &&TargetReport| stack.result.as_ref().is_none_or(|it| it.drifted() > 0 || it.has_gaps());
    let blocking =
        stacks.iter().filter(is_of_note).flat_map(|stack| parts(stack, stack.standing().min(TargetStatus::Unchecked)));
    let left_alone = results().filter(|result| !result.left_alone.is_empty()).flat_map(|result| {
        let heading = format!("### Drift in {} that this deploy leaves alone\n", code(&result.target.label()));
        let group = |it: &Finding| if it.is_potential() { FindingGroup::Potential } else { FindingGroup::Confirmed };
        [heading].into_iter().chain(result.left_alone.iter().map(move |it| entry(&result.target.name, group(it), it)))
    });
    fitted(format!("## driftfold: {verdict}\n"), blocking.chain(left_alone))
}

fn fitted(mut text: String, mut parts: impl Iterator<Item = String>) -> String {
    while let Some(part) = parts.next() {
        if text.len() + part.len() > MAX_BYTES {
            return format!("{text}\n{} more did not fit. `driftfold report` shows them all.\n", parts.count() + 1);
        }
        text = text + "\n" + &part;
    }
    text
}

fn parts(stack: &TargetReport, standing: TargetStatus) -> Vec<String> {
    let (name, findings) = (code(&stack.target.label()), stack.findings());
    let mut parts = vec![match standing {
        TargetStatus::Clean => format!("{name} is clean.\n"),
        _ => format!("### {name} is {}\n", standing.name()),
    }];
    parts.extend(stack.problem.iter().map(|problem| format!("It was not checked: {}\n", code(problem))));
    let result = stack.result.as_ref();
    parts.extend(result.and_then(|it| it.warning()).map(|warning| format!("Note that {}.\n", code(&warning))));
    if standing == TargetStatus::Unwatched && result.is_some_and(|it| !it.baseline) {
        parts.push(
            "It has no baseline, so undeclared values are not watched. `driftfold record` makes one.\n".to_owned(),
        );
    }
    let listed = findings.iter().filter(|(shelf, finding)| *shelf < FindingGroup::Gap || finding.is_gap());
    parts.extend(listed.map(|(shelf, finding)| entry(&stack.target.name, *shelf, finding)));
    let ignored = findings.iter().filter(|(shelf, _)| *shelf == FindingGroup::Ignored).count();
    parts.extend((ignored > 0).then(|| format!("{ignored} finding(s) are ignored.\n")));
    parts
}

fn entry(stack: &str, shelf: FindingGroup, finding: &Finding) -> String {
    let kind = match shelf {
        FindingGroup::Gap => "Not checked".to_owned(),
        FindingGroup::Potential => "Potential drift".to_owned(),
        _ if finding.severity == Severity::High => format!("**High, {}**", finding.tier().name()),
        _ => format!("**Drift, {}**", finding.tier().name()),
    };
    let mut text = format!("{kind}: {} ({})", code(&finding.label(stack)), code(&finding.resource.resource_type));
    text.extend(finding.note.iter().map(|note| format!(", {}", code(note))));
    let actor = finding.changed_by.as_ref().and_then(|by| by.actor.as_ref().zip(by.action.as_ref()));
    text.extend(actor.map(|(actor, action)| format!(", changed by {} with {}", code(actor), code(action))));
    let titled = |hunk: hunks::Hunk| {
        (!hunk.path.is_empty()).then(|| format!("@@ {} @@", TerminalSafe(&hunk.path))).into_iter().chain(hunk.lines)
    };
    let mut diff = hunks::of_finding(finding).into_iter().flat_map(titled).collect::<Vec<_>>().join("\n");
    if diff.len() > FINDING_BYTES {
        diff.replace_range(diff.floor_char_boundary(FINDING_BYTES).., "…");
    }
    let fence = fence(&diff, 3);
    if diff.is_empty() { text + "\n" } else { format!("{text}\n\n{fence}diff\n{diff}\n{fence}\n") }
}

fn code(text: &str) -> String {
    let end = text.floor_char_boundary(MAX_SPAN_LENGTH);
    let text = format!("{}{}", TerminalSafe(&text[..end]), if end < text.len() { "…" } else { "" });
    let (fence, space) = (fence(&text, 1), if text.contains('`') || text.is_empty() { " " } else { "" });
    format!("{fence}{space}{text}{space}{fence}")
}

/// Longer than any run of backticks in the text.
fn fence(text: &str, shortest: usize) -> String {
    "`".repeat(text.split(|letter| letter != '`').map(|run| run.len() + 1).fold(shortest, usize::max))
}
