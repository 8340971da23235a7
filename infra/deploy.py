"""Deploys driftfold to the AWS account of the current credentials, or updates it there."""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import sys
import time
import uuid
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import boto3
import yaml
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError

if TYPE_CHECKING:
    from mypy_boto3_cloudformation import CloudFormationClient
    from mypy_boto3_cloudformation.type_defs import ParameterTypeDef, StackTypeDef

T = TypeVar("T")

TEMPLATE = Path(__file__).resolve().with_name("template.yaml")
LAMBDA_DIR = TEMPLATE.parent.parent / "build" / "lambda"
LOCAL_CODE = re.compile(r"(?<=CodeUri: )\.\./build/lambda/(\S+)")
NO_CHANGES = ("didn't contain changes", "No updates are to be performed")
LONGEST_POLL_SECONDS = 5.0


class DeployError(Exception):
    """A failure whose message says what to do about it."""


class ArtifactBucket:
    """The bucket from which CloudFormation fetches the template and the functions' code."""

    def __init__(self, session: boto3.Session, name: str | None) -> None:
        self._s3 = session.client("s3")
        self._region = session.region_name
        # Bucket names are global and ours is predictable, so every call insists on the owner.
        self._owner = session.client("sts").get_caller_identity()["Account"]
        self.name = name or f"driftfold-artifacts-{self._owner}-{self._region}"

    def create_if_missing(self) -> None:
        try:
            self._s3.head_bucket(Bucket=self.name, ExpectedBucketOwner=self._owner)
        except ClientError as error:
            if error.response["Error"]["Code"] != "404":
                raise DeployError(
                    f"cannot use bucket {self.name} ({error.response['Error']['Message']}); "
                    "name one of your own with --artifact-bucket"
                ) from error
            self._create()

    def upload(self, path: Path) -> str:
        """Returns the URI. The key holds a digest, so a function is updated exactly when its code has changed."""
        body = path.read_bytes()
        key = f"{path.parent.name}/{hashlib.sha256(body).hexdigest()}.zip"
        self._s3.put_object(Bucket=self.name, Key=key, Body=body, ExpectedBucketOwner=self._owner)
        return f"s3://{self.name}/{key}"

    def upload_template(self, template: str) -> str:
        """Returns the URL. The template is too large to be sent in a call."""
        key = f"template/{hashlib.sha256(template.encode()).hexdigest()}.yaml"
        self._s3.put_object(Bucket=self.name, Key=key, Body=template.encode(), ExpectedBucketOwner=self._owner)
        return f"{self._s3.meta.endpoint_url}/{self.name}/{key}"

    def _create(self) -> None:
        progress(f"creating bucket {self.name}")
        if self._region == "us-east-1":  # S3 refuses this one region as a location constraint.
            self._s3.create_bucket(Bucket=self.name)
        else:
            self._s3.create_bucket(
                Bucket=self.name,
                CreateBucketConfiguration={"LocationConstraint": self._region},  # type: ignore[typeddict-item]
            )


