"""A project that has a .cdkrd folder."""

import json
import shutil

import pytest

from sandbox import ACCOUNT, REGION, Fault
from sandbox.artifacts import REPOSITORY
from support import STREAM, check_json, labels, only_error, put, record, reports, stored_files

SAMPLE = REPOSITORY.parent / "shared/cdkrd-files"
RETENTION = "Orders.RetentionPeriodHours"


@pytest.fixture
def theirs(cli, streams):
    """The path of their baseline, which has recorded 48 hours. No test may change the folder."""
    entry = {"logicalId": "Orders", "resourceType": STREAM, "path": "RetentionPeriodHours", "value": 48}
    path = cli.directory / f".cdkrd/baselines/{streams.name}.{ACCOUNT}.{REGION}.json"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps({"schemaVersion": 2, "recorded": [entry], "completeResources": ["Orders", "Clicks"]}))
    (cli.directory / ".cdkrd/ignore.yaml").write_text("ignore:\n  - path: Clicks.ShardCount\n")
    streams.set(RetentionPeriodHours=48)
    return path


def their_files(cli):
    return {name: content for name, content in stored_files(cli).items() if name.startswith(".cdkrd")}


def test_their_baseline_serves_until_ours_exists_and_is_never_changed(cli, streams, theirs):
    before = their_files(cli)
    assert (check_json(cli, streams)["baseline"], labels(check_json(cli, streams), "undeclared")) == (True, [])
    streams.set(RetentionPeriodHours=72)
    assert check_json(cli, streams)["drifted"] == 1

    assert cli.run("revert", streams.name, "--yes", "--allow-irreversible").returncode == 0
    assert streams.live()["RetentionPeriodHours"] == 48
    streams.set(RetentionPeriodHours=96)
    record(cli, streams)

    assert labels(check_json(cli, streams), "undeclared") == []
    assert (their_files(cli), theirs.exists()) == (before, True)


@pytest.mark.usefixtures("theirs")
def test_a_record_with_nothing_new_moves_their_baseline_over(cli, streams):
    (element,) = reports(cli, "record", streams.name)
    shutil.rmtree(cli.directory / ".cdkrd")
    streams.set()

    assert (element["wrote"], labels(check_json(cli, streams), "undeclared")) == (True, [RETENTION])


@pytest.mark.usefixtures("theirs")
def test_their_ignore_rules_apply_beside_ours(cli, streams):
    before = their_files(cli)
    put(cli, "ignore.yaml", b"ignore:\n  - path: Orders.ShardCount\n")
    streams.set(ShardCount=9, RetentionPeriodHours=72)
    streams.set("Clicks", ShardCount=9)

    assert reports(cli, "ignore", streams.name, "--yes")[0]["added"] == 1
    assert labels(check_json(cli, streams), "ignored") == ["Clicks.ShardCount", RETENTION, "Orders.ShardCount"]
    assert their_files(cli) == before


@pytest.mark.usefixtures("theirs")
def test_their_baseline_shows_that_a_stack_was_deleted(sandbox, cli, streams):
    sandbox.cloudformation.remove_stack(streams.stack)

    assert check_json(cli, streams)["stackDeleted"] is True


@pytest.mark.usefixtures("theirs")
def test_their_baseline_is_not_moved_over_while_a_part_of_it_cannot_be_placed(sandbox, cli, streams):
    before = stored_files(cli)

    with sandbox.faults.inject(Fault(operation="GetResource", error="AccessDeniedException", containing="Orders")):
        result = cli.run("record", streams.name, "--yes")

    assert (result.returncode, "Orders could not be read" in result.stderr, stored_files(cli)) == (2, True, before)


@pytest.mark.usefixtures("theirs")
def test_their_rule_for_a_tag_by_position_applies(cli, streams):
    streams.stack.template["Resources"]["Orders"]["Properties"]["Tags"] = [{"Key": "a", "Value": "1"}]
    streams.set(RetentionPeriodHours=48, Tags=[{"Key": "a", "Value": "2"}])
    assert check_json(cli, streams)["drifted"] == 1

    (cli.directory / ".cdkrd/ignore.yaml").write_text("ignore:\n  - path: Orders.Tags.0.Value\n")

    assert check_json(cli, streams)["drifted"] == 0


def test_a_damaged_baseline_of_theirs_is_named(cli, streams, theirs):
    theirs.write_text('{\n"recorded": [],\n"recroded": []}')

    error = only_error(cli.run("check", streams.name))

    assert (theirs.name in error, "line 3" in error) == (True, True)


@pytest.mark.usefixtures("theirs")
@pytest.mark.parametrize("command", ["record --yes --store .cdkrd", "copy-store .driftfold ./.cdkrd/new"])
def test_their_folder_cannot_be_made_a_store(cli, command):
    assert "cannot be a store" in only_error(cli.run(*command.split()))


@pytest.mark.skipif(not SAMPLE.exists(), reason="cdk-real-drift's own files are not part of this repository")
@pytest.mark.parametrize("name", ["1-check-no-baseline", "2-check-after-changes", "3-check-after-ignore"])
def test_files_that_cdkrd_wrote_give_its_own_verdict(cli, name):
    """The stack is rebuilt from the values in cdkrd's output, since only that was kept."""
    (expected,) = json.loads((SAMPLE / f"{name}.json").read_text())
    shutil.copytree(SAMPLE / "dot-cdkrd", cli.directory / ".cdkrd")
    if not name.startswith("3"):
        (cli.directory / ".cdkrd/ignore.yaml").unlink()
    (cli.directory / "sample.json").write_text(json.dumps(snapshot_of(expected, name.startswith("1"))))

    (report,) = reports(cli, "check", "--snapshot", "sample.json")

    # The baseline was recorded from the first state, so against it that one is clean.
    tiers = ("declared", "undeclared", "added", "ignored")
    assert labels(report, *tiers) == ([] if name.startswith("1") else labels(expected, *tiers))
    assert report["drifted"] == expected["drifted"]


def snapshot_of(report, is_first):
    template = json.loads((SAMPLE / "cdk.out/Sample.template.json").read_text())
    baseline = json.loads(next((SAMPLE / "dot-cdkrd/baselines").iterdir()).read_text())
    reads = {
        logical_id: {"physicalId": baseline["recordedPhysicalIds"][logical_id], "live": dict(resource["Properties"])}
        for logical_id, resource in template["Resources"].items()
    }
    children = {it["logicalId"].partition("/")[2]: it["value"] for it in baseline["recorded"] if not it["path"]}
    for finding in (it for it in report["findings"] if "actual" in it and "." not in it["path"]):
        if finding["path"]:
            reads[finding["logicalId"]]["live"][finding["path"]] = finding["actual"]
        else:
            children[finding["physicalId"]] = finding["actual"]
    reads["Topic2"]["children"] = {
        "AWS::SNS::Subscription": {"found": [{"id": key, "live": it} for key, it in children.items()]}
    }
    token = "made-up-1" if is_first else "made-up-2"
    reads["Function3"]["live"] |= {
        "Environment": {"Variables": {"TOKEN": token}},
        "CodeSha256": "c2FtcGxlLWNvZGUtZGlnZXN0",
    }
    stack = {"name": "Sample", "id": "arn:aws:cloudformation:us-east-1:111111111111:stack/Sample/1"}
    stack |= {"account": "111111111111", "region": "us-east-1"}
    return {"snapshotVersion": 1, "stack": stack, "template": template, "resources": reads}
