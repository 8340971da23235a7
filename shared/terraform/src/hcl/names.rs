//! Labels and variable names that Terraform accepts, each given out once.

use std::collections::{HashMap, HashSet};

const MAX_LENGTH: usize = 64;

#[derive(Default)]
pub(super) struct Names {
    /// By kind and name.
    taken: HashSet<(String, String)>,
    /// The last number that each wish was given, so that many alike take linear time.
    numbers: HashMap<(String, String), usize>,
}

impl Names {
    pub fn reserve(&mut self, kind: &str, name: &str) {
        self.taken.insert((kind.to_owned(), name.to_owned()));
    }

    pub fn give(&mut self, kind: &str, wish: &str) -> String {
        let words = wish.split(|letter: char| !letter.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
        let mut stem = words.collect::<Vec<_>>().join("_").to_ascii_lowercase();
        // The end of a long id is what tells it from others.
        stem.drain(..stem.len().saturating_sub(MAX_LENGTH));
        if !stem.starts_with(|letter: char| letter.is_ascii_alphabetic() || letter == '_') {
            stem.insert(0, '_');
        }
        let number = self.numbers.entry((kind.to_owned(), stem.clone())).or_default();
        loop {
            *number += 1;
            let name = if *number == 1 { stem.clone() } else { format!("{stem}_{number}") };
            if self.taken.insert((kind.to_owned(), name.clone())) {
                return name;
            }
        }
    }
}
