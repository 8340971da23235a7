//! Stacks that are read from AWS: those of a CDK app, or else those that the region has.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use chrono::Utc;
use driftfold_aws::{DescribedStack, Focus, ReadPlan, Session};
use driftfold_model::StackId;
use driftfold_model::status::StatusGroup;
use driftfold_workflow::Error;
use driftfold_workflow::select::{Selected, matches, select};
use futures::stream::{self, LocalBoxStream, StreamExt};

use super::local::LocalFile;
use super::{Item, Read, Reader, Skip, Unread};
use crate::app::{App, AppStack};

const STACKS_AT_ONCE: usize = 3;

/// A stack to be read, or what is to be said of it instead.
type SelectedStack = Result<(DescribedStack, Option<LocalFile>), Box<Item>>;

/// A nested stack that is still to be looked up.
type Nested = (StackId, Result<Option<LocalFile>, String>);

pub(super) async fn items<'r>(
    reader: &'r Reader<'r>,
    app: Option<&'r App>,
    template: Option<LocalFile>,
) -> Result<LocalBoxStream<'r, Item>, String> {
    let live = Live { reader, session: reader.aws.session().await, seen: RefCell::default() };
    let targets = match app {
        Some(app) => live.of_app(&app.assembly.stacks).await,
        None => live.of_region(template).await,
    };
    let mut targets = targets.map_err(|error| error.to_string())?;
    targets.retain(|target| target.as_ref().map_or(true, |(stack, _)| live.is_new(&stack.info.id)));
    if let (true, Ok(region)) = (targets.is_empty() && !reader.request.is_of_the_region, live.session.home()) {
        return Err(format!("there are no stacks in {}; check the region and the profile", region.name));
    }
    let live = Rc::new(live);
    let families = stream::iter(targets).map(move |target| Rc::clone(&live).family(target));
    Ok(match reader.request.is_in_turn {
        true => families.flatten().boxed_local(),
        false => {
            families.map(StreamExt::collect::<Vec<_>>).buffered(STACKS_AT_ONCE).flat_map(stream::iter).boxed_local()
        }
    })
}

struct Live<'a> {
    reader: &'a Reader<'a>,
    session: &'a Session,
    /// The stacks that are in the output already, or will be.
    seen: RefCell<HashSet<String>>,
}

fn instead(label: String, unread: Unread) -> SelectedStack {
    Err(Box::new(Item { label, read: Err(unread) }))
}

fn failed(label: String, error: impl ToString) -> SelectedStack {
    instead(label, Unread::Failed(error.to_string()))
}

impl<'a> Live<'a> {
    fn is_new(&self, stack: &StackId) -> bool {
        self.seen.borrow_mut().insert(stack.id.clone())
    }

    async fn of_region(&self, template: Option<LocalFile>) -> Result<Vec<SelectedStack>, Error> {
        let region = self.session.home()?.name.clone();
        let target = |selected| match selected {
            Selected::Found(stack) => Ok((*stack, template.clone())),
            Selected::Deleted(id) => instead(id.label(), Unread::Deleted(id)),
            Selected::Missing(pattern) => {
                failed(format!("{pattern} ({region})"), Error::NoSuchStack { pattern, region: region.clone() })
            }
        };
        let selected = select(self.session, self.reader.checker, &self.reader.request.selection.stacks).await?;
        Ok(selected.into_iter().map(target).collect())
    }

    async fn of_app(&self, stacks: &[AppStack]) -> Result<Vec<SelectedStack>, Error> {
        let patterns = &self.reader.request.selection.stacks;
        let is_named = |stack: &AppStack, pattern: &String| {
            [&stack.name].into_iter().chain(&stack.path).any(|name| matches(pattern, name))
        };
        if let Some(pattern) = patterns.iter().find(|pattern| !stacks.iter().any(|stack| is_named(stack, pattern))) {
            let names: Vec<&str> = stacks.iter().map(|stack| stack.name.as_str()).collect();
            return Err(Error::NotInApp { pattern: pattern.clone(), names: names.join(", ") });
        }
        let mut targets = Vec::new();
        for stack in stacks.iter().filter(|stack| patterns.is_empty() || patterns.iter().any(|it| is_named(stack, it)))
        {
            targets.push(
                match stack.region.clone().map_or_else(|| self.session.home().map(|it| it.name.clone()), Ok) {
                    Ok(region) => {
                        let label = format!("{} ({region})", stack.name);
                        self.find(stack, &region, &label).await.unwrap_or_else(|error| failed(label, error))
                    }
                    Err(no_region) => failed(stack.name.clone(), no_region),
                },
            );
        }
        Ok(targets)
    }

