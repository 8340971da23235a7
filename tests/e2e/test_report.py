"""`driftfold report`, its function, and `check --format`. tests/browser drives the page itself."""

import csv
import io
import json
import re
import stat
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from demo.estate import POLICY, TAG, Store
from sandbox import ACCOUNT, REGION, Fault
from sandbox.hostile import HOSTILE
from sandbox.terraform.states import Queues, state_of
from sandbox.waiting import wait_until
from support import CORRUPT_ON_LINE_3, Streams, only_error, put, record, unique, writes


def embedded(html, name="findings"):
    return json.loads(re.search(f'id="{name}-data">(.*?)</script>', html, re.DOTALL)[1])


def standings(html):
    return {stack["name"]: stack["standing"] for stack in embedded(html)["stacks"]}


def report(cli, *arguments, file="estate.html"):
    result = cli.run("report", "-o", file, *arguments)
    assert result.returncode == 0, result.stderr
    return (cli.directory / file).read_text()


def rows(text):
    return list(csv.DictReader(io.StringIO(text)))


@pytest.fixture
def opened(cli):
    """Runs `report --open` with a browser that only notes its file, and returns that."""
    script, noted = cli.directory / "browser", cli.directory / "opened"
    script.write_text(f'#!/bin/sh\nprintf %s "$1" > {noted}.new && mv {noted}.new {noted}\n')
    script.chmod(0o755)

    def run(*arguments):
        noted.unlink(missing_ok=True)
        result = cli.with_variables(BROWSER=str(script)).run("report", "--open", *arguments)
        assert result.returncode == 0, result.stderr
        wait_until(noted.exists, "the browser to start")
        return Path(noted.read_text())

    return run


def test_with_no_results_it_checks_the_account_and_writes_nothing_to_it(sandbox, cli):
    place = {"region": "eu-north-1"}
    names = ("drifted", "clean", "unwatched", "unchecked", "failed")
    made = {name: Streams.make(sandbox, name=name, **place) for name in names}
    cli = cli.with_variables(AWS_REGION=place["region"])
    record(cli, made["clean"])
    made["drifted"].set(ShardCount=9)
    (cli.directory / "cdk.json").write_text('{"app": "exit 1"}')

    with (
        sandbox.faults.inject(
            Fault(
                "cloudcontrol", containing=made["unchecked"].stack.physical_ids["Orders"], error="AccessDeniedException"
            )
        ),
        sandbox.faults.inject(Fault(operation="GetTemplate", containing="stack/failed", error="AccessDenied")),
        sandbox.faults.inject(Fault("ecs", error="AccessDeniedException")),
    ):
        html = report(cli)

    assert standings(html) == {name: name for name in names} | {"failed": "unchecked"}
    assert {stack["account"] for stack in embedded(html)["stacks"]} == {ACCOUNT}
    assert "ECS is not shown: ecs:ListClusters was denied" in html
    assert writes(sandbox) == []


def test_a_check_now_also_compares_with_the_stored_states(sandbox, cli):
    queues, name = Queues(sandbox.backstage.in_region("eu-south-1")), unique("jobs")
    cli = cli.with_variables(AWS_REGION="eu-south-1")
    (cli.directory / "state.json").write_text(json.dumps(state_of(queues.make(name))))
    assert cli.run("terraform", "upload", "state.json", "--label", "app").returncode == 0
    queues.set(name, DelaySeconds=9)
    try:
        html, table = report(cli), rows(report(cli, file="audit.csv"))
    finally:
        queues.delete(name)

    assert [row["status"] for row in embedded(html, "terraform")["rows"] if "address" in row] == ["drifted"]
    assert [(row["stack"], row["before"], row["after"]) for row in table if row["tier"] == "declared"] == [
        ("terraform", "0", "9")
    ]


def test_stored_results_need_no_call_and_what_is_damaged_or_lost_is_not_clean(sandbox, cli):
    store = Store(cli.directory / ".driftfold")
    store.add_stack("tagged", ACCOUNT, REGION, TAG)
    store.add_stack("fine", ACCOUNT, REGION)
    store.add_stack("gone", ACCOUNT, REGION, status="DELETE_COMPLETE")
    store.add_stack("stale", "222222222222", REGION)
    store.put("accounts/222222222222.json", {"lost": {"role": "cannot assume it"}})
    put(cli, f"results/damaged.{ACCOUNT}.{REGION}.json", CORRUPT_ON_LINE_3)
    put(cli, f"baselines/unswept.{ACCOUNT}.{REGION}.json", b"{}")
    put(cli, f"inventory/{ACCOUNT}.{REGION}.json", CORRUPT_ON_LINE_3)
    put(cli, "terraform/uploads.json", CORRUPT_ON_LINE_3)

    html = report(cli)

    assert standings(html) == {"tagged": "drifted", "fine": "clean"} | dict.fromkeys(
        ["stale", "damaged", "unswept"], "unchecked"
    )
    assert "Terraform is not shown in full" in html
    assert list(standings(report(cli, "--account", "222222222222"))) == ["stale"]
    assert sandbox.calls.find() == []
    assert "tagged" not in standings(report(cli, "--live", "--region", "eu-north-1"))


