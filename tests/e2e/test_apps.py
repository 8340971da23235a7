"""Which stacks a run takes, from a CDK app or from flags."""

import json
import signal
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from sandbox import ACCOUNT, REGION, Answer, wait_until
from support import Streams, labels, only_error, record, reports, stored_files, unique, writes

OTHER_REGION = "eu-west-1"
# Stands in for a CDK app: it keeps what it was given, and copies a ready assembly to where it is told to.
APP = """\
import json, os, shutil
json.dump(dict(os.environ), open("given.json", "w"))
print("synthesizing")
shutil.copytree("ready", os.environ["CDK_OUTDIR"], dirs_exist_ok=True)
"""


def artifact(streams, account="unknown-account", region="unknown-region", **more):
    return {"streams": streams, "environment": f"aws://{account}/{region}", **more}


def assemble(folder, *artifacts, stages=(), **manifest):
    folder.mkdir(parents=True, exist_ok=True)
    listed = {stage: {"type": "cdk:cloud-assembly", "properties": {"directoryName": stage}} for stage in stages}
    for index, given in enumerate(map(dict, artifacts)):
        stack = given.pop("streams").stack
        (folder / f"{index}.json").write_text(json.dumps(stack.template))
        properties = {"stackName": stack.name, "templateFile": f"{index}.json"}
        listed[f"Artifact{index}"] = {"type": "aws:cloudformation:stack", "properties": properties} | given
    (folder / "manifest.json").write_text(json.dumps({"version": "36.0.0", "artifacts": listed} | manifest))


def write_app(cli, *artifacts, **manifest):
    assemble(cli.directory / "ready", *artifacts, **manifest)
    (cli.directory / "app.py").write_text(APP)
    return f"{sys.executable} app.py"


def checked(cli, *arguments):
    return [report["stack"] for report in reports(cli, "check", *arguments)]


def label(streams):
    return f"{streams.name} ({streams.stack.region})"


@pytest.mark.parametrize("source", ["cdk.json", "--app", "-a", "CDKRD_APP"])
@pytest.mark.parametrize("is_command", [True, False], ids=["command", "assembly"])
def test_an_app_says_which_stacks_there_are(sandbox, cli, streams, source, is_command):
    Streams.make(sandbox)
    command = write_app(cli, artifact(streams))
    app = command if is_command else "ready"
    (cli.directory / "cdk.json").write_text(json.dumps({"app": app if source == "cdk.json" else "exit 1"}))
    cli = cli.with_variables(CDKRD_APP={"cdk.json": None, "CDKRD_APP": app}.get(source, "exit 1"))

    assert checked(cli, *([source, app] if source.startswith("-") else [])) == [label(streams)]
    assert (cli.directory / "given.json").exists() == is_command


@pytest.mark.parametrize("size", [1, 200_000])
def test_an_app_gets_its_context_in_layers_and_leaves_nothing_behind(sandbox, cli, streams, size):
    app = write_app(cli, artifact(streams))
    keep = 'shutil.copy(os.environ.get("CONTEXT_OVERFLOW_LOCATION_ENV", os.devnull), "overflow.json")'
    (cli.directory / "app.py").write_text(APP + keep)
    (cli.directory / "cdk.json").write_text(json.dumps({"app": app, "context": {"a": "base", "b": "base"}}))
    (cli.directory / "cdk.context.json").write_text(json.dumps({"cached": "x" * size}))

    checked(cli, "-c", "b=x=y", "--context", "c=3")

    given = json.loads((cli.directory / "given.json").read_text())
    context = json.loads(given["CDK_CONTEXT_JSON"]) or json.loads((cli.directory / "overflow.json").read_text())
    assert {"a": "base", "b": "x=y", "c": "3", "cached": "x" * size}.items() <= context.items()
    assert (given["CDK_DEFAULT_ACCOUNT"], given["CDK_DEFAULT_REGION"]) == (ACCOUNT, REGION)
    assert not Path(given["CDK_OUTDIR"]).exists()
    assert writes(sandbox) == []