    /// A baseline is what tells a stack that was deleted from one that was never deployed.
    async fn find(&self, stack: &AppStack, region: &str, label: &str) -> Result<SelectedStack, Error> {
        let skipped = |skip, why: String| Ok(instead(label.to_owned(), Unread::Skipped(skip, why)));
        let account = &self.session.identity(region).await?.account;
        if let Some(pinned) = stack.account.as_ref().filter(|pinned| *pinned != account) {
            return skipped(
                Skip::OtherAccount,
                format!("it is pinned to account {pinned}, and the credentials are of {account}"),
            );
        }
        match self.session.region(region).stack(&stack.name).await?.filter(|found| !found.is_deleted()) {
            Some(found)
                if found.status_group() == StatusGroup::NothingDeployed
                    && !self.reader.request.selection.stacks.contains(&stack.name) =>
            {
                skipped(Skip::NotDeployed, format!("it is {}, with nothing deployed", found.status()))
            }
            Some(found) => Ok(match LocalFile::of(stack, self.reader.request.pre_deploy) {
                Ok(local) => Ok((found, local)),
                Err(problem) => failed(label.to_owned(), problem),
            }),
            None => match StackId::named(&stack.name, account, region) {
                Some(id) if self.reader.checker.orphaned_baseline(&id).await?.is_some() => {
                    Ok(instead(label.to_owned(), Unread::Deleted(id)))
                }
                _ => skipped(Skip::NotDeployed, "it is not deployed".to_owned()),
            },
        }
    }

    /// The stack, and then those nested in it, depth first.
    fn family(self: Rc<Self>, target: SelectedStack) -> LocalBoxStream<'a, Item> {
        let next = async |(live, first, mut due): (Rc<Self>, Option<SelectedStack>, Vec<Nested>)| {
            let target = match first {
                Some(first) => first,
                None => live.nested(due.pop()?).await,
            };
            let item = live.read(target).await;
            for read in item.read.iter().filter(|_| !live.reader.request.is_bare) {
                let nested = read.stack.nested_stacks().filter_map(|(logical_id, arn)| {
                    let id = StackId::from_arn(arn).filter(|id| live.is_new(id))?;
                    Some((id, read.local.as_ref().map_or(Ok(None), |file| file.nested(logical_id))))
                });
                due.extend(nested.collect::<Vec<_>>().into_iter().rev());
            }
            Some((item, (live, None, due)))
        };
        stream::unfold((self, Some(target), Vec::new()), next).boxed_local()
    }

    async fn nested(&self, (id, local): Nested) -> SelectedStack {
        let local = match local {
            Ok(local) => local,
            Err(problem) => return failed(id.label(), problem),
        };
        if self.reader.request.pre_deploy && local.is_none() {
            let why = "its template is not on disk; check it by name, with --pre-deploy and --template or --change-set"
                .to_owned();
            return instead(id.label(), Unread::Skipped(Skip::NoLocalTemplate, why));
        }
        match self.session.region(&id.region).stack(&id.id).await {
            Ok(Some(stack)) => Ok((stack, local)),
            Ok(None) => failed(id.label(), Error::NoSuchStack { pattern: id.name, region: id.region }),
            Err(error) => failed(id.label(), error),
        }
    }

    async fn read(&self, target: SelectedStack) -> Item {
        let (described, local) = match target {
            Ok(target) => target,
            Err(item) => return *item,
        };
        let Reader { request, checker, console, .. } = self.reader;
        let focus = request.focus.map_or(Focus::All, Focus::On);
        let (plan, at) = (ReadPlan { focus, ..request.selection.read_options().into() }, Utc::now());
        let stack =
            checker.read_live(self.session, &described, plan, local.as_ref().map(|file| &file.local), *console).await;
        let label = described.info.id.label();
        let stack = stack.map_err(|error| Unread::Failed(error.to_string())).and_then(|it| request.focused(it));
        Item { label, read: stack.map(|stack| Read { stack, at, described: Some(described), local }) }
    }
}
