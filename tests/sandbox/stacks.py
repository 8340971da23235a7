"""Deploys and deletes real stacks in ministack."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Self

from botocore.exceptions import ClientError

from sandbox.clients import Clients
from sandbox.environment import REGION
from sandbox.errors import SandboxError
from sandbox.waiting import wait_until


@dataclass(frozen=True)
class Stack:
    aws: Clients
    name: str
    id: str

    @classmethod
    def create(cls, aws: Clients, name: str, template: str, parameters: Mapping[str, str] | None = None) -> Self:
        """`template` is its text, or its URL."""
        created = aws.cloudformation.create_stack(StackName=name, **_definition(template, parameters))
        stack = cls(aws, name, created["StackId"])
        stack._wait_for("CREATE_COMPLETE")
        return stack

    @classmethod
    def find(cls, aws: Clients, name: str) -> Self:
        return cls(aws, name, aws.cloudformation.describe_stacks(StackName=name)["Stacks"][0]["StackId"])

    def update(self, template: str, parameters: Mapping[str, str] | None = None) -> None:
        try:
            self.aws.cloudformation.update_stack(StackName=self.id, **_definition(template, parameters))
        except ClientError as error:
            if "No updates" not in str(error):
                raise
        else:
            self._wait_for("UPDATE_COMPLETE")

    def delete(self) -> None:
        self.aws.cloudformation.delete_stack(StackName=self.id)
        self._wait_for("DELETE_COMPLETE")

    def physical_id(self, logical_id: str) -> str:
        answer = self.aws.cloudformation.describe_stack_resource(StackName=self.id, LogicalResourceId=logical_id)
        return answer["StackResourceDetail"]["PhysicalResourceId"]

    def output(self, key: str) -> str:
        outputs = self.aws.cloudformation.describe_stacks(StackName=self.id)["Stacks"][0]["Outputs"]
        return {output["OutputKey"]: output["OutputValue"] for output in outputs}[key]

    def _wait_for(self, wanted: str) -> None:
        def final_status() -> str | None:
            status = self.aws.cloudformation.describe_stacks(StackName=self.id)["Stacks"][0]["StackStatus"]
            return None if status.endswith("_IN_PROGRESS") else status

        status = wait_until(final_status, f"stack {self.name} to reach {wanted}")
        if status != wanted:
            events = self.aws.cloudformation.describe_stack_events(StackName=self.id)["StackEvents"]
            reasons = [
                f"{event['LogicalResourceId']}: {event.get('ResourceStatusReason')}"
                for event in events
                if event.get("ResourceStatus", "").endswith("_FAILED")
            ]
            raise SandboxError(f"stack {self.name} ended in {status}: {'; '.join(reasons)}")


def _definition(template: str, parameters: Mapping[str, str] | None) -> dict[str, Any]:
    return {
        "TemplateURL" if template.startswith("http") else "TemplateBody": template,
        "Parameters": [{"ParameterKey": key, "ParameterValue": value} for key, value in (parameters or {}).items()],
        "Capabilities": ["CAPABILITY_NAMED_IAM", "CAPABILITY_AUTO_EXPAND"],
    }


@contextmanager
def uploaded(aws: Clients, template: str) -> Iterator[str]:
    """The URL of a template that is too large to be sent in a call."""
    s3, bucket = aws.in_region(REGION).s3, f"templates-{aws.access_key}"
    s3.create_bucket(Bucket=bucket)
    s3.put_object(Bucket=bucket, Key="template.yaml", Body=template.encode())
    try:
        yield f"{aws.endpoint}/{bucket}/template.yaml"
    finally:
        s3.delete_object(Bucket=bucket, Key="template.yaml")
        s3.delete_bucket(Bucket=bucket)
