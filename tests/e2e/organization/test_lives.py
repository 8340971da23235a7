"""A finding from its opening to its end, whatever becomes of the events and the writes on the way."""

import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from estate import LONG_AGO, PRODUCTION, queue_template, set_timeout, transitions
from sandbox import Fault, wait_until
from support import check_request, reports, run_checks


def test_alerts_follow_transitions_and_nothing_else(estate, operator):
    stack = estate.deploy(queue_template())
    heard = []
    for seconds in (5, 5, 7, 60, 60, 5):
        set_timeout(stack, seconds)
        estate.sweep()
        heard.append(estate.alerts())

    steps = [[(it["kind"], *transitions(it)) for it in alerts] for alerts in heard]
    assert steps == [
        [("drift", "opened Orders.VisibilityTimeout")],
        [],
        [("drift", "changed Orders.VisibilityTimeout")],
        [("resolved", "resolved Orders.VisibilityTimeout")],
        [],
        [("drift", "reopened Orders.VisibilityTimeout")],
    ]
    alerts = [alert for some in heard for alert in some]
    (finding_id,) = {alert["findings"][0]["id"] for alert in alerts}
    history = reports(operator, "history", "--finding", finding_id)
    assert [entry["alertId"] for entry in history] == [alert["id"] for alert in alerts]
    assert len({alert["id"] for alert in alerts}) == 4


def test_the_commands_of_an_alert_settle_it_and_the_history_holds_them(estate, operator):
    video = estate.channels("Kept", "Muted", "Undone")
    estate.announce(video.stack, "CREATE_COMPLETE")
    for logical_id in video.stack.physical_ids:
        video.set(logical_id, PlaybackMode="LOOP")
    estate.sweep()
    (alert,) = estate.alerts()
    ids = {finding["logicalId"]: finding["id"] for finding in alert["findings"]}

    def run(cli, verb, logical_id):
        _, *words = shlex.split(alert["commands"][verb])
        return cli.run(*words, "--finding", ids[logical_id], "--yes", "--reason", "agreed")

    assert [run(operator, "record", "Kept").returncode, run(operator, "ignore", "Muted").returncode] == [0, 0]
    profiles = operator.directory / "credentials"
    key = operator.environment["AWS_ACCESS_KEY_ID"]
    profiles.write_text(f"[driftfold]\naws_access_key_id = {key}\naws_secret_access_key = sandbox\n")
    with_profile = operator.with_variables(AWS_SHARED_CREDENTIALS_FILE=str(profiles))
    assert f"and not of {PRODUCTION}" in run(with_profile, "revert", "Undone").stderr
    member = with_profile.with_variables(AWS_ACCESS_KEY_ID=PRODUCTION)
    reverted = run(member, "revert", "Undone")
    assert reverted.returncode == 0, reverted.stderr
    estate.sweep()

    (closing,) = estate.alerts()
    why = {finding["logicalId"]: finding["resolution"] for finding in closing["findings"]}
    assert why == {"Kept": "recorded", "Muted": "ignored", "Undone": "matches"}
    kinds = [entry["kind"] for entry in reports(operator, "history", video.stack.name)]
    assert kinds == ["birth", "birth", "check", "record", "ignore", "revert", "check"]
    told = operator.run("history", "--finding", ids["Muted"]).stdout
    assert ("ignored by arn:aws:iam::123456789012:root: agreed" in told, "Kept" in told) == (True, False)


