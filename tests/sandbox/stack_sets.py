"""Service-managed StackSets, which ministack lacks. Each instance is a real stack in its account."""

import threading
import uuid
from dataclasses import dataclass, field

from botocore.exceptions import ClientError

from sandbox.calls import Call
from sandbox.clients import Clients
from sandbox.environment import ACCOUNT
from sandbox.errors import SandboxError, ServiceError
from sandbox.inputs import input_of
from sandbox.models import Json, Operation
from sandbox.outputs import output_response
from sandbox.principals import Principals
from sandbox.stacks import Stack, uploaded
from sandbox.wire import Response

UNIT = "r-root"


@dataclass
class StackSet:
    definition: Json
    template: str
    instances: dict[tuple[str, str], Json] = field(default_factory=dict)
    stacks: dict[tuple[str, str], Stack] = field(default_factory=dict)
    is_busy: bool = False


class StackSets:
    def __init__(self, aws: Clients, principals: Principals) -> None:
        self._aws, self._principals = aws, principals
        self.management_account = ACCOUNT
        self.delegated: set[str] = set()
        self.has_trusted_access = False
        self.failing: set[str] = set()
        """The accounts in which an operation fails."""
        self.sets: dict[str, StackSet] = {}

    def answer(self, call: Call) -> Response | None:
        names = ("StackSet", "StackInstances", "OrganizationsAccess")
        if call.service != "cloudformation" or not any(name in call.operation for name in names):
            return None
        operation = Operation(call.service, call.operation)
        members, caller = input_of(operation, call), self._principals.account_of(call)
        if caller not in (self.delegated if members.get("CallAs") == "DELEGATED_ADMIN" else {self.management_account}):
            raise ServiceError("ValidationError", "Account used is not a delegated administrator")
        return output_response(operation, call.protocol, self._output(call.operation, members))

    def _output(self, operation: str, members: Json) -> Json:
        match operation:
            case "DescribeOrganizationsAccess":
                return {"Status": "ENABLED" if self.has_trusted_access else "DISABLED"}
            case "ActivateOrganizationsAccess":
                self.has_trusted_access = True
            case "CreateStackSet" if not self.has_trusted_access:
                raise ServiceError("ValidationError", "You must enable organizations access")
            case "CreateStackSet":
                self.sets[members["StackSetName"]] = StackSet(members, self._fetched(members))
            case _ if members["StackSetName"] not in self.sets:
                raise ServiceError("StackSetNotFoundException", "not found", 404)
            case _:
                return self._of_set(operation, members, self.sets[members["StackSetName"]])
        return {}

    def _of_set(self, operation: str, members: Json, stack_set: StackSet) -> Json:
        match operation:
            case "DescribeStackSet":
                shown = {
                    name: stack_set.definition[name] for name in ("Parameters", "PermissionModel", "AutoDeployment")
                }
                return {"StackSet": shown | {"TemplateBody": stack_set.template}}
            case "ListStackInstances":
                return {"Summaries": list(stack_set.instances.values())}
            case "ListStackSetOperations":
                return {"Summaries": [{"Status": "RUNNING" if stack_set.is_busy else "SUCCEEDED"}]}
            case _ if stack_set.is_busy:
                raise ServiceError("OperationInProgressException", "another operation is in progress", 409)
            case "DeleteStackSet" if stack_set.instances:
                raise ServiceError("StackSetNotEmptyException", "it has instances", 409)
            case "DeleteStackSet":
                del self.sets[members["StackSetName"]]
                return {}
            case "UpdateStackSet":
                stack_set.definition, stack_set.template = stack_set.definition | members, self._fetched(members)
        places = list(stack_set.instances)
        if operation == "CreateStackInstances":
            accounts = set(members["DeploymentTargets"]["Accounts"]) - {self.management_account}
            places = [(account, region) for account in sorted(accounts) for region in members["Regions"]]
        stack_set.is_busy = True
        threading.Thread(target=self._run, args=(stack_set, places, operation == "DeleteStackInstances")).start()
        return {"OperationId": str(uuid.uuid4())}

    def _run(self, stack_set: StackSet, places: list[tuple[str, str]], is_deletion: bool) -> None:
        for place in places:
            instance: Json = {"Account": place[0], "Region": place[1], "OrganizationalUnitId": UNIT}
            try:
                self._apply(stack_set, place, is_deletion)
                instance |= {"Status": "CURRENT", "StackInstanceStatus": {"DetailedStatus": "SUCCEEDED"}}
            except (SandboxError, ClientError) as error:
                failed = {"StatusReason": str(error), "StackInstanceStatus": {"DetailedStatus": "FAILED"}}
                instance |= {"Status": "OUTDATED"} | failed
            stack_set.instances[place] = instance
            if is_deletion and instance["Status"] == "CURRENT":
                del stack_set.instances[place]
        stack_set.is_busy = False

    def _apply(self, stack_set: StackSet, place: tuple[str, str], is_deletion: bool) -> None:
        if place[0] in self.failing:
            raise SandboxError("a service control policy denies iam:CreateRole")
        definition, stack = stack_set.definition, stack_set.stacks.get(place)
        parameters = {it["ParameterKey"]: it.get("ParameterValue", "") for it in definition["Parameters"]}
        aws = self._aws.in_account(place[0]).in_region(place[1])
        if is_deletion:
            stack_set.stacks.pop(place).delete()
            return
        with uploaded(aws, stack_set.template) as url:
            if stack:
                stack.update(url, parameters)
            else:
                stack_set.stacks[place] = Stack.create(aws, f"StackSet-{definition['StackSetName']}-1", url, parameters)

    def _fetched(self, definition: Json) -> str:
        bucket, key = definition["TemplateURL"].split("/", 4)[3:]
        return self._aws.s3.get_object(Bucket=bucket, Key=key)["Body"].read().decode()
