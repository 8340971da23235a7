"""Deploys driftfold and a sample stack into the sandbox, makes the stack drift, and shows what driftfold says."""

import json
import os
import sys
import textwrap
import time

from demo import shop
from sandbox import Sandbox, SandboxError, start_sandbox
from sandbox.cli import Cli
from sandbox.deployment import Deployment
from sandbox.queues import Subscriber
from sandbox.signals import Interrupted, raise_on_stop_signals

COLOUR = sys.stdout.isatty() and not os.environ.get("NO_COLOR")


def step(title: str) -> None:
    print(f"\n\x1b[1m{title}\x1b[0m" if COLOUR else f"\n{title}", flush=True)


def show(text: str) -> None:
    print(textwrap.indent(text.rstrip(), "   "), flush=True)


def show_command(cli: Cli, *arguments: str, exit_code: int = 0) -> None:
    show(f"$ driftfold {' '.join(arguments)}")
    result = cli.run(*arguments)
    show(result.stderr + result.stdout)
    if result.returncode != exit_code:
        raise SandboxError(f"driftfold exited with {result.returncode}")


def demonstrate(sandbox: Sandbox) -> None:
    step("1. Deploy driftfold from infra/template.yaml, and subscribe a queue to its topic")
    driftfold = Deployment.deploy(sandbox)
    subscriber = Subscriber(sandbox.aws, driftfold.topic_arn)
    show(f"topic: {driftfold.topic_arn}\nDRIFTFOLD_STORE={driftfold.store}")
    cli = Cli(sandbox.environment(), sandbox.home).with_variables(
        DRIFTFOLD_STORE=driftfold.store, CLICOLOR_FORCE="1" if COLOUR else None
    )

    step("2. Deploy a sample stack from tests/demo/shop.yaml, with a nested one. Untouched, they report nothing")
    stack = shop.deploy_with_billing(sandbox.aws)
    show_command(cli, "check", stack.name)

    step("3. Record a baseline")
    show_command(cli, "record", stack.name, "--yes")

    step("4. Make five changes behind CloudFormation's back")
    for change in shop.CHANGES + shop.CHANGES_BESIDE_THE_TEMPLATE:
        show(change(stack))

    step("5. Fire the schedule. The sweep queues both stacks, check-stack compares them, and the subscriber receives")
    sweep = driftfold.fire_schedule()
    if sweep.failed:
        raise SandboxError(f"the sweep failed: {sweep.answer}")
    driftfold.wait_for_checks()
    notifications = subscriber.take()
    if not notifications:
        raise SandboxError("the sweep published nothing")
    for notification in notifications:
        show(f"Subject: {notification.subject}\n{json.dumps(notification.message, indent=2)}")

    step("6. Ask the CLI the same question")
    show_command(cli, "check", stack.name)

    step("7. Revert. Only CloudFormation can make the deleted alarm again, so it remains")
    show_command(cli, "revert", stack.name, "--yes", exit_code=1)


def main() -> int:
    raise_on_stop_signals()
    started = time.monotonic()
    try:
        with start_sandbox() as sandbox:
            print(f"AWS is emulated at {sandbox.endpoint}. No account is used.")
            demonstrate(sandbox)
    except SandboxError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except Interrupted as interruption:
        print("\nInterrupted. The sandbox is removed.", file=sys.stderr)
        return interruption.exit_code
    print(f"\nDone in {time.monotonic() - started:.0f} s. The sandbox is removed.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
