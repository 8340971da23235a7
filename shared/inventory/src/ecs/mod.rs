//! Which tool manages an ECS cluster, a service or a stack.
//!
//! What was read of each is a [`Subject`]. Its tags, its stack and its name give clues, and [`classify`] weighs them.
//! A [`Cluster`] adds what Terraform's [`States`] say, and a [`Register`] follows the managers from survey to survey.

mod classify;
mod clues;
mod cluster;
mod facts;
mod register;
mod scan;
mod schema;
mod states;

pub use self::classify::{classify, tool_of_stack};
pub use self::cluster::{Claims, Cluster, Service, Survey};
pub use self::facts::{
    ClusterFacts, Deployer, Failure, Kind, Membership, Scaler, ServiceFacts, StackFacts, Step, Subject, last_segment,
};
pub use self::register::{Change, ChangeKind, Register};
pub use self::schema::{Confidence, Detected, Evidence, EvidenceType, Iac, UNDETERMINED};
pub use self::states::{InState, States};
