//! The names of the files that users write.

pub const IGNORE_KEY: &str = "ignore.yaml";
pub(crate) const RULES_FOLDER: &str = "rules";

pub(crate) fn file_name(key: &str) -> &str {
    key.rsplit('/').next().unwrap_or(key)
}
