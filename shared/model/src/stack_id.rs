//! Which stack something is about, and where that is.

use serde::{Deserialize, Serialize};

use crate::arn::Arn;

/// The region of the types that have none.
pub const GLOBAL: &str = "global";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StackId {
    pub name: String,
    /// The ARN.
    pub id: String,
    pub account: String,
    pub region: String,
}

impl StackId {
    /// Reads `arn:PARTITION:cloudformation:REGION:ACCOUNT:stack/NAME`, with or without the trailing `/UUID`.
    pub fn from_arn(arn: &str) -> Option<Self> {
        let Arn { service: "cloudformation", region, account, resource, .. } = Arn::parse(arn)? else { return None };
        let name = resource.strip_prefix("stack/")?.split('/').next()?;
        let is_word = |word: &str| !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
        [region, account, name].into_iter().all(is_word).then(|| Self {
            name: name.to_owned(),
            id: arn.to_owned(),
            account: account.to_owned(),
            region: region.to_owned(),
        })
    }

    /// With an ARN that lacks the UUID.
    pub fn named(name: &str, account: &str, region: &str) -> Option<Self> {
        let partition = Partition::of(region).name;
        Self::from_arn(&format!("arn:{partition}:cloudformation:{region}:{account}:stack/{name}"))
    }

    /// For the rules of a resource that is in no stack, which need only its account and region.
    pub fn unnamed(account: &str, region: &str) -> Self {
        Self { account: account.to_owned(), region: region.to_owned(), ..Self::default() }
    }

    /// `shop (eu-west-1)`.
    pub fn label(&self) -> String {
        format!("{} ({})", self.name, self.region)
    }

    pub fn partition(&self) -> &'static str {
        Partition::of(&self.region).name
    }

    /// The pseudo parameters that are text, such as `AWS::Region`.
    pub fn pseudo_parameter(&self, name: &str) -> Option<&str> {
        Some(match name.strip_prefix("AWS::")? {
            "AccountId" => &self.account,
            "Partition" => self.partition(),
            "Region" => &self.region,
            "StackId" => &self.id,
            "StackName" => &self.name,
            "URLSuffix" => Partition::of(&self.region).url_suffix,
            _ => return None,
        })
    }
}

pub fn is_account(text: &str) -> bool {
    text.len() == 12 && text.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn is_region(text: &str) -> bool {
    let is_word = |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase());
    text.rsplit_once('-').is_some_and(|(words, number)| words.split('-').all(is_word) && number.parse::<u8>().is_ok())
}

pub struct Partition {
    pub name: &'static str,
    pub url_suffix: &'static str,
}

impl Partition {
    pub fn of(region: &str) -> Self {
        const BY_REGION_PREFIX: [(&str, &str, &str); 7] = [
            ("cn-", "aws-cn", "amazonaws.com.cn"),
            ("us-gov-", "aws-us-gov", "amazonaws.com"),
            ("us-iso-", "aws-iso", "c2s.ic.gov"),
            ("us-isob-", "aws-iso-b", "sc2s.sgov.gov"),
            ("eu-isoe-", "aws-iso-e", "cloud.adc-e.uk"),
            ("us-isof-", "aws-iso-f", "csp.hci.ic.gov"),
            ("eusc-", "aws-eusc", "amazonaws.eu"),
        ];
        let special = BY_REGION_PREFIX.into_iter().find(|(prefix, ..)| region.starts_with(prefix));
        let (_, name, url_suffix) = special.unwrap_or(("", "aws", "amazonaws.com"));
        Self { name, url_suffix }
    }
}
