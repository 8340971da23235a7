//! An exception, for a terminal.

use std::fmt::{self, Display, Formatter};

use driftfold_alerts::notice::time;
use driftfold_model::text::TerminalSafe;
use driftfold_tracking::exception::Exception;

use crate::text::{BOLD, YELLOW};

pub struct ExceptionLines<'a>(pub &'a Exception);

impl Display for ExceptionLines<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let exception @ Exception { id, kind, path, by, at, reason, until, matches, hides, flags, .. } = self.0;
        let kind: &str = kind.into();
        write!(out, "{id}  {kind:<6}  {BOLD}{}{BOLD:#} ({})", TerminalSafe(path), TerminalSafe(&exception.scope()))?;
        flags.iter().try_for_each(|flag| write!(out, " {YELLOW}[{}]{YELLOW:#}", flag.label()))?;
        let terms = [
            Some(format!("by {}", by.as_deref().unwrap_or("someone unnamed"))),
            at.map(|at| format!(" at {}", time(at))),
            until.as_ref().map(|until| format!(" until {until}")),
            reason.as_ref().map(|reason| format!(": {reason}")),
        ];
        write!(out, "\n{:12}{}", "", TerminalSafe(&terms.into_iter().flatten().collect::<String>()))?;
        for hidden in hides {
            let place = format!(
                "{} in {} ({} {})",
                hidden.label,
                hidden.stack.title(),
                hidden.stack.account,
                hidden.stack.region
            );
            write!(out, "\n{:12}hides {}", "", TerminalSafe(&place))?;
        }
        match matches.map(|count| count - hides.len()) {
            None => write!(out, "\n{:12}what it hides was not looked at", ""),
            Some(more @ 1..) if !hides.is_empty() => write!(out, "\n{:12}and {more} more", ""),
            Some(_) => Ok(()),
        }
    }
}
