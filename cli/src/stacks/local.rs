//! A stack's template on disk.

use std::path::{Path, PathBuf};

use driftfold_aws::Session;
use driftfold_cloudformation::Local;
use driftfold_cloudformation::template::{Skipped, Template};

use crate::app::AppStack;

#[derive(Clone)]
pub struct LocalFile {
    pub local: Local,
    pub path: PathBuf,
}

impl LocalFile {
    pub fn read(path: &Path, is_compared: bool) -> Result<Self, String> {
        let invalid = |problem: &dyn std::fmt::Display| {
            format!("cannot use {}: {problem}; give a CloudFormation template", path.display())
        };
        let bytes = std::fs::read(path).map_err(|error| invalid(&error))?;
        let text = driftfold_model::text::decode(&bytes).map_err(|error| invalid(&error))?;
        let template = Template::parse(text.as_ref().into()).map_err(|error| invalid(&error))?;
        let second = template.skipped.iter().find(|skipped| matches!(skipped, Skipped::SecondDocument { .. }));
        if let Some(second) = second.filter(|_| is_compared) {
            return Err(format!("cannot use {}: {second}", path.display()));
        }
        Ok(Self { local: Local { template, is_compared, parameters: None }, path: path.to_owned() })
    }

    pub async fn of_change_set(session: &Session, stack: &str, name: &str) -> Result<Self, String> {
        let unusable = |problem: &dyn std::fmt::Display| format!("cannot use change set {name} of {stack}: {problem}");
        let region = session.home().map_err(|error| error.to_string())?;
        let (body, parameters) = region.change_set(stack, name).await.map_err(|error| unusable(&error))?;
        let template = Template::parse(body.into()).map_err(|error| unusable(&error))?;
        Ok(Self { local: Local { template, is_compared: true, parameters: Some(parameters) }, path: name.into() })
    }

    pub fn warnings(&self) -> impl Iterator<Item = String> {
        self.local.template.skipped.iter().map(|skipped| format!("in {}, {skipped}", self.path.display()))
    }

    /// One that cannot be read is an error only if it is to be compared.
    pub fn of(stack: &AppStack, is_compared: bool) -> Result<Option<Self>, String> {
        let path =
            stack.template.as_deref().ok_or_else(|| format!("the assembly names no template for {}", stack.name));
        let mut file = match path.and_then(|path| Self::read(path, is_compared)) {
            Err(_) if !is_compared => return Ok(None),
            file => file?,
        };
        file.local.template.label(stack.construct_paths.iter().map(|(id, path)| (id.as_str(), path.as_str())));
        file.local.template.stack_path.clone_from(&stack.path);
        Ok(Some(file))
    }

    /// As with [`LocalFile::of`].
    pub fn nested(&self, logical_id: &str) -> Result<Option<Self>, String> {
        let file =
            self.path.parent().zip(self.local.template.nested_file(logical_id)).map(|(folder, name)| folder.join(name));
        let read = file.map(|file| Self::read(&file, self.local.is_compared)).transpose();
        read.or_else(|problem| if self.local.is_compared { Err(problem) } else { Ok(None) })
    }
}
