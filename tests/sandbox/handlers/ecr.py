"""Reads of ECR."""

import json

from botocore.exceptions import ClientError

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty
from sandbox.handlers.ecs import as_model


def _text(aws: Clients, operation: str, name: str, member: str) -> str | None:
    try:
        return str(getattr(aws.untyped("ecr"), operation)(repositoryName=name)[member])
    except ClientError as error:
        if error.response["Error"]["Code"].endswith("PolicyNotFoundException"):
            return None
        raise


@reads("AWS::ECR::Repository", "RepositoryNotFoundException")
def repository(aws: Clients, name: str) -> Model:
    ecr = aws.untyped("ecr")
    (live,) = ecr.describe_repositories(repositoryNames=[name])["repositories"]
    policy = _text(aws, "get_repository_policy", name, "policyText")
    lifecycle = _text(aws, "get_lifecycle_policy", name, "lifecyclePolicyText")
    return {
        "Arn": live["repositoryArn"],
        **as_model(pick(live, "repositoryName", "repositoryUri", "imageTagMutability")),
        **as_model(pick(live, "encryptionConfiguration", "imageScanningConfiguration")),
        **unless_empty(
            LifecyclePolicy=lifecycle and {"LifecyclePolicyText": lifecycle, "RegistryId": live["registryId"]},
            RepositoryPolicyText=policy and json.loads(policy),
            Tags=ecr.list_tags_for_resource(resourceArn=live["repositoryArn"])["tags"],
        ),
    }
