"""Reads of the sample stack's types."""

import json
from collections.abc import Mapping
from typing import Any

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, tag_list, tag_map, unless_empty, user_tags
from sandbox.handlers.s3 import bucket_model


@reads("AWS::CloudWatch::Alarm")
def alarm(aws: Clients, name: str) -> Model | None:
    alarms = aws.cloudwatch.describe_alarms(AlarmNames=[name])["MetricAlarms"]
    if not alarms:
        return None
    live = alarms[0]
    return {
        "Arn": live["AlarmArn"],
        **pick(live, "AlarmName", "AlarmDescription", "Namespace", "MetricName", "Statistic", "Period", "Unit"),
        **pick(live, "ComparisonOperator", "Threshold", "EvaluationPeriods", "TreatMissingData", "ActionsEnabled"),
        **{key: live.get(key, []) for key in ("AlarmActions", "OKActions", "InsufficientDataActions")},
        **unless_empty(
            Dimensions=live.get("Dimensions"),
            Tags=aws.cloudwatch.list_tags_for_resource(ResourceARN=live["AlarmArn"])["Tags"],
        ),
    }


@reads("AWS::DynamoDB::Table", "ResourceNotFoundException")
def table(aws: Clients, name: str) -> Model:
    live = aws.dynamodb.describe_table(TableName=name)["Table"]
    backups = aws.dynamodb.describe_continuous_backups(TableName=name)["ContinuousBackupsDescription"]
    recovery = backups["PointInTimeRecoveryDescription"]["PointInTimeRecoveryStatus"] == "ENABLED"
    expiry = aws.dynamodb.describe_time_to_live(TableName=name)["TimeToLiveDescription"]
    billing = live.get("BillingModeSummary", {}).get("BillingMode", "PROVISIONED")
    capacity = pick(live.get("ProvisionedThroughput", {}), "ReadCapacityUnits", "WriteCapacityUnits")
    return {
        "Arn": live["TableArn"],
        **pick(live, "TableName", "AttributeDefinitions", "KeySchema"),
        "BillingMode": billing,
        **({"ProvisionedThroughput": capacity} if billing == "PROVISIONED" else {}),
        "ContributorInsightsSpecification": {"Enabled": False},
        "DeletionProtectionEnabled": live.get("DeletionProtectionEnabled", False),
        "PointInTimeRecoverySpecification": {
            "PointInTimeRecoveryEnabled": recovery,
            **({"RecoveryPeriodInDays": 35} if recovery else {}),
        },
        "SSESpecification": {"SSEEnabled": bool(live.get("SSEDescription"))},
        "Tags": user_tags(aws.dynamodb.list_tags_of_resource(ResourceArn=live["TableArn"])["Tags"]),
        "TimeToLiveSpecification": {
            "Enabled": expiry["TimeToLiveStatus"] == "ENABLED",
            **pick(expiry, "AttributeName"),
        },
        "WarmThroughput": {"ReadUnitsPerSecond": 12000, "WriteUnitsPerSecond": 4000},
    }


@reads("AWS::Events::Rule", "ResourceNotFoundException")
def rule(aws: Clients, identifier: str) -> Model:
    # The schema's identifier is the ARN. A stack's physical id is NAME, or BUS|NAME away from the default bus.
    bus, _, name = identifier.rpartition(":rule/")[2].replace("|", "/").rpartition("/")
    bus = bus or "default"
    live = aws.events.describe_rule(Name=name, EventBusName=bus)
    return {
        "Id": name,
        "EventBusName": bus,
        **pick(live, "Arn", "Name", "Description", "ScheduleExpression", "State", "RoleArn"),
        "Targets": aws.events.list_targets_by_rule(Rule=name, EventBusName=bus)["Targets"],
        **unless_empty(
            EventPattern=json.loads(live.get("EventPattern") or "{}"),
            Tags=aws.events.list_tags_for_resource(ResourceARN=live["Arn"])["Tags"],
        ),
    }


@reads("AWS::IAM::Role", "NoSuchEntity")
def role(aws: Clients, name: str) -> Model:
    live = aws.iam.get_role(RoleName=name)["Role"]
    attached = aws.iam.list_attached_role_policies(RoleName=name)["AttachedPolicies"]
    inline = [
        pick(aws.iam.get_role_policy(RoleName=name, PolicyName=policy), "PolicyName", "PolicyDocument")
        for policy in aws.iam.list_role_policies(RoleName=name)["PolicyNames"]
    ]
    return {
        **pick(live, "Arn", "RoleId", "RoleName", "Path", "MaxSessionDuration", "AssumeRolePolicyDocument"),
        "Description": live.get("Description", ""),
        **unless_empty(
            ManagedPolicyArns=[policy["PolicyArn"] for policy in attached],
            PermissionsBoundary=live.get("PermissionsBoundary", {}).get("PermissionsBoundaryArn"),
            Policies=inline,
            Tags=user_tags(live.get("Tags", [])),
        ),
    }


