"""The reading role's policies, against what AWS's schemas say that each read handler needs."""

import re
from fnmatch import fnmatchcase

from cfnlint.decode import cfn_yaml

from generated.withheld import UNNEEDED, UNREADABLE, handler_actions, reason_for
from sandbox.artifacts import REPOSITORY

RESOURCES = cfn_yaml.load(REPOSITORY / "infra/template.yaml")["Resources"]
POLICIES = [RESOURCES[it["Ref"]] for it in RESOURCES["CheckStackRole"]["Properties"]["ManagedPolicyArns"]]
STATEMENTS = [it for policy in POLICIES for it in policy["Properties"]["PolicyDocument"]["Statement"]]


def patterns(statements):
    return [
        name.lower()
        for it in statements
        for name in ([it["Action"]] if isinstance(it["Action"], str) else it["Action"])
    ]


def test_each_action_of_a_read_handler_is_allowed_or_its_absence_is_explained():
    allowed = patterns(it for it in STATEMENTS if it["Effect"] == "Allow")
    denied = patterns(it for it in STATEMENTS if it["Effect"] == "Deny" and "Condition" not in it)
    listed = {action for actions in handler_actions().values() for action in actions}

    def is_among(action, names):
        return any(fnmatchcase(action.lower(), name) for name in names)

    lacking = {action for action in listed if is_among(action, denied) or not is_among(action, allowed)}

    assert len(listed) > 2000
    assert sorted(action for action in lacking if not reason_for(action)) == []
    unused = [it for it in UNREADABLE | UNNEEDED if not any(re.fullmatch(it, name, re.IGNORECASE) for name in lacking)]
    assert unused == []
