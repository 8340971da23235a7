"""Updates and deletions of the sample stack's types."""

import json
from typing import Any

from sandbox.clients import Clients
from sandbox.handlers.base import Model, changed, deletes, tag_map, updates


def tag_changes(before: Model, after: Model) -> tuple[dict[str, str], list[str]]:
    """The tags to set, and the keys to remove. AWS refuses either for a key of its own."""
    old, new = (tag_map(model.get("Tags", [])) for model in (before, after))
    to_set, to_remove = {key: value for key, value in new.items() if old.get(key) != value}, [*old.keys() - new.keys()]
    if any(key.startswith("aws:") for key in [*to_set, *to_remove]):
        raise ValueError("aws: prefixed tag key names are not allowed for external use")
    return to_set, to_remove


@updates("AWS::IAM::Role")
def role(aws: Clients, name: str, before: Model, after: Model) -> None:
    aws.iam.update_role(RoleName=name, **changed(before, after, "Description", "MaxSessionDuration"))
    for document in changed(before, after, "AssumeRolePolicyDocument").values():
        aws.iam.update_assume_role_policy(RoleName=name, PolicyDocument=json.dumps(document))
    old, new = (set(model.get("ManagedPolicyArns", [])) for model in (before, after))
    for arn in new - old:
        aws.iam.attach_role_policy(RoleName=name, PolicyArn=arn)
    for arn in old - new:
        aws.iam.detach_role_policy(RoleName=name, PolicyArn=arn)


@updates("AWS::Lambda::Function")
def function(aws: Clients, name: str, before: Model, after: Model) -> None:
    if after["Code"] != before["Code"]:
        raise ValueError("the code would be deployed again")
    settings = changed(before, after, "Description", "Environment", "Handler", "MemorySize", "Runtime", "Timeout")
    aws.lambda_.update_function_configuration(FunctionName=name, **settings)
    if "ReservedConcurrentExecutions" in before.keys() - after.keys():
        aws.lambda_.delete_function_concurrency(FunctionName=name)


@updates("AWS::S3::Bucket")
def bucket(aws: Clients, name: str, before: Model, after: Model) -> None:
    if versioning := changed(before, after, "VersioningConfiguration"):
        aws.s3.put_bucket_versioning(Bucket=name, **versioning)
    if access_block := changed(before, after, "PublicAccessBlockConfiguration"):
        aws.s3.put_public_access_block(Bucket=name, **access_block)


@updates("AWS::SQS::Queue")
def queue(aws: Clients, url: str, before: Model, after: Model) -> None:
    settings = changed(before, after, *after.keys() - {"Tags"})
    attributes: dict[Any, str] = {key: it if isinstance(it, str) else json.dumps(it) for key, it in settings.items()}
    to_set, to_remove = tag_changes(before, after)
    if attributes:
        aws.sqs.set_queue_attributes(QueueUrl=url, Attributes=attributes)
    if to_set:
        aws.sqs.tag_queue(QueueUrl=url, Tags=to_set)
    if to_remove:
        aws.sqs.untag_queue(QueueUrl=url, TagKeys=to_remove)


@updates("AWS::SSM::Parameter")
def parameter(aws: Clients, name: str, _: Model, after: Model) -> None:
    settings = {key: after[key] for key in ("AllowedPattern", "Description", "Tier", "Type", "Value") if key in after}
    aws.ssm.put_parameter(Name=name, Overwrite=True, **settings)


@deletes("AWS::SNS::Subscription")
def subscription(aws: Clients, arn: str) -> None:
    aws.sns.unsubscribe(SubscriptionArn=arn)


@updates("AWS::Logs::LogGroup")
def log_group(aws: Clients, name: str, before: Model, after: Model) -> None:
    for days in changed(before, after, "RetentionInDays").values():
        aws.logs.put_retention_policy(logGroupName=name, retentionInDays=days)
