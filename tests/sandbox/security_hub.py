"""Security Hub's BatchImportFindings, held to botocore's model and to the documented limits."""

import json
from functools import cache
from typing import Any

from botocore.session import get_session
from botocore.validate import ParamValidator

from sandbox.calls import Call
from sandbox.environment import ACCOUNT
from sandbox.errors import ServiceError
from sandbox.models import Json
from sandbox.wire import Response

MAX_BATCH = 100
MAX_FINDING_BYTES = 240_000
LONGEST = {"Id": 512, "Title": 256, "Description": 1024}


class SecurityHub:
    def __init__(self) -> None:
        self.findings: dict[str, Json] = {}

    def answer(self, call: Call) -> Response | None:
        if not call.matches("securityhub", "BatchImportFindings"):
            return None
        members = json.loads(call.request.body)
        report = ParamValidator().validate(members, _input_shape())
        if report.has_errors() or len(members["Findings"]) > MAX_BATCH:
            raise ServiceError("InvalidInputException", report.generate_report())
        if any(finding["AwsAccountId"] != ACCOUNT for finding in members["Findings"]):
            raise ServiceError("AccessDeniedException", "a finding is of another account than the caller's", 403)
        failed = [it for it in members["Findings"] if not _fits(it)]
        for finding in members["Findings"]:
            if _fits(finding) and finding["UpdatedAt"] > self.findings.get(finding["Id"], {}).get("UpdatedAt", ""):
                self.findings[finding["Id"]] = finding
        errors = [{"Id": it["Id"], "ErrorCode": "InvalidInput", "ErrorMessage": "too long"} for it in failed]
        count = len(members["Findings"]) - len(failed)
        return Response.json({"FailedCount": len(failed), "SuccessCount": count, "FailedFindings": errors})


@cache
def _input_shape() -> Any:  # noqa: ANN401
    return get_session().get_service_model("securityhub").operation_model("BatchImportFindings").input_shape


def _fits(finding: Json) -> bool:
    is_short = all(len(finding[name]) <= longest for name, longest in LONGEST.items())
    return is_short and len(json.dumps(finding)) <= MAX_FINDING_BYTES
