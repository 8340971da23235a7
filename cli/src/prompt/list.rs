//! A list that keys move through. Each row has a choice, of which the first is "leave it".
//!
//! The prompt libraries have no list in which each row cycles through actions of its own.

use crossterm::event::KeyCode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    /// One row is picked.
    Menu,
    /// Each row is ticked or not.
    Ticks,
    /// Each row has actions of its own.
    Actions,
}

pub struct Row {
    pub text: String,
    pub choices: Vec<&'static str>,
    pub chosen: usize,
}

pub(super) struct List {
    pub kind: Kind,
    pub rows: Vec<Row>,
    /// A position among the visible rows.
    pub focus: usize,
    pub filter: String,
}

impl List {
    pub fn new(kind: Kind, rows: Vec<Row>) -> Self {
        Self { kind, rows, focus: 0, filter: String::new() }
    }

    pub fn visible(&self) -> Vec<usize> {
        let filter = self.filter.to_lowercase();
        (0..self.rows.len()).filter(|index| self.rows[*index].text.to_lowercase().contains(&filter)).collect()
    }

    pub fn press(&mut self, key: KeyCode) {
        let visible = self.visible();
        let (count, focused) = (visible.len().max(1), visible.get(self.focus).map(|index| &mut self.rows[*index]));
        match (key, focused) {
            (KeyCode::Up, _) => self.focus = (self.focus + count - 1) % count,
            (KeyCode::Down, _) => self.focus = (self.focus + 1) % count,
            _ if self.kind == Kind::Menu => {}
            (KeyCode::Char(' '), Some(row)) => row.chosen = (row.chosen + 1) % row.choices.len(),
            (KeyCode::Right, Some(row)) => {
                let choice = row.choices[if self.kind == Kind::Ticks { 1 } else { row.chosen }];
                for index in visible {
                    let row = &mut self.rows[index];
                    row.chosen = row.choices.iter().position(|it| *it == choice).unwrap_or(row.chosen);
                }
            }
            (KeyCode::Left, _) => visible.into_iter().for_each(|index| self.rows[index].chosen = 0),
            (KeyCode::Char(letter), _) if letter != ' ' => {
                self.filter.push(letter);
                self.focus = 0;
            }
            (KeyCode::Backspace, _) => {
                self.filter.pop();
                self.focus = 0;
            }
            _ => {}
        }
    }

    pub fn help(&self) -> &'static str {
        match self.kind {
            Kind::Menu => "↑↓ move · enter picks · esc leaves",
            Kind::Ticks => "↑↓ move · space toggles · → all · ← none · type to filter · enter confirms",
            Kind::Actions => "↑↓ move · space cycles · → to all shown · type to filter · enter applies",
        }
    }
}
