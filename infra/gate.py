"""The script of the GitHub Action: runs the gate, and keeps one comment on the pull request up to date."""

import hashlib
import itertools
import json
import os
import shlex
import subprocess
import sys
import uuid
from pathlib import Path
from typing import Any
from urllib.request import Request, urlopen

PAGE_SIZE = 100
NOT_JUDGED = "## driftfold: this deploy could not be judged\n\nThe job's log says why.\n"


def setting(name: str) -> str:
    return os.environ.get(f"INPUT_{name}", "").strip()


def run_gate() -> tuple[int, str]:
    """Returns the exit code and the report."""
    command = [setting("DRIFTFOLD"), "check", "--pre-deploy", "--format=markdown", f"--fail-on={setting('FAIL_ON')}"]
    options = {"--template": setting("TEMPLATE"), "--change-set": setting("CHANGE_SET")}
    command += [f"{option}={value}" for option, value in options.items() if value]
    command += [*shlex.split(setting("ARGUMENTS")), "--", *setting("STACK").split()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, check=False)
    # The runner would obey a line of an account's text that looks like one of its commands.
    pause = uuid.uuid4().hex
    print(f"::stop-commands::{pause}\n{done.stdout}{done.stderr}\n::{pause}::")
    return done.returncode, done.stdout or NOT_JUDGED


def call_github(method: str, path: str, body: object = None) -> Any:  # noqa: ANN401
    url = f"{os.environ['GITHUB_API_URL']}/repos/{os.environ['GITHUB_REPOSITORY']}/{path}"
    headers = {"Authorization": f"Bearer {setting('TOKEN')}", "Content-Type": "application/json"}
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(url, data, headers, method=method), timeout=30) as response:
        return json.load(response)


def own_comment(number: int, marker: str) -> int | None:
    """A person's comment may quote the marker."""
    for page in itertools.count(1):
        comments = call_github("GET", f"issues/{number}/comments?per_page={PAGE_SIZE}&page={page}")
        for comment in comments:
            if comment["body"].startswith(marker) and comment["user"]["type"] == "Bot":
                return int(comment["id"])
        if len(comments) < PAGE_SIZE:
            break
    return None


def keep_comment(number: int, report: str) -> None:
    """Each gate of a workflow has a comment of its own."""
    gate = [
        os.environ.get("GITHUB_JOB"),
        os.environ.get("AWS_REGION"),
        *map(setting, ("STACK", "TEMPLATE", "ARGUMENTS")),
    ]
    marker = f"<!-- driftfold {hashlib.sha256(json.dumps(gate).encode()).hexdigest()[:12]} -->"
    body = {"body": f"{marker}\n{report}"}
    if comment := own_comment(number, marker):
        call_github("PATCH", f"issues/comments/{comment}", body)
    else:
        call_github("POST", f"issues/{number}/comments", body)


def main() -> int:
    try:
        exit_code, report = run_gate()
    except (OSError, ValueError) as error:
        print(f"::error::cannot run driftfold ({error}); check the inputs `driftfold` and `arguments`")
        return 2
    with Path(os.environ["GITHUB_STEP_SUMMARY"]).open("a", encoding="utf-8") as summary:
        summary.write(report)
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_text(encoding="utf-8"))
    if "pull_request" in event:
        try:
            keep_comment(event["pull_request"]["number"], report)
        except OSError as error:
            print(f"::warning::cannot comment ({error}); give the job `pull-requests: write`")
    return exit_code


if __name__ == "__main__":
    sys.exit(main())
