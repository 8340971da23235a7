//! The terminal's raw mode, in which keys arrive one at a time.

use std::borrow::Cow;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use crossterm::terminal;

use crate::signals;

const POLL: Duration = Duration::from_millis(20);

/// Whether a person can see a question and answer it.
pub fn is_attended() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_in_background()
}

/// A background job that touches the terminal is stopped.
#[cfg(unix)]
fn is_in_background() -> bool {
    rustix::termios::tcgetpgrp(io::stdin()).is_ok_and(|group| group != rustix::process::getpgrp())
}

#[cfg(not(unix))]
fn is_in_background() -> bool {
    false
}

pub fn restore() {
    drop(terminal::disable_raw_mode());
}

/// In raw mode, a line feed does not return the cursor.
pub fn lines(text: &str) -> Cow<'_, str> {
    let is_raw = io::stderr().is_terminal() && terminal::is_raw_mode_enabled().unwrap_or_default();
    if is_raw { text.replace('\n', "\r\n").into() } else { text.into() }
}

/// Raw mode, until it is dropped.
pub(super) struct Keys;

impl Keys {
    /// What was typed before is thrown away, so that a stray Enter decides nothing.
    pub fn open() -> io::Result<Self> {
        terminal::enable_raw_mode()?;
        let keys = Self;
        while event::poll(Duration::ZERO)? {
            keys.next()?;
        }
        Ok(keys)
    }

    /// `None` for an event that is no key, such as a resize. Ctrl-C ends the process, as it would outside raw mode.
    pub fn next(&self) -> io::Result<Option<KeyCode>> {
        let Event::Key(key) = event::read()? else { return Ok(None) };
        Ok(match (key.code, key.modifiers.contains(KeyModifiers::CONTROL)) {
            _ if key.kind == KeyEventKind::Release => None,
            (KeyCode::Char('c'), true) => signals::leave(signals::INTERRUPTED),
            (KeyCode::Char('j'), true) => Some(KeyCode::Enter),
            (KeyCode::Char('d'), true) => Some(KeyCode::Esc),
            (_, true) => None,
            (code, false) => Some(code),
        })
    }
}

impl Drop for Keys {
    fn drop(&mut self) {
        restore();
    }
}

/// Lets Esc interrupt, until it is dropped.
pub struct EscapeWatch {
    is_over: Arc<AtomicBool>,
    watcher: Option<JoinHandle<io::Result<()>>>,
}

impl EscapeWatch {
    pub fn start() -> Option<Self> {
        let keys = is_attended().then(Keys::open)?.ok()?;
        let is_over = Arc::new(AtomicBool::new(false));
        let seen = Arc::clone(&is_over);
        let watch = move || {
            while !seen.load(Ordering::Relaxed) {
                if event::poll(POLL)? && keys.next()? == Some(KeyCode::Esc) {
                    signals::leave(signals::INTERRUPTED);
                }
            }
            Ok(())
        };
        Some(Self { is_over, watcher: Some(std::thread::spawn(watch)) })
    }
}

impl Drop for EscapeWatch {
    fn drop(&mut self) {
        self.is_over.store(true, Ordering::Relaxed);
        drop(self.watcher.take().map(JoinHandle::join));
    }
}
