//! Where the mask key of a store on S3 is kept.

use aws_config::{Region, SdkConfig};
use aws_sdk_secretsmanager::Client;
use aws_sdk_secretsmanager::error::ProvideErrorMetadata;
use driftfold_model::arn::Arn;

use crate::error::StoreError;
use crate::mask_key::{Found, Secret};

const LASTING_CODES: [&str; 4] =
    ["AccessDenied", "AccessDeniedException", "DecryptionFailure", "InvalidRequestException"];

pub(crate) struct KeySecret {
    config: SdkConfig,
    pub name: String,
}

impl KeySecret {
    /// `infra/template.yaml` makes the secret of its bucket under the same name.
    pub fn new(config: &SdkConfig, bucket: &str, prefix: &str) -> Self {
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || "/_+=.@-".contains(letter);
        let name = format!("driftfold/{bucket}/{prefix}mask-key").replace(|letter| !is_allowed(letter), "-");
        Self { config: config.clone(), name }
    }

    fn client(&self, region: Option<Region>) -> Client {
        Client::from_conf(aws_sdk_secretsmanager::config::Builder::from(&self.config).region(region).build())
    }

    fn failed(&self, verb: &'static str, error: &impl ProvideErrorMetadata) -> StoreError {
        let cause = format!("{}: {}", error.code().unwrap_or("no answer"), error.message().unwrap_or_default());
        StoreError::Unreachable { verb, place: format!("the secret {}", self.name), cause }
    }

    /// By its ARN where the store has recorded one, which also reaches another account.
    pub async fn find(&self, arn: Option<&str>, region: Option<Region>) -> Result<Found, StoreError> {
        let region = arn.and_then(Arn::parse).map(|arn| Region::new(arn.region.to_owned())).or(region);
        match self.client(region).get_secret_value().secret_id(arn.unwrap_or(&self.name)).send().await {
            Ok(answer) => match answer.secret_string {
                Some(text) => Ok(Found::Secret(Secret { text, arn: answer.arn })),
                None => Err(StoreError::Unreachable {
                    verb: "read",
                    place: format!("the secret {}", self.name),
                    cause: "it holds no text".to_owned(),
                }),
            },
            Err(error) => match error.code() {
                Some("ResourceNotFoundException") => Ok(Found::Nothing),
                Some(code) if LASTING_CODES.contains(&code) => {
                    Ok(Found::Refused(format!("reading the secret {} gave {code}", self.name)))
                }
                _ => Err(self.failed("read", &error)),
            },
        }
    }

    pub async fn delete(&self) -> Result<(), StoreError> {
        match self.client(self.config.region().cloned()).delete_secret().secret_id(&self.name).send().await {
            Err(error) if error.code() != Some("ResourceNotFoundException") => Err(self.failed("delete", &error)),
            _ => Ok(()),
        }
    }

    /// Returns the secret that is there now, which another process may have made.
    pub async fn keep(&self, text: &str, region: Option<Region>) -> Result<Secret, StoreError> {
        let request = self.client(region.clone()).create_secret().name(&self.name).secret_string(text);
        match request.description("The key of the masks in a driftfold store.").send().await {
            Ok(answer) => Ok(Secret { text: text.to_owned(), arn: answer.arn }),
            Err(error) => match (error.code(), self.find(None, region).await) {
                (Some("ResourceExistsException"), Ok(Found::Secret(secret))) => Ok(secret),
                _ => Err(self.failed("create", &error)),
            },
        }
    }
}
