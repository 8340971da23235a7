//! Every call to AWS apart from the store's, with paging, retries and limits on concurrency.

mod api;
mod calls;
mod cloud_control;
pub mod deployment;
mod described_stack;
mod ecs;
mod environment;
mod error;
mod gather;
mod messaging;
mod once_map;
mod organization;
mod pace;
mod probes;
mod recent;
mod roles;
mod security_hub;
mod session;
mod stack_index;
mod stacks;
mod trail;
mod truncation;
mod webhook;
mod write;
mod xml;

pub use self::calls::take_throttles;
pub use self::described_stack::DescribedStack;
pub use self::ecs::{EcsError, EcsQuery};
pub use self::environment::{Profile, TIMEOUT_VARIABLE, attempt_timeout};
pub use self::error::{CallError, ErrorKind};
pub use self::gather::{
    Focus, GatherError, InventoryReader, Progress, ReadCheckpoint, ReadOptions, ReadPlan, confirm_absences, gather,
    has_unconfirmed_absences, read_again, stack_claims, stacks_in_other_regions, stacks_in_same_region,
};
pub use self::messaging::{MAX_DELAY, Queue, Topic};
pub use self::pace::{Budget, Ledger, MAX_CONCURRENCY, Pace};
pub use self::recent::Recent;
pub use self::session::{Identity, NoRegion, Region, Session};
pub use self::trail::{Lookup, Writes};
pub use self::webhook::{Posted, Webhook};
pub use self::write::{BusyRetry, WriteError, WriteOutcome, Writing};
