"""`check --resource` gives what a whole check would, for a fraction of the calls."""

import json
import random

import pytest

from demo import shop
from sandbox import ACCOUNT, CannedStack
from sandbox.stacks import Stack
from support import Streams, check_json, only_error, record, unique

GROUP, INGRESS = "AWS::EC2::SecurityGroup", "AWS::EC2::SecurityGroupIngress"
ALARM, STREAM = "AWS::CloudWatch::Alarm", "AWS::Kinesis::Stream"


def assert_parts_agree(cli, stack, logical_ids):
    whole = check_json(cli, stack, "--verbose")["findings"]
    for logical_id in logical_ids:
        own = [it for it in whole if (it.get("parent") or it)["logicalId"].split("/")[0] == logical_id]
        assert check_json(cli, stack, "--verbose", "--resource", logical_id)["findings"] == own, logical_id
    return whole


def rule(port):
    return {"IpProtocol": "tcp", "FromPort": port, "ToPort": port, "CidrIp": "10.0.0.0/8"}


class Web:
    """Groups whose rules are resources of their own, and alarms that name a stream by its attribute."""

    def __init__(self, sandbox, chance):
        self.sandbox, self.chance, self.resources, self.ids, self.models = sandbox, chance, {}, {}, {}
        for number in range(3):
            group = f"sg-{chance.getrandbits(64):017x}"
            self.add(
                f"Group{number}", GROUP, group, {"GroupDescription": "web"}, GroupId=group, SecurityGroupIngress=[]
            )
            stream = unique("stream")
            self.add(
                f"Stream{number}",
                STREAM,
                stream,
                {"ShardCount": 2},
                Arn=f"arn:aws:kinesis:us-east-1:{ACCOUNT}:stream/{stream}",
            )
        for number in range(4):
            group, stream = f"Group{chance.randrange(3)}", f"Stream{chance.randrange(3)}"
            link = chance.choice([{"Ref": group}, {"Fn::GetAtt": [group, "GroupId"]}])
            self.add(
                f"Rule{number}", INGRESS, unique("sgr"), rule(80 + number) | {"GroupId": link}, GroupId=self.ids[group]
            )
            self.models[group]["SecurityGroupIngress"].append(rule(80 + number))
            declared = {"AlarmDescription": {"Fn::Sub": f"of ${{{stream}.Arn}}"}, "Threshold": 1}
            self.add(
                f"Alarm{number}", ALARM, unique("alarm"), declared, AlarmDescription=f"of {self.models[stream]['Arn']}"
            )
        self.stack = sandbox.cloudformation.add_stack(
            CannedStack(unique("web"), {"Resources": self.resources}, self.ids)
        )
        self.publish()

    def add(self, logical_id, type_name, physical_id, declared, **live):
        self.resources[logical_id], self.ids[logical_id] = {"Type": type_name, "Properties": declared}, physical_id
        self.models[logical_id] = declared | live

    def drift(self):
        number = self.chance.randrange(3)
        self.models[f"Group{number}"]["SecurityGroupIngress"].append(rule(self.chance.choice([22, 80, 81, 82, 83])))
        self.models[f"Alarm{self.chance.randrange(4)}"]["AlarmDescription"] = "edited"
        self.models[f"Rule{self.chance.randrange(4)}"]["CidrIp"] = "0.0.0.0/0"
        self.models[self.chance.choice(["Stream0", "Stream1", "Rule0", "Rule1"])] = None
        self.publish()

    def publish(self):
        for logical_id, model in self.models.items():
            place = (self.resources[logical_id]["Type"], self.ids[logical_id])
            if model is None:
                self.sandbox.cloudcontrol.remove_model(*place)
            else:
                self.sandbox.cloudcontrol.set_model(*place, model)


@pytest.mark.parametrize("seed", range(4))
def test_each_resource_of_a_seeded_stack_is_judged_as_in_a_whole_check(sandbox, cli, seed):
    web = Web(sandbox, random.Random(seed))
    if seed % 2:
        record(cli, web.stack)
    web.drift()

    whole = assert_parts_agree(cli, web.stack, web.resources)

    assert {"declared", "deleted"} <= {it["tier"] for it in whole}


def test_so_is_each_resource_of_a_deployed_stack(sandbox, cli):
    stack = Stack.create(sandbox.backstage, unique("shop"), shop.TEMPLATE.read_text())
    try:
        shop.add_inline_policy(stack)
        logical_ids = [
            it["LogicalResourceId"]
            for it in stack.aws.cloudformation.list_stack_resources(StackName=stack.name)["StackResourceSummaries"]
        ]

        assert "debug-access" in json.dumps(assert_parts_agree(cli, stack, logical_ids))
    finally:
        stack.delete()


def test_one_of_500_resources_takes_four_calls(sandbox, cli):
    streams = Streams.make(sandbox, *(f"Stream{number}" for number in range(500)))
    streams.set("Stream7", ShardCount=9)
    streams.set("Stream8", ShardCount=9)
    sandbox.calls.clear()

    report = check_json(cli, streams, "--resource", "Stream7")

    assert {(it["logicalId"], it["tier"]) for it in report["findings"]} == {
        ("Stream7", "declared"),
        ("Stream7", "atDefault"),
    }
    assert [it.operation for it in sandbox.calls.find()] == [
        "DescribeStacks",
        "GetTemplate",
        "DescribeStackResources",
        "GetResource",
    ]


def test_a_resource_that_the_stack_lacks_is_an_error(sandbox, cli):
    result = cli.run("check", Streams.make(sandbox).name, "--resource", "Ordres")

    assert "it has no resource Ordres" in only_error(result)
