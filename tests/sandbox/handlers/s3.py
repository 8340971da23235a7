"""A bucket's model, which takes a call for each part of its configuration."""

from collections.abc import Mapping
from typing import Any

from botocore.exceptions import ClientError

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, unless_empty

ACCESS_BLOCKS = ("BlockPublicAcls", "BlockPublicPolicy", "IgnorePublicAcls", "RestrictPublicBuckets")
Answer = Mapping[str, Any]


def bucket_model(aws: Clients, name: str) -> Model:
    def get(part: str) -> Answer:
        """S3 answers 404 for each part that was never set."""
        try:
            answer: Answer = getattr(aws.s3, f"get_{part}")(Bucket=name)
        except ClientError as error:
            if error.response["ResponseMetadata"]["HTTPStatusCode"] == 404:
                return {}
            raise
        return answer

    versioning = pick(aws.s3.get_bucket_versioning(Bucket=name), "Status")
    encryption = get("bucket_encryption").get("ServerSideEncryptionConfiguration", {})
    ownership = get("bucket_ownership_controls").get("OwnershipControls")
    access_block = get("public_access_block").get("PublicAccessBlockConfiguration")
    lock = get("object_lock_configuration").get("ObjectLockConfiguration")
    return {
        "Arn": f"arn:aws:s3:::{name}",
        "BucketName": name,
        "DomainName": f"{name}.s3.amazonaws.com",
        "DualStackDomainName": f"{name}.s3.dualstack.{aws.region}.amazonaws.com",
        "RegionalDomainName": f"{name}.s3.{aws.region}.amazonaws.com",
        "WebsiteURL": f"http://{name}.s3-website-{aws.region}.amazonaws.com",
        "AbacStatus": "Disabled",
        "BucketEncryption": {
            "ServerSideEncryptionConfiguration": [_encryption_rule(it) for it in encryption.get("Rules", [{}])]
        },
        "OwnershipControls": ownership or {"Rules": [{"ObjectOwnership": "BucketOwnerEnforced"}]},
        "PublicAccessBlockConfiguration": access_block or dict.fromkeys(ACCESS_BLOCKS, True),
        **unless_empty(
            AccelerateConfiguration=_renamed(get("bucket_accelerate_configuration"), AccelerationStatus="Status"),
            CorsConfiguration=unless_empty(
                CorsRules=[_cors_rule(it) for it in get("bucket_cors").get("CORSRules", [])]
            ),
            LifecycleConfiguration=_lifecycle(get("bucket_lifecycle_configuration")),
            LoggingConfiguration=_logging(get("bucket_logging").get("LoggingEnabled", {})),
            NotificationConfiguration=_notification(get("bucket_notification_configuration")),
            ObjectLockConfiguration=lock,
            ObjectLockEnabled=bool(lock),
            ReplicationConfiguration=_replication(get("bucket_replication").get("ReplicationConfiguration", {})),
            Tags=get("bucket_tagging").get("TagSet"),
            VersioningConfiguration=versioning,
            WebsiteConfiguration=_website(get("bucket_website")),
        ),
    }


def _renamed(source: Answer, **names: str) -> Model:
    return {ours: source[theirs] for ours, theirs in names.items() if theirs in source}


def _encryption_rule(rule: Answer) -> Model:
    return {
        "BlockedEncryptionTypes": rule.get("BlockedEncryptionTypes", {"EncryptionType": ["SSE-C"]}),
        "BucketKeyEnabled": rule.get("BucketKeyEnabled", False),
        "ServerSideEncryptionByDefault": rule.get("ApplyServerSideEncryptionByDefault", {"SSEAlgorithm": "AES256"}),
    }


def _cors_rule(rule: Answer) -> Model:
    renamed = _renamed(rule, Id="ID", ExposedHeaders="ExposeHeaders", MaxAge="MaxAgeSeconds")
    return pick(rule, "AllowedHeaders", "AllowedMethods", "AllowedOrigins") | renamed


def _lifecycle(live: Answer) -> Model:
    rules = [_lifecycle_rule(rule) for rule in live.get("Rules", [])]
    smallest = live.get("TransitionDefaultMinimumObjectSize", "all_storage_classes_128K")
    return {"Rules": rules, "TransitionDefaultMinimumObjectSize": smallest} if rules else {}


def _lifecycle_rule(rule: Answer) -> Model:
    def when(action: Answer, days: str, date: str) -> Model:
        if "Date" in action:
            return {date: f"{action['Date']:%Y-%m-%dT%H:%M:%SZ}"}
        return _renamed(action, **{days: "Days"})

    scope = rule.get("Filter", {}).get("And") or rule.get("Filter") or rule
    return {
        "Id": rule["ID"],
        "Prefix": scope.get("Prefix", ""),
        **pick(rule, "Status", "AbortIncompleteMultipartUpload", "NoncurrentVersionExpiration"),
        **{key: str(size) for key, size in pick(scope, "ObjectSizeGreaterThan", "ObjectSizeLessThan").items()},
        **when(rule.get("Expiration", {}), "ExpirationInDays", "ExpirationDate"),
        **unless_empty(
            TagFilters=[scope["Tag"]] if "Tag" in scope else scope.get("Tags"),
            Transitions=[
                pick(it, "StorageClass") | when(it, "TransitionInDays", "TransitionDate")
                for it in rule.get("Transitions", [])
            ],
            NoncurrentVersionTransitions=[
                pick(it, "StorageClass", "NewerNoncurrentVersions") | _renamed(it, TransitionInDays="NoncurrentDays")
                for it in rule.get("NoncurrentVersionTransitions", [])
            ],
        ),
    }


def _logging(live: Answer) -> Model:
    target = _renamed(live, DestinationBucketName="TargetBucket", LogFilePrefix="TargetPrefix")
    return target | pick(live, "TargetObjectKeyFormat")


def _notification(live: Answer) -> Model:
    def entries(kind: str, target: str) -> list[Model]:
        return [
            {"Event": event, target: it[f"{kind}Arn"]}
            | ({"Filter": {"S3Key": {"Rules": it["Filter"]["Key"]["FilterRules"]}}} if "Filter" in it else {})
            for it in live.get(f"{kind}Configurations", [])
            for event in it["Events"]
        ]

    model: Model = {
        "LambdaConfigurations": entries("LambdaFunction", "Function"),
        "QueueConfigurations": entries("Queue", "Queue"),
        "TopicConfigurations": entries("Topic", "Topic"),
    }
    if "EventBridgeConfiguration" in live:
        model["EventBridgeConfiguration"] = {"EventBridgeEnabled": True}
    return model if any(model.values()) else {}


def _replication(live: Answer) -> Model:
    rules = [
        {"Id": it["ID"], **pick(it, "Status", "Priority", "Filter", "Destination", "DeleteMarkerReplication")}
        for it in live.get("Rules", [])
    ]
    return pick(live, "Role") | unless_empty(Rules=rules)


def _website(live: Answer) -> Model:
    return unless_empty(
        ErrorDocument=live.get("ErrorDocument", {}).get("Key"),
        IndexDocument=live.get("IndexDocument", {}).get("Suffix"),
        RedirectAllRequestsTo=live.get("RedirectAllRequestsTo"),
        RoutingRules=[
            _renamed(it, RedirectRule="Redirect", RoutingRuleCondition="Condition")
            for it in live.get("RoutingRules", [])
        ],
    )
