//! The deployed service: what each Lambda function does once its event is decoded.

pub(crate) mod account;
mod changes;
pub(crate) mod configuration;
mod deploys;
pub mod directory;
pub mod doctor;
mod ecs;
mod filter;
#[cfg(test)]
mod formats;
pub(crate) mod hub;
mod incidents;
mod index;
mod ledger;
pub mod metrics;
mod migration;
mod pipeline;
mod reconcile;
pub(crate) mod reminders;
mod request;
mod resource_index;
mod settings;
mod slack;
mod stack_check;
pub mod stored;
mod survey;
mod sweep;

use driftfold_model::SIGNER;

pub use self::changes::ChangeWatcher;
pub use self::configuration::announce_failed_start;
pub use self::deploys::DeployWatcher;
pub use self::ecs::Surveyor;
pub use self::incidents::IncidentSender;
pub(crate) use self::pipeline::StoredScan;
pub use self::reconcile::{Reconciled, Reconciler};
pub use self::request::{CheckRequest, ReconcileRequest, RegionRequest, SurveyRequest};
pub(crate) use self::settings::check_parameters;
pub use self::slack::{SlackButtons, SlackSender};
pub use self::stack_check::{CheckOutcome, StackChecker};
pub(crate) use self::survey::StoredSurvey;
pub use self::sweep::Sweeper;

/// Lambda ends a chain at about 16 invocations of one function.
const MAX_HOPS: u32 = 12;

/// When to stop reading. `reserve` is kept to save and publish in, unless that is over a quarter of the time there is.
fn stop_reading_at(deadline: chrono::DateTime<chrono::Utc>, reserve: std::time::Duration) -> tokio::time::Instant {
    let time_left = (deadline - chrono::Utc::now()).to_std().unwrap_or_default();
    tokio::time::Instant::now() + time_left - reserve.min(time_left / 4)
}
