//! The deployed service: what each Lambda function does once its event is decoded.

pub(crate) mod account;
mod changes;
mod deploys;
pub mod doctor;
mod filter;
mod hub;
mod index;
pub mod metrics;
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
