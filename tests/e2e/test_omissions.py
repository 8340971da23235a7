"""A Cloud Control handler that is denied one of its calls leaves that property out, and succeeds."""

import json

import pytest

from generated.catalog import rules, schemas
from sandbox import Answer, CannedStack
from sandbox.terraform.states import state_of
from support import check_json, drift, in_tiers, record, reports, unique

OMISSIONS = [
    (kind, omission["property"], omission["calls"][0]["call"], is_declared)
    for kind, table in rules().items()
    for omission in table.get("omissions", [])
    if "calls" in omission and "check" not in omission
    for is_declared in (True, False)
    # A baseline holds no read-only property.
    if is_declared or not table.get("properties", {}).get(omission["property"], {}).get("read_only")
]
VALUES = {
    "EnableKeyRotation": True,
    "LifecyclePolicy": {"LifecyclePolicyText": '{"rules": [{"rulePriority": 1}]}'},
    "Subscription": [{"Protocol": "sqs", "Endpoint": "queue"}],
    "Tags": [{"Key": "team", "Value": "shop"}],
    "TargetType": "/AWS::EC2::Instance",
}
POLICY = {"Statement": [{"Effect": "Allow", "Principal": "*", "Action": "*"}]}


def denied(call):
    return Answer(call, error="AccessDenied", status=403)


def one_resource(sandbox, kind, declared):
    template = {"Resources": {"It": {"Type": kind, "Properties": declared}}}
    return sandbox.cloudformation.add_stack(CannedStack(unique("app"), template, {"It": "it"}))


def standing(cli, stack, name):
    findings = [it for it in check_json(cli, stack)["findings"] if it["path"].startswith(name)]
    return {"gap" if it["tier"] == "skipped" else "drift" for it in findings if it["tier"] != "atDefault"}


@pytest.mark.parametrize(("kind", "name", "call", "is_declared"), OMISSIONS)
def test_an_absence_is_drift_only_if_we_may_read_the_property(sandbox, cli, kind, name, call, is_declared):
    value, known = {name: VALUES.get(name, POLICY)}, schemas()[kind]["shapes"][0]["p"]
    rest = {"KeyPolicy": POLICY} if "KeyPolicy" in known else {}
    stack = one_resource(sandbox, kind, rest | (value if is_declared else {}))
    sandbox.answers.add_empty(call.partition(":")[0])
    sandbox.cloudcontrol.set_model(kind, "it", rest | value)
    if not is_declared:
        record(cli, stack)
    sandbox.cloudcontrol.set_model(kind, "it", rest)

    assert standing(cli, stack, name) == {"drift"}
    sandbox.answers.add(denied(call))
    assert standing(cli, stack, name) == {"gap"}


def test_variables_that_lambda_cannot_decrypt_are_a_gap(sandbox, cli):
    stack = one_resource(sandbox, "AWS::Lambda::Function", {"Environment": {"Variables": {"MODE": "fast"}}})
    sandbox.cloudcontrol.set_model("AWS::Lambda::Function", "it", {"FunctionName": "it"})
    sandbox.answers.add_empty("lambda")
    assert drift(check_json(cli, stack)) == [("declared", "It", "Environment")]

    undecrypted = {"Configuration": {"Environment": {"Error": {"ErrorCode": "AccessDeniedException"}}}}
    sandbox.answers.add(Answer("lambda:GetFunction", undecrypted))

    report = check_json(cli, stack)
    assert (drift(report), in_tiers(report, "skipped")) == ([], [("skipped", "It", "Environment")])


def test_tags_that_may_not_be_read_are_no_drift_in_terraform(sandbox, cli):
    name, tags = unique("audit"), {"team": "shop"}
    sandbox.backstage.logs.create_log_group(logGroupName=name)
    state = state_of(("aws_cloudwatch_log_group", {"id": name, "name": name, "tags": tags, "tags_all": tags}))
    (cli.directory / "state.json").write_text(json.dumps(state))
    reports(cli, "terraform", "upload", "state.json", "--label", "ops")

    def row():
        rows = reports(cli, "terraform", "status", "--type", "aws_cloudwatch_log_group")["resources"]
        return next((it["status"], it.get("driftUnknown", False)) for it in rows if it["id"] == name)

    assert row() == ("drifted", False)
    sandbox.answers.add(denied("logs:ListTagsForResource"))
    assert row() == ("managed", True)


def test_a_key_whose_policy_is_left_out_has_not_lost_it_even_after_a_record(sandbox, cli):
    stack = one_resource(sandbox, "AWS::KMS::Key", {"KeyPolicy": POLICY})
    sandbox.answers.add_empty("kms")
    sandbox.cloudcontrol.set_model("AWS::KMS::Key", "it", {"KeyPolicy": POLICY, "Enabled": True})
    record(cli, stack)

    sandbox.cloudcontrol.set_model("AWS::KMS::Key", "it", {"Enabled": True})

    assert standing(cli, stack, "KeyPolicy") == {"gap"}