def test_duplicated_reversed_and_dropped_events_end_in_the_same_findings(sandbox, estate):
    orders = {
        "in order": lambda events: events,
        "duplicated": lambda events: [each for event in events for each in (event, event)] + events,
        "reversed": lambda events: events[::-1],
        "dropped": lambda _: [],
    }
    stacks = {name: estate.deploy(queue_template()) for name in orders}
    for name, stack in stacks.items():
        stack.update(queue_template(90))
        writes = [set_timeout(stack, seconds) for seconds in (5, 7)]
        for write in writes:
            sandbox.cloudtrail.add(write)
        for event in orders[name](["UPDATE_IN_PROGRESS", "UPDATE_COMPLETE", *writes]):
            if isinstance(event, str):
                sandbox.events.stack_status_changed(stack.id, event)
            else:
                sandbox.events.called(event)
    estate.hub.wait_for_checks()
    estate.sweep()

    def essence(stack):
        (found,) = estate.stored("results", stack)["findings"]
        return found["path"], found["desired"], found["actual"], found["changedBy"]["actor"]

    assert {essence(stack) for stack in stacks.values()} == {("VisibilityTimeout", 90, 7, "Admin/dana")}
    assert sorted(alert["stack"]["name"] for alert in estate.alerts()) == sorted(it.name for it in stacks.values())


def test_a_check_that_overlaps_a_deploy_is_discarded_and_redone(sandbox, estate):
    video = estate.channels()
    estate.announce(video.stack, "CREATE_COMPLETE")
    before = estate.stored("results", video.stack)

    with sandbox.faults.inject(Fault("cloudcontrol", "GetResource", delay=60)) as held:
        sandbox.events.stack_status_changed(video.stack.id, "CREATE_COMPLETE")
        wait_until(lambda: held.hits, "the check to begin its reads")
        video.stack.status = "UPDATE_IN_PROGRESS"
        video.set(Tier="STANDARD")
    wait_until(lambda: sandbox.calls.find("sqs", "SendMessageBatch", "redos"), "the check to be put off")
    assert estate.stored("results", video.stack) == before

    video.stack.template["Resources"]["Live"]["Properties"]["Tier"] = "STANDARD"
    video.stack.deployed(Live="UPDATE")
    estate.hub.wait_for_checks()

    assert estate.stored("results", video.stack)["status"] == "UPDATE_COMPLETE"
    assert (estate.open(video.stack), estate.alerts()) == ([], [])


@pytest.mark.parametrize(
    "fault",
    [
        ("s3", "PutObject", None, "/results/"),
        ("s3", "PutObject", None, "/history/"),
        ("sns", "Publish", None, "FindingsTopic"),
        ("sns", "Publish", None, "ChatTopic"),
    ],
    ids=["storing", "history", "publishing", "after publishing"],
)
def test_a_failure_on_the_way_neither_repeats_an_alert_nor_loses_it(sandbox, estate, operator, fault):
    video = estate.channels(ago=LONG_AGO)
    request = check_request(video.stack)

    with sandbox.faults.inject(Fault(*fault, error="AccessDenied", status=403)):
        assert run_checks(estate.hub, message=request) == ["message"]
    assert run_checks(estate.hub, message=request) == []

    alerts = estate.alerts()
    assert len(alerts) == 1
    assert [entry["alertId"] for entry in reports(operator, "history")] == list({alert["id"] for alert in alerts})
    assert "outbox" not in estate.stored("results", video.stack)
    assert len(estate.posts()) == 1


def test_a_change_that_is_undone_before_the_retry_is_still_told(sandbox, estate):
    stack = estate.deploy(queue_template())
    set_timeout(stack, 5)
    with sandbox.faults.inject(Fault("sns", "Publish", error="AuthorizationError", status=403)):
        assert run_checks(estate.hub, message=check_request(stack)) == ["message"]

    set_timeout(stack, 60)
    assert run_checks(estate.hub, message=check_request(stack)) == []

    assert [alert["kind"] for alert in estate.alerts()] == ["drift", "resolved"]


def test_checks_at_the_same_time_send_one_alert(estate):
    request = check_request(estate.channels(ago=LONG_AGO).stack)

    with ThreadPoolExecutor() as pool:
        failed = list(pool.map(lambda name: run_checks(estate.hub, **{name: request}), "abcd"))

    assert (failed, len(estate.alerts())) == ([[]] * 4, 1)
