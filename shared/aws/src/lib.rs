//! Every call to AWS apart from the store's, with paging, retries and limits on concurrency.

mod api;
mod calls;
mod cloud_control;
mod ecs;
mod environment;
mod error;
mod gather;
mod messaging;
mod organization;
mod pace;
mod probes;
mod roles;
mod session;
mod stacks;
mod trail;
mod webhook;
mod whole;
mod write;

pub use calls::take_throttles;
pub use ecs::{EcsError, EcsQuery};
pub use environment::{Profile, TIMEOUT_VARIABLE, attempt_timeout};
pub use error::{CallError, ErrorKind};
pub use gather::{GatherError, Progress, ReadOptions, Stint, Survey, gather, stack_resources};
pub use gather::{confirm_absences, has_unconfirmed_absences, read_again, stacks_in_other_regions, stacks_in_same_region};
pub use messaging::{LONGEST_DELAY, Queue, Topic};
pub use pace::{Budget, Ledger, MOST_AT_ONCE, Pace};
pub use session::{Identity, NoRegion, Region, Session};
pub use stacks::DescribedStack;
pub use trail::{Lookup, Writes};
pub use webhook::{Posted, Webhook};
pub use write::{Patience, WriteError, WriteOutcome, Writing};
