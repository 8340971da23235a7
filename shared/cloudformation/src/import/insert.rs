//! Adds resources and parameters to a template's text, and changes no byte that is there.

use libyaml_safer::{EventData, MappingStyle, Mark, Parser};
use serde_json::{Map, Value, json};

use super::Import;
use crate::template::{Template, yaml_lines};

#[derive(Debug, thiserror::Error)]
#[error("its layout leaves no sure place for more {0}; write that section as a plain mapping")]
pub struct InsertError(&'static str);

/// A top-level key of the template.
struct Section {
    name: String,
    key: Mark,
    /// Just after its `{`, for a mapping in braces.
    brace: Option<usize>,
    first_key: Option<Mark>,
}

pub fn with_imports(text: &str, imports: &[Import]) -> Result<String, InsertError> {
    let resources = imports.iter().map(|import| (import.logical_id.clone(), import.declaration()));
    let parameters = imports.iter().flat_map(|import| &import.parameters).map(|it| (it.name.clone(), it.declaration()));
    with_entries(&with_entries(text, "Resources", resources.collect())?, "Parameters", parameters.collect())
}

/// The result is read back, since YAML has layouts in which an insertion would change another value.
fn with_entries(text: &str, name: &'static str, entries: Map<String, Value>) -> Result<String, InsertError> {
    let document = |text: &str| Template::parse(text.into()).ok().map(Template::into_document);
    if entries.is_empty() {
        return Ok(text.to_owned());
    }
    let mut expected = document(text).ok_or(InsertError(name))?;
    let known = expected[name].as_object().cloned().unwrap_or_default();
    expected[name] = known.into_iter().chain(entries.clone()).collect();
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let inserted =
        |(at, new): (usize, String)| Some(format!("{}{}{}", text.get(..at)?, new.replace('\n', newline), &text[at..]));
    let mut results = insertions(text, name, &entries).into_iter().filter_map(inserted);
    results.find(|result| document(result).as_ref() == Some(&expected)).ok_or(InsertError(name))
}

/// Offsets with the text to put there, the best first.
fn insertions(text: &str, name: &str, entries: &Map<String, Value>) -> Vec<(usize, String)> {
    let Some((sections, is_in_braces)) = sections(text) else { return Vec::new() };
    let line_start = |mark: Mark| text[..mark.index as usize].rfind('\n').map_or(0, |end| end + 1);
    let Some(position) = sections.iter().position(|section| section.name == name) else {
        let resources = sections.iter().find(|section| section.name == "Resources");
        let before_resources = |Section { key, .. }: &Section| match is_in_braces {
            true => (
                key.index as usize,
                format!("{},{}", members(&json!({ name: entries }), *key).trim_start(), break_to(*key)),
            ),
            false => (end_of_content(text, line_start(*key)), block(&json!({ name: entries }), key.column as usize)),
        };
        return resources.map(before_resources).into_iter().collect();
    };
    let (Section { key, brace, first_key, .. }, entries) = (&sections[position], &Value::from(entries.clone()));
    if let Some(at) = brace {
        let comma = if first_key.is_some() { "," } else { "" };
        return vec![(*at, members(entries, first_key.unwrap_or(*key)) + comma)];
    }
    let new = block(entries, first_key.map_or(key.column + 2, |first| first.column) as usize);
    let end = end_of_content(text, sections.get(position + 1).map_or(text.len(), |next| line_start(next.key)));
    let last = if text[..end].ends_with('\n') { new.clone() } else { format!("\n{new}") };
    [(end, last)].into_iter().chain(first_key.map(|first| (line_start(first), new))).collect()
}

/// Before the blank lines and the comments that lead up to the offset.
fn end_of_content(text: &str, offset: usize) -> usize {
    let lines = text[..offset].split_inclusive('\n').rev();
    offset - lines.take_while(|line| line.trim().is_empty() || line.starts_with('#')).map(str::len).sum::<usize>()
}

fn block(entries: &Value, indent: usize) -> String {
    yaml_lines(entries).iter().map(|line| format!("{:indent$}{line}\n", "")).collect()
}

fn break_to(key: Mark) -> String {
    // In a template that is all on one line, the column says nothing.
    format!("\n{}", " ".repeat(if key.line == 0 { 2 } else { key.column as usize }))
}

/// JSON without its outer braces, each line on a new one below `key`.
fn members(entries: &Value, key: Mark) -> String {
    let text = format!("{entries:#}");
    text.lines().filter_map(|line| line.strip_prefix("  ")).map(|line| break_to(key) + line).collect()
}

/// With whether the template as a whole is in braces.
fn sections(text: &str) -> Option<(Vec<Section>, bool)> {
    // JSON may be indented with tabs, which YAML does not take.
    let spaced = if text.trim_start().starts_with('{') { text.replace('\t', " ") } else { text.to_owned() };
    let mut parser = Parser::new();
    parser.set_input(spaced.as_bytes());
    let (mut sections, mut is_in_braces) = (Vec::<Section>::new(), false);
    let (mut depth, mut is_key_next) = (0, true);
    loop {
        let event = parser.parse().ok()?;
        if let Some(section) =
            sections.last_mut().filter(|_| depth == 2 && matches!(event.data, EventData::Scalar { .. }))
        {
            section.first_key.get_or_insert(event.start_mark);
        }
        match event.data {
            EventData::Scalar { value, .. } if depth == 1 && is_key_next => {
                sections.push(Section { name: value, key: event.start_mark, brace: None, first_key: None });
                is_key_next = false;
            }
            EventData::Scalar { .. } | EventData::Alias { .. } => is_key_next |= depth == 1,
            EventData::MappingStart { style, .. } => {
                match (depth, style) {
                    (0, MappingStyle::Flow) => is_in_braces = true,
                    (1, MappingStyle::Flow) => sections.last_mut()?.brace = Some(event.end_mark.index as usize),
                    _ => {}
                }
                depth += 1;
            }
            EventData::SequenceStart { .. } => depth += 1,
            EventData::MappingEnd | EventData::SequenceEnd if depth == 1 => return Some((sections, is_in_braces)),
            EventData::MappingEnd | EventData::SequenceEnd => {
                depth -= 1;
                is_key_next |= depth == 1;
            }
            EventData::StreamEnd => return None,
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(text: &str, section: &'static str) -> String {
        with_entries(text, section, [("New".to_owned(), json!({"Type": "T"}))].into_iter().collect()).unwrap()
    }

    #[test]
    fn an_entry_follows_the_others_in_their_indentation_and_line_endings() {
        let before = "# café\nResources:\n    Old:  # kept\n        Type: T\n\n# The outputs\nOutputs: {}\n";
        let after = "# café\nResources:\n    Old:  # kept\n        Type: T\n    New:\n      Type: \"T\"\n\n# The outputs\nOutputs: {}\n";
        assert_eq!(added(before, "Resources"), after);
        assert_eq!(added(&before.replace('\n', "\r\n"), "Resources"), after.replace('\n', "\r\n"));
    }

    #[test]
    fn every_layout_keeps_its_text_and_json_stays_json() {
        for text in [
            "Resources:\n  Old:\n    Type: T",
            "Resources:\n  Old:\n    Type: |+\n      T\n\n\nOutputs: {}\n",
            "---\nParameters:\nResources: {Old: {Type: T}}\n...\n",
            "Parameters: {}\nTransform: [A, B]\nResources:\n  Old: &old\n    Type: T\n  Twin: *old\n",
            r#"{"Description":"é","Resources":{"Old":{"Type":"T"}}}"#,
            "{\n\t\"Resources\": {\n\t\t\"Old\": {\"Type\": \"T\"}\n\t}\n}\n",
        ] {
            for section in ["Resources", "Parameters"] {
                let result = added(text, section);
                let mut rest = result.chars();
                assert!(result.contains("New") && text.chars().all(|c| rest.any(|it| it == c)), "{result}");
                assert_eq!(serde_json::from_str::<Value>(&result).is_ok(), text.starts_with('{'), "{result}");
            }
        }
    }
}
