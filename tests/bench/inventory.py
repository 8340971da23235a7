"""An inventory of 1,000 and of 10,000 resources, of which nine in ten are in stacks."""

import json
from collections import Counter

from bench.measure import measure
from sandbox import CannedStack, SandboxError, start_sandbox
from sandbox.cli import Cli

TYPE = "AWS::Kinesis::Stream"
STACK_SIZE = 100


def run() -> None:
    for size in (1_000, 10_000):
        with start_sandbox() as sandbox:
            for number in range(size):
                sandbox.cloudcontrol.set_model(TYPE, f"s{number}", {"Name": f"s{number}", "ShardCount": 1})
            for start in range(0, size * 9 // 10, STACK_SIZE):
                ids = {f"S{number}": f"s{number}" for number in range(start, start + STACK_SIZE)}
                template = {"Resources": {name: {"Type": TYPE} for name in ids}}
                sandbox.cloudformation.add_stack(CannedStack(f"app{start}", template, ids))
            for which in ("first", "later"):
                sandbox.calls.clear()
                done = measure(Cli(sandbox.environment(), sandbox.home), "inventory", "--json")
                streams = Counter(it["managedBy"] for it in json.loads(done.stdout)["resources"] if it["type"] == TYPE)
                if streams != {"cloudformation": size * 9 // 10, "none": size // 10}:
                    raise SandboxError(f"the inventory is wrong: {streams}")
                calls = sandbox.calls.find()
                reads = sum(call.operation in ("GetResource", "ListStackResources", "GetTemplate") for call in calls)
                print(f"{size} resources, {which} run: {done}, {len(calls)} calls, {reads} of them reads", flush=True)
