"""API Gateway answers in HAL unless it is asked for JSON. ministack always gives JSON."""

from sandbox.calls import Call
from sandbox.wire import Response


def hal_answer(call: Call) -> Response | None:
    if call.service != "apigateway" or "accept" in call.request.headers:
        return None
    body = {"_links": {"self": {"href": call.request.target}}, "_embedded": {}}
    return Response.json(body, headers={"content-type": "application/hal+json"})
