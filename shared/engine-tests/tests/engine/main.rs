//! The engine through its public interface. One binary, since each costs a link.
#![cfg(test)]

mod adopting;
mod baselines;
mod births;
mod bound_ignores;
mod cases;
mod cdkrd;
mod change_law;
mod ignoring;
mod language;
mod laws;
mod lives;
mod local_templates;
mod long_lists;
mod loose_yaml;
mod mask_keys;
mod revert_guards;
mod revert_law;
mod reverting;
mod scanning;
mod secret_maps;
mod secrets;
mod since_deploy;
mod skipped_text;
mod stack_tools;
mod support;
mod trail;
mod unknown_values;
mod user_rules;
mod zones;
