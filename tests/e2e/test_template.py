"""What the template promises. ministack enforces no policy and drops some properties, so these read the template."""

import json
import subprocess
import sys
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from cfnlint.decode import cfn_yaml

from apis.bundle import RULES
from apis.calls import calls_in
from demo import shop
from generated.actions import OWN, action_of, known_actions
from sandbox.artifacts import REPOSITORY

TEMPLATE = REPOSITORY / "infra/template.yaml"
RESOURCES = cfn_yaml.load(TEMPLATE)["Resources"]
OBJECTS = {
    "Fn::If": [
        "ReadsObjects",
        {"Fn::Split": [",", {"Fn::Sub": "${StoreBucket.Arn}/*,${ReadObjects}"}]},
        {"Fn::Sub": "${StoreBucket.Arn}/*"},
    ]
}
READING_VERBS = (
    "BatchDescribe", "BatchGet", "Describe", "DomainMetadata", "GatewayGet", "GET", "Get", "List",
    "QuerySchemaVersionMetadata", "Search", "View",
)  # fmt: skip


def arn(logical_id):
    return {"Fn::GetAtt": [logical_id, "Arn"]}


def properties(logical_id):
    return RESOURCES[logical_id]["Properties"]


def of_type(type_name):
    return [logical_id for logical_id, resource in RESOURCES.items() if resource["Type"] == type_name]


def as_list(value):
    return value if isinstance(value, list) else [value]


def statements(role, effect):
    """From the role's inline policies, and its managed ones. A conditional statement counts."""
    policies = list(properties(role)["Policies"])
    policies += [
        properties(policy["Ref"]) for policy in properties(role).get("ManagedPolicyArns", []) if "Ref" in policy
    ]
    written = [each for policy in policies for each in policy["PolicyDocument"]["Statement"]]
    return [
        each
        for each in (each["Fn::If"][1] if "Fn::If" in each else each for each in written)
        if each["Effect"] == effect
    ]


def covers(statement, action):
    return any(fnmatchcase(action, pattern) for pattern in as_list(statement["Action"]))


def writes(role):
    """Every allowed action that is not a plain read, with the resources that it is allowed on."""
    allowed = {}
    for statement in statements(role, "Allow"):
        for action in as_list(statement["Action"]):
            if not action.partition(":")[2].startswith(READING_VERBS):
                allowed.setdefault(action, []).extend(as_list(statement["Resource"]))
    return allowed


def logging_to(group):
    return {"logs:CreateLogStream": [arn(group)], "logs:PutLogEvents": [arn(group)]}


def test_the_templates_pass_cfn_lint(sandbox):
    command = [Path(sys.executable).with_name("cfn-lint"), TEMPLATE, shop.TEMPLATE, shop.BILLING_TEMPLATE]

    lint = subprocess.run(command, env=sandbox.environment(), capture_output=True, text=True, check=False)

    assert lint.returncode == 0, lint.stdout + lint.stderr


def test_the_bucket_is_retained_encrypted_versioned_and_private():
    bucket = RESOURCES["StoreBucket"]
    settings = bucket["Properties"]

    assert (bucket["DeletionPolicy"], bucket["UpdateReplacePolicy"]) == ("Retain", "Retain")
    (rule,) = settings["BucketEncryption"]["ServerSideEncryptionConfiguration"]
    assert rule["ServerSideEncryptionByDefault"]["SSEAlgorithm"] == "AES256"
    assert settings["VersioningConfiguration"] == {"Status": "Enabled"}
    assert list(settings["PublicAccessBlockConfiguration"].values()) == [True] * 4
    assert {each["Effect"] for each in properties("StoreBucketPolicy")["PolicyDocument"]["Statement"]} == {"Deny"}


def test_each_function_has_its_own_role_and_json_logs_that_expire():
    functions = [properties(name) for name in of_type("AWS::Serverless::Function")]

    assert sorted(function["Role"]["Fn::GetAtt"][0] for function in functions) == sorted(of_type("AWS::IAM::Role"))
    for function in functions:
        assert function["LoggingConfig"]["LogFormat"] == "JSON"
        assert "RetentionInDays" in properties(function["LoggingConfig"]["LogGroup"]["Ref"])


