"""Reconciling goes on past a broken ignore file and a failing topic, and ends with the last state."""

import json

import pytest

from backend import BUCKET, KEY, MEMBER
from sandbox import REGION, Fault
from sandbox.terraform.states import state_of
from support import queued, reports


@pytest.mark.parametrize("is_uploaded", [False, True])
def test_deleting_the_last_state_resolves_its_findings(sandbox, backend, operator, is_uploaded):
    orders = backend.queues.make("orders")
    if is_uploaded:
        (operator.directory / "state.json").write_text(json.dumps(state_of(orders)))
        upload = reports(operator, "terraform", "upload", "state.json", "--label", "app")
    else:
        backend.apply(orders)
    backend.queues.set("orders", DelaySeconds=5)
    backend.queues.make("handmade")
    backend.hub.run_reconcile()
    assert backend.news() == ["opened added handmade", "opened declared orders delay_seconds"]

    if is_uploaded:
        reports(operator, "terraform", "delete", upload["id"])
        backend.hub.run_reconcile()
    else:
        sandbox.backstage.s3.delete_object(Bucket=BUCKET, Key=KEY)
        backend.announce(KEY, "Deleted")

    (alert,) = backend.alerts()
    assert (alert["kind"], [it["resolution"] for it in alert["findings"]]) == ("resolved", ["stateDeleted"] * 2)
    entries = reports(operator, "history", "terraform", "--account", MEMBER)
    assert [{it["transition"] for it in entry["findings"]} for entry in entries] == [{"opened"}, {"resolved"}]
    assert (backend.stored(), backend.hub.run_reconcile()) == (None, 0)
    backend.hub.run_report()
    assert b"handmade" not in backend.hub.read("report/index.html")


def test_with_a_typo_in_the_ignore_file_the_last_good_one_applies(backend):
    ignore = b"ignore:\n  - path: aws_sqs_queue.orders.delay_seconds\n"
    backend.hub.write("ignore.yaml", ignore)
    backend.apply(backend.queues.make("orders"), backend.queues.make("audit"))
    backend.hub.write("ignore.yaml", ignore + b"  - stack: dev\n")
    for name in ("orders", "audit"):
        backend.queues.set(name, DelaySeconds=5)

    backend.hub.run_reconcile()

    broken, drifted = backend.alerts()
    assert "ignore.yaml is damaged: line 3" in broken["problems"][0]
    assert [it["physicalId"] for it in drifted["findings"]] == [backend.queues.url("audit")]
    backend.hub.run_report()
    assert b"aws_sqs_queue.audit" in backend.hub.read("report/index.html")


def test_an_alert_that_one_topic_refuses_holds_up_no_sync(sandbox, backend):
    backend.put(backend.queues.make("orders"))
    backend.put(key="broken.tfstate", body="not a state")
    topic = backend.hub.stack.output("EmailTopicArn").rpartition(":")[2]

    with sandbox.faults.inject(Fault("sns", "Publish", containing=topic, error="AuthorizationError", status=403)):
        assert backend.hub.reconcile.invoke({}).failed

    assert {it["region"] for it in queued(sandbox, backend.hub.reconcile_queue)} == {REGION, "global"}
    assert [alert["state"] for alert in backend.alerts()] == ["lost"]
