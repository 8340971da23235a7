"""record and ignore in scripts, and copying the store that they write."""

import json
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import pytest
import yaml

from sandbox import ACCOUNT, REGION, Fault, wait_until
from sandbox.deployment import document_key
from sandbox.terminal import DOWN, ENTER, LEFT
from support import check_json, labels, only_error, put, record, reports, stored_files, unique

RETENTION = "Orders.RetentionPeriodHours"


@pytest.fixture
def bucket(sandbox):
    name = unique("store")
    sandbox.backstage.s3.create_bucket(Bucket=name)
    return name


def baseline(cli, stack):
    return json.loads((cli.directory / ".driftfold" / document_key("baselines", stack.name)).read_text())


def test_record_says_who_when_and_why_and_its_json_is_the_specs(cli, streams):
    streams.set(RetentionPeriodHours=48)

    (element,) = reports(cli, "record", streams.name, "--yes", "--reason", "for replay")

    path = f".driftfold/{document_key('baselines', streams.name)}"
    assert [finding["path"] for finding in element.pop("accepted")] == ["RetentionPeriodHours"]
    assert element == {"stack": f"{streams.name} ({REGION})", "recorded": 1, "wrote": True, "baselinePath": path}
    stored = baseline(cli, streams)
    assert stored["accepted"] == {
        RETENTION: {"by": stored["recordedBy"], "at": stored["recordedAt"], "reason": "for replay"}
    }
    assert ACCOUNT in stored["recordedBy"]
    assert abs(datetime.now(UTC) - datetime.fromisoformat(stored["recordedAt"])) < timedelta(minutes=5)


@pytest.mark.parametrize(("verb", "count"), [("record", "recorded"), ("ignore", "added")])
def test_json_without_yes_is_refused(cli, streams, verb, count):
    streams.set(RetentionPeriodHours=48)

    result = cli.run(verb, streams.name, "--json")

    expected = {"stack": f"{streams.name} ({REGION})", count: 0, "wrote": False, "refused": True}
    assert (result.returncode, json.loads(result.stdout)) == (2, [expected])


def test_yes_keeps_watching_a_value_that_went_back_to_its_default_until_it_is_dropped(cli, streams):
    streams.set(RetentionPeriodHours=48)
    record(cli, streams)
    streams.set(ShardCount=9)

    result = cli.run("record", streams.name, "--yes")

    assert f"{RETENTION} was not accepted" in result.stderr
    assert "Orders.ShardCount still stands" in result.stderr
    assert labels(check_json(cli, streams), "undeclared") == [RETENTION]
    record(cli, streams, "--drop")
    assert labels(check_json(cli, streams), "undeclared") == []


@pytest.mark.parametrize("on_s3", [False, True], ids=["folder", "s3"])
def test_two_people_who_record_at_once_lose_nothing(cli, streams, bucket, on_s3):
    cli = cli.with_variables(DRIFTFOLD_STORE=f"s3://{bucket}" if on_s3 else None)
    streams.set(RetentionPeriodHours=48)
    streams.set("Clicks", RetentionPeriodHours=72)

    with ExitStack() as open_terminals:
        people = [open_terminals.enter_context(cli.on_terminal("record", streams.name)) for _ in range(2)]
        for terminal in people:
            terminal.see("space toggles")
        for row, terminal in enumerate(people):
            terminal.press(LEFT, DOWN * row, " ", ENTER)

        assert [terminal.wait() for terminal in people] == [0, 0]
    assert labels(check_json(cli, streams), "undeclared") == []


def test_a_slow_record_does_not_undo_a_later_one(sandbox, cli, streams):
    streams.set(RetentionPeriodHours=48)

    with cli.start("record", streams.name, "--yes") as slow:
        with sandbox.faults.inject(Fault(containing=streams.stack.physical_ids["Clicks"], delay=300, times=1)) as held:
            wait_until(
                lambda: held.hits and sandbox.calls.find(containing=streams.stack.physical_ids["Orders"]), "reads"
            )
            streams.set(RetentionPeriodHours=72)
            record(cli, streams)
        assert slow.wait(timeout=60) == 0

    assert labels(check_json(cli, streams), "undeclared") == []


def test_ignore_appends_a_scoped_rule_that_expires(cli, streams):
    before = b"\xef\xbb\xbf# ours\r\nignore:\r\n  - path: Other.Size # why\r\n"
    path = put(cli, "ignore.yaml", before)
    streams.set(ShardCount=9)

    (element,) = reports(cli, "ignore", streams.name, "--yes", "--until", "4h", "--reason", "incident: 42 # x")

    assert element == {
        "stack": f"{streams.name} ({REGION})",
        "added": 1,
        "wrote": True,
        "config": ".driftfold/ignore.yaml",
    }
    assert path.read_bytes().startswith(before)
    rule = yaml.safe_load(path.read_bytes())["ignore"][1]
    assert abs(datetime.fromisoformat(rule.pop("until")) - datetime.now(UTC) - timedelta(hours=4)) < timedelta(
        minutes=5
    )
    assert len(rule.pop("valueHash")) == 32
    assert datetime.now(UTC) - datetime.fromisoformat(rule.pop("at")) < timedelta(minutes=5)
    assert rule.pop("by") == f"arn:aws:iam::{ACCOUNT}:root"
    scope = {"stack": streams.name, "account": ACCOUNT, "region": REGION}
    assert rule == {"path": "Orders.ShardCount", "reason": "incident: 42 # x"} | scope
    assert labels(check_json(cli, streams, "--fail"), "ignored") == ["Orders.ShardCount"]


