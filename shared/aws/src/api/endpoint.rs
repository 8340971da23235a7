//! Where a service is.

use aws_config::SdkConfig;
use aws_types::service_config::ServiceConfigKey;
use driftfold_model::Partition;

use super::model::Service;

#[derive(Debug, PartialEq, Eq)]
pub(super) struct Endpoint {
    pub url: String,
    pub signing_region: String,
}

/// `None` where AWS has no such endpoint, as with FIPS in some partitions.
pub(super) fn resolve(service: &Service, config: &SdkConfig, region: &str) -> Option<Endpoint> {
    let variant = match (config.use_fips().unwrap_or_default(), config.use_dual_stack().unwrap_or_default()) {
        (false, false) => "",
        (true, false) => "/fips",
        (false, true) => "/dualstack",
        (true, true) => "/fips-dualstack",
    };
    if let Some(url) = configured_url(config, &service.metadata.service_id) {
        return Some(Endpoint { url, signing_region: region.to_owned() });
    }
    let places = [region, Partition::of(region).name];
    let entry = places.iter().find_map(|place| service.endpoints.get(&format!("{place}{variant}")))?;
    let (url, signing_region) = entry.split_once(' ').unwrap_or((entry, region));
    Some(Endpoint { url: url.replace("{region}", region), signing_region: signing_region.to_owned() })
}

/// `AWS_ENDPOINT_URL_<SERVICE>`, then `AWS_ENDPOINT_URL`, or their twins in a profile.
fn configured_url(config: &SdkConfig, service_id: &str) -> Option<String> {
    let key = ServiceConfigKey::builder().service_id(service_id).env("AWS_ENDPOINT_URL").profile("endpoint_url");
    let own = config.service_config().zip(key.build().ok()).and_then(|(settings, key)| settings.load_config(key));
    own.or_else(|| config.endpoint_url().map(str::to_owned))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_partition_and_global_service_has_its_endpoint() {
        for (service, region, is_fips, expected) in [
            ("ec2", "eu-west-1", false, "https://ec2.eu-west-1.amazonaws.com eu-west-1"),
            ("ec2", "xx-future-1", false, "https://ec2.xx-future-1.amazonaws.com xx-future-1"),
            ("ec2", "us-east-2", true, "https://ec2-fips.us-east-2.amazonaws.com us-east-2"),
            ("ec2", "cn-north-1", false, "https://ec2.cn-north-1.amazonaws.com.cn cn-north-1"),
            ("ec2", "us-iso-east-1", false, "https://ec2.us-iso-east-1.c2s.ic.gov us-iso-east-1"),
            ("ec2", "eusc-de-east-1", false, "https://ec2.eusc-de-east-1.amazonaws.eu eusc-de-east-1"),
            ("iam", "eu-west-1", false, "https://iam.amazonaws.com us-east-1"),
            ("iam", "us-gov-east-1", false, "https://iam.us-gov.amazonaws.com us-gov-west-1"),
            ("iam", "cn-northwest-1", false, "https://iam.cn-north-1.amazonaws.com.cn cn-north-1"),
            ("route53", "ap-south-1", false, "https://route53.amazonaws.com us-east-1"),
            ("route53", "cn-north-1", false, "https://route53.amazonaws.com.cn cn-northwest-1"),
        ] {
            let config = SdkConfig::builder().use_fips(is_fips).build();
            let found = resolve(Service::bundled(service).unwrap(), &config, region).unwrap();
            assert_eq!(format!("{} {}", found.url, found.signing_region), expected);
        }
    }
}