@reads("AWS::Lambda::Function", "ResourceNotFoundException")
def function(aws: Clients, name: str) -> Model:
    answer = aws.lambda_.get_function(FunctionName=name)
    live = answer["Configuration"]
    variables = live.get("Environment", {}).get("Variables")
    return {
        "Arn": live["FunctionArn"],
        **pick(live, "FunctionName", "Role", "Runtime", "Handler", "MemorySize", "Timeout", "PackageType"),
        **pick(live, "Architectures", "EphemeralStorage", "LoggingConfig", "TracingConfig"),
        **pick(answer.get("Concurrency", {}), "ReservedConcurrentExecutions"),
        "Code": {},
        "Description": live.get("Description", ""),
        "FileSystemConfigs": [],
        "RecursiveLoop": "Terminate",
        "RuntimeManagementConfig": {"UpdateRuntimeOn": "Auto"},
        "SnapStartResponse": {"ApplyOn": "None", "OptimizationStatus": "Off"},
        **unless_empty(Environment=unless_empty(Variables=variables), Tags=tag_list(answer.get("Tags", {}))),
    }


@reads("AWS::Logs::LogGroup")
def log_group(aws: Clients, name: str) -> Model | None:
    groups = aws.logs.describe_log_groups(logGroupNamePrefix=name)["logGroups"]
    live = next((group for group in groups if group["logGroupName"] == name), None)
    if live is None:
        return None
    return {
        "Arn": live["arn"],
        "LogGroupName": name,
        "LogGroupClass": live.get("logGroupClass", "STANDARD"),
        "BearerTokenAuthenticationEnabled": False,
        "DataProtectionPolicy": {},
        "DeletionProtectionEnabled": False,
        "FieldIndexPolicies": [],
        **unless_empty(
            KmsKeyId=live.get("kmsKeyId"),
            RetentionInDays=live.get("retentionInDays"),
            Tags=tag_list(aws.logs.list_tags_for_resource(resourceArn=live["arn"].removesuffix(":*"))["tags"]),
        ),
    }


@reads("AWS::S3::Bucket", "NoSuchBucket")
def bucket(aws: Clients, name: str) -> Model:
    return bucket_model(aws, name)


@reads("AWS::SNS::Subscription", "NotFound")
def subscription(aws: Clients, arn: str) -> Model:
    live = aws.sns.get_subscription_attributes(SubscriptionArn=arn)["Attributes"]
    documents = pick(live, "DeliveryPolicy", "FilterPolicy", "RedrivePolicy", "ReplayPolicy")
    return {
        "Arn": arn,
        **pick(live, "TopicArn", "Protocol", "Endpoint", "SubscriptionRoleArn"),
        "RawMessageDelivery": live.get("RawMessageDelivery") == "true",
        **{key: json.loads(text) for key, text in documents.items()},
        **(
            {"FilterPolicyScope": live.get("FilterPolicyScope", "MessageAttributes")}
            if "FilterPolicy" in documents
            else {}
        ),
    }


@reads("AWS::SNS::Topic", "NotFound")
def topic(aws: Clients, arn: str) -> Model:
    live = aws.sns.get_topic_attributes(TopicArn=arn)["Attributes"]
    name = arn.rpartition(":")[2]
    subscriptions = aws.sns.list_subscriptions_by_topic(TopicArn=arn)["Subscriptions"]
    return {
        "TopicArn": arn,
        "TopicName": name,
        "ArchivePolicy": {},
        "FifoTopic": live.get("FifoTopic") == "true",
        **pick(live, "KmsMasterKeyId", "SignatureVersion", "TracingConfig"),
        **unless_empty(
            # ministack falls back to the topic's name, and AWS to nothing.
            DisplayName=live.get("DisplayName") != name and live.get("DisplayName"),
            Subscription=[pick(each, "Endpoint", "Protocol") for each in subscriptions],
            Tags=aws.sns.list_tags_for_resource(ResourceArn=arn)["Tags"],
        ),
    }


@reads("AWS::SQS::Queue", "AWS.SimpleQueueService.NonExistentQueue", "QueueDoesNotExist")
def queue(aws: Clients, url: str) -> Model:
    live: Mapping[Any, str] = aws.sqs.get_queue_attributes(QueueUrl=url, AttributeNames=["All"])["Attributes"]
    # SQS gives every attribute as text.
    typed = pick(live, "DelaySeconds", "MaximumMessageSize", "MessageRetentionPeriod", "ReceiveMessageWaitTimeSeconds")
    typed |= pick(live, "VisibilityTimeout", "KmsDataKeyReusePeriodSeconds", "SqsManagedSseEnabled", "FifoQueue")
    typed |= pick(live, "RedrivePolicy", "RedriveAllowPolicy", "ContentBasedDeduplication")
    return {
        "Arn": live["QueueArn"],
        "QueueName": url.rpartition("/")[2],
        "QueueUrl": url,
        "SqsManagedSseEnabled": False,
        **pick(live, "KmsMasterKeyId", "DeduplicationScope", "FifoThroughputLimit"),
        **{key: json.loads(text) for key, text in typed.items()},
        **unless_empty(Tags=tag_list(aws.sqs.list_queue_tags(QueueUrl=url).get("Tags", {}))),
    }


@reads("AWS::SSM::Parameter")
def parameter(aws: Clients, name: str) -> Model | None:
    live = next(iter(aws.ssm.get_parameters(Names=[name])["Parameters"]), None)
    if live is None:
        return None
    tags = aws.ssm.list_tags_for_resource(ResourceType="Parameter", ResourceId=name)["TagList"]
    return {**pick(live, "Name", "Type", "Value"), "DataType": live.get("DataType", "text"), "Tags": tag_map(tags)}
