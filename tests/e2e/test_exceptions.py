"""`exceptions`, with a store in a folder."""

import pytest

from support import check_json, drift, only_error, put, record, reports, stored_history

RULES = b"""# Reviewed each quarter.
ignore:
  - path: "*.Tags"  # ask Lee
  # The old cluster
  - {path: Old.Size, stack: legacy, until: 2026-01-31, reason: migration}
"""


@pytest.fixture
def listed(cli, streams):
    put(cli, "ignore.yaml", RULES)
    streams.set("Clicks", RetentionPeriodHours=48)
    record(cli, streams, "--reason", "replays")
    streams.set(ShardCount=9)
    assert cli.run("ignore", streams.name, "--yes", "--until", "7d", "--reason", "the sale").returncode == 0
    return lambda *options: {it["path"]: it for it in reports(cli, "exceptions", *options)}


def test_each_has_who_why_until_when_and_what_it_hides(listed, streams):
    found = listed()

    assert {path: (it["kind"], it["matches"], it["flags"]) for path, it in found.items()} == {
        "*.Tags": ("ignore", 0, ["unused", "tooWide"]),
        "Old.Size": ("ignore", 0, ["expired"]),
        "Orders.ShardCount": ("ignore", 1, []),
        "Clicks.RetentionPeriodHours": ("record", 1, []),
    }
    for path, reason in (("Orders.ShardCount", "the sale"), ("Clicks.RetentionPeriodHours", "replays")):
        assert (found[path]["stack"], found[path]["reason"], found[path]["by"][:4]) == (streams.name, reason, "arn:")
    assert listed("--flagged").keys() == {"*.Tags", "Old.Size"}


def test_what_is_removed_is_reported_again_and_the_comments_stay(cli, listed, streams):
    ids = {path: it["id"] for path, it in listed().items()}

    for path in ("*.Tags", "Orders.ShardCount", "Clicks.RetentionPeriodHours"):
        reports(cli, "exceptions", "--remove", ids[path], "--reason", "reviewed")
    reports(cli, "exceptions", "--renew", ids["Old.Size"], "--until", "2099-01-01")

    assert [(path, it["until"], it["flags"]) for path, it in listed().items()] == [("Old.Size", "2099-01-01", [])]
    assert all(
        comment in (cli.directory / ".driftfold/ignore.yaml").read_text()
        for comment in ("each quarter", "ask Lee", "old cluster")
    )
    report = check_json(cli, streams)
    assert (report["drifted"], len(drift(report))) == (2, 2)
    assert [it["reason"] for it in stored_history(cli) if it["kind"] == "withdraw"] == ["reviewed"] * 2
    assert "no exception" in only_error(cli.run("exceptions", "--remove", ids["*.Tags"]))


@pytest.mark.usefixtures("listed")
def test_history_keeps_to_its_period(cli):
    counts = [
        len(reports(cli, "history", *period))
        for period in (["--since", "1h"], ["--until", "1h"], ["--since", "2099-01-01"])
    ]

    assert counts == [2, 0, 0]
