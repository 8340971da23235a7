//! `driftfold explain` for a terminal.

use std::fmt::{self, Display, Formatter};

use anstyle::Style;
use driftfold_catalog::Explanation;
use driftfold_model::text::TerminalSafe;
use serde_json::Value;

const BOLD: Style = Style::new().bold();

pub struct Explained<'a>(pub &'a Explanation);

impl Display for Explained<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let known = self.0;
        writeln!(out, "{BOLD}{}{BOLD:#}", TerminalSafe(&known.resource_type))?;
        let lists = [
            ("identifier", &known.identifier),
            ("handlers", &known.handlers),
            ("Cloud Control's read needs", &known.read_actions),
            ("read instead through", &known.reader),
            ("also read through", &known.supplement),
            ("children", &known.children),
        ];
        for (label, list) in lists.iter().filter(|(_, list)| !list.is_empty()) {
            writeln!(out, "  {label}: {}", list.join(", "))?;
        }
        writeln!(out, "\n{BOLD}Properties{BOLD:#}")?;
        for (path, property) in &known.properties {
            let facts =
                if property.facts.is_empty() { String::new() } else { format!(" ({})", property.facts.join(", ")) };
            writeln!(out, "  {}{}", TerminalSafe(path), TerminalSafe(&facts))?;
            property.rules.iter().try_for_each(|rule| rule_line(out, "      ", rule))?;
        }
        for (title, rules) in [("Contributes to other resources", &known.contributes), ("Inherits", &known.inherits)] {
            if !rules.is_empty() {
                writeln!(out, "\n{BOLD}{title}{BOLD:#}")?;
            }
            rules.iter().try_for_each(|rule| rule_line(out, "  ", rule))?;
        }
        Ok(())
    }
}

fn rule_line(out: &mut Formatter, indent: &str, rule: &Value) -> fmt::Result {
    let fields = rule.as_object().into_iter().flatten().filter(|(name, _)| *name != "file");
    let mut line = fields.map(|(name, value)| format!("{name} = {value}")).collect::<Vec<_>>().join(", ");
    line.extend(rule["file"].as_str().map(|file| format!("  [{file}]")));
    writeln!(out, "{indent}{}", TerminalSafe(&line))
}
