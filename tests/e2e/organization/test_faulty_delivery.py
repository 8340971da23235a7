"""The sinks and a button's press, each killed before and after every call that it makes, and under faults.

DRIFTFOLD_FAULT_SEED picks the faults.
"""

import itertools
import json
from contextlib import contextmanager

import pytest

from estate import DANA, queue_template, set_timeout
from sandbox.chaos import IS_LONG, SEED, start_chaos
from sandbox.runtime import run_locally
from sandbox.slack import press, submission
from support import sqs_event, unique

FAULTED_ROUNDS = 40 if IS_LONG else 2
SHARE = 0.15
ROUTES = b'routes: [{to: ["slack:checkout", pagerduty, securityhub]}]'


@pytest.fixture
def trials(sandbox, estate, note_faults):
    """Yields a function for each trial. It invokes the function with a kill or with faults, and again with neither."""

    @contextmanager
    def run(binary, name):
        with (
            start_chaos(sandbox, f"{SEED} {name}") as chaos,
            run_locally(binary, estate.hub.function(name), sandbox.environment() | chaos.variables) as function,
        ):
            tally = []

            def retry(event):
                reply = function.invoke(event)
                has_failed = reply.failed or reply.answer.get("batchItemFailures")
                assert not has_failed, (tally[-1], function.last_lines())
                return reply

            def trial(share, kill):
                def invoke(event):
                    before = chaos.hits.copy()
                    chaos.begin(share, kill)
                    first = function.invoke(event)
                    tally.append(chaos.hits - before)
                    chaos.begin(0)
                    return first, lambda again=event: retry(again)

                return invoke

            def each():
                for moment in itertools.count():
                    function.kill()
                    yield trial(0, (moment, function.kill))
                    if not tally[-1]:
                        break
                yield from (trial(SHARE, None) for _ in range(FAULTED_ROUNDS))

            yield each()
        assert sum(map(bool, tally)) > 4
        note_faults(tally)

    return run


def deliver(invoke, body):
    """As SQS would: again unless it was dealt with."""
    first, again = invoke(sqs_event(**{unique("message").replace("-", ""): json.dumps(body)}))
    if first.failed or first.answer["batchItemFailures"]:
        again()


@pytest.fixture
def drifted(sandbox, estate):
    estate.hub.write("routes.yaml", ROUTES)
    stack = estate.deploy(queue_template(), "shop")
    sandbox.events.called(set_timeout(stack, 5))
    (post,), (alert,) = estate.posts(), estate.alerts()
    estate.hub.wait_for_sinks("PagerDuty", "SecurityHub")
    return alert, post


@pytest.mark.parametrize("sink", ["Slack", "PagerDuty", "SecurityHub"])
def test_a_sink_loses_no_alert(sandbox, estate, drifted, trials, sink):
    received = {"PagerDuty": estate.pagerduty.incidents, "SecurityHub": sandbox.security_hub.findings}.get(
        sink, estate.slack.messages
    )
    with trials("slack" if sink == "Slack" else "incidents", sink) as each:
        for invoke in each:
            estate.hub.remove("slack/", "incidents/")
            received.clear()

            deliver(invoke, drifted[0] | {"id": unique("alert")})

            # Slack has no key by which to know a repeat.
            assert len(received) in ((1, 2) if sink == "Slack" else (1,))


def is_accepted(reply):
    return not reply.failed and (reply.answer["statusCode"], reply.answer["body"]) == (200, "")


def test_a_press_is_either_stored_or_seen_to_fail_and_then_works(estate, drifted, trials):
    (alert, post), buttons = drifted, estate.hub.function("SlackButtons")
    buttons.invoke(estate.slack.request(press(post.buttons["Accept"], DANA)))
    dialog = estate.slack.dialogs.pop()
    with trials("slack-buttons", "SlackButtons") as each:
        result = estate.hub.read(key := alert["result"].removeprefix(f"{estate.hub.store}/"))
        for invoke in each:
            estate.hub.wait_for_sinks("Slack")
            estate.hub.wait_for_checks()
            estate.hub.remove("ignore.yaml", "teams/", "history/", "slack/")
            estate.hub.write(key, result)
            reasons = [unique("reason"), unique("reason")]

            first, again = invoke(estate.slack.request(submission(dialog, reasons[0], DANA)))
            second = None if is_accepted(first) else again(estate.slack.request(submission(dialog, reasons[1], DANA)))

            # The second is refused if the first took effect, and its finding has been closed since.
            decided = reasons[1] if second and is_accepted(second) else reasons[0]
            assert estate.hub.read("ignore.yaml").decode().count(decided) == 1
            assert any(decided in estate.hub.read(it).decode() for it in estate.hub.stored_keys("history/"))