def test_names_and_globs_pick_among_the_apps_stacks_in_every_stage_and_region(sandbox, cli):
    name = unique("Prod-Api")
    here, there = (Streams.make(sandbox, name=name, region=region) for region in (REGION, OTHER_REGION))
    dev = Streams.make(sandbox, name=unique("Dev"), region="ap-south-1")
    assemble(cli.directory / "out", artifact(dev), stages=["assembly-Prod"])
    staged = [artifact(here, ACCOUNT, REGION, displayName="Prod/Api"), artifact(there, ACCOUNT, OTHER_REGION)]
    assemble(cli.directory / "out/assembly-Prod", *staged)
    flags = ("--app", "out", "--region", "ap-south-1")

    assert checked(cli, name, *flags) == checked(cli, "Prod*", *flags) == [label(here), label(there)]
    assert checked(cli, "Prod/Api", *flags) == [label(here)]
    assert checked(cli, "--all", *flags) == checked(cli, *flags) == [label(here), label(there), label(dev)]
    assert dev.name in only_error(cli.run("check", "Staging*", *flags))


def test_findings_are_labelled_with_the_apps_construct_paths(cli, streams):
    metadata = {f"/{streams.name}/Shop/Orders/Resource": [{"type": "aws:cdk:logicalId", "data": "Orders"}]}
    assemble(cli.directory / "out", artifact(streams, metadata=metadata))
    streams.set(ShardCount=9)

    assert "  Shop/Orders.ShardCount" in cli.run("check", "--app", "out").stdout


@pytest.mark.parametrize(("verb", "code"), [("check", 0), ("record", 0), ("ignore", 0), ("revert", 2)])
def test_a_stack_pinned_to_another_account_is_skipped(sandbox, cli, streams, verb, code):
    assemble(cli.directory / "out", artifact(streams, "999999999999", REGION))
    streams.set(ShardCount=9, RetentionPeriodHours=48)
    before = stored_files(cli)

    result = cli.run(verb, "--app", "out", "--yes", "--json")

    (element,) = json.loads(result.stdout)
    assert (result.returncode, element["stack"]) == (code, label(streams))
    assert "999999999999" in element["error"]
    assert (sandbox.calls.find("cloudformation"), stored_files(cli)) == ([], before)


def test_a_gate_fails_when_every_stack_is_of_another_account(sandbox, cli, streams):
    foreign = artifact(Streams.make(sandbox), "999999999999", REGION)
    assemble(cli.directory / "none", foreign)
    assemble(cli.directory / "some", artifact(streams), foreign)

    assert [cli.run("check", "--app", app, "--fail").returncode for app in ("none", "some")] == [2, 0]


def test_a_stack_that_is_not_there_is_deleted_only_if_it_has_a_baseline(sandbox, cli, streams):
    never = Streams.make(sandbox)
    assemble(cli.directory / "out", artifact(never), artifact(streams))
    record(cli, streams)
    for each in (never, streams):
        sandbox.cloudformation.remove_stack(each.stack)

    skipped, deleted = reports(cli, "check", "--app", "out")

    assert (skipped["drifted"], skipped["findings"], "not deployed" in skipped["error"]) == (0, [], True)
    assert deleted == {"stack": label(streams), "drifted": 1, "findings": [], "stackDeleted": True}


def test_a_stack_with_no_region_fails_alone_under_its_bare_name(sandbox, cli, streams):
    anywhere = Streams.make(sandbox)
    assemble(cli.directory / "out", artifact(anywhere), artifact(streams, region=REGION))

    result = cli.with_variables(AWS_REGION=None, AWS_DEFAULT_REGION=None).run("check", "--app", "out", "--json")

    first, second = json.loads(result.stdout)
    assert (result.returncode, first["stack"], "--region" in first["error"]) == (2, anywhere.name, True)
    assert (second["stack"], "error" in second) == (label(streams), False)


