//! Makes the calls that a rule declares. Each distinct call is made once for a stack.

use std::sync::Arc;

use driftfold_catalog::Call;
use driftfold_catalog::reading::{Request, Scope};
use driftfold_model::value::sorted;
use driftfold_model::{Gap, GapReason};
use futures::TryFutureExt;
use futures::future::join_all;
use serde_json::{Value, json};

use super::ReadOptions;
use crate::api::{GET_OBJECT, Mode};
use crate::error::CallError;
use crate::once_map::OnceMap;
use crate::session::Session;

type Answer = Result<Arc<Value>, CallError>;

pub(super) struct Answers<'a> {
    session: &'a Session,
    region: &'a str,
    options: ReadOptions,
    made: OnceMap<String, Answer>,
}

impl<'a> Answers<'a> {
    pub fn new(session: &'a Session, region: &'a str, options: ReadOptions) -> Self {
        Self { session, region, options, made: OnceMap::default() }
    }

    /// The scope with each answer in it, or `None` when one says that the resource is gone.
    pub async fn to(&self, calls: &[Call], mut scope: Scope) -> Result<Option<Scope>, Gap> {
        for call in calls {
            if !scope.holds(call.when.as_deref())? {
                continue;
            }
            if call.call == GET_OBJECT && !self.options.read_objects {
                return Err(Gap::new(GapReason::OptIn, ""));
            }
            let requests = scope.requests(call)?;
            let answers = join_all(requests.iter().map(|request| self.answer(call, request))).await;
            // A failure comes first, since a gap must never pass for a deletion.
            let answers = match answers.into_iter().collect::<Result<Vec<_>, _>>() {
                Err(_) if call.optional => continue,
                answers => answers?,
            };
            let Some(mut answers) = answers.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
            let value = match call.each {
                None => answers.pop().unwrap_or_default(),
                Some(_) => {
                    Arc::new(answers.into_iter().zip(requests).map(|(answer, it)| with_its_item(&answer, it)).collect())
                }
            };
            if let Some(name) = &call.name {
                scope = scope.with(name, value);
            }
        }
        Ok(Some(scope))
    }

    /// For a resource that was just read, so that "gone" is a gap.
    pub async fn about_existing(&self, calls: &[Call], scope: Scope) -> Result<Scope, Gap> {
        self.to(calls, scope).await?.ok_or_else(|| Gap::new(GapReason::Failed, "its own API does not find it"))
    }

    async fn answer(&self, call: &Call, request: &Request) -> Result<Option<Arc<Value>>, Gap> {
        let (region, is_paged) = (request.region.as_deref().unwrap_or(self.region), call.paged != Some(false));
        let key = format!("{} {region} {is_paged} {}", call.call, sorted(&request.input));
        // A call with no input is about the whole region.
        let since = self.options.shared_since.filter(|_| request.input.as_object().is_none_or(|it| it.is_empty()));
        let send = || async {
            let region = self.session.region(region);
            let fresh = region.apis.call(&call.call, &request.input, Mode::Read { is_paged }).map_ok(Arc::new);
            region.shared.listings.get(&key, since, fresh).await
        };
        match self.made.get(key.clone(), send).await {
            Ok(answer) => Ok(Some(answer)),
            Err(error) if call.means_empty(&error.code, &error.message) => Ok(Some(Arc::new(json!({})))),
            Err(error) if call.means_gone(&error.code, &error.message) => Ok(None),
            Err(error) => Err(error.gap_of_action()),
        }
    }
}

pub(crate) fn with_its_item(answer: &Value, request: Request) -> Value {
    let mut fields = answer.as_object().cloned().unwrap_or_default();
    fields.insert("each".to_owned(), request.each.unwrap_or_default());
    fields.into()
}