def test_an_expired_rule_and_one_that_matches_nothing_are_named(cli, streams):
    put(cli, "ignore.yaml", b"ignore:\n- {path: Orders.ShardCount, until: 2020-01-01}\n- path: Orders.ShardCont\n")
    streams.set(ShardCount=9)

    result = cli.run("check", streams.name, "--fail")

    assert result.returncode == 1
    assert "ignore.yaml line 2: the rule `Orders.ShardCount` expired on 2020-01-01" in result.stderr
    assert "ignore.yaml line 3: the rule `Orders.ShardCont` matches nothing" in result.stderr


@pytest.mark.parametrize("until", ["2020-01-01", "soon", "99999999999y"])
def test_an_until_that_cannot_be_meant_is_refused(cli, until):
    assert (cli.run("ignore", "--yes", "--until", until).returncode, stored_files(cli)) == (2, {})


def test_a_misspelt_key_is_an_error_on_its_line(cli, streams):
    put(cli, "ignore.yaml", b"ignore:\n  - path: Orders\n    untill: 2030-01-01\n")

    assert "line 3: unknown field `untill`" in only_error(cli.run("check", streams.name))


def test_a_deleted_resource_is_not_ignored(sandbox, cli, streams):
    sandbox.cloudcontrol.remove_model("AWS::Kinesis::Stream", streams.stack.physical_ids["Orders"])

    assert reports(cli, "ignore", streams.name, "--yes")[0]["added"] == 0
    put(cli, "ignore.yaml", b"ignore:\n  - path: Orders\n")
    assert cli.run("check", streams.name, "--fail").returncode == 1


def test_a_store_is_copied_to_s3_and_back_whole(cli, streams, bucket):
    put(cli, "rules/ours.toml", b'["AWS::Kinesis::Stream".properties]\nShardCount = { severity = "high" }\n')
    streams.set(ShardCount=9, RetentionPeriodHours=48)
    for verb in ("record", "revert"):
        assert cli.run(verb, streams.name, "--yes").returncode == 0
    streams.set(RetentionPeriodHours=72)
    reports(cli, "ignore", streams.name, "--yes")
    original = stored_files(cli)

    (there,) = reports(cli, "copy-store", ".driftfold", f"s3://{bucket}/team")
    reports(cli, "copy-store", f"s3://{bucket}/team", "back")

    assert len(there["copied"]) == len(original) == 6
    assert stored_files(cli) == original | {name.replace(".driftfold", "back"): it for name, it in original.items()}
    assert labels(check_json(cli, streams, "--store", f"s3://{bucket}/team"), "ignored") == [RETENTION]


def test_a_copy_replaces_nothing_unless_told_to(cli, streams, bucket):
    store = f"s3://{bucket}"
    record(cli, streams)
    assert cli.run("ignore", streams.name, "--yes", "--store", store).returncode == 0
    put(cli, "ignore.yaml", b"ignore: [{path: Ours}]\n")
    streams.sandbox.backstage.s3.put_object(Bucket=bucket, Key="ignore.yaml", Body=b"ignore: [{path: Theirs}]\n")

    assert "--overwrite" in only_error(cli.run("copy-store", ".driftfold", store))
    assert check_json(cli, streams, "--store", store)["baseline"] is False
    assert len(reports(cli, "copy-store", ".driftfold", store, "--overwrite")[0]["copied"]) == 3
    assert "nothing" in only_error(cli.run("copy-store", "no-such-folder", store))


def test_a_value_that_appeared_stays_confirmed_when_it_is_declined_or_snoozed(cli, streams):
    record(cli, streams)
    streams.set(StreamEncryption={"EncryptionType": "KMS", "KeyId": "k"})

    with cli.on_terminal("record", streams.name) as terminal:
        terminal.see("space toggles")
        terminal.press(LEFT, ENTER)
        assert terminal.wait() == 0
    assert check_json(cli, streams)["drifted"] == 1

    reports(cli, "ignore", streams.name, "--yes")
    record(cli, streams)
    put(cli, "ignore.yaml", b"")
    assert check_json(cli, streams)["drifted"] == 1


@pytest.mark.parametrize("empty", [b"ignore: ~\n", b"ignore: [ ]\n", b"# ignore: []\nignore: []\n"])
def test_a_rule_is_appended_to_an_empty_list_however_it_is_spelt(cli, streams, empty):
    path = put(cli, "ignore.yaml", empty)
    streams.set(ShardCount=9)

    reports(cli, "ignore", streams.name, "--yes")

    assert labels(check_json(cli, streams), "ignored") == ["Orders.ShardCount"]
    assert (b"# ignore: []" in path.read_bytes()) == (b"#" in empty)
