//! How many reads a second AWS allows an account, by each service's page on quotas. Names are those of IAM.

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// All of the service's operations draw on it. For one operation: it draws on the service's too.
    Shared,
    /// Each operation has that many for itself.
    Own,
}

use Scope::{Own, Shared};

/// Where a service's operations differ, its figure is that of the commonest reads, and lower ones have their own line.
#[rustfmt::skip]
const QUOTAS: &[(&str, f64, Scope)] = &[
    ("acm", 10.0, Own), ("acm:ListCertificates", 5.0, Own),
    ("apigateway", 10.0, Shared), ("apigateway:GetResources", 2.5, Shared),
    ("cloudformation", 10.0, Own),
    ("cloudtrail", 10.0, Shared),
    ("cloudwatch", 9.0, Own),
    ("cognito-idp", 15.0, Shared),
    ("ec2", 20.0, Own),
    ("ecs", 20.0, Own),
    ("elasticloadbalancing", 10.0, Shared),
    ("events", 50.0, Shared),
    ("firehose", 5.0, Own),
    // IAM publishes no figure, and is known to throttle near this one.
    ("iam", 20.0, Shared),
    ("kinesis", 20.0, Own), ("kinesis:ListStreams", 5.0, Own), ("kinesis:ListTagsForStream", 5.0, Own),
    ("kms", 30.0, Own),
    ("lambda", 15.0, Shared), ("lambda:GetFunction", 100.0, Own), ("lambda:GetPolicy", 15.0, Own),
    ("logs", 10.0, Own), ("logs:DescribeMetricFilters", 5.0, Own), ("logs:DescribeSubscriptionFilters", 5.0, Own),
    ("organizations", 5.0, Own), ("organizations:DescribeOrganization", 1.0, Own),
    ("organizations:DescribeOrganizationalUnit", 2.0, Own), ("organizations:ListRoots", 1.0, Own),
    ("route53", 5.0, Shared),
    ("secretsmanager", 50.0, Own),
    ("sns", 30.0, Own), ("sns:ListTagsForResource", 10.0, Own),
    ("ssm", 40.0, Own), ("ssm:DescribeParameters", 3.0, Own),
    ("states", 20.0, Own), ("states:DescribeActivity", 1.0, Own), ("states:ListTagsForResource", 1.0, Own),
    ("wafv2", 5.0, Own), ("wafv2:GetWebACLForResource", 1.0, Own), ("wafv2:ListResourcesForWebACL", 1.0, Own),
];

/// Their quotas are the account's, whatever the region.
const GLOBAL: [&str; 4] = ["cloudfront", "iam", "organizations", "route53"];

/// `name` is a service, or `SERVICE:Operation`.
pub(super) fn quota(name: &str) -> Option<(f64, Scope)> {
    QUOTAS.iter().find(|(known, ..)| *known == name).map(|(_, per_second, scope)| (*per_second, *scope))
}

pub(super) fn is_global(name: &str) -> bool {
    GLOBAL.contains(&name.split(':').next().unwrap_or(name))
}
