"""Deploys driftfold and a small stack to a scratch AWS account, tries it there, and removes both."""

import argparse
import os
import sys
import uuid
from pathlib import Path

from boto3 import Session
from botocore.exceptions import BotoCoreError, ClientError

from live.cleanup import remove_everything
from live.trial import STEPS, Trial
from live.waiting import TrialError
from sandbox.signals import Interrupted, raise_on_stop_signals


def is_confirmed(trial: Trial) -> bool:
    account = trial.identity["Account"]
    print(f"This makes the stacks {trial.workload} and {trial.service} in {trial.session.region_name}")
    print(f"of account {account}, changes the first by hand, and then removes both. Use a scratch account.")
    print("Type the account's id to go on: ", end="", flush=True)
    return sys.stdin.readline().strip() == account


def run(trial: Trial) -> int:
    trial.output.mkdir(parents=True, exist_ok=True)
    code = 0
    try:
        for step in STEPS:
            print(step.__name__.replace("_", " "), flush=True)
            step(trial)
    except (TrialError, BotoCoreError, ClientError) as error:
        print(f"failed: {error}", file=sys.stderr)
        code = 1
    except Interrupted as interruption:
        code = interruption.exit_code
    finally:
        print("remove everything", flush=True)
        problems = remove_everything(trial.session, trial.workload, trial.service, trial.artifact_bucket)
    for problem in problems:
        print(f"error: remove this by hand: {problem}", file=sys.stderr)
    print(f"{'failed' if code else 'passed'}; the masked snapshots are in {trial.output}")
    return 2 if problems else code


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m live", description=__doc__)
    parser.add_argument("--region", default=os.environ.get("AWS_REGION"), help="default: as for the AWS CLI")
    parser.add_argument("--output", type=Path, default=Path("build/live"), help="for the snapshots")
    arguments = parser.parse_args()
    session = Session(region_name=arguments.region)
    if not session.region_name:
        print("error: no region is set; pass --region or set AWS_REGION", file=sys.stderr)
        return 2
    try:
        trial = Trial(session, f"driftfold-live-{uuid.uuid4().hex[:8]}", arguments.output.resolve())
    except (BotoCoreError, ClientError) as error:
        print(f"error: cannot tell which account this is: {error}; set AWS_PROFILE", file=sys.stderr)
        return 2
    if not is_confirmed(trial):
        print("error: that is not the account's id, so nothing was made", file=sys.stderr)
        return 2
    raise_on_stop_signals()
    return run(trial)


if __name__ == "__main__":
    sys.exit(main())
