//! What a deploy will change, in lines for a person.

use super::stack::{Definition, parse};
use crate::error::Error;

const MAX_NAMED: usize = 12;

fn named(names: &[impl AsRef<str>], verbose: bool) -> String {
    let shown: Vec<&str> = names.iter().map(AsRef::as_ref).take(if verbose { usize::MAX } else { MAX_NAMED }).collect();
    match names.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{}, and {more} more (--verbose shows all)", shown.join(", ")),
    }
}

pub(super) fn new_permissions(
    place: &str,
    now: &Definition,
    wanted: &Definition,
    verbose: bool,
) -> Result<Vec<String>, Error> {
    let (before, after) =
        ((!now.template.is_empty()).then(|| parse(&now.template)).transpose()?, parse(&wanted.template)?);
    let gained = after.actions_gained_since(before.as_ref());
    let lines = gained.iter().map(|(holder, actions)| format!("  {holder}: {}", named(actions, verbose)));
    Ok((!gained.is_empty()).then(|| format!("New permissions in {place}:")).into_iter().chain(lines).collect())
}

pub(super) fn changes(now: &Definition, wanted: &Definition, verbose: bool) -> Result<Vec<String>, Error> {
    let (after, mut lines) = (parse(&wanted.template)?, Vec::new());
    let defaults = after.parameters();
    for (name, value) in &wanted.parameters {
        let before = now.parameters.get(name).or(defaults.get(name.as_str()).and_then(Option::as_ref));
        lines.extend((before != Some(value)).then(|| format!("  set {name}={value}")));
    }
    if !now.template.is_empty() {
        let changed =
            ["add", "change", "remove"].into_iter().zip(after.resources_changed_since(&parse(&now.template)?));
        lines.extend(
            changed.filter(|(_, ids)| !ids.is_empty()).map(|(verb, ids)| format!("  {verb} {}", named(&ids, verbose))),
        );
    }
    Ok(lines)
}
