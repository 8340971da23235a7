#![cfg(test)]

mod drift;
mod import_blocks;
mod mappings;
mod matching;
mod reports;
mod support;
mod unknowns;
