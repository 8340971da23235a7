"""What ministack's CloudFormation lacks: DescribeType, small pages, owners, parents and canned stacks."""

import json
import re
from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element, fromstring, tostring

from sandbox.calls import Call
from sandbox.canned import CannedStack
from sandbox.emulator import Emulator
from sandbox.errors import ServiceError
from sandbox.principals import Principals
from sandbox.wire import Response

NAMESPACE = "http://cloudformation.amazonaws.com/doc/2010-05-15/"
LIST_ELEMENT = {
    "DescribeStackEvents": "StackEvents",
    "DescribeStacks": "Stacks",
    "DescribeStackResources": "StackResources",
    "ListExports": "Exports",
    "ListStackResources": "StackResourceSummaries",
    "ListStacks": "StackSummaries",
}
DEFAULT_PAGE_SIZE = 100
MAX_DESCRIBED_RESOURCES = 100
# How ministack ends the name of a nested stack. Only such a stack is worth the search for a parent.
NESTED_NAME = re.compile(r"-[0-9a-f]{8}-[0-9a-f]{3}$")


class CloudFormation:
    def __init__(self, emulator: Emulator, principals: Principals) -> None:
        self._principals = principals
        self._emulator = emulator
        self._stacks: list[CannedStack] = []
        self._schemas: dict[str, Mapping[str, Any]] = {}
        self.page_size = DEFAULT_PAGE_SIZE
        """Of every listing."""

    def add_stack(self, stack: CannedStack) -> CannedStack:
        self._stacks.append(stack)
        return stack

    def remove_stack(self, stack: CannedStack) -> None:
        self._stacks.remove(stack)

    def add_schema(self, schema: Mapping[str, Any]) -> None:
        self._schemas[schema["typeName"]] = schema

    def clear(self) -> None:
        self._stacks.clear()
        self._schemas.clear()
        self.page_size = DEFAULT_PAGE_SIZE

    def answer(self, call: Call) -> Response | None:
        if call.service != "cloudformation":
            return None
        name = call.parameters.get("StackName")
        canned = self._canned(call, name)
        match call.operation, canned:
            case "DescribeType", _:
                return self._describe_type(call)
            case "DescribeStacks", _:
                return self._page(call, self._descriptions(call, canned))
            case "DescribeStackResources", _:
                return _result(call, {"StackResources": self._resources(call, canned)[:MAX_DESCRIBED_RESOURCES]})
            case "ListStacks", _:
                return self._page(call, self._summaries(call, canned))
            case "ListExports", _:
                exported = [export for stack in canned for export in stack.exported()]
                return self._page(call, self._deployed(call) + _members(exported))
            case "ListStackResources", _:
                return self._page(call, _members(canned[0].summaries()) if name and canned else self._deployed(call))
            case "DescribeStackEvents", [stack] if name:
                return self._page(call, _members(stack.events[::-1]))
            case "GetTemplate", [stack] if name:
                return _result(call, {"TemplateBody": stack.template_body or json.dumps(stack.template)})
        return None

    def _canned(self, call: Call, name: str | None) -> list[CannedStack]:
        """Those that answer to `name`, or all of them. As on AWS, a deleted stack answers only to its id."""
        place = (self._principals.account_of(call), call.region)
        return [
            stack
            for stack in self._stacks
            if (not name or stack.name in name)
            and (stack.account, stack.region) == place
            and (name == stack.id or (stack.status != "DELETE_COMPLETE" and (not name or name == stack.name)))
        ]

    def _describe_type(self, call: Call) -> Response:
        name = call.parameters.get("TypeName", "")
        if name not in self._schemas:
            raise ServiceError("TypeNotFoundException", f"The type '{name}' cannot be found.", 404)
        schema = json.dumps(self._schemas[name])
        return _result(
            call, {"Type": "RESOURCE", "TypeName": name, "ProvisioningType": "FULLY_MUTABLE", "Schema": schema}
        )

    def _descriptions(self, call: Call, canned: list[CannedStack]) -> list[Element]:
        deployed = [] if canned and call.parameters.get("StackName") else self._deployed(call)
        for stack in deployed:
            if ancestors := self._ancestors(call, stack.findtext("StackId", "")):
                stack.extend([_element("ParentId", ancestors[0]), _element("RootId", ancestors[-1])])
        return deployed + _members([stack.description() for stack in canned])

    def _summaries(self, call: Call, canned: list[CannedStack]) -> list[Element]:
        statuses = {value for key, value in call.parameters.items() if key.startswith("StackStatusFilter.")}
        wanted = [stack.description() for stack in canned if not statuses or stack.status in statuses]
        return self._deployed(call) + _members(wanted)

    def _ancestors(self, call: Call, stack_id: str) -> list[str]:
        """Of a deployed stack, from its parent to the root."""
        parent = self._deployed_owner(call, stack_id) if NESTED_NAME.search(stack_id.split("/")[1]) else None
        return [parent, *self._ancestors(call, parent)] if parent else []

    def _resources(self, call: Call, canned: list[CannedStack]) -> list[Element]:
        """As on AWS, a physical id selects the whole stack that has it."""
        name, physical_id = call.parameters.get("StackName"), call.parameters.get("PhysicalResourceId")
        if bool(name) == bool(physical_id):
            raise ServiceError("ValidationError", "Either StackName or PhysicalResourceId must be specified")
        if owners := [stack for stack in canned if name or physical_id in stack.physical_ids.values()]:
            members = _members(owners[0].resources())
        elif owner := name or self._deployed_owner(call, str(physical_id)):
            members = self._deployed(call, Action=call.operation, StackName=owner)
        else:
            raise ServiceError("ValidationError", f"Stack for {physical_id} does not exist")
        logical_id = call.parameters.get("LogicalResourceId")
        return [member for member in members if logical_id in (None, member.findtext("LogicalResourceId"))]

    def _deployed_owner(self, call: Call, physical_id: str) -> str | None:
        for stack in self._deployed(call, Action="DescribeStacks"):
            stack_id = stack.findtext("StackId", "")
            resources = self._deployed(call, Action="DescribeStackResources", StackName=stack_id)
            if any(resource.findtext("PhysicalResourceId") == physical_id for resource in resources):
                return stack_id
        return None

    def _deployed(self, call: Call, **instead: str) -> list[Element]:
        """The members of all the pages of ministack's answer to the call, or to other parameters from its caller."""
        parameters = {key: value for key, value in (instead or call.parameters).items() if key != "NextToken"}
        members: list[Element] = []
        while True:
            response = self._emulator.forward(self._principals.as_root(call, parameters))
            root = fromstring(response.body.replace(f' xmlns="{NAMESPACE}"'.encode(), b""))
            if response.status != 200:
                raise ServiceError(root.findtext(".//Code", ""), root.findtext(".//Message", ""), response.status)
            members += root.findall(f"*/{LIST_ELEMENT[parameters['Action']]}/member")
            if not (token := root.findtext("*/NextToken")):
                return members
            parameters["NextToken"] = token

    def _page(self, call: Call, members: list[Element]) -> Response:
        start = int(call.parameters.get("NextToken", 0))
        end = start + self.page_size
        more = {"NextToken": end} if end < len(members) else {}
        return _result(call, {LIST_ELEMENT[call.operation]: members[start:end], **more})


def _members(values: list[dict[str, object]]) -> list[Element]:
    return [_element("member", value) for value in values]


def _element(tag: str, value: object) -> Element:
    if isinstance(value, Element):
        return value
    element = Element(tag)
    if isinstance(value, dict):
        element.extend([_element(key, item) for key, item in value.items()])
    elif isinstance(value, list):
        element.extend([_element("member", item) for item in value])
    else:
        element.text = str(value)
    return element


def _result(call: Call, result: dict[str, object]) -> Response:
    root = _element(f"{call.operation}Response", {f"{call.operation}Result": result})
    root.set("xmlns", NAMESPACE)
    return Response.xml(tostring(root, encoding="unicode"))
