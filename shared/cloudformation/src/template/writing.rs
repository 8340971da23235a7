//! YAML in block style. Each scalar is a JSON literal, which every reader of YAML takes the same way.

use driftfold_model::text::json_literal;
use serde_json::Value;

/// YAML 1.1 takes these for something other than text.
const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];

pub fn yaml_lines(value: &Value) -> Vec<String> {
    let indented = |line: String| format!("  {line}");
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let field = |(name, value): (&String, &Value)| {
                let is_plain = name.starts_with(|c: char| c.is_ascii_alphabetic())
                    && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
                    && !KEYWORDS.iter().any(|keyword| name.eq_ignore_ascii_case(keyword));
                let key = if is_plain { name.clone() } else { json_literal(&name.as_str().into()) };
                match yaml_lines(value) {
                    lines if lines == [json_literal(value)] => vec![format!("{key}: {}", lines[0])],
                    lines => [format!("{key}:")].into_iter().chain(lines.into_iter().map(indented)).collect(),
                }
            };
            fields.iter().flat_map(field).collect()
        }
        Value::Array(items) if !items.is_empty() => {
            let item = |item| {
                yaml_lines(item)
                    .into_iter()
                    .enumerate()
                    .map(|(at, line)| if at == 0 { format!("- {line}") } else { indented(line) })
            };
            items.iter().flat_map(item).collect()
        }
        other => vec![json_literal(other)],
    }
}
