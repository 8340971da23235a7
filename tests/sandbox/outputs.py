"""An operation's output as each AWS protocol spells it. The output must be valid."""

import json
from base64 import b64encode
from email.utils import format_datetime
from typing import Any
from urllib.parse import quote
from xml.etree.ElementTree import Element, SubElement, tostring

from sandbox.calls import Protocol
from sandbox.errors import SandboxError
from sandbox.models import Json, Operation
from sandbox.validation import moment
from sandbox.wire import Response

REQUEST_ID = "00000000-0000-0000-0000-000000000000"
# botocore's model lacks these names, and the Rust SDK insists on them.
S3_ROOTS = {
    "GetBucketAclOutput": "AccessControlPolicy",
    "ListBucketsOutput": "ListAllMyBucketsResult",
    "ListObjectsV2Output": "ListBucketResult",
}


def output_response(operation: Operation, protocol: Protocol, output: Json) -> Response:
    shape = operation.output
    match protocol:
        case "json":
            headers = {"content-type": f"application/x-amz-json-{operation.metadata['jsonVersion']}"}
            return Response.json(_json(operation, shape, output), headers=headers)
        case "query":
            root = Element(f"{operation.name}Response")
            root.append(_xml(operation, shape, output, shape.get("resultWrapper", f"{operation.name}Result")))
            SubElement(SubElement(root, "ResponseMetadata"), "RequestId").text = REQUEST_ID
            return Response.xml(_document(operation, root))
        case "ec2":
            root = _xml(operation, shape, output, f"{operation.name}Response")
            SubElement(root, "requestId").text = REQUEST_ID
            return Response.xml(_document(operation, root))
        case "rest-json" | "rest-xml":
            return _rest(operation, protocol, output)
        case "cbor":
            raise SandboxError(f"{operation} was called in CBOR, in which the sandbox builds no answer")


def _rest(operation: Operation, protocol: Protocol, output: Json) -> Response:
    shape = operation.output
    members = operation.members(shape)
    status = 200
    headers = {"content-type": "application/json" if protocol == "rest-json" else "text/xml"}
    body: Json = {}
    for name, value in output.items():
        key = members[name].get("locationName", name)
        match members[name].get("location"):
            case "statusCode":
                status = value
            case "header":
                items = value if isinstance(value, list) else [value]
                headers[key.lower()] = ",".join(_text(members[name], item, "rfc822") for item in items)
            case "headers":
                headers |= {key + suffix: item for suffix, item in value.items()}
            case _:
                body[name] = value
    if not (payload := shape.get("payload")):
        return Response(status, _rest_body(operation, protocol, shape, body), headers)
    content = _rest_body(operation, protocol, members[payload], body[payload]) if payload in body else b""
    return Response(status, content, headers)


def _rest_body(operation: Operation, protocol: Protocol, shape: Json, value: object) -> bytes:
    if shape["type"] in ("blob", "string"):
        return _bytes(value)
    if protocol == "rest-json":
        return json.dumps(_json(operation, shape, value)).encode()
    root: str = S3_ROOTS.get(shape["shape"]) or shape.get("locationName") or shape["shape"]
    return _document(operation, _xml(operation, shape, value, root)).encode()


def _json(operation: Operation, shape: Json, value: Any) -> object:  # noqa: ANN401
    match shape["type"]:
        case "structure" if not shape.get("document"):
            members = operation.members(shape)
            return {
                members[name].get("locationName", name): _json(operation, members[name], item)
                for name, item in value.items()
            }
        case "list":
            return [_json(operation, operation.shape(shape["member"]), item) for item in value]
        case "map":
            return {key: _json(operation, operation.shape(shape["value"]), item) for key, item in value.items()}
        case "timestamp" if shape.get("timestampFormat", "unixTimestamp") == "unixTimestamp":
            return moment(value).timestamp()
        case "timestamp" | "blob":
            return _text(shape, value)
    return value


def _xml(operation: Operation, shape: Json, value: Any, tag: str) -> Element:  # noqa: ANN401
    element = Element(tag)
    match shape["type"]:
        case "structure":
            members = operation.members(shape)
            for name, item in value.items():
                _add_member(operation, element, name, members[name], item)
        case "list":
            member = operation.shape(shape["member"])
            element.extend([_xml(operation, member, item, member.get("locationName", "member")) for item in value])
        case "map":
            for pair in value.items():
                entry = SubElement(element, "entry")
                for part, item in zip(("key", "value"), pair, strict=True):
                    member = operation.shape(shape[part])
                    entry.append(_xml(operation, member, item, member.get("locationName", part)))
        case "string" if (operation.service, shape["shape"]) == ("iam", "policyDocumentType"):
            element.text = quote(value, safe="")  # As IAM does, although its model does not say so.
        case _:
            element.text = _text(shape, value)
    if prefix := shape.get("xmlNamespace", {}).get("prefix"):
        element.set(f"xmlns:{prefix}", shape["xmlNamespace"]["uri"])
    return element


def _add_member(operation: Operation, parent: Element, name: str, shape: Json, value: object) -> None:
    tag = shape.get("locationName", name)
    if shape.get("xmlAttribute"):
        parent.set(tag, _text(shape, value))
    elif shape.get("flattened"):
        for item in _xml(operation, shape, value, tag):
            item.tag = shape.get("member", {}).get("locationName", tag)
            parent.append(item)
    else:
        parent.append(_xml(operation, shape, value, tag))


def _document(operation: Operation, root: Element) -> str:
    if namespace := operation.metadata.get("xmlNamespace"):
        root.set("xmlns", namespace)
    return tostring(root, encoding="unicode", short_empty_elements=False)


def _text(shape: Json, value: object, time_format: str = "iso8601") -> str:
    match shape["type"], shape.get("timestampFormat", time_format):
        case "blob", _:
            return b64encode(_bytes(value)).decode()
        case "timestamp", "unixTimestamp":
            return str(moment(value).timestamp())
        case "timestamp", "rfc822":
            return format_datetime(moment(value), usegmt=True)
        case "timestamp", _:
            return moment(value).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    return value if isinstance(value, str) else json.dumps(value)


def _bytes(value: object) -> bytes:
    return value if isinstance(value, bytes) else str(value).encode()
