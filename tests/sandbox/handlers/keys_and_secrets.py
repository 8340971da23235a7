"""KMS and Secrets Manager. What is pending deletion is not found."""

import json

from sandbox.clients import Clients
from sandbox.handlers.base import Model, changed, pick, reads, updates


@reads("AWS::KMS::Alias")
def alias(aws: Clients, name: str) -> Model | None:
    aliases = aws.untyped("kms").list_aliases()["Aliases"]
    return next((pick(it, "AliasName", "TargetKeyId") for it in aliases if it["AliasName"] == name), None)


@reads("AWS::KMS::Key", "NotFoundException")
def key(aws: Clients, key_id: str) -> Model | None:
    kms = aws.untyped("kms")
    live = kms.describe_key(KeyId=key_id)["KeyMetadata"]
    if live["KeyState"] == "PendingDeletion":
        return None
    return {
        **pick(live, "Arn", "KeyId", "Enabled", "KeySpec", "KeyUsage", "Origin"),
        "Description": live.get("Description", ""),
        "EnableKeyRotation": kms.get_key_rotation_status(KeyId=key_id)["KeyRotationEnabled"],
        "KeyPolicy": json.loads(kms.get_key_policy(KeyId=key_id, PolicyName="default")["Policy"]),
        "MultiRegion": live.get("MultiRegion", False),
        "Tags": [{"Key": it["TagKey"], "Value": it["TagValue"]} for it in kms.list_resource_tags(KeyId=key_id)["Tags"]],
    }


@reads("AWS::SecretsManager::Secret", "ResourceNotFoundException")
def secret(aws: Clients, arn: str) -> Model | None:
    live = aws.untyped("secretsmanager").describe_secret(SecretId=arn)
    if live.get("DeletedDate"):
        return None
    return {
        "Id": live["ARN"],
        **pick(live, "Name", "Description", "KmsKeyId"),
        "ReplicaRegions": [pick(it, "KmsKeyId", "Region") for it in live.get("ReplicationStatus", [])],
        "Tags": live.get("Tags", []),
    }


@updates("AWS::SecretsManager::Secret")
def update_secret(aws: Clients, arn: str, before: Model, after: Model) -> object:
    return aws.untyped("secretsmanager").update_secret(
        SecretId=arn, **changed(before, after, "Description", "KmsKeyId", "SecretString")
    )
