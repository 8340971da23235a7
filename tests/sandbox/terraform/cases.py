"""The format of an adoption case. docs/mappings.md describes each field."""

from pathlib import Path
from typing import Self

from pydantic import Field, model_validator

from generated.catalog import rules
from sandbox.artifacts import REPOSITORY
from sandbox.coverage.cases import Changes, Part, RealCall, load_yaml
from sandbox.models import Json

CASES = REPOSITORY / "tests/terraform/cases"


class Instance(Part):
    type: str
    attributes: Json


class Edit(Changes):
    calls: list[RealCall] = []
    expect: list[str] = Field(min_length=1)
    """`STATUS TYPE ID`, with the path after it for each difference."""


class Adoption(Changes):
    name: str
    setup: list[RealCall] = []
    earlier: list[Instance] = []
    """What a state holds before anything is adopted."""
    adopts: list[str] = []
    """`TYPE ID`."""
    others: list[str] = []
    """`STATUS TYPE ID`, where the status may be `unreported`."""
    variables: list[str] = []
    """The values of the variables that the stanzas declare, in order."""
    state: list[Instance] = []
    edits: list[Edit] = []

    @property
    def is_planned(self) -> bool:
        """With a state of its own, the case is of what ministack cannot show to Terraform."""
        return not self.state

    @model_validator(mode="after")
    def _expects_something(self) -> Self:
        if not (self.adopts or self.others or self.state):
            raise ValueError(f"{self.name!r} needs adopts, others or a state")
        return self


def case_files() -> list[Path]:
    return sorted(CASES.glob("*.yaml"))


def load_cases(path: Path) -> list[Adoption]:
    return load_yaml(path, list[Adoption])


def evidence() -> dict[str, str]:
    """By Terraform type: `plan` where real Terraform imports it with no change, and otherwise `validate`.

    A type that is never listed, and so never adopted, has `state`.
    """
    cases = sorted((case for path in case_files() for case in load_cases(path)), key=lambda case: case.is_planned)
    unlisted = {name for own in rules().values() if "inventory" not in own for name in own.get("terraform", {})}
    stated = {it.type: "state" for case in cases for it in case.state if it.type in unlisted}
    return stated | {name.split()[0]: "plan" if it.is_planned else "validate" for it in cases for name in it.adopts}
