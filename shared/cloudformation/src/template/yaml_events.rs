//! libyaml's events for a template. CloudFormation takes what libyaml does, and YAML 1.2 refuses some of that.

use std::io::Cursor;

use libyaml_safer::{EventData, Parser, ScalarStyle};

/// Private-use characters that stand in for `?` and `!` while the parser must take them for text.
const QUESTION_MARK: char = '\u{10FFFC}';
const EXCLAMATION_MARK: char = '\u{10FFFD}';

pub(super) struct Event {
    pub data: EventData,
    pub line: usize,
}

pub(super) struct Events {
    parser: Parser<Cursor<String>>,
    /// The offset of the end, if the last line break is ours.
    added_break: Option<u64>,
}

impl Events {
    /// The parser panics on a tag that a comma ends, and on a last line with no break. It is given neither.
    pub fn new(body: &str, question_marks_are_text: bool) -> Self {
        let mut text = String::with_capacity(body.len() + 1);
        for word in body.split_inclusive([' ', '\t', '\n', '\r']) {
            let last_comma = word.rfind(',').unwrap_or_default();
            text.extend(word.char_indices().map(|(at, letter)| match letter {
                '!' if at < last_comma => EXCLAMATION_MARK,
                '?' if question_marks_are_text => QUESTION_MARK,
                letter => letter,
            }));
        }
        let added_break = (!text.ends_with('\n')).then(|| {
            text.push('\n');
            text.len() as u64
        });
        let mut parser = Parser::new();
        parser.set_input(Cursor::new(text));
        Self { parser, added_break }
    }
}

impl Iterator for Events {
    /// An error is its problem and its line.
    type Item = Result<Event, (&'static str, usize)>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut event = match self.parser.next()? {
            Ok(event) => event,
            Err(error) => {
                return Some(Err((error.problem(), error.problem_mark().map_or(0, |it| it.line as usize) + 1)));
            }
        };
        if let EventData::Scalar { value, style, .. } = &mut event.data {
            if value.contains([QUESTION_MARK, EXCLAMATION_MARK]) {
                *value = value.replace(QUESTION_MARK, "?").replace(EXCLAMATION_MARK, "!");
            }
            let is_block = matches!(style, ScalarStyle::Literal | ScalarStyle::Folded);
            let is_at_end = event.end_mark.column == 0 && Some(event.end_mark.index) == self.added_break;
            if is_block && is_at_end && value.ends_with('\n') {
                value.pop();
            }
        }
        Some(Ok(Event { line: event.start_mark.line as usize + 1, data: event.data }))
    }
}