def progress(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def poll(read: Callable[[], T], done: Callable[[T], bool]) -> T:
    pause = 0.1
    while not done(value := read()):
        time.sleep(pause)
        pause = min(pause * 1.5, LONGEST_POLL_SECONDS)
    return value


def parse_overrides(pairs: Sequence[str], known: Collection[str]) -> dict[str, str]:
    overrides = {}
    for pair in pairs:
        key, equals, value = pair.partition("=")
        if not equals:
            raise DeployError(f"`{pair}` is not KEY=VALUE; quote a value that has spaces")
        if key not in known:
            raise DeployError(f"the template has no parameter `{key}`; use one of {', '.join(known)}")
        overrides[key] = value
    return overrides


def find_zips(template: str, lambda_dir: Path) -> dict[str, Path]:
    zips = {name: lambda_dir / name for name in LOCAL_CODE.findall(template)}
    for path in zips.values():
        if not path.is_file():
            raise DeployError(f"{path} does not exist; `make deploy` builds the functions first")
    return zips


def find_stack(cloudformation: CloudFormationClient, name: str) -> StackTypeDef | None:
    """The stack to update, or None if there is one to create."""
    try:
        stack = cloudformation.describe_stacks(StackName=name)["Stacks"][0]
    except ClientError as error:
        if "does not exist" in error.response["Error"]["Message"]:
            return None
        raise
    status = stack["StackStatus"]
    if status == "REVIEW_IN_PROGRESS":  # All that a change set leaves if it is never executed.
        return None
    if status == "ROLLBACK_COMPLETE":
        raise DeployError(f"stack {name} failed to create and cannot be updated; delete it, then deploy again")
    if status.endswith("_IN_PROGRESS"):
        raise DeployError(f"stack {name} is {status}; deploy again when that has ended")
    return stack


def choose_parameters(
    known: Collection[str], overrides: Mapping[str, str], stack: StackTypeDef | None
) -> list[ParameterTypeDef]:
    """A parameter that is not overridden keeps its deployed value, rather than going back to its default."""
    deployed = {parameter["ParameterKey"] for parameter in stack.get("Parameters", [])} if stack else set()
    parameters: list[ParameterTypeDef] = []
    for key in known:
        if key in overrides:
            parameters.append({"ParameterKey": key, "ParameterValue": overrides[key]})
        elif key in deployed:
            parameters.append({"ParameterKey": key, "UsePreviousValue": True})
    return parameters


def prepare_change_set(
    cloudformation: CloudFormationClient, name: str, url: str, parameters: list[ParameterTypeDef], *, update: bool
) -> str | None:
    """The id of a change set that is ready to execute, or None if nothing would change."""
    change_set = cloudformation.create_change_set(
        StackName=name,
        ChangeSetName=f"deploy-{uuid.uuid4()}",
        ChangeSetType="UPDATE" if update else "CREATE",
        TemplateURL=url,
        Parameters=parameters,
        Capabilities=["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"],
    )["Id"]
    described = poll(
        lambda: cloudformation.describe_change_set(ChangeSetName=change_set),
        lambda answer: answer["Status"] not in ("CREATE_PENDING", "CREATE_IN_PROGRESS"),
    )
    if described["Status"] == "CREATE_COMPLETE":
        for change in described["Changes"]:
            resource = change["ResourceChange"]
            progress(f"  {resource['Action']:<7} {resource['LogicalResourceId']} ({resource['ResourceType']})")
        return change_set
    reason = described.get("StatusReason", described["Status"])
    if not any(text in reason for text in NO_CHANGES):
        raise DeployError(f"CloudFormation refused the change set: {reason}")
    cloudformation.delete_change_set(ChangeSetName=change_set)
    return None


def execute_change_set(cloudformation: CloudFormationClient, name: str, change_set: str) -> None:
    earlier_events = {event["EventId"] for event in cloudformation.describe_stack_events(StackName=name)["StackEvents"]}
    cloudformation.execute_change_set(ChangeSetName=change_set)

    def has_begun() -> bool:
        events = cloudformation.describe_stack_events(StackName=name)["StackEvents"]
        return any(event["EventId"] not in earlier_events for event in events)

    # Until its first event, the stack can still show the status that it had before.
    poll(has_begun, bool)
    status = poll(
        lambda: cloudformation.describe_stacks(StackName=name)["Stacks"][0]["StackStatus"],
        lambda status: not status.endswith("_IN_PROGRESS"),
    )
    if status not in ("CREATE_COMPLETE", "UPDATE_COMPLETE"):
        raise DeployError(f"stack {name} ended in {status}: {first_failure(cloudformation, name, earlier_events)}")


def first_failure(cloudformation: CloudFormationClient, name: str, earlier_events: Collection[str]) -> str:
    """The oldest failure of this deploy: later ones are mostly its consequences."""
    failure = "see the stack's events"
    for page in cloudformation.get_paginator("describe_stack_events").paginate(StackName=name):
        for event in page["StackEvents"]:  # Newest first.
            if event["EventId"] in earlier_events:
                return failure
            if event.get("ResourceStatus", "").endswith("_FAILED"):
                failure = f"{event['LogicalResourceId']}: {event.get('ResourceStatusReason', 'no reason given')}"
    return failure


def deploy(arguments: argparse.Namespace) -> dict[str, str]:
    """Returns the stack's outputs. Whatever can be checked locally is checked before the first call to AWS."""
    template = TEMPLATE.read_text(encoding="utf-8")
    known = list(yaml.load(template, yaml.BaseLoader)["Parameters"])
    overrides = parse_overrides(arguments.parameters, known)
    zips = find_zips(template, arguments.lambda_dir)
    session = boto3.Session(region_name=arguments.region)
    if not session.region_name:
        raise DeployError("no region is set; pass --region or set AWS_REGION")

    name = arguments.stack_name
    cloudformation = session.client("cloudformation")
    stack = find_stack(cloudformation, name)
    bucket = ArtifactBucket(session, arguments.artifact_bucket)
    bucket.create_if_missing()
    progress(f"uploading {len(zips)} functions to {bucket.name}")
    url = bucket.upload_template(LOCAL_CODE.sub(lambda match: bucket.upload(zips[match[1]]), template))

    progress(f"{'updating' if stack else 'creating'} stack {name} in {session.region_name}")
    parameters = choose_parameters(known, overrides, stack)
    if change_set := prepare_change_set(cloudformation, name, url, parameters, update=stack is not None):
        execute_change_set(cloudformation, name, change_set)
    else:
        progress("nothing to change")
    outputs = cloudformation.describe_stacks(StackName=name)["Stacks"][0].get("Outputs", [])
    return {output["OutputKey"]: output["OutputValue"] for output in outputs}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parameters", nargs="*", metavar="KEY=VALUE", help="a template parameter to set")
    parser.add_argument("--stack-name", default="driftfold", help="default: %(default)s")
    # boto3 knows only AWS_DEFAULT_REGION, while the AWS CLI and driftfold prefer AWS_REGION.
    parser.add_argument("--region", default=os.environ.get("AWS_REGION"), help="default: as for the AWS CLI")
    parser.add_argument("--artifact-bucket", help="for the zips; default: driftfold-artifacts-ACCOUNT-REGION")
    parser.add_argument("--lambda-dir", type=Path, default=LAMBDA_DIR, help="holds FUNCTION/bootstrap.zip")
    return parser.parse_intermixed_args()


def main() -> int:
    try:
        outputs = deploy(parse_arguments())
    except NoCredentialsError:
        progress("error: no AWS credentials were found; set AWS_PROFILE, or run `aws configure`")
        return 2
    except (DeployError, BotoCoreError, ClientError) as error:
        progress(f"error: {error}")
        return 2
    except KeyboardInterrupt:
        progress("interrupted; a change that CloudFormation has begun carries on")
        return 130
    for key, value in outputs.items():
        print(f"{key}={value}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
