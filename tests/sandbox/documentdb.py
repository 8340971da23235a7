"""ministack pads the booleans of a DocumentDB instance with white space. AWS does not, and its SDK refuses them."""

import re

from sandbox.calls import Call
from sandbox.emulator import Emulator
from sandbox.wire import Response

PADDED_BOOLEAN = re.compile(r">\s*(true|false)\s*</")


def instance_description(emulator: Emulator, call: Call) -> Response | None:
    if not any(call.matches("docdb", operation) for operation in ("DescribeDBInstances", "ModifyDBInstance")):
        return None
    response = emulator.forward(call.request)
    if response.status != 200:
        return response
    return Response.xml(PADDED_BOOLEAN.sub(r">\1</", response.body.decode()))
