"""The stacks that the benchmarks check. Nothing in them has drifted, and every listing of children is empty."""

from sandbox import ACCOUNT, REGION, Answer, CannedStack, Sandbox
from sandbox.models import Json

LATENCY = 0.1
TAGS = [{"Key": "team", "Value": "payments"}, {"Key": "stage", "Value": "production"}]
ROLE = f"arn:aws:iam::{ACCOUNT}:role/worker"
# By type: the pattern of its physical id, and what it declares.
WITHOUT_CHILDREN: dict[str, tuple[str, Json]] = {
    "AWS::Kinesis::Stream": ("{}", {"ShardCount": 2, "RetentionPeriodHours": 48}),
    "AWS::CloudWatch::Alarm": ("{}", {"MetricName": "Errors", "Namespace": "AWS/Lambda", "Period": 60, "Threshold": 1}),
    "AWS::DynamoDB::Table": (
        "{}",
        {"BillingMode": "PAY_PER_REQUEST", "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}]},
    ),
    "AWS::ECR::Repository": ("{}", {"ImageTagMutability": "IMMUTABLE"}),
    "AWS::StepFunctions::Activity": (f"arn:aws:states:{REGION}:{ACCOUNT}:activity:{{}}", {"Name": "approve"}),
}
WITH_CHILDREN: dict[str, tuple[str, Json]] = {
    "AWS::Lambda::Function": (
        "{}",
        {"Role": ROLE, "Runtime": "python3.13", "Handler": "app.handle", "MemorySize": 512},
    ),
    "AWS::SNS::Topic": (f"arn:aws:sns:{REGION}:{ACCOUNT}:{{}}", {"DisplayName": "Orders"}),
    "AWS::SQS::Queue": (f"https://sqs.{REGION}.amazonaws.com/{ACCOUNT}/{{}}", {"VisibilityTimeout": 60}),
    "AWS::Logs::LogGroup": ("/app/{}", {"RetentionInDays": 30}),
    "AWS::Events::EventBus": ("{}", {"Description": "Orders"}),
}
PLAIN, MIXED = dict([next(iter(WITHOUT_CHILDREN.items()))]), WITHOUT_CHILDREN | WITH_CHILDREN


def answer_for_children(sandbox: Sandbox) -> None:
    for calls in (
        "lambda",
        "logs",
        "events",
        "ecr:GetRepositoryPolicy",
        "sns:ListSubscriptionsByTopic",
        "sns:GetTopicAttributes",
        "sqs:GetQueueAttributes",
    ):
        sandbox.answers.add_empty(calls)
    sandbox.answers.add(Answer("lambda:GetFunction", {"Configuration": {"CodeSha256": "c2hh"}}))


def add_stack(
    sandbox: Sandbox, name: str, size: int, types: dict[str, tuple[str, Json]], account: str = ACCOUNT
) -> CannedStack:
    resources, physical_ids = {}, {}
    for number in range(size):
        type_name, (pattern, properties) = list(types.items())[number % len(types)]
        logical_id, declared = f"Resource{number}", properties | {"Tags": TAGS}
        resources[logical_id] = {"Type": type_name, "Properties": declared}
        physical_ids[logical_id] = pattern.format(f"{name}-{number}")
        sandbox.cloudcontrol.set_model(type_name, physical_ids[logical_id], declared)
    return sandbox.cloudformation.add_stack(CannedStack(name, {"Resources": resources}, physical_ids, account=account))
