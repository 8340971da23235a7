"""No secret leaves the service."""

import pytest

from canaries import Canaries
from estate import PRODUCTION
from sandbox import Write
from support import check_json, drift, record


@pytest.mark.parametrize("seed", [10, 11])
def test_each_changed_secret_is_announced_and_none_is_shown(sandbox, estate, operator, seed):
    canaries, hub = Canaries.plant(sandbox, seed, PRODUCTION), estate.hub
    in_member = ("--account", PRODUCTION, "--role", "driftfold-reader")
    record(operator, canaries.stack, *in_member)
    changed = canaries.change_all()
    for logical_id, model in changed.items():
        request = {"identifier": canaries.stack.physical_ids[logical_id], **model}
        sandbox.cloudtrail.add(Write("cloudcontrolapi:UpdateResource", request, account=PRODUCTION))

    estate.sweep()
    hub.run_report()

    alerts, posts = estate.alerts(), estate.posts()
    outputs = {"sns": alerts, "slack": posts, "email": estate.email.take(), "chat": estate.chat.take()}
    assert all(outputs.values())
    assert [alert for alert in alerts if alert["kind"] != "drift"] == []
    assert {finding["logicalId"] for alert in alerts for finding in alert["findings"]} == changed.keys()
    assert drift(check_json(operator, canaries.stack, *in_member)) == drift(estate.stored("results", canaries.stack))
    logs = {function.name: function.log_lines() for function in (hub.sweep, hub.check_stack, hub.slack)}
    assert canaries.found_in(outputs | logs | {key: hub.read(key) for key in hub.stored_keys()}) == []
