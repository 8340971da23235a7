"""Cloud Control. ministack's own is a separate store that sees no real resource."""

import json
import re
import uuid
from collections.abc import Callable

import jsonpatch
from botocore.exceptions import ClientError

from sandbox.calls import Call
from sandbox.errors import ServiceError
from sandbox.handlers import DELETERS, LISTERS, READERS, UPDATERS, Model
from sandbox.principals import Principals
from sandbox.schemas import changes_create_only, check_listing, identifier_names, mistyped, without_write_only
from sandbox.wire import Response

PAGE_SIZE = 50
CLIENT_TOKEN = re.compile(r"[-A-Za-z0-9+/=]{1,128}")


class CloudControl:
    def __init__(self, principals: Principals) -> None:
        self._aws = principals.clients_of
        self._canned: dict[str, dict[str, Model | None]] = {}
        self._requests: dict[str, Model] = {}
        """By client token: each request's last event."""
        self.outcomes: list[tuple[str, str] | None] = []
        """What the next requests end in, with nothing done: an error code and its text, or None for a success."""
        self.handled: list[Model] = []
        """The patched models that reached a handler."""

    def set_model(self, type_name: str, identifier: str, model: Model) -> None:
        """Serves `model` in every account and region, in preference to a reader or an earlier model."""
        self._canned.setdefault(type_name, {})[identifier] = model

    def remove_model(self, type_name: str, identifier: str) -> None:
        """The identifier is then "not found", whatever the type's reader would say."""
        self._canned.setdefault(type_name, {})[identifier] = None

    def clear(self) -> None:
        for kept in (self._canned, self._requests, self.outcomes, self.handled):
            kept.clear()

    def answer(self, call: Call) -> Response | None:
        if call.service != "cloudcontrol":
            return None
        match call.operation:
            case "GetResource":
                description = {"Identifier": call.parameters["Identifier"], "Properties": json.dumps(self._get(call))}
                return Response.json({"TypeName": call.parameters["TypeName"], "ResourceDescription": description})
            case "ListResources":
                return Response.json({"TypeName": call.parameters["TypeName"]} | self._list(call))
            case "UpdateResource":
                return self._request(call, self._update)
            case "DeleteResource":
                return self._request(call, self._delete)
            case "GetResourceRequestStatus":
                (event,) = (
                    it for it in self._requests.values() if it["RequestToken"] == call.parameters["RequestToken"]
                )
                return Response.json({"ProgressEvent": event})
        raise ServiceError("UnsupportedActionException", f"The sandbox does not implement {call.operation}")

    def _list(self, call: Call) -> Model:
        """As most handlers do, this gives only the properties that make up the identifier, and a few to a page."""
        type_name, within = call.parameters["TypeName"], json.loads(call.parameters.get("ResourceModel", "{}"))
        check_listing(type_name, within)
        identifiers = set(self._canned.get(type_name, {}))
        if lister := LISTERS.get(type_name):
            try:
                identifiers.update(lister(self._aws(call), within))
            except ClientError as error:
                if "AccessDenied" in error.response["Error"]["Code"]:
                    raise ServiceError("AccessDeniedException", str(error)) from None
                raise
        found = []
        for identifier in sorted(identifiers):
            model = self._canned.get(type_name, {}).get(identifier, {})
            if model is not None and all(model.get(name, value) == value for name, value in within.items()):
                properties = dict(zip(identifier_names(type_name), identifier.split("|"), strict=False))
                found.append({"Identifier": identifier, "Properties": json.dumps(properties)})
        end = int(call.parameters.get("NextToken", 0)) + PAGE_SIZE
        return {"ResourceDescriptions": found[end - PAGE_SIZE : end]} | ({"NextToken": str(end)} if found[end:] else {})

    def _get(self, call: Call) -> Model:
        type_name, identifier = call.parameters["TypeName"], call.parameters["Identifier"]
        model = self._read(call, type_name, identifier)
        if model is None:
            message = f"Resource of type '{type_name}' with identifier '{identifier}' was not found."
            raise ServiceError("ResourceNotFoundException", message)
        return model

    def _read(self, call: Call, type_name: str, identifier: str) -> Model | None:
        canned = self._canned.get(type_name, {})
        if identifier in canned:
            return canned[identifier]
        if reader := READERS.get(type_name):
            try:
                return reader.read(self._aws(call), identifier)
            except ClientError as error:
                if error.response["Error"]["Code"] in reader.not_found:
                    return None
                if "AccessDenied" in error.response["Error"]["Code"]:
                    raise ServiceError("AccessDeniedException", str(error)) from None
                raise
        if type_name in self._canned:
            return None
        raise ServiceError("UnsupportedActionException", f"Resource type {type_name} does not support READ action")

    def _request(self, call: Call, prepare: Callable[[Call], Callable[[], object]]) -> Response:
        """What is wrong with the request is an error at once. What the handler makes of it takes a poll to learn."""
        token = call.parameters.get("ClientToken", "")
        if not CLIENT_TOKEN.fullmatch(token):
            raise ServiceError("ValidationException", "the sandbox wants a valid ClientToken")
        if token not in self._requests:
            act = prepare(call)
            failure = self.outcomes.pop(0) if self.outcomes else _failure_of(act)
            status = {"OperationStatus": "FAILED" if failure else "SUCCESS", "RequestToken": str(uuid.uuid4())}
            self._requests[token] = status | dict(zip(("ErrorCode", "StatusMessage"), failure or (), strict=False))
        started = {"OperationStatus": "IN_PROGRESS", "RequestToken": self._requests[token]["RequestToken"]}
        return Response.json({"ProgressEvent": started})

    def _update(self, call: Call) -> Callable[[], object]:
        type_name, identifier, before = call.parameters["TypeName"], call.parameters["Identifier"], self._get(call)
        try:
            after: Model = jsonpatch.apply_patch(before, call.parameters["PatchDocument"])
        except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException) as error:
            raise ServiceError("ValidationException", f"Invalid patch update: {error}") from None
        if problems := mistyped(type_name, after):
            raise ServiceError("ValidationException", f"Model validation failed ({problems})")
        if changes_create_only(type_name, before, after):
            raise ServiceError("NotUpdatableException", "createOnlyProperties cannot be updated")
        self.handled.append(after)
        if identifier in self._canned.get(type_name, {}):
            return lambda: self.set_model(type_name, identifier, without_write_only(type_name, before, after))
        return lambda: UPDATERS[type_name](self._aws(call), identifier, before, after)

    def _delete(self, call: Call) -> Callable[[], object]:
        type_name, identifier = call.parameters["TypeName"], call.parameters["Identifier"]
        if identifier in self._canned.get(type_name, {}):
            return lambda: self.remove_model(type_name, identifier)
        return lambda: DELETERS[type_name](self._aws(call), identifier)


def _failure_of(act: Callable[[], object]) -> tuple[str, str] | None:
    try:
        act()
    except (ClientError, ValueError) as error:
        return "InvalidRequest", str(error)
    return None
