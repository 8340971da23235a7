//! Starts reading a large stack while its list of resources is still being paged.

use std::convert::Infallible;

use driftfold_catalog::TypeSpec;
use driftfold_catalog::reading::Identifier;
use driftfold_model::Gap;
use futures::StreamExt;
use futures::channel::mpsc::{UnboundedReceiver, UnboundedSender, unbounded};
use serde_json::Value;

use super::{Gatherer, RESOURCES_AT_ONCE};
use crate::once_map::OnceMap;
use crate::session::Region;
use crate::stacks::StackResource;

type Model = Result<Option<Value>, Gap>;
/// A type and an identifier.
type Key = (String, String);

pub(super) struct EarlyReads {
    sender: UnboundedSender<StackResource>,
    receiver: tokio::sync::Mutex<UnboundedReceiver<StackResource>>,
    models: OnceMap<Key, Model>,
}

impl Default for EarlyReads {
    fn default() -> Self {
        let (sender, receiver) = unbounded();
        Self { sender, receiver: receiver.into(), models: OnceMap::default() }
    }
}

impl EarlyReads {
    pub fn offer(&self, page: &[StackResource]) {
        page.iter().filter(|it| it.is_in_place()).for_each(|it| drop(self.sender.unbounded_send(it.clone())));
    }

    /// Cloud Control is asked once, by whichever comes first.
    pub async fn model(&self, region: &Region, spec: &TypeSpec, identifier: &str) -> Model {
        let key = (spec.type_name.clone(), identifier.to_owned());
        self.models.get(key, || region.read_resource(spec, identifier)).await
    }
}

impl Gatherer<'_> {
    /// Reads what is offered, where its id is all that it takes. It never ends.
    pub(super) async fn read_early(&self) -> Infallible {
        let read = async |StackResource { resource_type, physical_id, .. }| {
            let spec = self.catalog.get(&resource_type);
            let is_plain = spec.reader.is_none() && spec.identifier.is_none() && spec.schema.identifier.len() == 1;
            let is_readable = !spec.stack && spec.lasting_gap().is_none() && spec.schema.has_handler("read");
            let id = physical_id.filter(|_| is_plain && is_readable);
            if let Some(id) = id.and_then(|id| Identifier::derive(&spec, &self.scope, &id, &Value::Null)) {
                drop(self.early.model(&self.region, &spec, &id.text).await);
            }
        };
        self.early.receiver.lock().await.by_ref().for_each_concurrent(RESOURCES_AT_ONCE, read).await;
        std::future::pending().await
    }
}
