"""Removes what a run made, however far it got."""

from collections.abc import Callable
from functools import partial

from boto3 import Session
from botocore.exceptions import BotoCoreError, ClientError

from live.waiting import TrialError, wait_for


def remove_everything(session: Session, workload: str, service: str, artifact_bucket: str) -> list[str]:
    """Returns what could not be removed. One failure does not stop the rest."""
    problems: list[str] = []

    def attempt(what: str, step: Callable[[], object]) -> None:
        try:
            step()
        except (BotoCoreError, ClientError, TrialError) as error:
            problems.append(f"{what}: {error}")

    # CloudFormation retains these when their stack is deleted or rolled back.
    retained: dict[str, str] = {}
    attempt(f"the resources of {service}", lambda: retained.update(physical_ids(session, service)))
    attempt("the inline policy", partial(_delete_inline_policies, session, workload))
    for stack in (workload, service):
        attempt(f"stack {stack}", partial(_delete_stack, session, stack))
    if secret := retained.get("MaskKey"):
        secrets = session.client("secretsmanager")
        attempt(f"secret {secret}", lambda: secrets.delete_secret(SecretId=secret, ForceDeleteWithoutRecovery=True))
    for bucket in filter(None, (retained.get("StoreBucket"), artifact_bucket)):
        attempt(f"bucket {bucket}", partial(_delete_bucket, session, bucket))
    return problems


def physical_ids(session: Session, stack: str) -> dict[str, str]:
    """By logical id. Empty if there is no such stack."""
    if _status(session, stack) is None:
        return {}
    pages = session.client("cloudformation").get_paginator("list_stack_resources").paginate(StackName=stack)
    resources = [resource for page in pages for resource in page["StackResourceSummaries"]]
    return {it["LogicalResourceId"]: it["PhysicalResourceId"] for it in resources if it.get("PhysicalResourceId")}


def settled_status(session: Session, stack: str) -> str | None:
    """None if there is no such stack."""

    def has_settled() -> bool:
        status = _status(session, stack) or ""
        return status == "REVIEW_IN_PROGRESS" or not status.endswith("_IN_PROGRESS")

    wait_for(f"stack {stack} to settle", has_settled)
    return _status(session, stack)


def _status(session: Session, stack: str) -> str | None:
    try:
        status = session.client("cloudformation").describe_stacks(StackName=stack)["Stacks"][0]["StackStatus"]
    except ClientError as error:
        if "does not exist" in error.response["Error"]["Message"]:
            return None
        raise
    return None if status == "DELETE_COMPLETE" else status


def _delete_inline_policies(session: Session, stack: str) -> None:
    """A role cannot be deleted while it has a policy that its stack does not know."""
    if role := physical_ids(session, stack).get("WorkerRole"):
        iam = session.client("iam")
        for name in iam.list_role_policies(RoleName=role)["PolicyNames"]:
            iam.delete_role_policy(RoleName=role, PolicyName=name)


def _delete_stack(session: Session, stack: str) -> None:
    if settled_status(session, stack) is None:
        return
    session.client("cloudformation").delete_stack(StackName=stack)
    wait_for(f"stack {stack} to go", lambda: _status(session, stack) in (None, "DELETE_FAILED"))
    if _status(session, stack):
        raise TrialError("it ended in DELETE_FAILED")


def _delete_bucket(session: Session, bucket: str) -> None:
    s3 = session.client("s3")
    try:
        pages = list(s3.get_paginator("list_object_versions").paginate(Bucket=bucket))
    except s3.exceptions.NoSuchBucket:
        return
    for page in pages:
        for version in [*page.get("Versions", []), *page.get("DeleteMarkers", [])]:
            s3.delete_object(Bucket=bucket, Key=version["Key"], VersionId=version["VersionId"])
    s3.delete_bucket(Bucket=bucket)
