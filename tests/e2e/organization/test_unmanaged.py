"""The service's inventory, from a create call to an alert and its resolution."""

import json
import shlex

import pytest

from estate import MEMBERS, PRODUCTION
from sandbox import ACCOUNT, CannedStack, Write
from support import unique

ROLE = "AWS::IAM::Role"
TRUST = {
    "Version": "2012-10-17",
    "Statement": [{"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}],
}


class Roles:
    def __init__(self, estate):
        self.estate, self.iam, self.names = estate, estate.aws().iam, set()

    def make(self, prefix, path="/", **call):
        name = unique(prefix)
        self.iam.create_role(
            RoleName=name, Path=path, AssumeRolePolicyDocument=json.dumps(TRUST), MaxSessionDuration=7200
        )
        self.names.add(name)
        self.estate.sandbox.events.called(Write("iam:CreateRole", {"roleName": name}, account=PRODUCTION, **call))
        return name

    def delete(self, name):
        self.iam.delete_role(RoleName=name)
        self.names.remove(name)
        self.estate.sandbox.events.called(Write("iam:DeleteRole", {"roleName": name}, account=PRODUCTION))

    def alerts(self):
        self.estate.hub.wait_for_reconcile()
        return [alert for alert in self.estate.alerts() if alert["stack"]["name"] == "inventory"]


@pytest.fixture
def roles(estate):
    roles = Roles(estate)
    yield roles
    for name in roles.names:
        roles.iam.delete_role(RoleName=name)


def told(alert):
    return [(it["transition"], it["physicalId"], it.get("resolution")) for it in alert["findings"]]


def test_a_role_made_by_hand_is_one_alert_until_it_is_adopted_deleted_or_accepted(estate, roles, operator):
    old = roles.make("old")
    estate.hub.run_inventory()

    digests = estate.alerts()
    assert sorted((it["kind"], it["account"]) for it in digests) == [("inventory", it) for it in [ACCOUNT, *MEMBERS]]
    assert next(it for it in digests if it["account"] == PRODUCTION)["unmanagedByType"][ROLE] == 1

    estate.deploy(json.dumps({"Resources": {"Api": {"Type": ROLE, "Properties": {"AssumeRolePolicyDocument": TRUST}}}}))
    roles.make("applied", user_agent="APN/1.0 HashiCorp/1.0 Terraform/1.15.5 (+https://www.terraform.io)")
    roles.make("AWSServiceRoleForECS", path="/aws-service-role/ecs.amazonaws.com/")
    by_hand = roles.make("by-hand", by="Admin/console")

    (alert,) = roles.alerts()
    assert told(alert) == [("opened", by_hand, None)]
    assert alert["findings"][0]["changedBy"]["actor"] == "Admin/console"

    stack = estate.sandbox.cloudformation.add_stack(
        CannedStack(unique("base"), {"Resources": {}}, {}, account=PRODUCTION)
    )
    member = ("--account", PRODUCTION, "--role", "driftfold-reader")
    done = operator.run("adopt", f"{ROLE}:{by_hand}", "--into", stack.name, "-o", "out", *member)
    assert done.returncode == 0, done.stderr
    (imported,) = json.loads((operator.directory / "out/import.json").read_text())
    stack.template = json.loads((operator.directory / "out/template.yaml").read_text())
    stack.physical_ids[imported["LogicalResourceId"]] = imported["ResourceIdentifier"]["RoleName"]
    stack.deployed(**{imported["LogicalResourceId"]: "IMPORT"})
    estate.announce(stack, "IMPORT_COMPLETE")

    assert [told(alert) for alert in roles.alerts()] == [[("resolved", by_hand, "adopted")]]
    (checked,) = json.loads(operator.run("check", stack.name, "--json", *member).stdout)
    assert [it for it in checked["findings"] if it["tier"] in ("declared", "undeclared", "skipped")] == []

    kept, dropped = roles.make("kept"), roles.make("dropped")
    findings = {it["physicalId"]: it["id"] for alert in roles.alerts() for it in alert["findings"]}
    assert findings.keys() == {kept, dropped}
    record = shlex.split(alert["commands"]["record"])[1:]
    assert operator.run(*record, "--finding", findings[kept], "--reason", "break glass").returncode == 0
    roles.delete(dropped)

    (alert,) = roles.alerts()
    assert sorted(told(alert)) == [("resolved", dropped, "resourceDeleted"), ("resolved", kept, "recorded")]
    listed = operator.run(*shlex.split(alert["commands"]["inventory"])[1:]).stdout
    assert all(text in listed for text in (old, kept, "accepted"))
    estate.hub.run_report()
    assert 'id="shares"' in estate.hub.read("report/index.html").decode()
