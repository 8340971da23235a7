//! Reads one resource: through its reader or Cloud Control, and then its supplement.

use driftfold_catalog::reading::{Identifier, Scope, conform, unknown_in_use};
use driftfold_catalog::{Omission, Reader, TypeSpec};
use driftfold_drift::read::ResourceRead;
use driftfold_model::{Gap, GapReason};
use serde_json::Value;

use super::Gatherer;
use super::answers::Answers;
use super::early::EarlyReads;
use crate::session::Region;

/// A resource to be read.
pub(super) struct ReadTarget<'a> {
    pub spec: &'a TypeSpec,
    pub declared: &'a Value,
    /// `None` while it is not known. Only Cloud Control needs it.
    pub identifier: Option<Identifier>,
    pub physical_id: &'a str,
    /// With its `$id`, `$declared` and `$peers`.
    pub scope: Scope,
}

/// What a read needs, whether or not the resource is in a stack.
pub(super) struct Reads<'a> {
    pub region: &'a Region,
    pub answers: &'a Answers<'a>,
    /// `None` for a resource that is not read as part of a stack.
    pub of_stack: Option<&'a EarlyReads>,
}

impl Gatherer<'_> {
    /// The read has no physical id and no children.
    pub(super) async fn read(&self, target: &ReadTarget<'_>) -> ResourceRead {
        match target.spec.stack && target.spec.lasting_gap().is_none() {
            true => outcome(self.read_nested(target.physical_id).await),
            false => {
                Reads { region: &self.region, answers: &self.answers, of_stack: Some(&self.early) }.read(target).await
            }
        }
    }
}

fn outcome(model: Result<Option<Value>, Gap>) -> ResourceRead {
    match model {
        Ok(live) => ResourceRead { deleted: live.is_none(), live, ..ResourceRead::default() },
        Err(gap) => ResourceRead { gap: Some(gap), ..ResourceRead::default() },
    }
}

impl Reads<'_> {
    pub async fn read(&self, target: &ReadTarget<'_>) -> ResourceRead {
        let spec = target.spec;
        let mut not_found = false;
        let model = match (&spec.reader, &target.identifier) {
            _ if let Some(reason) = spec.lasting_gap() => Err(Gap::new(reason, "")),
            (Some(reader), _) => self.by_reader(reader, target).await,
            _ if !spec.schema.has_handler("read") => Err(Gap::new(GapReason::Unsupported, "")),
            (None, None) => Err(Gap::new(GapReason::UnsureIdentifier, "")),
            (None, Some(identifier)) => match self.by_cloud_control(spec, &identifier.text).await {
                Ok(None) if !identifier.is_sure => {
                    not_found = true;
                    Err(Gap::new(GapReason::UnsureIdentifier, "not found under the identifier that we derived"))
                }
                outcome => outcome,
            },
        };
        let mut read = ResourceRead { not_found, ..outcome(model) };
        if let Some(supplement) = spec.supplement.as_ref().filter(|it| self.of_stack.is_some() || !it.stacks_only) {
            self.supplement(supplement, target, &mut read).await;
        }
        read.note_omissions(spec, |it, live| it.has_error_in(live) || it.required && it.is_lacking_in(live));
        let is_expected = |omission: &Omission| {
            omission.always && self.of_stack.is_some() || !omission.is_lacking_in(target.declared)
        };
        for (property, gap) in self.answers.omitted(spec, &read, &target.scope, is_expected).await {
            read.withhold(&property, gap);
        }
        read
    }

    async fn by_cloud_control(&self, spec: &TypeSpec, identifier: &str) -> Result<Option<Value>, Gap> {
        match self.of_stack {
            Some(early) => early.model(self.region, spec, identifier).await,
            None => self.region.read_resource(spec, identifier).await,
        }
    }

    /// `None` when the resource is certainly gone.
    async fn by_reader(&self, reader: &Reader, target: &ReadTarget<'_>) -> Result<Option<Value>, Gap> {
        let Some(scope) = self.answers.to(&reader.calls, target.scope.clone()).await? else { return Ok(None) };
        match (scope.evaluate(&reader.model)?, unknown_in_use(reader.expressions(), target.declared)) {
            (Some(model @ Value::Object(_)), _) => Ok(Some(conform(target.spec, model))),
            (Some(_), _) => Err(Gap::new(GapReason::Failed, "the answer fits several resources")),
            // Nothing equals an unknown, so a search by one finds nothing.
            (None, Some(unknown)) => {
                Err(Gap::new(GapReason::UnsureIdentifier, format!("it is found by a {}", unknown.label())))
            }
            (None, None) => Ok(None),
        }
    }

    async fn supplement(&self, supplement: &Reader, target: &ReadTarget<'_>, read: &mut ResourceRead) {
        let Some(Value::Object(live)) = &mut read.live else { return };
        let model = async {
            let scope = target.scope.clone().with("live", Value::from(live.clone()));
            self.answers.about_existing(&supplement.calls, scope).await?.evaluate(&supplement.model)
        };
        match model.await.map(|model| conform(target.spec, model.unwrap_or_default())) {
            Ok(model) => {
                for property in &supplement.provides {
                    live.shift_remove(property);
                    live.extend(model.get(property).map(|value| (property.clone(), value.clone())));
                    read.supplied.insert(property.clone());
                }
            }
            Err(gap) => read.unread.extend(supplement.provides.iter().map(|property| (property.clone(), gap.clone()))),
        }
    }
}
