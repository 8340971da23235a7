//! Uploads of Terraform state: a list of them, and the projection of each.

use driftfold_terraform::{Projection, Upload, Uploads};

use crate::Store;
use crate::documents::{State, TERRAFORM_FOLDER, escaped};
use crate::error::StoreError;

const LIST: &str = "uploads";

impl State for Uploads {
    const FOLDER: &str = TERRAFORM_FOLDER;
}

fn key(upload: &Upload) -> String {
    format!("{TERRAFORM_FOLDER}/state.{}.json", escaped(&upload.id))
}

impl Store {
    pub async fn uploads(&self) -> Result<Uploads, StoreError> {
        self.state(LIST).await
    }

    pub async fn projection(&self, upload: &Upload) -> Result<Projection, StoreError> {
        let key = key(upload);
        let object = self.get(&key).await?.ok_or_else(|| self.corrupt(&key, "it is missing"))?;
        self.parse(&key, &object.bytes)
    }

    /// The projection comes first, so that the list never names one that is not there. Returns those that were pruned.
    pub async fn add_upload(&self, upload: &Upload, projection: &Projection) -> Result<Vec<Upload>, StoreError> {
        let key = key(upload);
        self.put(&key, self.encode::<Projection>(&key, projection)?, None).await?;
        self.change_uploads(|uploads| uploads.add(upload.clone())).await
    }

    pub async fn remove_uploads(&self, is_meant: impl Fn(&Upload) -> bool) -> Result<Vec<Upload>, StoreError> {
        self.change_uploads(|uploads| uploads.remove(&is_meant)).await
    }

    /// Deletes the projections of the uploads that `change` takes off the list.
    async fn change_uploads(&self, change: impl Fn(&mut Uploads) -> Vec<Upload>) -> Result<Vec<Upload>, StoreError> {
        let removed = self.update_state(LIST, change).await?;
        for key in removed.iter().map(key) {
            if let Some(object) = self.get(&key).await? {
                self.delete(&key, &object.revision).await?;
            }
        }
        Ok(removed)
    }
}
