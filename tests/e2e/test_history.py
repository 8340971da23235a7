"""`history`, and deciding on a finding by its id."""

import pytest

from support import (
    CORRUPT_ON_LINE_3,
    FROM_A_NEWER_VERSION,
    Streams,
    check_json,
    labels,
    only_error,
    record,
    reports,
    stored_files,
    writes,
)


def kinds(cli, *arguments):
    return [(entry["stack"]["name"], entry["kind"]) for entry in reports(cli, "history", *arguments)]


def test_entries_are_chosen_by_name_place_and_number(sandbox, cli):
    for name in ("shop", "shop-api", "billing"):
        record(cli, Streams.make(sandbox, name=name))
    sandbox.calls.clear()

    assert kinds(cli) == [("shop", "record"), ("shop-api", "record"), ("billing", "record")]
    assert (kinds(cli, "shop"), kinds(cli, "*p*", "--limit", "1")) == ([("shop", "record")], [("shop-api", "record")])
    assert kinds(cli, "--region", "eu-west-1") == kinds(cli, "--account", "999999999999") == []
    assert "--limit shows more" in cli.run("history", "-n", "2").stderr
    assert "has no history" in cli.run("history", "shpo").stderr
    assert sandbox.calls.find() == []


@pytest.mark.parametrize("content", [CORRUPT_ON_LINE_3, FROM_A_NEWER_VERSION], ids=["corrupt", "newer"])
def test_an_unreadable_entry_is_named_and_hides_no_other(cli, streams, content):
    record(cli, streams)
    (damaged,) = (cli.directory / ".driftfold/history").iterdir()
    streams.set(RetentionPeriodHours=48)
    reports(cli, "ignore", streams.name, "--yes", "--reason", "\x1b[2Jsale")
    damaged.write_bytes(content)

    result = cli.run("history")

    assert damaged.name in only_error(result)
    assert ("Orders.RetentionPeriodHours: 24 → 48" in result.stdout, "\x1b" in result.stdout) == (True, False)


@pytest.mark.parametrize("verb", ["record", "ignore", "revert"])
def test_a_verb_touches_only_the_finding_that_is_named(sandbox, cli, streams, verb):
    record(cli, streams)
    for logical_id in ("Orders", "Clicks"):
        streams.set(logical_id, RetentionPeriodHours=48)
    before = stored_files(cli)

    assert "no finding typo" in only_error(cli.run(verb, streams.name, "--yes", "--finding", "typo"))
    assert (stored_files(cli), writes(sandbox)) == (before, [])

    (named,) = (
        it["id"]
        for it in check_json(cli, streams)["findings"]
        if it["logicalId"] == "Orders" and it["tier"] == "undeclared"
    )
    consent = ["--allow-irreversible"] if verb == "revert" else []
    assert cli.run(verb, streams.name, "--yes", "--finding", named, *consent).returncode == 0
    assert labels(check_json(cli, streams), "undeclared") == ["Clicks.RetentionPeriodHours"]
    assert kinds(cli, "--finding", named) == [(streams.name, verb)]


def test_recording_declared_drift_by_its_id_says_what_to_do_instead(cli, streams):
    streams.set("Orders", ShardCount=9)
    (named,) = (it["id"] for it in check_json(cli, streams)["findings"] if it["tier"] == "declared")

    error = only_error(cli.run("record", streams.name, "--yes", "--finding", named))

    assert all(word in error for word in ("template", "revert", "ignore"))


@pytest.mark.parametrize(
    "arguments", ["check --snapshot . --account 123456789012", "copy-store a b --role r", "doctor --role r"]
)
def test_an_account_or_a_role_is_never_silently_ignored(cli, arguments):
    assert "leave out" in only_error(cli.run(*arguments.split()))
