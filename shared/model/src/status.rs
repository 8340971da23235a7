//! What a stack's status means for a check.

pub const DELETED: &str = "DELETE_COMPLETE";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StatusGroup {
    Settled,
    /// An operation is under way, so the template and the resources disagree for now.
    Moving,
    /// An operation stopped half way.
    Failed,
    NothingDeployed,
}

impl StatusGroup {
    /// Goes by the ending, so that a status which AWS adds later lands in a safe group.
    pub fn of(status: &str) -> Self {
        match status {
            "REVIEW_IN_PROGRESS" | "ROLLBACK_COMPLETE" | DELETED => Self::NothingDeployed,
            _ if status.ends_with("_COMPLETE") => Self::Settled,
            _ if status.ends_with("_FAILED") => Self::Failed,
            _ => Self::Moving,
        }
    }

    pub fn can_be_checked(self) -> bool {
        matches!(self, Self::Settled | Self::Failed)
    }
}

/// What to tell the reader of a result from a stack in this status.
pub fn warning(status: &str) -> Option<String> {
    match StatusGroup::of(status) {
        StatusGroup::Moving => Some(format!("the stack is {status}, so differences may be the deploy's own work")),
        StatusGroup::Failed => Some(format!("the stack is {status}, so its template may be only half applied")),
        StatusGroup::Settled | StatusGroup::NothingDeployed => None,
    }
}

#[cfg(test)]
mod tests {
    use super::StatusGroup;
    use super::StatusGroup::*;

    #[test]
    fn every_stack_status_has_its_group() {
        let groups = [
            (
                Settled,
                "CREATE_COMPLETE UPDATE_COMPLETE UPDATE_ROLLBACK_COMPLETE IMPORT_COMPLETE IMPORT_ROLLBACK_COMPLETE",
            ),
            (
                Moving,
                "CREATE_IN_PROGRESS ROLLBACK_IN_PROGRESS DELETE_IN_PROGRESS UPDATE_IN_PROGRESS IMPORT_IN_PROGRESS",
            ),
            (Moving, "UPDATE_COMPLETE_CLEANUP_IN_PROGRESS UPDATE_ROLLBACK_IN_PROGRESS IMPORT_ROLLBACK_IN_PROGRESS"),
            (Moving, "UPDATE_ROLLBACK_COMPLETE_CLEANUP_IN_PROGRESS SOMETHING_NEW"),
            (Failed, "CREATE_FAILED ROLLBACK_FAILED DELETE_FAILED UPDATE_FAILED UPDATE_ROLLBACK_FAILED"),
            (Failed, "IMPORT_ROLLBACK_FAILED"),
            (NothingDeployed, "REVIEW_IN_PROGRESS ROLLBACK_COMPLETE DELETE_COMPLETE"),
        ];
        for (group, statuses) in groups {
            statuses.split(' ').for_each(|status| assert_eq!(StatusGroup::of(status), group, "{status}"));
        }
    }
}
