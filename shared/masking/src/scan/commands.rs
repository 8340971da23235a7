//! The arguments of a command that are secrets: `--password x`, `mysql -px`, `curl -u user:x`.

use std::ops::Range;

use super::{Spans, end_of, quoted};
use crate::names::{MAX_NAME, secret_names, suggests_a_secret};

/// Marks an option that takes `USER:PASSWORD`.
const WITH_USER: &str = "user:";
/// What reads a password from its standard input.
const READERS: [&[u8]; 2] = [b"--password-stdin", b"chpasswd"];

/// Follows one command, argument by argument.
#[derive(Default)]
pub struct Arguments {
    /// Of the program that was last named.
    options: &'static [String],
    next: Expected,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Expected {
    #[default]
    Anything,
    Secret,
    UserAndPassword,
    /// As after `aws configure set`.
    NameOfSetting,
}

impl Arguments {
    /// Where the argument's secret part starts, if it has one.
    pub fn next(&mut self, argument: &[u8]) -> Option<usize> {
        match std::mem::take(&mut self.next) {
            Expected::Secret if !is_option(argument) => return Some(0),
            Expected::UserAndPassword => return password_after_user(argument, 0),
            Expected::NameOfSetting if suggests_a_secret(argument) && !argument.contains(&b'=') => {
                self.next = Expected::Secret;
                return None;
            }
            _ => {}
        }
        if argument.starts_with(b"-") {
            return self.option(argument);
        }
        let program = argument.rsplit(|byte| *byte == b'/').next().filter(|name| name.len() <= MAX_NAME);
        match program.and_then(|name| str::from_utf8(name).ok())? {
            "set" | "ENV" | "setenv" => self.next = Expected::NameOfSetting,
            name => self.options = secret_names().password_options.get(name).map_or(self.options, Vec::as_slice),
        }
        None
    }

    fn option(&mut self, argument: &[u8]) -> Option<usize> {
        for option in self.options {
            let (name, has_user) = option.strip_prefix(WITH_USER).map_or((&**option, false), |name| (name, true));
            match argument.strip_prefix(name.as_bytes()) {
                Some([]) => self.next = if has_user { Expected::UserAndPassword } else { Expected::Secret },
                Some(_) if has_user => return password_after_user(argument, name.len()),
                Some(_) => return Some(name.len()),
                None => continue,
            }
            return None;
        }
        let sign = argument.iter().position(|byte| *byte == b'=');
        let name = &argument[..sign.unwrap_or(argument.len())];
        if !suggests_a_secret(name) || name.starts_with(b"--no-") || name.iter().any(u8::is_ascii_whitespace) {
            return None;
        }
        self.next = if sign.is_none() { Expected::Secret } else { Expected::Anything };
        sign.map(|sign| sign + 1)
    }
}

/// A password may start with a dash too, but then it has more than letters.
fn is_option(argument: &[u8]) -> bool {
    let name = argument.split(|byte| *byte == b'=').next().unwrap_or_default();
    let is_long = name.starts_with(b"--") && name.iter().all(|byte| byte.is_ascii_lowercase() || *byte == b'-');
    is_long || matches!(name, [b'-', _])
}

fn password_after_user(argument: &[u8], start: usize) -> Option<usize> {
    Some(end_of(argument, start, |byte| byte == b':') + 1).filter(|start| *start < argument.len())
}

pub(super) fn scan(text: &[u8], spans: &mut Spans) {
    if !text.contains(&b' ') {
        return;
    }
    let (mut arguments, mut echoed) = (Arguments::default(), None::<Range<usize>>);
    let (mut previous, mut at): (&[u8], _) = (b"", 0);
    while let start = end_of(text, at, |byte| !byte.is_ascii_whitespace())
        && start < text.len()
    {
        let word = start..end_of(text, start, |byte| byte.is_ascii_whitespace());
        let is_new_line = text[at..start].contains(&b'\n') && previous != b"\\";
        if is_new_line || previous.ends_with(b";") || matches!(previous, b"&&" | b"||" | b"|") {
            arguments = Arguments::default();
        }
        // A command may be in quotes, as after `sh -c`.
        let opening = usize::from(matches!(text[start], b'"' | b'\'') && arguments.next == Expected::Anything);
        let is_sql =
            [&b"by"[..], b"password"].iter().any(|it| previous.eq_ignore_ascii_case(it)) && text[start] == b'\'';
        let secret = match &text[word.start + opening..word.end] {
            b"\\" | b"&&" | b"||" | b"|" => None,
            _ if is_sql && (previous.len() > 2 || follows_identified(&text[..at])) => {
                Some(value_at(text, start, &word))
            }
            argument => arguments.next(argument).map(|offset| value_at(text, start + opening + offset, &word)),
        };
        if previous == b"echo" {
            echoed = Some(value_at(text, start, &word));
        } else if READERS.contains(&&text[word.clone()]) {
            spans.extend(echoed.take());
        }
        at = word.end.max(secret.as_ref().map_or(0, |secret| secret.end));
        previous = &text[word];
        spans.extend(secret);
    }
}

fn follows_identified(before: &[u8]) -> bool {
    before.len().checked_sub(13).is_some_and(|start| before[start..].eq_ignore_ascii_case(b"identified by"))
}

/// A quoted value may go on past its word. One in no quotes ends before the punctuation that closes a command.
fn value_at(text: &[u8], start: usize, word: &Range<usize>) -> Range<usize> {
    let closing = text[start..word.end].iter().rev().take_while(|byte| b";\"'".contains(byte)).count();
    quoted(text, start).unwrap_or(start..word.end - closing)
}