@pytest.mark.parametrize(
    ("flags", "variables", "region"),
    [
        ("--region ap-south-1 --profile one", {"AWS_REGION": "sa-east-1"}, "ap-south-1"),
        ("--profile one", {"AWS_REGION": "", "AWS_DEFAULT_REGION": "sa-east-1"}, "sa-east-1"),
        ("--profile one", {"AWS_PROFILE": "two"}, "eu-west-1"),
        ("", {"AWS_PROFILE": "two", "AWS_DEFAULT_PROFILE": "one"}, "eu-west-2"),
        ("", {"AWS_DEFAULT_PROFILE": "one"}, "eu-west-1"),
        ("--profile bare", {}, "eu-north-1"),
    ],
)
def test_the_region_and_profile_are_found_as_the_aws_cli_finds_them(sandbox, cli, flags, variables, region):
    keys = f"aws_access_key_id = {ACCOUNT}\naws_secret_access_key = sandbox\n"
    sections = {"default": "eu-north-1", "profile one": "eu-west-1", "profile two": "eu-west-2", "profile bare": ""}
    config = cli.directory / "config"
    config.write_text("".join(f"[{name}]\n{keys}{it and f'region = {it}'}\n" for name, it in sections.items()))
    unset = dict.fromkeys(["AWS_REGION", "AWS_DEFAULT_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"])
    streams = Streams.make(sandbox, region=region)

    assert checked(
        cli.with_variables(**unset | variables, AWS_CONFIG_FILE=str(config)), streams.name, *flags.split()
    ) == [label(streams)]


@pytest.mark.parametrize(("minutes_left", "is_renewed"), [(60, False), (4, True)])
def test_a_roles_credentials_are_renewed_before_they_run_out(sandbox, cli, streams, minutes_left, is_renewed):
    expiry = (datetime.now(UTC) + timedelta(minutes=minutes_left)).isoformat()
    credentials = {
        "AccessKeyId": "ASIAEXAMPLEEXAMPLE",
        "SecretAccessKey": "s",
        "SessionToken": "t",
        "Expiration": expiry,
    }
    sandbox.answers.add(Answer("sts:AssumeRole", {"Credentials": credentials}))

    checked(cli, streams.name, "--role", f"arn:aws:iam::{ACCOUNT}:role/reader")

    assert {call.access_key for call in sandbox.calls.find("cloudcontrol")} == {"ASIAEXAMPLEEXAMPLE"}
    assert (len(sandbox.calls.find("sts", "AssumeRole")) > 1) == is_renewed


def test_a_named_profile_comes_before_keys_in_the_environment_and_a_mistyped_one_is_an_error(sandbox, cli, streams):
    config = cli.directory / "config"
    config.write_text("[profile other]\naws_access_key_id = 222222222222\naws_secret_access_key = sandbox\n")
    cli = cli.with_variables(AWS_CONFIG_FILE=str(config))

    streams.stack.account = "222222222222"
    checked(cli, streams.name, "--profile", "other")

    assert {call.access_key for call in sandbox.calls.find()} == {"222222222222"}
    assert "ohter" in only_error(cli.run("check", streams.name, "--profile", "ohter"))


@pytest.mark.parametrize(
    ("files", "flags", "said"),
    [
        ({"cdk.json": "{\n  app\n}"}, "", "line 2"),
        ({"cdk.json": '{"app": "exit 3"}'}, "", "exit status: 3"),
        ({"cdk.json": '{"App": "true"}'}, "", 'no "app"'),
        ({"cdk.json": '{"app": "true", "build": "exit 4"}'}, "", "exit status: 4"),
        ({}, "--app true", "no cloud assembly"),
        ({"out/manifest.json": "{}"}, "--app out", "no stack"),
        ({"out/other.json": "{}"}, "--app out", "manifest"),
        ({}, "-c a=b", "--app"),
        ({}, "--pre-deploy", "--template"),
    ],
)
def test_an_app_that_cannot_be_used_is_one_line_and_an_empty_array(cli, files, flags, said):
    for name, text in files.items():
        (cli.directory / name).parent.mkdir(exist_ok=True)
        (cli.directory / name).write_text(text)

    result = cli.run("check", "--json", *flags.split())

    assert (said in only_error(result), json.loads(result.stdout)) == (True, [])


def test_flags_that_make_no_sense_exit_2_before_any_call(sandbox, cli):
    assert (cli.run("check", "shop", "--all").returncode, sandbox.calls.find()) == (2, [])


def test_a_bare_v_is_the_version(cli):
    assert cli.run("-v").stdout == cli.run("--version").stdout != ""
    assert cli.run("-v", "check", "--fail").returncode == 2


