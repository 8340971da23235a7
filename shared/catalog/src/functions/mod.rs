//! The Rust functions that a rule's expression can call, such as `$sns_topic_details($answer.Attributes)`.
//!
//! A function sees only its arguments, so a rule still shows which declared values it depends on.

mod apigateway;
mod apigatewayv2;
mod backup;
mod budgets;
mod changes;
mod cloudfront;
mod cloudwatch;
mod codebuild;
mod cognito;
mod config;
mod dax;
mod dlm;
mod dms;
mod docdb;
mod dynamodb;
mod ec2;
mod ecs;
mod elasticache;
mod elasticbeanstalk;
mod elasticloadbalancingv2;
mod emrserverless;
mod events;
mod general;
mod glue;
mod iam;
mod kms;
mod lambda;
mod lex;
mod lex_updates;
mod logs;
mod opensearchservice;
mod registry;
mod route53;
mod route53resolver;
mod s3;
mod sagemaker;
mod servicediscovery;
mod ses;
mod sns;
mod sqs;
mod ssm;
mod stepfunctions;
mod values;
mod wafv2;

use std::sync::LazyLock;

pub(crate) use self::registry::Function;
use self::registry::Registry;

const MODULES: &[fn(&mut Registry)] = &[
    apigateway::register,
    apigatewayv2::register,
    backup::register,
    budgets::register,
    changes::register,
    cloudfront::register,
    cloudwatch::register,
    codebuild::register,
    cognito::register,
    config::register,
    dax::register,
    dlm::register,
    dms::register,
    docdb::register,
    dynamodb::register,
    ec2::register,
    ecs::register,
    elasticache::register,
    elasticbeanstalk::register,
    elasticloadbalancingv2::register,
    emrserverless::register,
    events::register,
    general::register,
    glue::register,
    iam::register,
    kms::register,
    lambda::register,
    lex::register,
    lex_updates::register,
    logs::register,
    opensearchservice::register,
    route53::register,
    route53resolver::register,
    s3::register,
    sagemaker::register,
    servicediscovery::register,
    ses::register,
    sns::register,
    sqs::register,
    ssm::register,
    stepfunctions::register,
    wafv2::register,
];

pub(crate) fn find(name: &str) -> Option<&'static Function> {
    static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
        let mut registry = Registry::default();
        MODULES.iter().for_each(|register| register(&mut registry));
        registry
    });
    REGISTRY.get(name)
}
