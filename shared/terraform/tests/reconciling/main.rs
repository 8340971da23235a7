#![cfg(test)]

mod drift;
mod ignoring;
mod import_blocks;
mod limits;
mod mappings;
mod matching;
mod reports;
mod support;
mod unknowns;