def test_each_queue_has_its_own_concurrency_partial_batches_and_a_dead_letter_queue():
    function = properties("CheckStackFunction")
    mappings = [event["Properties"] for event in function["Events"].values()]

    assert [mapping["Queue"] for mapping in mappings] == [arn("SweepQueue"), arn("PriorityQueue")]
    for mapping in mappings:
        queue = properties(mapping["Queue"]["Fn::GetAtt"][0])
        assert mapping["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
        assert "MaximumConcurrency" in mapping["ScalingConfig"]
        assert queue["RedrivePolicy"]["deadLetterTargetArn"] == arn("DeadLetterQueue")
        assert queue["VisibilityTimeout"] >= 6 * function["Timeout"]


def test_the_roles_can_write_to_no_workload_baseline_or_rule():
    queues = [arn("SweepQueue"), arn("PriorityQueue")]

    assert {role: writes(role) for role in of_type("AWS::IAM::Role")} == {
        "SweepRole": logging_to("SweepLogs") | {"sqs:SendMessage": [arn("SweepQueue")]},
        "StackEventRole": logging_to("StackEventLogs") | {"sqs:SendMessage": [arn("PriorityQueue")]},
        "CheckStackRole": {
            **logging_to("CheckStackLogs"),
            "sqs:ReceiveMessage": queues,
            "sqs:DeleteMessage": queues,
            "s3:PutObject": [{"Fn::Sub": "${StoreBucket.Arn}/results/*"}],
            "sns:Publish": [{"Ref": "FindingsTopic"}],
        },
    }


def test_no_role_has_a_policy_from_outside_the_template():
    attached = [
        policy for role in of_type("AWS::IAM::Role") for policy in properties(role).get("ManagedPolicyArns", [])
    ]

    assert sorted(policy["Ref"] for policy in attached) == sorted(of_type("AWS::IAM::ManagedPolicy"))


def test_the_policies_fit_iams_limits():
    managed = of_type("AWS::IAM::ManagedPolicy")

    assert len(managed) <= 10
    for name in managed:
        assert len(json.dumps(properties(name)["PolicyDocument"], separators=(",", ":"))) <= 6144


def test_the_reading_role_may_make_every_call_of_the_rules():
    allowed, denied = statements("CheckStackRole", "Allow"), statements("CheckStackRole", "Deny")
    for action in {action for call in calls_in(RULES, only_of_checks=True) if (action := action_of(call))} | set(OWN):
        service, name = action.lower().split(":")
        assert name in known_actions()[service], f"IAM has no {action}; give the call an `action`"
        assert any(covers(statement, action) for statement in allowed if statement["Resource"] == "*"), action
        assert not any(covers(statement, action) for statement in denied), action


@pytest.mark.parametrize(
    "action",
    [
        "cognito-idp:ListUsers",
        "ec2:GetPasswordData",
        "ecr:GetAuthorizationToken",
        "kms:Decrypt",
        "redshift:GetClusterCredentials",
        "s3:GetObject",
        "secretsmanager:GetSecretValue",
        "ssm:ListCommandInvocations",
        "states:DescribeExecution",
    ],
)
def test_the_generated_policies_grant_no_data_or_credentials(action):
    assert not any(covers(each, action) for each in statements("CheckStackRole", "Allow") if each["Resource"] == "*")


@pytest.mark.parametrize(
    ("action", "scope"),
    [
        ("s3:GetObject", {"NotResource": OBJECTS}),
        ("s3:GetObjectVersion", {"NotResource": OBJECTS}),
        ("sqs:ReceiveMessage", {"NotResource": [arn("SweepQueue"), arn("PriorityQueue")]}),
        *[
            (action, {"Resource": "*"})
            for action in (
                "dynamodb:GetItem",
                "dynamodb:BatchGetItem",
                "dynamodb:Query",
                "dynamodb:Scan",
                "dynamodb:PartiQLSelect",
                "kinesis:GetRecords",
                "logs:GetLogEvents",
                "logs:FilterLogEvents",
                "secretsmanager:GetSecretValue",
                "ssm:GetParametersByPath",
            )
        ],
    ],
)
def test_the_reading_role_is_denied_data(action, scope):
    (denial,) = [statement for statement in statements("CheckStackRole", "Deny") if covers(statement, action)]

    assert {key: denial[key] for key in ("Resource", "NotResource", "Condition") if key in denial} == scope


@pytest.mark.parametrize("action", ["cloudformation:GetResource", "lambda:GetFunction", "ssm:GetParameters"])
def test_the_reading_role_keeps_what_cloud_control_needs(action):
    assert not any(covers(statement, action) for statement in statements("CheckStackRole", "Deny"))
