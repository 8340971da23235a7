//! Which part of a check is asked for.

use driftfold_model::{Finding, Tier};

#[derive(Clone, Copy, Debug, Default)]
pub struct View {
    pub pre_deploy: bool,
    pub declared_only: bool,
    pub undeclared_only: bool,
    /// Every undeclared value, whatever the baseline says of it.
    pub show_all: bool,
}

impl View {
    pub fn consults_baseline(self) -> bool {
        !self.pre_deploy && !self.show_all
    }

    pub fn shows_undeclared(self) -> bool {
        !self.pre_deploy && !self.declared_only
    }

    /// A decision on part of a stack's findings must not pass for one on the whole stack.
    pub fn is_whole(self) -> bool {
        self.consults_baseline() && !self.declared_only && !self.undeclared_only
    }

    /// A deleted or unread resource matters to both sides.
    pub fn shows(self, finding: &Finding) -> bool {
        match finding.kind.unignored().tier() {
            _ if self.pre_deploy => true,
            Tier::Undeclared if finding.undeclared().is_some_and(|value| value.loosely_declared) => true,
            Tier::Declared | Tier::ReadGap | Tier::Unresolved => !self.undeclared_only,
            Tier::Undeclared | Tier::Added | Tier::AtDefault | Tier::Generated => self.shows_undeclared(),
            Tier::Skipped if finding.child_type().is_some() || finding.parent_logical_id().is_some() => {
                self.shows_undeclared()
            }
            Tier::Deleted | Tier::Skipped | Tier::Ignored => true,
        }
    }
}
