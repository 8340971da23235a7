"""`complete_cases.py FROM TO` copies the reference's Terraform cases, and adds the empty listings that they lack.

A case asks for every type of a service, and has replies only for those that were mapped when it was written.
"""

import json
import sys
from pathlib import Path

EMPTY_LISTINGS: dict[str, object] = {
    "ListResources": {"ResourceDescriptions": []},
    "ListVirtualMFADevices": {"VirtualMFADevices": []},
}


def main(source: Path, target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    for path in source.glob("*.json"):
        case = json.loads(path.read_text(encoding="utf-8"))
        case["replies"] = EMPTY_LISTINGS | case.get("replies", {})
        (target / path.name).write_text(json.dumps(case), encoding="utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
