//! Checking a stack that a message names, then alerting and storing.

use chrono::Utc;
use driftfold_aws::{DescribedStack, ReadOptions, Session, Topic};
use driftfold_drift::StackResult;
use driftfold_report::sns;
use driftfold_store::{Document, Store};

use super::filter::StackFilter;
use super::{CheckRequest, settings};
use crate::{Checker, Error};

#[derive(Debug, PartialEq, Eq)]
pub enum Scanned {
    Checked { drifted: usize, potential: usize, alerted: bool },
    PassedOver(&'static str),
}

pub struct Scanner {
    session: Session,
    store: Store,
    topic: Topic,
    filter: StackFilter,
    options: ReadOptions,
}

impl Scanner {
    pub async fn from_env() -> Result<Self, Error> {
        let session = Session::load(None, None).await;
        let store = settings::store(&session).await?;
        let topic = Topic::new(&session, settings::required("DRIFTFOLD_TOPIC_ARN")?);
        let options = ReadOptions { read_objects: settings::is_on("DRIFTFOLD_READ_OBJECTS") };
        Ok(Self { session, store, topic, filter: StackFilter::from_env(), options })
    }

    /// A message is only a hint, so the stack's state is read again.
    pub async fn scan(&self, request: &CheckRequest) -> Result<Scanned, Error> {
        let started = Utc::now();
        let region = self.session.region(&request.stack.region);
        // An ARN with no UUID names no stack to CloudFormation, but the name in it does.
        let has_uuid = request.stack.id.matches('/').count() > 1;
        let mut found = region.stack(if has_uuid { &request.stack.id } else { &request.stack.name }).await?;
        let is_admitted =
            found.as_ref().map_or(self.filter.admits_name(&request.stack.name), |it| self.filter.admits(it));
        if has_uuid && found.as_ref().is_none_or(DescribedStack::is_deleted) {
            // A new stack may have taken its name, and with that its baseline.
            if region.stack(&request.stack.name).await?.is_some_and(|namesake| !namesake.is_deleted()) {
                return Ok(Scanned::PassedOver("another stack has its name now"));
            }
            found = None;
        }
        let described = match found {
            Some(stack) if stack.info.id.account != request.stack.account => {
                return Ok(Scanned::PassedOver("it is in another account"));
            }
            Some(stack) if !stack.status_group().can_be_checked() => {
                return Ok(Scanned::PassedOver("it is moving, or has nothing deployed"));
            }
            _ if !is_admitted => return Ok(Scanned::PassedOver("it is filtered out")),
            Some(stack) => stack,
            None => return self.scan_deleted(request).await,
        };
        let checker = Checker::load(&self.store, None).await?;
        let stack = checker.read_live(&self.session, &described, self.options, None, &()).await?;
        // The end of that deploy brings a check of its own.
        if !region.stack(&described.info.id.id).await?.is_some_and(|now| described.is_unchanged_in(&now)) {
            return Ok(Scanned::PassedOver("a deploy began while it was being read"));
        }
        self.report(checker.check(&stack, request.trigger, started).await?).await
    }

    async fn scan_deleted(&self, request: &CheckRequest) -> Result<Scanned, Error> {
        let Some(result) =
            Checker::load(&self.store, None).await?.check_deleted(&request.stack, request.trigger).await?
        else {
            return Ok(Scanned::PassedOver("it no longer exists"));
        };
        // Any stack of another account seems to be gone.
        if self.session.identity(&request.stack.region).await?.account != request.stack.account {
            return Ok(Scanned::PassedOver("it is in another account"));
        }
        self.report(result).await
    }

    /// Publishes before it stores, so that a failure in between repeats an alert and never loses one.
    async fn report(&self, mut result: StackResult) -> Result<Scanned, Error> {
        let previous: Option<StackResult> = self.store.load(&result.stack).await?;
        let is_overtaken = |stored: Option<&StackResult>, ours: &StackResult| {
            stored.is_some_and(|stored| stored.checked_at > ours.checked_at)
        };
        if is_overtaken(previous.as_ref(), &result) {
            return Ok(Scanned::PassedOver("a later check has finished"));
        }
        result.findings.retain(|finding| !finding.tier.is_folded());
        previous.iter().for_each(|previous| result.keep_unchecked_from(previous));
        let alerted = result.has_news_since(previous.as_ref());
        if alerted {
            let alert = sns::alert(&result, &self.store.locate(&StackResult::key(&result.stack)));
            self.topic.publish(&alert.subject, &alert.body, &alert.attributes).await?;
        }
        let replace =
            |stored: Option<StackResult>| ((!is_overtaken(stored.as_ref(), &result)).then(|| result.clone()), ());
        self.store.update(&result.stack, replace).await?;
        Ok(Scanned::Checked { drifted: result.drifted(), potential: result.potential(), alerted })
    }
}
