"""What the template promises. ministack drops some properties, and a run shows only the rights that it uses."""

import json
import re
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
MEMBER = REPOSITORY / "infra/member.yaml"
GITHUB = REPOSITORY / "infra/github-role.yaml"
PARAMETERS, RESOURCES = (cfn_yaml.load(TEMPLATE)[section] for section in ("Parameters", "Resources"))
MEMBER_RESOURCES = cfn_yaml.load(MEMBER)["Resources"]
NEW_ACCOUNTS_CONCURRENCY = 10
FOR_PEOPLE = ["IacReadPolicy", "IacWritePolicy"]
STATE_NAMES = {"Names": {"Fn::Join": ["/*,arn:*:s3:::", {"Fn::Split": [",", {"Ref": "StateBuckets"}]}]}}
OPTED_IN = {
    "Scripts": {"Fn::If": ["ReadsObjects", {"Fn::Sub": ",${ReadObjects}"}, ""]},
    "States": {"Fn::If": ["HasBackends", {"Fn::Sub": [",arn:*:s3:::${Names}/*", STATE_NAMES]}, ""]},
}
OBJECTS = {"Fn::Split": [",", {"Fn::Sub": ["${StoreArn.Value}/*${Scripts}${States}", OPTED_IN]}]}
READING_VERBS = (
    "BatchDescribe", "BatchGet", "Connect", "Describe", "DomainMetadata", "GatewayGet", "GET", "Get", "List",
    "LookupEvents", "QuerySchemaVersionMetadata", "Search", "ValidateMatchmakingRuleSet", "View",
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
    command = [
        Path(sys.executable).with_name("cfn-lint"),
        TEMPLATE,
        MEMBER,
        GITHUB,
        shop.TEMPLATE,
        shop.BILLING_TEMPLATE,
    ]
    command.append(REPOSITORY / "tests/live/stack.yaml")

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


def test_each_queue_has_its_own_concurrency_partial_batches_and_a_dead_letter_queue_with_an_alarm():
    functions = [properties(name) for name in of_type("AWS::Serverless::Function")]
    mappings = [
        (it, event["Properties"])
        for it in functions
        for event in it.get("Events", {}).values()
        if event["Type"] == "SQS"
    ]
    alarmed = [properties(name)["Dimensions"][0]["Value"] for name in of_type("AWS::CloudWatch::Alarm")]

    assert len(mappings) == len(of_type("AWS::SQS::Queue")) - 2 == 7
    limits = [
        mapping["ScalingConfig"]["MaximumConcurrency"] for it, mapping in mappings if "incidents" not in it["CodeUri"]
    ]
    defaults = [it if isinstance(it, int) else PARAMETERS[it["Ref"]]["Default"] for it in limits]
    assert sum(defaults) <= NEW_ACCOUNTS_CONCURRENCY
    for function, mapping in mappings:
        queue = properties(mapping["Queue"]["Fn::GetAtt"][0])
        assert mapping["FunctionResponseTypes"] == ["ReportBatchItemFailures"]
        assert "MaximumConcurrency" in mapping["ScalingConfig"]
        assert {"Fn::GetAtt": [queue["RedrivePolicy"]["deadLetterTargetArn"]["Fn::GetAtt"][0], "QueueName"]} in alarmed
        assert queue["VisibilityTimeout"] >= 6 * function["Timeout"]


def test_silence_raises_the_sweep_alarm_and_every_alarm_goes_to_a_topic_that_cloudwatch_can_use():
    alarm = properties("NoSweepAlarm")

    assert (alarm["Namespace"], alarm["MetricName"], alarm["TreatMissingData"]) == (
        "driftfold",
        "SweepsStarted",
        "missing",
    )
    assert alarm["InsufficientDataActions"] == [{"Ref": "AlarmTopic"}]
    assert alarm["Dimensions"] == [{"Name": "Deployment", "Value": {"Ref": "AWS::StackName"}}]
    assert all(
        properties(name)["AlarmActions"] == [{"Ref": "AlarmTopic"}] for name in of_type("AWS::CloudWatch::Alarm")
    )
    assert "KmsMasterKeyId" not in properties("AlarmTopic")


def test_the_roles_can_write_to_no_workload_and_delete_no_history():
    def folders(*names):
        return [{"Fn::Sub": f"${{StoreArn.Value}}/{name}/*"} for name in names]

    def keys(*patterns):
        return [{"Fn::Sub": f"${{StoreArn.Value}}/{pattern}"} for pattern in patterns]

    def taking(*queues):
        return {action: [arn(queue) for queue in queues] for action in ("sqs:ReceiveMessage", "sqs:DeleteMessage")}

    telling = {
        "sns:Publish": [{"Ref": name} for name in ("FindingsTopic", "EmailTopic", "ChatTopic")],
        "sts:AssumeRole": [{"Fn::Sub": "arn:${AWS::Partition}:iam::*:role/${RoleName}"}],
    }
    routing = {"sns:Publish": telling["sns:Publish"]}
    key_record = {"Fn::Sub": "${StoreArn.Value}/mask-key.json"}
    urgent = {"sqs:SendMessage": [arn("PriorityQueue"), arn("ReconcileQueue")]}
    births = {"Fn::If": ["MakesBaselines", *folders("baselines"), {"Ref": "AWS::NoValue"}]}

    assert {role: writes(role) for role in of_type("AWS::IAM::Role")} == {
        "SweepRole": {
            **logging_to("SweepLogs") | telling,
            "sqs:SendMessage": [arn("SweepQueue")],
            "s3:PutObject": folders("accounts", "budget"),
        },
        "StackEventRole": logging_to("StackEventLogs") | urgent,
        "ChangeEventRole": logging_to("ChangeEventLogs") | urgent | {"s3:PutObject": folders("changes")},
        "SlackRole": {
            **logging_to("SlackLogs") | taking("SlackQueue") | routing,
            "sqs:SendMessage": [arn("SlackQueue"), *urgent["sqs:SendMessage"]],
            "s3:PutObject": keys("slack/*", "accounts/configuration.json"),
            "kms:Decrypt": ["*"],
        },
        "SlackButtonsRole": {
            **logging_to("SlackButtonsLogs"),
            "sqs:SendMessage": [arn("SlackQueue")],
            "s3:PutObject": keys("ignore.yaml", "history/*", "presses/*"),
            "kms:Decrypt": ["*"],
        },
        "PagerDutyRole": {
            **logging_to("PagerDutyLogs") | taking("PagerDutyQueue") | routing,
            "s3:PutObject": keys("incidents/pagerduty-*", "accounts/configuration.json"),
            "kms:Decrypt": ["*"],
        },
        "SecurityHubRole": {
            **logging_to("SecurityHubLogs") | taking("SecurityHubQueue") | routing,
            "s3:PutObject": keys("incidents/securityhub-*", "accounts/configuration.json"),
            "securityhub:BatchImportFindings": [
                {
                    "Fn::Sub": "arn:${AWS::Partition}:securityhub:${AWS::Region}:${AWS::AccountId}"
                    ":product/${AWS::AccountId}/default"
                }
            ],
        },
        "ReconcileRole": {
            **logging_to("ReconcileLogs") | taking("ReconcileQueue") | telling,
            "sqs:SendMessage": [arn("ReconcileQueue")],
            "s3:PutObject": [
                key_record,
                *folders("terraform", "inventory", "reconciled"),
                *keys("scans/inventory.*", "unmanaged/*", "index/*-resources.json"),
                *folders("history", "accounts", "budget"),
            ],
            "s3:DeleteObject": folders("terraform", "reconciled"),
            "kms:Decrypt": ["*", "*"],
        },
        "ReportRole": {
            **logging_to("ReportLogs") | routing,
            "s3:PutObject": [
                *keys("report/*", "teams/central/*", "accounts/configuration.json"),
                *keys("accounts/reminders.json", "incidents/renewals.json"),
            ],
            "sqs:SendMessage": [arn("SecurityHubQueue")],
        },
        "IacReconRole": {
            **logging_to("IacReconLogs") | taking("IacReconQueue") | telling,
            "sqs:SendMessage": [arn("IacReconQueue")],
            "s3:PutObject": keys("ownership/*", "scans/ecs.*", "history/ecs.*", "accounts/*", "budget/*"),
        },
        "CheckStackRole": {
            **logging_to("CheckStackLogs") | taking("SweepQueue", "PriorityQueue") | telling,
            "sqs:SendMessage": [arn("SweepQueue"), arn("PriorityQueue")],
            "s3:PutObject": [
                key_record,
                *folders("results", "history", "archive", "accounts", "index", "budget", "progress", "resolved"),
                births,
            ],
            "s3:DeleteObject": folders("results", "baselines"),
            "kms:Decrypt": ["*"],
        },
    }


def test_a_members_role_reads_what_the_hubs_does_and_is_denied_the_same_data():
    def documents(resources):
        managed = {name: it["Properties"] for name, it in resources.items() if it["Type"] == "AWS::IAM::ManagedPolicy"}
        return {
            name: [it for it in policy["PolicyDocument"]["Statement"] if "NotResource" not in it]
            for name, policy in managed.items()
            if name not in FOR_PEOPLE
        }

    member = documents(MEMBER_RESOURCES)
    own_denials = [member["DenyDataPolicy"].pop(0) for _ in range(2)]

    assert member == documents(RESOURCES)
    assert [(denial["Action"], denial["Resource"]) for denial in own_denials] == [
        ("sqs:ReceiveMessage", "*"),
        ("secretsmanager:GetSecretValue", "*"),
    ]
    assert (
        MEMBER_RESOURCES["ReaderRole"]["Properties"]["ManagedPolicyArns"]
        == properties("CheckStackRole")["ManagedPolicyArns"]
        == properties("ReconcileRole")["ManagedPolicyArns"]
    )


def test_githubs_role_reads_what_a_members_does_and_trusts_one_repository():
    resources = cfn_yaml.load(GITHUB)["Resources"]
    (trust,) = resources["GateRole"]["Properties"]["AssumeRolePolicyDocument"]["Statement"]
    policies = [it["Ref"] for it in resources["GateRole"]["Properties"]["ManagedPolicyArns"]]

    assert [{"Ref": name} for name in policies] == MEMBER_RESOURCES["ReaderRole"]["Properties"]["ManagedPolicyArns"]
    assert all(resources[name]["Properties"] == MEMBER_RESOURCES[name]["Properties"] for name in policies[1:])
    assert [name.rpartition(":")[2] for name in trust["Condition"]["StringEquals"]] == ["aud", "sub"]


def test_the_bus_admits_only_the_listed_accounts_and_the_organization():
    listed, organization = (it["Fn::If"][1] for it in properties("MemberBus")["Policy"]["Fn::If"][1]["Statement"])

    assert listed["Principal"] == {"AWS": {"Fn::Split": [",", {"Ref": "Accounts"}]}}
    assert organization["Condition"] == {"StringEquals": {"aws:PrincipalOrgID": {"Ref": "OrganizationId"}}}


def test_the_pattern_for_writes_fits_eventbridges_default_limit():
    assert len(json.dumps(MEMBER_RESOURCES["WriteRule"]["Properties"]["EventPattern"])) <= 2048


@pytest.mark.parametrize(
    ("name", "value", "is_allowed"),
    [
        ("SlackRoutes", "security: severity=high,medium; payments:account=1111* stack=pay-*,billing ;all:", True),
        ("SlackRoutes", "security: severity=critical", False),
        ("SlackRoutes", "security: region=eu-west-1", False),
        ("SlackRoutes", "#security: severity=high", False),
        ("SlackSecretArn", "https://hooks.example/services/secret", False),
        ("Accounts", "111122223333,44445555666", False),
        ("StateBuckets", "states-prod,states.dev", True),
        ("StateBuckets", "s3://states-prod", False),
        ("StateBuckets", "*", False),
    ],
)
def test_a_mistyped_parameter_is_refused_before_anything_is_deployed(name, value, is_allowed):
    assert bool(re.fullmatch(PARAMETERS[name]["AllowedPattern"], value)) == is_allowed


def test_no_role_has_a_policy_from_outside_the_template():
    attached = [
        policy for role in of_type("AWS::IAM::Role") for policy in properties(role).get("ManagedPolicyArns", [])
    ]

    assert {policy["Ref"] for policy in attached} == set(of_type("AWS::IAM::ManagedPolicy")) - set(FOR_PEOPLE)


def test_the_policies_fit_iams_limits():
    managed = of_type("AWS::IAM::ManagedPolicy")

    assert all(len(properties(role).get("ManagedPolicyArns", [])) <= 10 for role in of_type("AWS::IAM::Role"))
    for name in managed:
        assert len(json.dumps(properties(name)["PolicyDocument"], separators=(",", ":"))) <= 6144


def test_the_reading_role_may_make_every_call_of_the_rules():
    allowed, denied = statements("CheckStackRole", "Allow"), statements("CheckStackRole", "Deny")
    for action in {action for call in calls_in(RULES, only_of_checks=True) if (action := action_of(call))} | set(OWN):
        service, name = action.lower().split(":")
        assert name in known_actions()[service], f"IAM has no {action}; give the call an `action`"
        assert any(covers(statement, action) for statement in allowed if statement["Resource"] == "*"), action
        assert not any(covers(statement, action) for statement in denied), action


def test_a_members_role_may_make_every_call_of_a_survey():
    (survey,) = [statement for statement in statements("IacReconRole", "Allow") if statement["Resource"] == "*"]

    for action in survey["Action"]:
        assert any(covers(statement, action) for statement in statements("CheckStackRole", "Allow")), action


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
    outright = [it for it in statements("CheckStackRole", "Allow") if it["Resource"] == "*" and "Condition" not in it]

    assert not any(covers(each, action) for each in outright)


def test_the_reading_role_decrypts_only_through_a_service_and_never_through_ssm():
    def conditions(effect):
        return [it["Condition"] for it in statements("CheckStackRole", effect) if covers(it, "kms:Decrypt")]

    assert conditions("Allow") == [{"Null": {"kms:ViaService": "false"}}]
    assert conditions("Deny") == [{"StringLike": {"kms:ViaService": "ssm.*"}}]


@pytest.mark.parametrize(
    ("action", "scope"),
    [
        ("s3:GetObject", {"NotResource": OBJECTS}),
        ("s3:GetObjectVersion", {"NotResource": OBJECTS}),
        ("sqs:ReceiveMessage", {"NotResource": [arn("SweepQueue"), arn("PriorityQueue"), arn("ReconcileQueue")]}),
        ("secretsmanager:GetSecretValue", {"NotResource": {"Fn::GetAtt": ["MaskKeyArn", "Value"]}}),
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
