"""The CLI as a person or a script meets it: output, exit codes, signals and errors."""

import hashlib
import json
import re
import signal

import pytest

from demo import shop as sample
from sandbox import ACCOUNT, REGION, Fault, wait_until
from sandbox.deployment import document_key
from support import (
    CHANGED_SETTING,
    CORRUPT_ON_LINE_3,
    FROM_A_NEWER_VERSION,
    THREE_CHANGES,
    check_json,
    drift,
    only_error,
    put,
    record,
)

COLOUR = re.compile(r"\x1b\[(?:\d+;)*(?:3[0-8]|9[0-7])(?:;\d+)*m")
LINE_3 = re.compile(r"line 3\b|\.(json|yaml):3\b")


def verdict(result):
    (line,) = [line for line in result.stdout.splitlines() if line.startswith("result:")]
    return line


def shown_on_terminal(cli, stack):
    with cli.on_terminal("check", stack.name, "--no-prompt") as terminal:
        assert terminal.wait() == 0
        return terminal.output


def test_an_untouched_stack_is_clean_and_a_check_writes_nothing(cli, shop):
    result = cli.run("check", shop.name, "--fail", "--strict")

    assert result.returncode == 0, result.stdout + result.stderr
    assert verdict(result).startswith("result: CLEAN")
    assert list(cli.directory.iterdir()) == []


def test_a_local_baseline_confirms_the_three_changes(cli, shop):
    record(cli, shop)
    assert (cli.directory / ".driftfold" / document_key("baselines", shop.name)).is_file()
    for change in sample.CHANGES:
        change(shop)

    report = check_json(cli, shop)
    text = cli.run("check", shop.name).stdout

    assert (report["stack"], report["drifted"], report["baseline"]) == (f"{shop.name} ({REGION})", 3, True)
    assert drift(report) == THREE_CHANGES
    for expected in ("OrderQueue.VisibilityTimeout", "WorkerRole.Policies", "BacklogAlarm"):
        assert expected in text


def test_potential_drift_does_not_fail_and_recording_accepts_it(cli, shop):
    sample.add_inline_policy(shop)

    report = check_json(cli, shop, "--fail")
    assert (report["drifted"], drift(report)) == (0, [("undeclared", "WorkerRole", "Policies")])

    record(cli, shop)
    assert drift(check_json(cli, shop)) == []


def test_verbose_lists_what_was_folded(cli, shop):
    assert "MessageRetentionPeriod" not in cli.run("check", shop.name).stdout
    assert "MessageRetentionPeriod" in cli.run("check", shop.name, "--verbose").stdout


def test_a_store_can_be_a_prefix_of_a_bucket(driftfold, cli, can_stack):
    stack, store = can_stack(), f"{driftfold.store}/team"

    record(cli, stack, "--store", store)

    assert driftfold.read(f"team/{document_key('baselines', stack.name)}")
    assert check_json(cli, stack, "--store", store)["baseline"] is True
    assert check_json(cli, stack, "--store", driftfold.store)["baseline"] is False


def test_a_glob_picks_stacks_and_no_name_means_all(cli, can_stack):
    region = "eu-west-1"
    api, web, jobs = (can_stack(prefix, region=region) for prefix in ("prod-api", "prod-web", "dev-jobs"))

    def checked(*names):
        reports = json.loads(cli.run("check", *names, "--region", region, "--json").stdout)
        return sorted(report["stack"] for report in reports)

    assert checked("prod-*") == [f"{stack.name} ({region})" for stack in (api, web)]
    assert checked() == [f"{stack.name} ({region})" for stack in (jobs, api, web)]


@pytest.mark.parametrize(("flags", "code"), [((), 0), (("--strict",), 0), (("--fail",), 1), (("--fail", "--json"), 1)])
def test_drift_fails_only_with_fail(cli, can_stack, flags, code):
    result = cli.run("check", can_stack(drifted=True).name, *flags)

    assert result.returncode == code, result.stderr
    assert "Setting000" in result.stdout


@pytest.mark.parametrize(("flags", "code"), [((), 0), (("--fail",), 0), (("--strict",), 1)])
def test_a_skipped_resource_fails_only_with_strict(sandbox, cli, can_stack, flags, code):
    with sandbox.faults.inject(Fault("cloudcontrol", containing="/000", error="AccessDeniedException")):
        result = cli.run("check", can_stack(size=2).name, *flags)

    assert result.returncode == code, result.stderr
    assert "skipped" in result.stdout


def test_one_failing_stack_does_not_hide_the_others(sandbox, cli, can_stack):
    denied, drifted = can_stack("a"), can_stack("b", drifted=True)

    with sandbox.faults.inject(
        Fault(operation="GetTemplate", containing=denied.name, error="AccessDenied", status=403)
    ):
        result = cli.run("check", denied.name, drifted.name, "--json", "--fail")

    assert result.returncode == 2
    first, second = json.loads(result.stdout)
    assert (first["stack"], first["drifted"], first["findings"]) == (f"{denied.name} ({REGION})", 0, [])
    assert first["error"]
    assert drift(second) == CHANGED_SETTING


@pytest.mark.parametrize(
    "command", [("check", "--fail"), ("record", "-y"), ("ignore", "-y"), ("revert", "-y")], ids=str
)
@pytest.mark.parametrize(("number", "code"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)], ids=["SIGINT", "SIGTERM"])
def test_a_signal_ends_a_run_at_once_with_nothing_written(sandbox, cli, can_stack, command, number, code):
    with (
        sandbox.faults.inject(Fault("cloudcontrol", delay=300)) as held,
        cli.start(*command, can_stack().name) as process,
    ):
        wait_until(lambda: held.hits, "the first read")
        process.send_signal(number)

        assert process.wait(timeout=5) == code
    assert [path for path in cli.directory.rglob("*") if path.is_file()] == []


