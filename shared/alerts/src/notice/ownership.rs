//! The wording of an alert about who manages ECS services.

use driftfold_inventory::ecs::{Change, ChangeKind, UNDETERMINED};
use driftfold_model::Tool;

use super::{Line, Notice};
use crate::alert::OwnershipAlert;

impl Notice {
    pub(super) fn about_services(mut self, body: &OwnershipAlert) -> Self {
        self.context = self.context.prose(format!(" · {}", body.region));
        if body.services.iter().any(|change| change.to.is_none()) {
            self.say(Line::of(format!("No stack or stored state has them, and they have {UNDETERMINED}.")));
        }
        self.list("Services", body.services.iter().map(line).collect(), body.services.len() + body.omitted);
        self.commands.push(("see the evidence", body.command.clone()));
        self
    }
}

fn line(Change { cluster, service, change, from, to }: &Change) -> Line {
    let name = |tool: &Option<Tool>| tool.map_or("no known manager", Tool::name);
    Line::default().code(format!("{cluster}/{service}")).prose(match change {
        ChangeKind::Appeared => " appeared with no known manager".to_owned(),
        ChangeKind::Changed => format!(" went from {} to {}", name(from), name(to)),
    })
}
