"""How time and memory grow with the size of each input, and how soon one beyond its limit is refused."""

import json
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from bench.measure import Measured, measure
from sandbox import ACCOUNT, REGION, SandboxError, start_sandbox
from sandbox.cli import Cli
from sandbox.models import Json
from sandbox.terraform.states import state_of

QUEUE = "AWS::SQS::Queue"
CHECK = ["check", "--snapshot", "snapshot.json", "--json"]
Writer = Callable[[Path, int], list[str]]


def _snapshot(folder: Path, template: object, reads: dict[str, Json]) -> list[str]:
    stack = {"name": "large", "id": "", "account": ACCOUNT, "region": REGION}
    resources = {name: {"physicalId": name, "live": live} for name, live in reads.items()}
    snapshot = {"snapshotVersion": 1, "stack": stack, "template": template, "resources": resources}
    (folder / "snapshot.json").write_text(json.dumps(snapshot))
    return CHECK


def _resources(folder: Path, count: int) -> list[str]:
    lines = (
        f"  Q{n}: {{Type: '{QUEUE}', Properties: {{QueueName: !Sub '${{AWS::StackName}}-{n}'}}}}\n"
        for n in range(count)
    )
    reads = {f"Q{n}": {"QueueName": f"large-{n}", "DelaySeconds": n % 2} for n in range(count)}
    return _snapshot(folder, "Resources:\n" + "".join(lines), reads)


def _statements(folder: Path, count: int) -> list[str]:
    statements = [{"Effect": "Allow", "Action": f"s3:Get{n}", "Resource": f"arn:aws:s3:::b{n}"} for n in range(count)]
    declared, live = ({"PolicyDocument": {"Statement": each}} for each in (statements, statements[:0:-1]))
    return _snapshot(
        folder, {"Resources": {"P": {"Type": "AWS::IAM::ManagedPolicy", "Properties": declared}}}, {"P": live}
    )


def _tags(folder: Path, count: int) -> list[str]:
    declared, live = ({"Tags": [{"Key": f"k{n}", "Value": f"{n % each}"} for n in range(count)]} for each in (2, 4))
    return _snapshot(folder, {"Resources": {"Q": {"Type": QUEUE, "Properties": declared}}}, {"Q": live})


def _ignore_rules(folder: Path, count: int) -> list[str]:
    (folder / ".driftfold/ignore.yaml").write_text(
        "ignore:\n" + "".join(f"  - path: Other{n}.*\n" for n in range(count))
    )
    return _resources(folder, 100)


def _fold_rules(folder: Path, count: int) -> list[str]:
    rules = (f'"Tags[k{n}].Value" = {{ default = "{n}" }}\n' for n in range(count))
    (folder / ".driftfold/rules/sqs.toml").write_text(f'["{QUEUE}".properties]\n' + "".join(rules))
    return _resources(folder, 100)


def _state(folder: Path, count: int) -> list[str]:
    queues = (("aws_sqs_queue", {"id": f"q{n}", "name": f"q{n}", "tags": {"team": "x" * 500}}) for n in range(count))
    (folder / "state.json").write_text(json.dumps(state_of(*queues)))
    return ["terraform", "upload", "state.json", "--label", "large"]


# The smaller size, and one that is beyond the limit.
INPUTS: dict[str, tuple[Writer, int, int | None]] = {
    "resources of a YAML template": (_resources, 2000, 130_000),
    "statements of one policy": (_statements, 2000, None),
    "tags of one resource": (_tags, 2000, None),
    "ignore rules": (_ignore_rules, 2000, 500_000),
    "fold rules": (_fold_rules, 1000, 100_000),
    "resources of a state": (_state, 5000, 220_000),
}


def _run(cli: Cli, writer: Writer, count: int, exit_code: int) -> Measured:
    folder = cli.directory / f"{writer.__name__}-{count}"
    (folder / ".driftfold/rules").mkdir(parents=True)
    run = measure(replace(cli, directory=folder), *writer(folder, count))
    if run.exit_code != exit_code:
        raise SandboxError(f"{count} gave exit code {run.exit_code}:\n{run.stderr[:1000]}")
    return run


def run() -> None:
    with start_sandbox() as sandbox:
        cli = Cli(sandbox.environment(), sandbox.home)
        for name, (writer, size, too_many) in INPUTS.items():
            small, large = (_run(cli, writer, count, 0) for count in (size, 10 * size))
            time, memory = large.seconds / small.seconds, large.mebibytes / small.mebibytes
            growth = f"{time:.1f} times the time, {memory:.1f} the memory"
            refusal = f"; {too_many} refused in {_run(cli, writer, too_many, 2).seconds:.2f} s" if too_many else ""
            print(f"{name}: {10 * size} take {large}, against {size}: {growth}{refusal}", flush=True)
