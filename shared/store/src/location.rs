//! Where a store is, as a user spells it.

use std::path::PathBuf;
use std::str::FromStr;

/// `DIR` or `s3://BUCKET/PREFIX`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Location {
    Folder(PathBuf),
    S3 { bucket: String, prefix: String },
}

impl FromStr for Location {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let invalid = || format!("`{text}` is not a store; give a folder or s3://BUCKET/PREFIX");
        // An env file may pass these on as they are.
        if text.trim() != text || text.starts_with(['"', '\'']) {
            return Err(format!("{text:?} has spaces or quotes around it; leave them out"));
        }
        let is_almost_s3 = ["s3:", "s3//", "arn:"].iter().any(|start| text.to_lowercase().starts_with(start));
        match text.split_once("://") {
            None if text.is_empty() || is_almost_s3 => Err(invalid()),
            None => folder(text).map(Self::Folder),
            Some(("s3", rest)) => match rest.split_once('/').unwrap_or((rest, "")) {
                ("", _) => Err(invalid()),
                (bucket, prefix) => {
                    Ok(Self::S3 { bucket: bucket.to_owned(), prefix: prefix.trim_matches('/').to_owned() })
                }
            },
            Some(_) => Err(invalid()),
        }
    }
}

/// No shell has expanded a path that comes from a CI setting, from quotes or from `--store=`.
fn folder(text: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(text);
    if let Ok(rest) = path.strip_prefix("~") {
        let home = std::env::home_dir().ok_or("there is no home folder for `~`; give the whole path")?;
        return Ok(home.join(rest));
    }
    match text.starts_with(['~', '$', '%']) {
        true => Err(format!("nothing has expanded `{text}`; give the whole path, or ./{text} if that is its name")),
        false => Ok(path),
    }
}