def test_the_service_refreshes_its_page_and_open_fetches_it(sandbox, driftfold, cli, streams, opened):
    driftfold.remove("report/")
    assert "has not made its page yet" in only_error(cli.run("report", "--open"))
    streams.set(ShardCount=9)
    driftfold.run_sweep()

    assert driftfold.run_report() == f"{driftfold.store}/report/index.html"

    page = driftfold.read("report/index.html")
    assert standings(page.decode())[streams.name] == "drifted"
    assert sandbox.backstage.s3.head_object(Bucket=driftfold.bucket, Key="report/index.html")["ContentType"].startswith(
        "text/html"
    )
    for file in (opened("--store", driftfold.store), opened(), opened("-o", "kept.html")):
        assert file.read_bytes() == page
    assert file == cli.directory / "kept.html"
    assert stat.S_IMODE(opened().stat().st_mode) == 0o600


def test_a_report_that_cannot_be_written_says_so(cli):
    Store(cli.directory / ".driftfold").add_stack("fine", ACCOUNT, REGION)

    assert "cannot write .driftfold" in only_error(cli.run("report", "-o", ".driftfold"))
    assert "--output" in cli.run("report").stderr


def test_the_csv_has_each_finding_each_clean_stack_and_no_formula(cli):
    store = Store(cli.directory / ".driftfold")
    store.add_stack("fine", ACCOUNT, REGION)
    starts = [f"{start}SUM(A1)" for start in ("=", "+", "-", "@", " =", "\t=", "\r=", "a;=")]
    store.add_stack(
        "odd", ACCOUNT, REGION, POLICY, *(TAG | {"actual": text, "note": text} for text in [HOSTILE, *starts])
    )

    table = rows(report(cli, file="audit.CSV"))

    assert [(row["stack"], row["stack_status"], row["status"]) for row in table] == [
        ("fine", "clean", ""),
        *[("odd", "drifted", "confirmed")] * 10,
    ]
    assert (json.loads(table[1]["after"]), table[1]["changed_by"]) == (POLICY["actual"], "Admin/console")
    assert table[3]["after"] == "'=SUM(A1)"
    assert [cell for row in table for cell in row.values() if re.search(r"(^|;)\s*[=+@-]", cell)] == []


def test_markdown_keeps_exit_codes_and_an_accounts_text_inside_code(sandbox, cli, streams):
    clean = Streams.make(sandbox)
    record(cli, clean)
    streams.set(ShardCount=9, Tags=[{"Key": HOSTILE, "Value": HOSTILE}])

    result = cli.run("check", streams.name, clean.name, "--format", "markdown", "--fail")
    failed = cli.run("check", "missing", "--format", "markdown")

    assert (result.returncode, failed.returncode) == (1, 2)
    assert result.stdout.startswith("## driftfold: 1 drifted, 1 clean of 2 stack(s)\n")
    assert "```diff\n- 2\n+ 9\n```" in result.stdout
    assert "`missing (us-east-1)` is unchecked" in failed.stdout
    html = MarkdownIt().render(result.stdout)
    assert "onerror" in html
    outside_code = re.sub(r"<code.*?</code>", "", html, flags=re.DOTALL)
    assert not any(text in outside_code for text in ("onerror", "@here", "<a ", "var.x"))


def test_markdown_fits_a_comment_and_counts_what_it_leaves_out(cli, can_stack, sandbox):
    stack = can_stack(size=400)
    for path in stack.physical_ids.values():
        sandbox.cloudcontrol.set_model("AWS::SSM::Parameter", path, {"Name": path, "Type": "StringList", "Value": "x"})

    text = cli.run("check", stack.name, "--format", "markdown").stdout

    assert len(text) < 65_536
    assert text.count("**Drift, declared**") + int(re.search(r"(\d+) more did not fit", text)[1]) == 800


def test_check_prints_csv_and_refuses_two_formats(cli, streams):
    streams.set(ShardCount=9)

    (row,) = rows(cli.run("check", streams.name, "--format", "csv").stdout)

    assert [row[key] for key in ("account", "resource", "path", "before", "after")] == [
        ACCOUNT,
        "Orders",
        "ShardCount",
        "2",
        "9",
    ]
    assert cli.run("check", streams.name, "--format", "json").stdout == cli.run("check", streams.name, "--json").stdout
    assert "leave one out" in only_error(cli.run("check", "--format", "csv", "--json"))
