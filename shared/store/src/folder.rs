//! The store as a local folder, such as one kept in git.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use driftfold_model::value::short_digest;

use crate::error::StoreError;
use crate::mask_key::{Found, Secret};
use crate::{Entries, Listed, Object, Revision};

/// In a folder of its own, which can ignore itself without a change to anyone's `.gitignore`.
const SECRET: &str = ".private/mask-key";
const SECRET_GITIGNORE: &str = ".private/.gitignore";

pub(crate) struct Folder {
    root: PathBuf,
}

impl Folder {
    pub fn new(root: PathBuf) -> Self {
        Self { root }
    }

    pub fn locate(&self, key: &str) -> String {
        self.root.join(key).display().to_string()
    }

    fn failed(&self, verb: &'static str, key: &str, error: &io::Error) -> StoreError {
        StoreError::Unreachable { verb, place: self.locate(key), cause: error.to_string() }
    }

    pub fn exists(&self) -> Result<bool, StoreError> {
        let found = if_present(&self.root, fs::read_dir).map_err(|error| self.failed("read", "", &error))?;
        Ok(found.is_some())
    }

    pub fn get(&self, key: &str) -> Result<Option<Object>, StoreError> {
        let bytes = read_if_present(&self.root.join(key)).map_err(|error| self.failed("read", key, &error))?;
        Ok(bytes.map(|bytes| Object { revision: Revision(short_digest(&bytes, 32)), bytes }))
    }

    pub fn put(&self, key: &str, bytes: &[u8], expected: Option<&Revision>) -> Result<(), StoreError> {
        self.change(key, expected, |path| replace_file(path, bytes))
    }

    pub fn delete(&self, key: &str, expected: &Revision) -> Result<(), StoreError> {
        self.change(key, Some(expected), |path| fs::remove_file(path))
    }

    fn change(
        &self,
        key: &str,
        expected: Option<&Revision>,
        act: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<(), StoreError> {
        let _lock = self.lock().map_err(|error| self.failed("write", key, &error))?;
        if self.get(key)?.map(|object| object.revision).as_ref() != expected {
            return Err(StoreError::Conflict { place: self.locate(key) });
        }
        act(&self.root.join(key)).map_err(|error| self.failed("write", key, &error))
    }

    pub fn secret(&self) -> Result<Found, StoreError> {
        let Some(object) = self.get(SECRET)? else { return Ok(Found::Nothing) };
        Ok(match driftfold_model::text::decode(&object.bytes) {
            Ok(text) if !text.trim().is_empty() => Found::Secret(Secret { text: text.into_owned(), arn: None }),
            _ => Found::Refused(format!("{} holds no key", self.locate(SECRET))),
        })
    }

    /// Returns the secret that is there now, which another process may have made.
    pub fn keep_secret(&self, text: &str) -> Result<Secret, StoreError> {
        let failed = |error: io::Error| self.failed("write", SECRET, &error);
        let _lock = self.lock().map_err(failed)?;
        if let Found::Secret(secret) = self.secret()? {
            return Ok(secret);
        }
        let gitignore = self.root.join(SECRET_GITIGNORE);
        replace_file(&gitignore, b"*\n").map_err(failed)?;
        // Only its owner can read a temporary file.
        let mut draft = tempfile::NamedTempFile::new_in(gitignore.with_file_name("")).map_err(failed)?;
        writeln!(draft, "{text}").and_then(|()| draft.as_file().sync_all()).map_err(failed)?;
        draft.persist(self.root.join(SECRET)).map_err(|error| failed(error.error))?;
        Ok(Secret { text: text.to_owned(), arn: None })
    }

    pub fn secret_place(&self) -> String {
        self.locate(SECRET)
    }

    /// Held until dropped. Where the folder itself can be locked, no lock file ends up in git.
    fn lock(&self) -> io::Result<File> {
        fs::create_dir_all(&self.root)?;
        let file = if cfg!(unix) { File::open(&self.root)? } else { File::create(self.root.join(".lock"))? };
        file.lock()?;
        Ok(file)
    }

    /// `parent` is empty, or ends in a slash.
    pub fn entries(&self, parent: &str, start: &str) -> Result<Entries, StoreError> {
        let read = |path| fs::read_dir(path)?.collect::<io::Result<Vec<_>>>();
        let path = self.root.join(parent);
        let found = if_present(&path, read).map_err(|error| self.failed("read", parent, &error))?;
        let mut entries = Entries::default();
        for entry in found.unwrap_or_default() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if !name.starts_with(start) {
                continue;
            }
            let key = format!("{parent}{name}");
            // A dangling link is listed as a file, so that reading it gives the error.
            match fs::metadata(entry.path()).or_else(|_| entry.metadata()) {
                Ok(found) if found.is_dir() => entries.folders.push(key),
                Ok(file) => {
                    entries.files.push(Listed { key, written_at: file.modified().map(Into::into).unwrap_or_default() });
                }
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => return Err(self.failed("read", &key, &error)),
            }
        }
        Ok(entries)
    }
}

/// `None` when there is no such file. A link to nothing is an error.
pub fn read_if_present(path: &Path) -> io::Result<Option<Vec<u8>>> {
    if_present(path, fs::read)
}

/// The system says "not found" also for a path that is, or leads through, a dangling link.
fn if_present<'p, T>(path: &'p Path, open: impl FnOnce(&'p Path) -> io::Result<T>) -> io::Result<Option<T>> {
    match open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        opened => return opened.map(Some),
    }
    // With a slash at its end, a link would be followed.
    let path: PathBuf = path.components().collect();
    let Some(link) = path.ancestors().find(|part| part.is_symlink() && !part.exists()) else { return Ok(None) };
    let target = fs::read_link(link)?;
    Err(io::Error::other(format!("{} is a link to {}, which is not there", link.display(), target.display())))
}

/// Writes beside the file and renames, so that an interruption leaves the old content or the new.
pub fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A linked file is replaced where it really is, and the link stays.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    if fs::metadata(&path).is_ok_and(|existing| !existing.is_file()) {
        // Such as /dev/stdout, which a rename would destroy.
        return fs::write(path, bytes);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut draft = tempfile::Builder::new().prefix(".draft").make_in(folder, |path| File::create_new(path))?;
    if let Ok(existing) = fs::metadata(&path) {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    draft.persist(path).map(drop).map_err(|failed| failed.error)
}
