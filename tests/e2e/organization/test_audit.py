"""`audit`, of a week that the service has really swept."""

import csv
import re
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta

from estate import PRODUCTION, ROLE, STAGING, queue_template, set_timeout
from support import reports

STEP = timedelta(hours=12)
TIME = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+Z")


def let_time_pass(hub):
    """Moves every time in the results and the accounts' files back."""

    def earlier(found):
        return (datetime.fromisoformat(found[0]) - STEP).isoformat().replace("+00:00", "Z")

    for key in hub.stored_keys("results/") + hub.stored_keys("accounts/"):
        hub.write(key, TIME.sub(earlier, hub.read(key).decode()).encode())


def test_a_week_shows_the_day_on_which_an_account_was_denied_and_each_decision(sandbox, estate, operator):
    stack, other = estate.deploy(queue_template()), estate.deploy(queue_template(), account=STAGING)
    for half_day in range(14):
        with estate.distrusting(STAGING) if half_day in (6, 7) else nullcontext():
            estate.sweep()
        let_time_pass(estate.hub)
    sandbox.events.called(set_timeout(stack, 5))
    estate.hub.wait_for_checks()
    reports(operator, "ignore", stack.name, "--yes", "--reason", "=cmd() <b>", "--account", PRODUCTION, "--role", ROLE)
    estate.sweep()
    period = ("--from", "167h", "--to", datetime.now(UTC).date().isoformat())

    audit = reports(operator, "audit", *period)

    (watched,), (denied,) = (audit["accounts"][it]["stacks"] for it in (PRODUCTION, STAGING))
    assert (watched["unchecked"], sum(it["checks"] for it in watched["checked"]) >= 15) == ([], True)
    (pause,), (outage,) = denied["unchecked"], audit["accounts"][STAGING]["outages"]
    lengths = [datetime.fromisoformat(it["to"]) - datetime.fromisoformat(it["from"]) for it in (outage, pause)]
    assert ([round(it / STEP) for it in lengths], "cannot assume" in pause["cause"]) == ([2, 3], True)
    (finding,) = audit["accounts"][PRODUCTION]["findings"]
    assert (finding["changedBy"]["actor"], finding["resolution"]) == ("Admin/dana", "ignored")
    assert (finding["decision"]["reason"], 0 <= finding["secondsToResolve"] < 120) == ("=cmd() <b>", True)
    assert [it["path"] for it in audit["exceptions"]] == ["Orders.VisibilityTimeout"]

    for file in ("week.html", "week.csv"):
        assert operator.run("audit", *period, "-o", file).returncode == 0
    page = (operator.directory / "week.html").read_text()
    assert ("was lost from" in page, "<b>" in page, "<script" in page) == (True, False, False)
    with (operator.directory / "week.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert [it["stack"] for it in rows if it["record"] == "unchecked"] == [other.name]
    assert {it["reason"] for it in rows if it["reason"]} == {"'=cmd() <b>"}
    earlier = reports(operator, "audit", "--from", "160h", "--to", "130h")
    assert (
        earlier["exceptions"],
        earlier["accounts"][STAGING]["outages"],
        earlier["accounts"][PRODUCTION]["findings"],
    ) == ([], [], [])
