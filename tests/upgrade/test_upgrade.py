"""A deployment that the last release made, with its own script, templates and functions, is upgraded."""

import json
import subprocess
import sys

from demo import shop
from sandbox import ACCOUNT, REGION, Answer, start_sandbox
from sandbox.artifacts import REPOSITORY
from sandbox.cli import Cli
from sandbox.deployment import Deployment
from sandbox.queues import Subscriber
from sandbox.stack_sets import UNIT
from sandbox.stacks import uploaded
from sandbox.waiting import wait_until

RELEASED = REPOSITORY / "build/released"
MEMBER = "222222222222"


def install_the_release(sandbox):
    parameters = [
        f"Accounts={MEMBER}",
        "ExcludeStacks=driftfold,*driftfold-member*",
        "CallsPerSecond=10000",
    ]
    subprocess.run([sys.executable, RELEASED / "infra/deploy.py", *parameters], env=sandbox.environment(), check=True)
    sandbox.stack_sets.has_trusted_access = True
    hub = [
        {"ParameterKey": "HubAccount", "ParameterValue": ACCOUNT},
        {"ParameterKey": "HubRegion", "ParameterValue": REGION},
    ]
    cloudformation, name = sandbox.aws.cloudformation, {"StackSetName": "driftfold-member"}
    with uploaded(sandbox.backstage, (RELEASED / "infra/member.yaml").read_text()) as url:
        managed = {"PermissionModel": "SERVICE_MANAGED", "AutoDeployment": {"Enabled": False}}
        cloudformation.create_stack_set(**name, TemplateURL=url, Parameters=hub, **managed)
    cloudformation.create_stack_instances(**name, Regions=[REGION], DeploymentTargets={"Accounts": [MEMBER]})
    wait_until(lambda: not sandbox.stack_sets.sets["driftfold-member"].is_busy, "the member")
    return Deployment.find(sandbox)


def sweep_as_released(hub):
    """Its sweep goes through one more queue."""
    hub.fire_schedule()
    wait_until(hub.queue("Region").is_empty, "the regions")
    hub.wait_for_checks()


def open_findings(hub):
    return {it["id"]: it["openedAt"] for it in hub.result("shop", account=MEMBER)["findings"] if "openedAt" in it}


def test_nothing_is_lost_or_repeated_and_the_members_go_first():
    with start_sandbox(enforce_iam=True) as sandbox:
        sandbox.answers.add(
            Answer(
                "organizations:ListAccounts", {"Accounts": [{"Id": it, "State": "ACTIVE"} for it in (ACCOUNT, MEMBER)]}
            ),
            Answer("organizations:ListRoots", {"Roots": [{"Id": UNIT}]}),
            Answer(
                "organizations:DescribeOrganization",
                {"Organization": {"Id": "o-a1b2c3d4e5", "MasterAccountId": ACCOUNT}},
            ),
        )
        old = install_the_release(sandbox)
        subscriber = Subscriber(sandbox.backstage, old.topic_arn)
        sweep_as_released(old)
        stack = shop.deploy(sandbox.backstage.in_account(MEMBER), "shop")
        record = ["record", "shop", "--yes", "--store", old.store, "--account", MEMBER, "--role", "driftfold-reader"]
        subprocess.run([RELEASED / "build/bin/driftfold", *record], env=sandbox.environment(), check=True)
        for change in shop.CHANGES:
            change(stack)
        sweep_as_released(old)
        findings, keys = open_findings(old), old.stored_keys("history/") + old.stored_keys("baselines/")
        assert (len(findings), [it.message["kind"] for it in subscriber.take()][-1]) == (3, "drift")
        sandbox.calls.clear()

        done = Cli(sandbox.environment(), sandbox.home).run("deploy", "--yes", "--no-verify")

        assert done.returncode == 0, done.stderr
        assert done.stderr.startswith("New permissions in the hub:")
        order = [
            it.operation
            for it in sandbox.calls.find("cloudformation")
            if it.operation in ("UpdateStackSet", "ExecuteChangeSet")
        ]
        assert order == ["UpdateStackSet", "ExecuteChangeSet"]
        new = Deployment.find(sandbox)
        new.run_sweep()
        assert (new.store, new.topic_arn, open_findings(new)) == (old.store, old.topic_arn, findings)
        assert set(keys) <= set(new.stored_keys())
        assert subscriber.take() == []
        stack.aws.sqs.set_queue_attributes(
            QueueUrl=stack.physical_id("OrderQueue"), Attributes={"VisibilityTimeout": "1"}
        )
        new.run_sweep()
        (alert,) = (json.loads(it.body) for it in subscriber.take())
        assert [it["transition"] for it in alert["findings"]] == ["changed"]
