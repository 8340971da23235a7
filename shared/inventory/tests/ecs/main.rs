//! One binary, since each costs a link.
#![cfg(test)]

mod beyond;
mod register;
mod spec;
mod support;
