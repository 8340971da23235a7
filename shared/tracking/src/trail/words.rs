//! The words in the names of operations, types and properties, by which one is told to be about another.

/// So many names have these words that they tie no call to a property.
const COMMON: [&str; 20] = [
    "arn", "attri", "confi", "docum", "enabl", "for", "from", "id", "in", "name", "of", "resou", "setti", "speci",
    "statu", "text", "the", "to", "type", "value",
];
const DELETING: [&str; 6] = ["Delete", "Deregister", "Release", "Remove", "Terminate", "Revoke"];
/// What a property's name may end in, and a request's member leaves out.
const SUFFIXES: [&str; 4] = ["Document", "Text", "Configuration", "Specification"];

/// The start of each word, so that `Policies` meets `PutRolePolicy`, and `Subscription` meets `Subscribe`.
pub(super) fn stems(name: &str) -> Vec<String> {
    words(name).filter_map(stem).collect()
}

/// Those of an operation, without its verb. `TagQueue` and `Subscribe` have their subject in the verb.
pub(super) fn subject_of(operation: &str) -> Vec<String> {
    let mut all = words(operation).peekable();
    let verb = all.next().unwrap_or_default().to_lowercase();
    let verb = verb.strip_prefix("un").unwrap_or(&verb);
    let in_verb = stem(verb).filter(|stem| stem == "tag" || all.peek().is_none());
    in_verb.into_iter().chain(all.filter_map(stem)).collect()
}

pub(super) fn is_deleting(operation: &str) -> bool {
    words(operation).next().is_some_and(|verb| DELETING.contains(&verb))
}

pub(super) fn is_common(name: &str) -> bool {
    stems(name).is_empty()
}

/// `PolicyDocument` is set as `policy` too.
pub(super) fn member_names(property: &str) -> impl Iterator<Item = &str> {
    SUFFIXES.iter().filter_map(|suffix| property.strip_suffix(suffix)).chain([property]).filter(|it| !it.is_empty())
}

fn stem(word: &str) -> Option<String> {
    let word = word.to_lowercase();
    let stem = if word == "tagging" { "tag".to_owned() } else { word.trim_end_matches('s').chars().take(5).collect() };
    (stem.len() > 1 && !COMMON.contains(&stem.as_str())).then_some(stem)
}

/// `ModifyDBInstance` has three.
fn words(name: &str) -> impl Iterator<Item = &str> {
    let is_upper = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_uppercase);
    let is_lower = |at: usize| name.as_bytes().get(at).is_some_and(u8::is_ascii_lowercase);
    let starts = (1..name.len()).filter(|at| is_upper(*at) && (!is_upper(at - 1) || is_lower(at + 1)));
    let ends: Vec<usize> = starts.chain([name.len()]).collect();
    ends.into_iter().scan(0, |start, end| Some(&name[std::mem::replace(start, end)..end]))
}
