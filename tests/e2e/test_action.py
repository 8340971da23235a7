"""The GitHub Action's script, against a stand-in for GitHub's comments."""

import json
import re
import subprocess
import sys

import pytest
import yaml

from sandbox import Response
from sandbox.artifacts import REPOSITORY, cli_binary
from sandbox.server import Server

HOSTILE = "```\n@everyone [x](https://evil.example)\n::error::forged"


class GitHub:
    def __init__(self, endpoint):
        self.endpoint = endpoint
        self.comments = [{"id": number, "body": "LGTM", "user": {"type": "User"}} for number in range(1, 121)]

    def answer(self, request):
        if request.headers["authorization"] != "Bearer token":
            return Response(403)
        if request.method == "GET":
            start = 100 * (int(request.target.rpartition("=")[2]) - 1)
            return Response.json(self.comments[start : start + 100])
        body = json.loads(request.body)["body"]
        if len(body) > 65_536:
            return Response(422)
        if request.method == "POST" and request.target == "/repos/acme/shop/issues/7/comments":
            self.comments.append({"id": len(self.comments) + 1, "user": {"type": "Bot"}})
            request_id = len(self.comments)
        else:
            request_id = int(request.target.removeprefix("/repos/acme/shop/issues/comments/"))
        self.comments[request_id - 1]["body"] = body
        return Response.json(self.comments[request_id - 1])


@pytest.fixture
def github():
    with Server() as server:
        github = GitHub(server.endpoint)
        with server.serving(github.answer):
            yield github


@pytest.fixture
def gate(cli, github, streams):
    """Runs the script with the environment that action.yml gives it."""
    action = yaml.safe_load((REPOSITORY / "action.yml").read_text())
    (cli.directory / "event.json").write_text('{"pull_request": {"number": 7}}')
    runner = {
        "API_URL": github.endpoint,
        "REPOSITORY": "acme/shop",
        "EVENT_PATH": "event.json",
        "STEP_SUMMARY": "summary.md",
    }

    def run(properties, **given):
        template = {
            "Resources": streams.stack.template["Resources"]
            | {"Orders": {"Type": "AWS::Kinesis::Stream", "Properties": properties}}
        }
        (cli.directory / "next.json").write_text(json.dumps(template))
        inputs = {name: it.get("default", "") for name, it in action["inputs"].items()}
        inputs |= {
            "stack": streams.name,
            "template": "next.json",
            "driftfold": str(cli_binary()),
            "token": "token",
        } | given
        step = {
            name: inputs[re.search(r"inputs\.([\w-]+)", it)[1]]
            for name, it in action["runs"]["steps"][1]["env"].items()
        }
        environment = dict(cli.environment) | step | {f"GITHUB_{name}": value for name, value in runner.items()}
        command = [sys.executable, REPOSITORY / "infra/gate.py"]
        return subprocess.run(command, cwd=cli.directory, env=environment, capture_output=True, text=True, check=False)

    return run


def test_one_comment_is_kept_up_to_date_and_values_stay_text(cli, github, streams, gate):
    streams.set(ShardCount=9, Tags=[{"Key": "note", "Value": HOSTILE}])

    blocked = gate({"ShardCount": 3})

    (comment,) = github.comments[120:]
    assert (blocked.returncode, "would undo 1 change(s)" in comment["body"], "@everyone" in comment["body"]) == (
        1,
        True,
        True,
    )
    assert "@everyone" not in re.sub(r"(?ms)^(`{3,})diff$.*?^\1$", "", comment["body"])
    assert blocked.stdout.startswith("::stop-commands::")
    github.comments[0]["body"] = comment["body"]

    assert gate({"ShardCount": 9}).returncode == 0

    assert ["undoes no change" in it["body"] for it in (github.comments[0], *github.comments[120:])] == [False, True]
    assert "would undo" in (cli.directory / "summary.md").read_text()


def test_the_verdict_stands_when_the_comment_is_refused_and_an_error_does_not_pass(github, streams, gate):
    streams.set(ShardCount=9)

    refused, broken = gate({"ShardCount": 3}, token="read-only"), gate({}, template="missing.json")

    assert (refused.returncode, "pull-requests: write" in refused.stdout) == (1, True)
    assert (broken.returncode, "could not be judged" in github.comments[-1]["body"]) == (2, True)
