//! Questions on the terminal. Each answer is `None` when the person pressed Esc.

mod list;
pub mod terminal;

use std::io::{self, Write};

use anstyle::Style;
use crossterm::event::KeyCode;
use driftfold_model::text::TerminalSafe;
use unicode_width::UnicodeWidthChar;

pub use self::list::Row;
use self::list::{Kind, List};
use self::terminal::Keys;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
/// The title, the filter, the keys, and the line that the cursor rests on.
const OTHER_LINES: usize = 4;

type Answer<T> = Result<Option<T>, String>;

pub fn menu(title: &str, options: &[&str]) -> Answer<usize> {
    let rows = options.iter().map(|text| Row { text: (*text).to_owned(), choices: vec![""], chosen: 0 });
    Ok(ask(title, List::new(Kind::Menu, rows.collect()))?.map(|list| list.focus))
}

/// Each row is its text, and whether it starts ticked. Returns the items whose rows end up ticked.
pub fn ticks<T>(title: &str, items: Vec<T>, row: impl Fn(&T) -> (String, bool)) -> Answer<Vec<T>> {
    let rows = items.iter().map(row).map(|(text, on)| Row { text, choices: vec!["[ ]", "[x]"], chosen: on.into() });
    let rows = rows.collect();
    let ticked =
        |list: List| items.into_iter().zip(list.rows).filter(|(_, row)| row.chosen == 1).map(|(it, _)| it).collect();
    Ok(ask(title, List::new(Kind::Ticks, rows))?.map(ticked))
}

/// Returns each row's choice.
pub fn actions(title: &str, rows: Vec<Row>) -> Answer<Vec<&'static str>> {
    let choices = |list: List| list.rows.iter().map(|row| row.choices[row.chosen]).collect();
    Ok(ask(title, List::new(Kind::Actions, rows))?.map(choices))
}

/// Only `y` is a yes.
pub fn confirm(question: &str) -> Result<bool, String> {
    let asked = || {
        let keys = Keys::open()?;
        show(&format!("{BOLD}{}{BOLD:#} (y/N) ", TerminalSafe(question)))?;
        let is_yes = loop {
            match keys.next()? {
                Some(KeyCode::Char('y' | 'Y')) => break true,
                Some(KeyCode::Char('n' | 'N') | KeyCode::Enter | KeyCode::Esc) => break false,
                _ => {}
            }
        };
        show(if is_yes { "· yes\r\n" } else { "· no\r\n" }).map(|()| is_yes)
    };
    asked().map_err(lost)
}

fn ask(title: &str, mut list: List) -> Answer<List> {
    let mut asked = || {
        let (keys, mut drawn) = (Keys::open()?, 0);
        loop {
            let lines = screen(title, &list);
            erase(drawn)?;
            show(&lines.iter().map(|line| format!("{line}\r\n")).collect::<String>())?;
            drawn = lines.len();
            match keys.next()? {
                Some(key @ (KeyCode::Enter | KeyCode::Esc)) => return erase(drawn).map(|()| key == KeyCode::Enter),
                key => key.into_iter().for_each(|key| list.press(key)),
            }
        }
    };
    Ok(asked().map_err(lost)?.then_some(list))
}

/// No line is wider than the terminal and they all fit on it, or they could not be erased.
fn screen(title: &str, list: &List) -> Vec<String> {
    let size = crossterm::terminal::size().ok().filter(|(columns, rows)| *columns > 0 && *rows > 0);
    let (columns, rows) = size.map_or((80, 24), |(columns, rows)| (usize::from(columns), usize::from(rows)));
    let line =
        |style: Style, text: &str| format!("{style}{}{style:#}", cut(&TerminalSafe(text).to_string(), columns - 1));
    let (visible, room) = (list.visible(), rows.saturating_sub(OTHER_LINES).max(1));
    let widest =
        list.rows.iter().flat_map(|row| &row.choices).map(|choice| choice.len() + 1).max().filter(|it| *it > 1);
    let shown = visible.iter().enumerate().skip((list.focus + 1).saturating_sub(room)).take(room).map(|(at, index)| {
        let (row, (style, mark)) =
            (&list.rows[*index], if at == list.focus { (Style::new(), '❯') } else { (DIM, ' ') });
        line(style, &format!("  {mark} {:width$}{}", row.choices[row.chosen], row.text, width = widest.unwrap_or(0)))
    });
    let status = match (list.filter.as_str(), visible.len() > room) {
        ("", false) => None,
        ("", true) => Some(format!("  row {} of {}", list.focus + 1, visible.len())),
        (filter, _) => Some(format!("  filter: {filter} ({} of {})", visible.len(), list.rows.len())),
    };
    let footer = status.into_iter().chain([format!("  {}", list.help())]).map(|text| line(Style::new(), &text));
    [line(BOLD, title)].into_iter().chain(shown).chain(footer).collect()
}

fn cut(text: &str, columns: usize) -> String {
    let mut used = 0;
    let end = text.char_indices().find(|(_, letter)| {
        used += letter.width().unwrap_or_default();
        used >= columns
    });
    end.map_or_else(|| text.to_owned(), |(end, _)| format!("{}…", &text[..end]))
}

/// Past anstream, which would take these for colour and strip them under NO_COLOR.
fn erase(lines: usize) -> io::Result<()> {
    use crossterm::{cursor, execute, terminal};
    match u16::try_from(lines) {
        Ok(lines @ 1..) => {
            execute!(io::stdout(), cursor::MoveUp(lines), terminal::Clear(terminal::ClearType::FromCursorDown))
        }
        _ => Ok(()),
    }
}

fn show(text: &str) -> io::Result<()> {
    let mut out = anstream::stdout();
    out.write_all(text.as_bytes()).and_then(|()| out.flush())
}

fn lost(error: io::Error) -> String {
    format!("cannot ask on this terminal ({error}); pass --yes or --no-prompt")
}
