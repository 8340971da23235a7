//! The deployed service: what each Lambda function does once its event is decoded.

pub(crate) mod account;
mod changes;
pub(crate) mod configuration;
mod deploys;
pub mod doctor;
mod filter;
#[cfg(test)]
mod formats;
mod hub;
mod index;
mod ledger;
pub mod metrics;
mod migration;
mod outbox;
mod publish;
mod recon;
mod reconcile;
mod reporter;
mod request;
mod scan;
mod settings;
mod slack;
mod sweep;

pub use changes::ChangeWatcher;
pub use configuration::announce_failed_start;
pub use deploys::DeployWatcher;
pub(crate) use recon::StoredSurvey;
pub use recon::Surveyor;
pub use reconcile::{Reconciled, Reconciler};
pub use reporter::Reporter;
pub use request::{CheckRequest, Malformed, ReconcileRequest, RegionRequest, SurveyRequest};
pub(crate) use scan::StoredResult;
pub use scan::{Scanned, Scanner};
pub use slack::Messenger;
pub use sweep::Sweeper;

/// Who signs what the service does by itself.
const SIGNER: &str = "driftfold";
/// Lambda ends a chain at about 16 invocations of one function.
const MOST_HOPS: u32 = 12;

/// When to stop reading. `reserve` is kept to save and publish in, unless that is over a quarter of the time there is.
fn stop_reading_at(deadline: chrono::DateTime<chrono::Utc>, reserve: std::time::Duration) -> tokio::time::Instant {
    let time_left = (deadline - chrono::Utc::now()).to_std().unwrap_or_default();
    tokio::time::Instant::now() + time_left - reserve.min(time_left / 4)
}
