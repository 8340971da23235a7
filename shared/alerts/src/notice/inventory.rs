//! The wording of an account's first inventory.

use std::cmp::Reverse;

use driftfold_inventory::account::Share;

use super::{Line, Notice};
use crate::alert::{InventoryDigest, shell_line};

impl Notice {
    pub(super) fn about_inventory(mut self, digest: &InventoryDigest, store: &str, account: &str) -> Self {
        let Share { managed, aws, unmanaged, unknown } = digest.resources;
        self.say(Line::of(format!(
            "Under code: {managed}. Made by AWS: {aws}. Unmanaged: {unmanaged}. Unknown: {unknown}."
        )));
        self.say(Line::of("From now on, each new resource that nobody manages is announced."));
        if digest.gaps > 0 {
            self.say(Line::of(format!("{} listing(s) failed, so there may be more.", digest.gaps)));
        }
        let mut types = Vec::from_iter(&digest.unmanaged_by_type);
        types.sort_by_key(|(_, count)| Reverse(**count));
        let lines = types.into_iter().map(|(name, count)| Line::of(format!("{count} × ")).code(name));
        self.list("Unmanaged, by type", lines.collect(), 0);
        let words = ["driftfold", "inventory", "--stored", "--unmanaged", "--account", account, "--store", store];
        self.commands.push(("see them", shell_line(words.into_iter())));
        self
    }
}
