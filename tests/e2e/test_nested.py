"""Nested stacks: each is checked once, and what crosses the boundary is resolved or masked."""

import json

import pytest

from demo import shop as sample
from sandbox import CannedStack
from support import check_json, drift, in_tiers, queued, record, reports, unique

STACK, TOPIC = "AWS::CloudFormation::Stack", "AWS::SNS::Topic"
SECRET = "correct-horse-battery"


@pytest.fixture
def nest(sandbox):
    """Makes a stack with a topic that is named by its parameter `Label`, and hangs it in `parent`."""

    def make(parent=None, *, passed="shop", given="shop", hidden=False):
        name = unique(f"{parent.name}-Inner" if parent else "root")
        arn = f"arn:aws:sns:us-east-1:123456789012:{name}"
        template = {
            "Parameters": {"Label": {"Type": "String", "NoEcho": hidden}, "Spare": {"Type": "String", "Default": "x"}},
            "Resources": {"Topic": {"Type": TOPIC, "Properties": {"DisplayName": {"Ref": "Label"}}}},
            "Outputs": {"Title": {"Value": {"Ref": "Label"}}},
        }
        stack = CannedStack(name, template, {"Topic": arn}, parameters={"Label": given}, parent=parent)
        stack.outputs = {"Title": given}
        sandbox.cloudcontrol.set_model(TOPIC, arn, {"TopicArn": arn, "DisplayName": given})
        sandbox.answers.add_empty("sns")
        if parent:
            properties = {"TemplateURL": "https://example.com/inner.json", "Parameters": {"Label": passed}}
            parent.template["Resources"]["Inner"] = {"Type": STACK, "Properties": properties}
            parent.physical_ids["Inner"] = stack.id
        return sandbox.cloudformation.add_stack(stack)

    return make


def rename(sandbox, stack, label):
    arn = stack.physical_ids["Topic"]
    sandbox.cloudcontrol.set_model(TOPIC, arn, {"TopicArn": arn, "DisplayName": label})


@pytest.mark.parametrize("pattern", ["{}", "{}*"], ids=["by name", "by a glob that matches them all"])
def test_each_level_is_an_element_of_its_own_once(sandbox, cli, nest, pattern):
    stacks = [nest()]
    for _ in range(3):
        stacks.append(nest(stacks[-1], passed={"Ref": "Label"}))
    rename(sandbox, stacks[-1], "changed")

    found = reports(cli, "check", pattern.format(stacks[0].name), "--strict")

    assert [report["stack"].split()[0] for report in found] == [stack.name for stack in stacks]
    assert [drift(report) for report in found] == [[], [], [], [("declared", "Topic", "DisplayName")]]


def test_an_output_is_resolved_in_the_parent(sandbox, cli, nest):
    root = nest()
    nest(root)
    root.template["Resources"]["Topic"]["Properties"]["DisplayName"] = {"Fn::GetAtt": ["Inner", "Outputs.Title"]}
    assert in_tiers(reports(cli, "check", root.name)[0], "declared", "undeclared", "unresolved") == []

    rename(sandbox, root, "changed")

    assert drift(reports(cli, "check", root.name)[0]) == [("declared", "Topic", "DisplayName")]


def test_a_nested_stack_updated_by_itself_is_drift_of_its_parent(cli, nest):
    root = nest()
    nest(root, given="other").parameters["Spare"] = "y"

    expected = [("declared", "Inner", "Parameters.Label"), ("undeclared", "Inner", "Parameters.Spare")]
    assert drift(reports(cli, "check", root.name)[0]) == expected


def test_a_nested_stack_that_is_gone_is_a_deleted_resource(sandbox, cli, nest):
    root = nest()
    sandbox.cloudformation.remove_stack(nest(root))

    assert drift(check_json(cli, root)) == [("deleted", "Inner", "")]


def test_a_secret_stays_masked_down_and_up(sandbox, cli, nest, tmp_path):
    root = nest(given=SECRET, hidden=True)
    middle = nest(root, passed={"Ref": "Label"}, given=SECRET)
    leaf = nest(middle, passed={"Ref": "Label"}, given=SECRET)
    for stack in (root, middle):
        stack.template["Resources"]["Topic"]["Properties"]["DisplayName"] = {"Fn::GetAtt": ["Inner", "Outputs.Title"]}
    rename(sandbox, leaf, SECRET)

    found = reports(cli, "check", root.name, "--verbose")
    record(cli, root)
    for stack in (root, middle, leaf):
        assert cli.run("snapshot", stack.name, "-o", f"{stack.name}.json").returncode == 0

    assert [drift(report) for report in found] == [[], [], []]
    written = [path.read_text() for path in tmp_path.rglob("*.json")]
    assert len(written) == 10
    assert not any(SECRET in text for text in [json.dumps(found), *written])


def test_a_sweep_checks_a_real_nested_stack_once_and_finds_a_rogue_subscription(sandbox, driftfold, subscriber, cli):
    shop = sample.deploy_with_billing(sandbox.backstage, unique("shop"))
    try:
        billing = sample.billing(shop)
        assert [
            in_tiers(it, "declared", "added", "skipped", "unresolved") for it in reports(cli, "check", shop.name)
        ] == [[], []]
        record(cli, shop, "--store", driftfold.store)
        for change in sample.CHANGES_BESIDE_THE_TEMPLATE:
            change(shop)

        driftfold.fire_schedule()
        driftfold.wait_for_checks()
    finally:
        shop.delete()

    assert [message["stackId"] for message in queued(sandbox, driftfold.sweep_queue)].count(billing.id) == 1
    messages = {it.message["stack"]["name"]: it.message["findings"] for it in subscriber.take()}
    assert {name: [(it["tier"], it["resourceType"]) for it in found] for name, found in messages.items()} == {
        shop.name: [("added", "AWS::SNS::Subscription")],
        billing.name: [("declared", "AWS::SQS::Queue")],
    }
