"""Deploys driftfold and a sample stack into the sandbox, makes the stack drift, and shows what driftfold says."""

import os
import sys
import textwrap
import time
from pathlib import Path

from demo import ecs, shop, terraform
from sandbox import Sandbox, SandboxError, Write, start_sandbox
from sandbox.artifacts import REPOSITORY
from sandbox.cli import Cli
from sandbox.deployment import Deployment
from sandbox.signals import Interrupted, raise_on_stop_signals
from sandbox.slack import Slack, start_slack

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


def show_posts(driftfold: Deployment, slack: Slack) -> None:
    driftfold.wait_for_checks()
    driftfold.wait_for_slack()
    posts = slack.take()
    if not posts:
        raise SandboxError("nothing was posted to Slack")
    for post in posts:
        show("\n" + textwrap.indent(post.text, "│ ", lambda _: True))


def demonstrate(sandbox: Sandbox, slack: Slack, page: Path) -> None:
    step("1. Deploy driftfold from infra/template.yaml, with a Slack webhook. Its first sweep finds no stack yet")
    secret = sandbox.aws.untyped("secretsmanager").create_secret(Name="slack", SecretString=slack.url("alerts"))
    driftfold = Deployment.deploy(sandbox, SlackSecretArn=secret["ARN"], DebounceSeconds="1", TrailLagSeconds="1")
    driftfold.run_sweep()
    show(f"DRIFTFOLD_STORE={driftfold.store}")
    show_posts(driftfold, slack)
    cli = Cli(sandbox.environment(), sandbox.home).with_variables(
        DRIFTFOLD_STORE=driftfold.store, CLICOLOR_FORCE="1" if COLOUR else None
    )

    step("2. Deploy tests/demo/shop.yaml, with a nested stack. The end of each deploy makes a baseline")
    stack = shop.deploy_with_billing(sandbox.aws)
    for deployed in (stack, shop.billing(stack)):
        sandbox.events.stack_status_changed(deployed.id, "CREATE_COMPLETE")
    driftfold.wait_for_checks()
    show_command(cli, "check", stack.name)

    step("3. Someone changes a role in the console. CloudTrail tells driftfold, and Slack gets")
    show(shop.add_inline_policy(stack))
    sandbox.events.called(Write("iam:PutRolePolicy", {"roleName": stack.physical_id("WorkerRole")}, by="Admin/console"))
    show_posts(driftfold, slack)

    step("4. Four more changes, whose events are lost. The sweep finds them, and Slack gets only what is new")
    for change in shop.CHANGES + shop.CHANGES_BESIDE_THE_TEMPLATE:
        if change is not shop.add_inline_policy:
            show(change(stack))
    driftfold.run_sweep()
    show_posts(driftfold, slack)

    step("5. Ask the CLI the same question")
    show_command(cli, "check", stack.name)

    step("6. Revert. Two findings remain: the deleted alarm needs a deploy, and the subscription is another account's")
    show_command(cli, "revert", stack.name, "--yes", exit_code=1)

    step("7. The next sweep resolves the rest, and the history has it all")
    driftfold.run_sweep()
    show_command(cli, "history", stack.name)

    step("8. Another team uses Terraform. Upload its state, and see what has happened to its queues since")
    show("\n".join(terraform.apply_and_change(sandbox.aws, cli.directory / "terraform.tfstate")))
    show_command(cli, "terraform", "upload", "terraform.tfstate", "--label", "mail")
    show_command(cli, "terraform", "status", "--type", "aws_sqs_queue")

    step("9. Adopt the queue that was made by hand")
    show_command(cli, "terraform", "import-blocks", "--stored", "--all", "--type", "aws_sqs_queue")

    step("10. An ECS service has drifted. Whose code is it?")
    sandbox.answers.add_empty("application-autoscaling")
    show("\n".join(ecs.make_cluster(sandbox.aws, "prod")))
    show_command(cli, "iac", "--cluster", "prod", "--service", "api")

    step("11. All of it on one page")
    driftfold.run_survey()
    show_command(cli, "report", "-o", str(page))


def main() -> int:
    raise_on_stop_signals()
    started = time.monotonic()
    page = Path(os.environ.get("DRIFTFOLD_DEMO_PAGE") or REPOSITORY / "build/demo.html")
    try:
        with start_sandbox() as sandbox, start_slack() as slack:
            print(f"AWS is emulated at {sandbox.endpoint}, and Slack beside it. No account is used.")
            demonstrate(sandbox, slack, page)
    except SandboxError as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except Interrupted as interruption:
        print("\nInterrupted. The sandbox is removed.", file=sys.stderr)
        return interruption.exit_code
    print(f"\nDone in {time.monotonic() - started:.0f} s. The sandbox is removed, and the page is {page}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
