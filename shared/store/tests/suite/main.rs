//! One suite for both backends. `make test` runs it in the sandbox, which sets `DRIFTFOLD_TEST_S3`.
#![cfg(test)]

mod documents;
mod mask_keys;
mod support;