@pytest.mark.parametrize(("verb", "flag"), [("check", "--pre-deploy"), ("record", "--reason"), ("revert", "--wait")])
def test_help_lists_a_verbs_flags_and_calls_nothing(sandbox, cli, verb, flag):
    result = cli.run(verb, "--help")

    assert (result.returncode, flag in result.stdout, sandbox.calls.find()) == (0, True, [])


def test_a_flag_may_be_repeated_and_a_name_may_not_be_empty(sandbox, cli, streams):
    streams.set(ShardCount=9)

    assert cli.run("check", streams.name, "--fail", "--fail").returncode == 1
    assert (cli.run("revert", "", "--yes").returncode, writes(sandbox)) == (2, [])


def test_a_stack_with_a_name_of_its_own_is_known_by_its_path_too(cli, streams):
    metadata = {"/Prod/Billing/Orders/Resource": [{"type": "aws:cdk:logicalId", "data": "Orders"}]}
    assemble(cli.directory / "out", artifact(streams, metadata=metadata, displayName=f"Prod/Billing ({streams.name})"))
    streams.set(ShardCount=9)

    assert "  Orders.ShardCount" in cli.run("check", "Prod/Billing", "--app", "out").stdout


def test_a_stack_with_nothing_deployed_is_an_error_only_when_it_is_named(cli, streams):
    assemble(cli.directory / "out", artifact(streams))
    streams.stack.status = "ROLLBACK_COMPLETE"

    assert [cli.run("check", *names, "--app", "out").returncode for names in ([], [streams.name])] == [0, 2]


def test_missing_context_is_looked_up_by_the_projects_cdk(cli, streams):
    app = write_app(cli, artifact(streams), missing=[{"key": "vpc-provider:x"}])
    assert "vpc-provider:x" in cli.run("check", "--app", app).stderr
    assert cli.run("check", "--app", app, "--pre-deploy").returncode == 2

    assemble(cli.directory / "complete", artifact(streams))
    cdk = cli.directory / "node_modules/.bin/cdk"
    cdk.parent.mkdir(parents=True)
    cdk.write_text('#!/bin/sh\necho "$CACHE" > cdk.context.json\ncp complete/* "$6"\n')
    cdk.chmod(0o755)

    for cache, is_kept in [("{}", False), ('{"vpc-provider:x": 1}', True)]:
        result = cli.with_variables(CACHE=cache).run("check", "--app", app, "--pre-deploy")
        assert (result.returncode, "context lookups" in result.stderr) == (0, True)
        assert (cli.directory / "cdk.context.json").exists() == is_kept


def test_a_signal_ends_the_app_too(cli):
    app = 'sleep 300 & echo "$CDK_OUTDIR" > started.tmp; mv started.tmp started; wait'
    with cli.start("check", "--app", app) as process:
        wait_until((cli.directory / "started").exists, "the app")
        process.send_signal(signal.SIGTERM)
        # The pipes close only when everything that the app started has ended.
        process.communicate(timeout=30)

    assert (process.returncode, Path((cli.directory / "started").read_text().strip()).exists()) == (143, False)


@pytest.mark.parametrize(
    ("flag", "found", "baseline"),
    [
        ("--verbose", ["Orders.RetentionPeriodHours", "Orders.ShardCount"], True),
        ("--declared-only", ["Orders.ShardCount"], True),
        ("--undeclared-only", ["Orders.RetentionPeriodHours"], True),
        ("--show-all", ["Clicks.RetentionPeriodHours", "Orders.RetentionPeriodHours", "Orders.ShardCount"], None),
    ],
)
def test_a_scope_flag_picks_the_tiers(cli, streams, flag, found, baseline):
    streams.set("Clicks", RetentionPeriodHours=72)
    record(cli, streams)
    streams.set(ShardCount=9, RetentionPeriodHours=48)
    before = stored_files(cli)

    (report,) = reports(cli, "check", streams.name, flag)

    assert (labels(report, "declared", "undeclared"), report.get("baseline")) == (found, baseline)
    assert report["drifted"] == (2 if flag == "--verbose" else 1)
    assert stored_files(cli) == before


def test_show_all_lists_the_folded_values_too(cli, streams):
    assert "Orders.RetentionPeriodHours" in cli.run("check", streams.name, "--show-all").stdout
