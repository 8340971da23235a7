"""Prints what botocore sends and reads for each operation, for the Rust client to be compared with.

Each operation gets a full exchange, one with only what is required, and an error. Nothing reaches a socket.
"""

import base64
import json
import sys
from collections.abc import Iterator
from datetime import datetime
from functools import cache
from io import BytesIO
from typing import Any
from urllib.parse import quote_plus, urlsplit

import botocore.session
from botocore import xform_name
from botocore.awsrequest import AWSPreparedRequest, AWSResponse
from botocore.config import Config
from botocore.exceptions import ClientError
from botocore.response import StreamingBody
from urllib3 import HTTPResponse

from apis.bundle import OWN_CALLS
from sandbox.calls import Call
from sandbox.envelopes import error_response
from sandbox.errors import ServiceError
from sandbox.models import Json, Operation
from sandbox.outputs import output_response
from sandbox.wire import Request, Response

AWKWARD = "a b/c+d&e=f%2F:é~<g>"
MAX_DEPTH = 5
# botocore looks for this list under the name of its items. No rule reads it.
MISNAMED = "PendingLogDeliveryConfigurationList"
SCALARS: Json = {
    "boolean": True, "integer": 7, "long": 2**40, "float": 0.5, "double": 2.25, "timestamp": "2026-01-02T03:04:05Z",
    "blob": b"some bytes",
}  # fmt: skip
BY_NAME: Json = {"Bucket": "shop-files", "BucketRegion": "eu-west-1", "Policy": '{"Id": "a"}'}


def sample(operation: Operation, shape: Json, name: str, depth: int) -> Any:  # noqa: ANN401
    """Past `MAX_DEPTH`, a structure has only what it requires."""
    match shape["type"]:
        case "structure" if shape.get("document"):
            return {"any": [1, AWKWARD]}
        case "structure":
            members = {name: it for name, it in operation.members(shape).items() if it["shape"] != MISNAMED}
            names = (
                members if depth < MAX_DEPTH else [*shape.get("required", []), *filter(None, [shape.get("payload")])]
            )
            names = list(members)[:1] if shape.get("union") else names
            return {each: sample(operation, members[each], each, depth + 1) for each in names}
        case "list" if depth > 2 * MAX_DEPTH:
            return []
        case "list":
            return [sample(operation, operation.shape(shape["member"]), name, depth + 1)] * (2 if depth < 3 else 1)
        case "map":
            return {"key a": sample(operation, operation.shape(shape["value"]), name, depth + 1)}
        case "string" if shape["shape"] == "policyDocumentType" or shape.get("jsonvalue"):
            return json.dumps({"Sid": AWKWARD})
        case "string":
            plain = "text" if shape.get("location") in ("header", "headers") else AWKWARD
            return shape["enum"][0] if shape.get("enum") else BY_NAME.get(name, plain)
        case "integer" if shape.get("location") == "statusCode":
            return 200
    return SCALARS[shape["type"]]


def as_json(value: datetime | bytes | StreamingBody) -> object:
    if isinstance(value, datetime):
        return value.timestamp()
    return base64.b64encode(value if isinstance(value, bytes) else value.read()).decode()


def policies_as_text(value: Any) -> Any:  # noqa: ANN401
    """botocore parses IAM's policies, where we only decode them."""
    if isinstance(value, list):
        return [policies_as_text(item) for item in value]
    if not isinstance(value, dict):
        return value
    return json.dumps(value) if value == {"Sid": AWKWARD} else {key: policies_as_text(it) for key, it in value.items()}


@cache
def client_of(service: str, region: str) -> Any:  # noqa: ANN401
    settings: Any = {"parameter_validation": False, "retries": {"total_max_attempts": 1}}
    config = Config(**settings | {"ignore_configured_endpoint_urls": True})
    return botocore.session.get_session().create_client(service, region, config=config)


def exchange(operation: Operation, region: str, members: Json, output: Json | None) -> Json:
    """With no output, the reply is an error."""
    seen: Json = {}

    def reply_to(request: AWSPreparedRequest, **_: object) -> AWSResponse:
        headers = {name.lower(): it.decode() if isinstance(it, bytes) else it for name, it in request.headers.items()}
        body: Any = request.body or b""
        body = body.encode() if isinstance(body, str) else body
        seen["request"] = {"method": request.method, "url": request.url, "headers": headers, "body": body.decode()}
        call = Call.of(Request(request.method, urlsplit(request.url).path, headers, body))
        reply = failure(call) if output is None else output_response(operation, call.protocol, output)
        seen["reply"] = {"status": reply.status, "headers": dict(reply.headers), "body": reply.body.decode()}
        raw = HTTPResponse(BytesIO(reply.body), preload_content=False)
        return AWSResponse(request.url, reply.status, reply.headers, raw)  # type: ignore[arg-type]

    client = client_of(operation.service, region)
    client.meta.events.register("before-send", reply_to)
    try:
        answer = getattr(client, xform_name(operation.name))(**members)
        del answer["ResponseMetadata"]
    except ClientError as error:
        answer = error.response["Error"]["Code"]
    finally:
        client.meta.events.unregister("before-send", reply_to)
    return {"call": str(operation), "input": members, "answer": policies_as_text(answer), **seen}


def failure(call: Call) -> Response:
    response = error_response(call, ServiceError("NoSuchThing", "it is gone"))
    old_code = {"x-amzn-query-error": "OldCode;Sender"} if "x-amzn-query-mode" in call.request.headers else {}
    return Response(response.status, response.body, {**response.headers, **old_code})


def exchanges(order: Json) -> Iterator[Json]:
    for call in sorted({*order["calls"], *OWN_CALLS}):
        operation = Operation.named(call)
        tokens = [name for name, it in operation.members(operation.input).items() if it.get("idempotencyToken")]
        for depth in (0, MAX_DEPTH):
            members = sample(operation, operation.input, "", depth) | dict.fromkeys(tokens, "token")
            output = sample(operation, operation.output, "", depth)
            if call in order["members"]:
                members = {name: it for name, it in members.items() if name in order["members"][call]}
                members |= {"MaxBuckets": order["bucketsInPage"]} if call == "s3:ListBuckets" else {}
                output = {name: it for name, it in output.items() if name in ("Body", "Buckets", "Grants", "Owner")}
                if call == "s3:ListObjectsV2":
                    listed = {"Key": quote_plus(AWKWARD), "ETag": '"9a03"'}
                    output = {"Contents": [listed], "EncodingType": "url", "IsTruncated": True}
                output |= {"Policy": BY_NAME["Policy"]} if call == "s3:GetBucketPolicy" else {}
            yield exchange(operation, order["region"], members, output)
        yield exchange(operation, order["region"], members, None)


if __name__ == "__main__":
    print(json.dumps(list(exchanges(json.loads(sys.argv[1]))), default=as_json))