def test_a_terminal_gets_progress_and_colour(sandbox, cli, can_stack):
    with sandbox.faults.inject(Fault("cloudcontrol", delay=0.5)):
        shown = shown_on_terminal(cli, can_stack(drifted=True))

    assert re.search(r"\x1b\[[012]?K", shown), "no line was drawn and then erased"
    assert COLOUR.search(shown)


def test_no_color_is_honoured_on_a_terminal(sandbox, cli, can_stack):
    with sandbox.faults.inject(Fault("cloudcontrol", delay=0.5)):
        shown = shown_on_terminal(cli.with_variables(NO_COLOR="1"), can_stack(drifted=True))

    assert "Setting000.Value" in shown
    assert not COLOUR.search(shown)


def test_a_pipe_gets_neither_progress_nor_colour(sandbox, cli, can_stack):
    with sandbox.faults.inject(Fault("cloudcontrol", delay=0.5)):
        result = cli.with_variables(TERM="xterm-256color").run("check", can_stack(drifted=True).name)

    assert "Setting000.Value" in result.stdout
    assert "\x1b" not in result.stdout + result.stderr


def test_missing_credentials_are_one_line(cli):
    anonymous = cli.with_variables(AWS_ACCESS_KEY_ID=None, AWS_SECRET_ACCESS_KEY=None)

    assert "credentials" in only_error(anonymous.run("check", "shop"))


def test_a_missing_region_is_one_line(cli):
    nowhere = cli.with_variables(AWS_REGION=None, AWS_DEFAULT_REGION=None)

    assert "--region" in only_error(nowhere.run("check", "shop"))


def test_json_is_still_an_array_when_no_stack_was_reached(cli):
    result = cli.with_variables(AWS_REGION=None, AWS_DEFAULT_REGION=None).run("check", "--json")

    assert (result.returncode, json.loads(result.stdout)) == (2, [])


def test_an_unknown_stack_is_one_line(cli):
    assert "no-such-stack" in only_error(cli.run("check", "no-such-stack"))


def test_a_mistyped_flag_is_not_taken_for_a_stack(sandbox, cli):
    assert cli.run("check", "--fial").returncode == 2
    assert sandbox.calls.find() == []


@pytest.mark.parametrize("verb", ["record", "ignore"])
def test_nothing_is_accepted_without_yes(cli, shop, verb):
    sample.add_inline_policy(shop)

    assert "--yes" in only_error(cli.run(verb, shop.name))
    assert list(cli.directory.iterdir()) == []


@pytest.mark.parametrize("command", [("check",), ("record", "--yes")], ids=["check", "record"])
def test_a_corrupt_baseline_is_named_with_its_line_and_left_untouched(cli, can_stack, command):
    stack = can_stack()
    path = put(cli, document_key("baselines", stack.name), CORRUPT_ON_LINE_3)

    error = only_error(cli.run(*command, stack.name))

    assert path.name in error
    assert LINE_3.search(error)
    assert path.read_bytes() == CORRUPT_ON_LINE_3


@pytest.mark.parametrize("command", [("check",), ("record", "--yes")], ids=["check", "record"])
def test_a_baseline_of_a_newer_version_is_refused_and_left_untouched(cli, can_stack, command):
    stack = can_stack()
    path = put(cli, document_key("baselines", stack.name), FROM_A_NEWER_VERSION)

    error = only_error(cli.run(*command, stack.name))

    assert path.name in error
    assert re.search(r"\b999\b", error)
    assert path.read_bytes() == FROM_A_NEWER_VERSION


def test_a_corrupt_ignore_file_is_named_with_its_line_and_left_untouched(cli, can_stack):
    content = b"ignore:\n  - path: Orders.Tags\n  - path: not: YAML\n"
    path = put(cli, "ignore.yaml", content)

    error = only_error(cli.run("check", can_stack().name))

    assert "ignore.yaml" in error
    assert LINE_3.search(error)
    assert path.read_bytes() == content


def test_a_profile_from_aws_login_is_used(sandbox, cli, streams):
    session = f"arn:aws:iam::{ACCOUNT}:user/dana"
    keys = {"accessKeyId": ACCOUNT, "secretAccessKey": "sandbox", "sessionToken": "from-login", "accountId": ACCOUNT}
    token = {"accessToken": keys | {"expiresAt": "2099-01-01T00:00:00Z"}, "tokenType": "aws_sigv4"}
    token |= dict.fromkeys(("refreshToken", "idToken", "clientId", "dpopKey"), "unused")
    (cli.directory / f"{hashlib.sha256(session.encode()).hexdigest()}.json").write_text(json.dumps(token))
    (cli.directory / "config").write_text(f"[profile console]\nlogin_session = {session}\n")
    cli = cli.with_variables(
        AWS_ACCESS_KEY_ID=None,
        AWS_SECRET_ACCESS_KEY=None,
        AWS_CONFIG_FILE=str(cli.directory / "config"),
        AWS_LOGIN_CACHE_DIRECTORY=str(cli.directory),
    )

    result = cli.run("check", streams.name, "--profile", "console")

    assert result.returncode == 0, result.stderr
    assert {call.request.headers["x-amz-security-token"] for call in sandbox.calls.find()} == {"from-login"}
