"""The generated parts of the templates in infra/."""

import re
import textwrap
import tomllib
from pathlib import Path

from apis.bundle import ROOT
from generated import policies

HUB = ROOT / "infra/template.yaml"
MEMBER = ROOT / "infra/member.yaml"
GITHUB = ROOT / "infra/github-role.yaml"
TRAIL = ROOT / "shared/catalog/data/trail.toml"
GENERATED = re.compile(
    r"^(( *)# BEGIN (\w+): `make generated` writes this\.\n).*?( *# END\n)", re.DOTALL | re.MULTILINE
)
SHARED_DENIALS = re.compile(r"# member\.yaml gets a copy.*?\n(.*?\n)\n", re.DOTALL)


def files() -> dict[Path, str]:
    hub, member = HUB.read_text(encoding="utf-8"), MEMBER.read_text(encoding="utf-8")
    (denials,) = SHARED_DENIALS.findall(hub)
    common = {"WRITES": _writes(), "DENIALS": textwrap.dedent(denials)}
    return {
        HUB: _filled(hub, common | policies.sections()),
        MEMBER: _filled(member, common | policies.sections("MakesRole")),
        GITHUB: _filled(GITHUB.read_text(encoding="utf-8"), common | policies.sections()),
    }


def _filled(template: str, sections: dict[str, str]) -> str:
    return GENERATED.sub(lambda found: found[1] + textwrap.indent(sections[found[3]], found[2]) + found[4], template)


def _writes() -> str:
    """The event pattern. A member pays for each event that it forwards, so what change-event would skip stays there."""
    trail = tomllib.loads(TRAIL.read_text(encoding="utf-8"))
    return f"""\
detail-type: [AWS API Call via CloudTrail]
source: {_listed([f"aws.{service}" for service in trail["watched"]], 2)}
detail:
  # Data events would cost dearly, and those of change-event itself would never end.
  eventCategory: [{{exists: false}}, Management]
  errorCode: [{{exists: false}}]
  userIdentity:
    invokedBy: [{{exists: false}}, {{anything-but: cloudformation.amazonaws.com}}]
  eventName:
    - anything-but:
        wildcard: {_listed([f'"{name}"' if "*" in name else name for name in trail["noisy"]], 10)}
"""


def _listed(names: list[str], depth: int) -> str:
    indent = " " * depth
    lines = textwrap.fill(
        ", ".join(names), 104, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False
    )
    return f"[\n{lines}]"
