"""What holds for added resources and other stacks' rules, whatever the type."""

import json

import pytest

from sandbox import CannedStack, Fault
from sandbox.stacks import Stack
from support import check_json, drift, in_tiers, record, unique

STRANGER = "arn:aws:sqs:us-east-1:999999999999:listener"
DOCUMENT = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Action": "s3:*", "Resource": "*"}]}


@pytest.fixture
def topics(sandbox):
    template = {"Resources": {name: {"Type": "AWS::SNS::Topic"} for name in ("Alerts", "Orders")}}
    stack = Stack.create(sandbox.backstage, unique("topics"), json.dumps(template), {})
    yield stack
    stack.delete()


def subscribe(stack, topic="Alerts"):
    return stack.aws.sns.subscribe(TopicArn=stack.physical_id(topic), Protocol="sqs", Endpoint=STRANGER)[
        "SubscriptionArn"
    ]


def added(report):
    return [
        (it["parentLogicalId"], it.get("unrecorded", False), it["note"])
        for it in report["findings"]
        if it["tier"] == "added"
    ]


def test_a_child_is_potential_then_recorded_then_watched(cli, topics):
    arn = subscribe(topics)
    assert added(check_json(cli, topics)) == [("Alerts", True, "created outside CloudFormation")]

    record(cli, topics)
    assert added(check_json(cli, topics)) == []

    topics.aws.sns.set_subscription_attributes(
        SubscriptionArn=arn, AttributeName="RawMessageDelivery", AttributeValue="true"
    )
    assert added(check_json(cli, topics)) == [("Alerts", False, "changed since record")]

    topics.aws.sns.unsubscribe(SubscriptionArn=arn)
    assert added(check_json(cli, topics)) == [("Alerts", False, "removed since record")]


def test_a_child_can_be_ignored_and_survives_a_snapshot(cli, topics):
    subscribe(topics)
    live = check_json(cli, topics)
    cli.run("snapshot", topics.name, "-o", "topics.json")
    assert check_json(cli, topics, "--snapshot", "topics.json") == live

    assert cli.run("ignore", topics.name, "--yes").returncode == 0

    report = check_json(cli, topics)
    assert (added(report), [it["ignoredFrom"] for it in report["findings"] if it["tier"] == "ignored"]) == (
        [],
        ["added"],
    )


def test_a_listing_that_fails_is_a_gap_for_that_parent_alone_and_shrinks_no_baseline(sandbox, cli, topics):
    subscribe(topics)
    record(cli, topics)
    subscribe(topics, "Orders")
    name = topics.physical_id("Alerts").rpartition(":")[2]

    with sandbox.faults.inject(Fault("sns", "ListSubscriptionsByTopic", containing=name, error="AuthorizationError")):
        report = check_json(cli, topics)
        assert cli.run("check", topics.name, "--strict").returncode == 1
        record(cli, topics)

    assert added(report) == [("Orders", False, "appeared since record")]
    assert in_tiers(report, "skipped") == [("skipped", "Alerts", "")]
    assert added(check_json(cli, topics)) == []


@pytest.mark.parametrize(("error", "status"), [("ServiceUnavailable", 503), ("ExpiredToken", 403)])
def test_a_child_whose_owner_cannot_be_asked_for_just_now_is_a_gap(sandbox, cli, topics, error, status):
    subscribe(topics)

    with sandbox.faults.inject(Fault("cloudformation", "DescribeStackResources", error=error, status=status)):
        report = check_json(cli, topics)

    assert (added(report), in_tiers(report, "skipped")) == ([], [("skipped", "Alerts", "")])


def test_a_policy_that_another_stack_puts_on_our_role_is_not_drift(sandbox, cli, shop):
    role = shop.physical_id("WorkerRole")
    shop.aws.iam.put_role_policy(RoleName=role, PolicyName="extra", PolicyDocument=json.dumps(DOCUMENT))
    assert drift(check_json(cli, shop)) == [("undeclared", "WorkerRole", "Policies")]
    properties = {"PolicyName": "extra", "PolicyDocument": DOCUMENT, "Roles": [{"Fn::ImportValue": "role"}]}
    template = {"Resources": {"Extra": {"Type": "AWS::IAM::Policy", "Properties": properties}}}
    other = CannedStack(unique("other"), template, {"Extra": "x"}, exports={"role": role})
    sandbox.cloudformation.add_stack(other)

    with sandbox.faults.inject(Fault(operation="GetTemplate", containing=other.name, error="ExpiredToken", status=403)):
        unsure = check_json(cli, shop)
    assert (drift(unsure), [it[1] for it in in_tiers(unsure, "skipped")]) == ([], ["WorkerRole"])
    assert drift(check_json(cli, shop)) == []
    cli.run("snapshot", shop.name, "-o", "shop.json")
    assert drift(check_json(cli, shop, "--snapshot", "shop.json")) == []

    widened = DOCUMENT | {"Statement": [DOCUMENT["Statement"][0] | {"Action": "*"}]}
    shop.aws.iam.put_role_policy(RoleName=role, PolicyName="extra", PolicyDocument=json.dumps(widened))
    assert drift(check_json(cli, shop)) == [("undeclared", "WorkerRole", "Policies")]


def test_what_has_nothing_to_read_does_not_fail_strict(sandbox, cli):
    types = {
        "Custom": "Custom::LogRetention",
        "Metadata": "AWS::CDK::Metadata",
        "Wait": "AWS::CloudFormation::WaitCondition",
    }
    template = {"Resources": {name: {"Type": type_name} for name, type_name in types.items()}}
    stack = sandbox.cloudformation.add_stack(CannedStack(unique("cdk"), template, dict.fromkeys(types, "id")))

    assert in_tiers(check_json(cli, stack, "--strict"), "skipped") == [("skipped", name, "") for name in types]


def test_what_a_neighbour_with_an_unreadable_template_may_declare_is_a_gap_and_not_added(sandbox, cli, topics):
    policy = {"Topics": [topics.physical_id("Alerts")], "PolicyDocument": DOCUMENT}
    template = {"Resources": {"Policy": {"Type": "AWS::SNS::TopicPolicy", "Properties": policy}}}
    neighbour = sandbox.cloudformation.add_stack(CannedStack(unique("access"), template, {"Policy": "policy"}))
    topics.aws.sns.set_topic_attributes(
        TopicArn=topics.physical_id("Alerts"), AttributeName="Policy", AttributeValue=json.dumps(DOCUMENT)
    )
    assert check_json(cli, topics)["complete"]

    neighbour.template_body = "Resources: {Policy: [}"

    report = check_json(cli, topics)
    assert (added(report), report["complete"]) == ([], False)
