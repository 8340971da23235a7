"""A mistake in the rules or the settings, and a topic that fails, stop nothing else and are told once."""

import json

import pytest

from estate import LONG_AGO, transitions
from sandbox import Fault
from sandbox.functions import Function
from sandbox.runtime import run_locally
from support import check_request, run_checks

IGNORE = b"ignore:\n  - path: Live.Tier\n"
MASK = b'["AWS::MediaTailor::Channel".properties]\nPlaybackMode = { secret = true }\n'
TYPO = MASK.replace(b"true", b"ture")
SECRET = "hunter2-hunter2"


def check(estate, channels):
    return run_checks(estate.hub, message=check_request(channels.stack))


def told(estate):
    return [alert for alert in estate.alerts() if alert["kind"] == "configuration"]


def leaks(estate):
    return [key for key in estate.hub.stored_keys() if SECRET.encode() in estate.hub.read(key)]


def test_with_a_typo_in_the_ignore_file_checks_go_on_and_one_alert_names_the_line(estate):
    stacks = [estate.channels(ago=LONG_AGO) for _ in range(3)]
    estate.hub.write("ignore.yaml", IGNORE)
    estate.sweep()
    estate.posts()
    estate.alerts()
    estate.hub.write("ignore.yaml", IGNORE + b"    untill: 2030-01-01\n")
    for each in stacks:
        each.set(Tier="STANDARD")

    estate.sweep()
    estate.sweep()

    (alert,) = estate.alerts()
    (problem,) = alert["problems"]
    assert "ignore.yaml is damaged: line 3" in problem
    assert ["line 3" in post.text for post in estate.posts()] == [True]
    for each in stacks:
        findings = estate.stored("results", each.stack)["findings"]
        assert [it["tier"] for it in findings if it["path"] == "Tier"] == ["ignored"]
    estate.hub.run_report()
    assert b"untill" in estate.hub.read("report/index.html")

    estate.hub.remove("ignore.yaml")
    estate.sweep()
    assert sorted(alert.get("state", alert["kind"]) for alert in estate.alerts()) == ["drift"] * 3 + ["mended"]


@pytest.mark.parametrize(
    ("files", "named"),
    [
        ({"masks.toml": TYPO}, "rules/masks.toml: line 2"),
        ({"masks.toml": b"", "moved.toml": TYPO}, "rules/moved.toml: line 2"),
        ({"masks.tml": MASK}, "rules/masks.tml is not read"),
    ],
)
def test_a_cold_start_masks_what_the_last_good_rules_did(sandbox, estate, files, named):
    channels = estate.channels(ago=LONG_AGO)
    estate.hub.write("rules/masks.toml", MASK)
    assert check(estate, channels) == []
    estate.hub.remove("rules/")
    for name, content in files.items():
        estate.hub.write(f"rules/{name}", content)
    channels.set(PlaybackMode=SECRET, Tier="STANDARD")

    with run_locally("check-stack", estate.hub.check_stack, sandbox.environment()) as function:
        assert function.deliver({"message": check_request(channels.stack)})
    assert check(estate, channels) == []

    assert "confirmed Live.Tier" in estate.open(channels.stack)
    (alert,) = told(estate)
    assert (named in alert["problems"][0], leaks(estate)) == (True, [])


def test_with_no_good_rules_ever_only_a_file_that_may_mask_stops_the_checks(estate):
    channels = estate.channels(ago=LONG_AGO)
    estate.hub.write("rules/ours.toml", b"[folds")
    assert check(estate, channels) == []
    estate.hub.write("rules/ours.toml", TYPO)
    channels.set(PlaybackMode=SECRET)

    assert [check(estate, channels) for _ in range(2)] == [["message"]] * 2

    going_on, stopped = (alert["problems"][0] for alert in told(estate))
    assert (going_on.startswith("Checks go on"), stopped.startswith("No stack is checked")) == (True, True)
    assert leaks(estate) == []


@pytest.mark.parametrize("key", ["ignore.yml", "baselines/shop.json"])
def test_a_stray_file_is_one_alert(estate, key):
    estate.channels(ago=LONG_AGO)
    estate.hub.write(key, IGNORE)

    estate.sweep()
    estate.sweep()

    (alert,) = told(estate)
    assert f"{estate.hub.store}/{key} is not read" in alert["problems"][0]


def test_a_wrong_setting_is_one_alert_and_so_is_its_correction(sandbox, estate):
    lambda_, name = sandbox.backstage.lambda_, estate.hub.sweep.name
    good = lambda_.get_function_configuration(FunctionName=name)["Environment"]["Variables"]
    bad = good | {"DRIFTFOLD_DEBOUNCE_SECONDS": "1.5"}
    lambda_.update_function_configuration(FunctionName=name, Environment={"Variables": bad})
    try:
        assert [Function(sandbox.backstage, name).invoke({}).failed for _ in range(2)] == [True, True]
    finally:
        lambda_.update_function_configuration(FunctionName=name, Environment={"Variables": good})
    estate.sweep()

    broken, mended = told(estate)
    assert ('DebounceSeconds is wrong: "1.5"' in broken["problems"][0], mended["state"]) == (True, "mended")


@pytest.mark.parametrize("output", ["TopicArn", "EmailTopicArn", "ChatTopicArn"])
def test_a_failing_topic_holds_up_no_other_and_a_retry_repeats_nothing(sandbox, estate, output):
    def heard():
        counts = len(estate.alerts()), len(estate.email.take()), len(estate.chat.take())
        return dict(zip(["TopicArn", "EmailTopicArn", "ChatTopicArn"], counts, strict=True))

    channels, topic = estate.channels(ago=LONG_AGO), estate.hub.stack.output(output).rpartition(":")[2]
    with sandbox.faults.inject(Fault("sns", "Publish", containing=topic, error="AuthorizationError", status=403)):
        for tier in ("STANDARD", "PREMIUM", "PREMIUM"):
            channels.set(Tier=tier)
            assert check(estate, channels) == ["message"]
    during = heard()
    assert check(estate, channels) == []

    assert during == {name: 0 if name == output else 2 for name in during}
    assert heard() == {name: 2 if name == output else 0 for name in during}
    assert "outbox" not in estate.stored("results", channels.stack)


def test_the_deepest_read_stops_neither_later_checks_nor_slack(estate):
    channels = estate.channels(ago=LONG_AGO)
    channels.set(Tier=json.loads('{"a":' * 126 + '"x"' + "}" * 126))
    assert check(estate, channels) == []
    channels.set()
    assert check(estate, channels) == []

    assert [
        ("opened Live.Tier" in transitions(it), "resolved Live.Tier" in transitions(it)) for it in estate.alerts()
    ] == [
        (True, False),
        (False, True),
    ]
    assert len(estate.posts()) == 2
