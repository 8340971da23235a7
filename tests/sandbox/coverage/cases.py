"""The format of a case."""

from pathlib import Path
from typing import Annotated, Any, Self, TypeVar

import yaml
from pydantic import BaseModel, ConfigDict, Field, StringConstraints, TypeAdapter, ValidationError, model_validator

from sandbox.artifacts import REPOSITORY
from sandbox.errors import SandboxError
from sandbox.models import Json

CASES = REPOSITORY / "tests/coverage"

Loaded = TypeVar("Loaded")
Covered = Annotated[
    str, StringConstraints(pattern=r"^((reader|supplement|identifier|lookup|deleter)|(children|writer) \S+) \S+$")
]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)


class RealCall(Part):
    call: str
    input: Json = {}
    name: str | None = Field(None, alias="as")
    region: str | None = None


class Resource(Part):
    """In a step, the fields that are given replace those of the resource so far."""

    type: str = ""
    id: str = ""
    declared: Json = {}
    live: Json | None = None
    identifier: str | None = None


class CannedModel(Part):
    type: str
    identifier: str
    live: Json | None


class OtherStack(Part):
    resources: dict[str, Resource | None]
    region: str | None = None


class Changes(Part):
    answers: list[Json] = []
    """The fields of an `Answer`."""
    empty: list[str] = []
    resources: dict[str, Resource | None] = {}
    models: list[CannedModel] = []
    stacks: dict[str, OtherStack | None] = {}


class Step(Changes):
    name: str = ""
    calls: list[RealCall] = []
    record: bool = False
    revert: bool = False
    flags: list[str] = []
    expect: list[str] | None = None


class Case(Changes):
    name: str
    covers: list[Covered] = Field(min_length=1)
    setup: list[RealCall] = []
    steps: list[Step]
    teardown: list[RealCall] = []

    @model_validator(mode="after")
    def _is_quiet_and_loud(self) -> Self:
        if {bool(step.expect) for step in self.steps if step.expect is not None} != {False, True}:
            raise ValueError(f"{self.name!r} needs a step that expects nothing and a step that expects something")
        return self

    @property
    def changes(self) -> list[Changes]:
        return [self, *self.steps]


class _Loader(yaml.CSafeLoader):
    """Leaves a date as text, since `2012-10-17` is a policy's version."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, node: node.value)


def case_files() -> list[Path]:
    return sorted(CASES.glob("*.yaml"))


def load_cases(path: Path) -> list[Case]:
    return load_yaml(path, list[Case])


def load_yaml(path: Path, shape: type[Loaded]) -> Loaded:
    try:
        with path.open(encoding="utf-8") as file:
            document: Any = yaml.load(file, _Loader)
        return TypeAdapter(shape).validate_python(document)
    except (yaml.YAMLError, ValidationError) as error:
        raise SandboxError(f"{path.name}: {error}") from None
