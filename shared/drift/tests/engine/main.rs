//! The engine through its public interface. One binary, since each costs a link.
#![cfg(test)]

mod adopting;
mod baselines;
mod births;
mod bound_ignores;
mod cases;
mod cdkrd;
mod ignoring;
mod language;
mod laws;
mod lives;
mod local_templates;
mod long_lists;
mod revert_guards;
mod reverting;
mod secrets;
mod support;
mod trail;
mod user_rules;
