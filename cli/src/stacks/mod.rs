//! The stacks that a command works on, read from AWS or from snapshots.

mod aws;
mod live;
mod local;
mod snapshots;

use std::collections::BTreeSet;
use std::path::Path;

use chrono::{DateTime, Utc};
use driftfold_aws::DescribedStack;
use driftfold_drift::Stack;
use driftfold_model::StackId;
use driftfold_workflow::Checker;
use driftfold_workflow::select::is_glob;
use futures::stream::LocalBoxStream;

pub use self::aws::Aws;
pub use self::local::LocalFile;
use crate::app::App;
use crate::args::Selection;
use crate::console::Console;

/// One element of the output.
pub struct Item {
    pub label: String,
    pub read: Result<Read, Unread>,
}

pub struct Read {
    pub stack: Stack,
    /// When the reads began.
    pub at: DateTime<Utc>,
    /// `None` for a snapshot.
    pub described: Option<DescribedStack>,
    pub local: Option<LocalFile>,
}

pub enum Unread {
    Deleted(StackId),
    Skipped(Skip, String),
    Failed(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Skip {
    OtherAccount,
    NotDeployed,
    /// A nested stack whose template on disk was not found.
    NoLocalTemplate,
}

/// What to read, and how.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub selection: &'a Selection,
    pub snapshot: Option<&'a Path>,
    /// The template on disk is judged as the next deploy.
    pub pre_deploy: bool,
    /// It stands in for the template on disk.
    pub change_set: Option<&'a str>,
    /// Each stack is read only when its turn has come, as a prompt or a write before it takes time.
    pub is_in_turn: bool,
    /// The logical ids of the only resources to judge.
    pub focus: Option<&'a BTreeSet<String>>,
    /// With no nested stack.
    pub is_bare: bool,
    /// Whatever the region has, even nothing, and whatever app is in the working directory.
    pub is_of_the_region: bool,
}

pub struct Reader<'a> {
    pub request: Request<'a>,
    pub aws: &'a Aws<'a>,
    pub checker: &'a Checker<'a>,
    pub console: &'a Console,
}

impl<'a> Request<'a> {
    pub fn new(selection: &'a Selection, snapshot: Option<&'a Path>, is_in_turn: bool) -> Self {
        Self {
            selection,
            snapshot,
            pre_deploy: false,
            change_set: None,
            is_in_turn,
            focus: None,
            is_bare: false,
            is_of_the_region: false,
        }
    }

    /// The error names a resource that the stack lacks.
    fn focused(&self, mut stack: Stack) -> Result<Stack, Unread> {
        let is_unknown = |id: &&String| !stack.resources.iter().any(|it| it.logical_id == **id);
        if let Some(unknown) = self.focus.into_iter().flatten().find(is_unknown) {
            return Err(Unread::Failed(format!(
                "it has no resource {unknown}; give --resource a logical id from its template"
            )));
        }
        stack.focus = self.focus.cloned();
        Ok(stack)
    }
}

impl Reader<'_> {
    /// A snapshot needs no app, so none is run for it unasked.
    pub async fn app(&self) -> Result<Option<App>, String> {
        let Request { selection, snapshot, pre_deploy, .. } = self.request;
        if selection.template.is_some() || self.request.change_set.is_some() {
            let is_one = matches!(selection.stacks.as_slice(), [name] if !is_glob(name));
            return match is_one || snapshot.is_some_and(Path::is_file) {
                true => Ok(None),
                false => Err("--template and --change-set are of one stack; give that stack's name".to_owned()),
            };
        }
        if self.request.is_of_the_region || snapshot.is_some() && !pre_deploy && selection.app.is_none() {
            return Ok(None);
        }
        match App::find(selection, pre_deploy, self.aws, self.console).await? {
            None if pre_deploy => {
                Err("--pre-deploy needs the template on disk; pass --template FILE, --change-set NAME or --app"
                    .to_owned())
            }
            app => Ok(app),
        }
    }

    /// In the order of the output. The error is one that stops the whole run.
    pub async fn items<'r>(&'r self, app: Option<&'r App>) -> Result<LocalBoxStream<'r, Item>, String> {
        let template = self.request.selection.template.as_deref();
        let template = template.map(|file| LocalFile::read(file, self.request.pre_deploy)).transpose()?;
        let template = match self.request.change_set.zip(self.request.selection.stacks.first()) {
            Some((name, stack)) => Some(LocalFile::of_change_set(self.aws.session().await, stack, name).await?),
            None => template,
        };
        match self.request.snapshot {
            Some(path) => snapshots::items(self, path, app, template),
            None => live::items(self, app, template).await,
        }
    }
}
