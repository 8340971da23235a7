"""The cases in tests/terraform/cases."""

import pytest

from generated.catalog import rules
from sandbox import SandboxError
from sandbox.terraform.cases import case_files, evidence, load_cases
from sandbox.terraform.runner import Run


@pytest.mark.parametrize("path", case_files(), ids=lambda path: path.name)
def test_cases(sandbox, cli, path):
    try:
        Run(load_cases(path), sandbox, cli).run()
    except SandboxError as error:
        raise pytest.fail.Exception(f"{error}\n(see {cli.directory})", pytrace=False) from None


def test_every_mapped_type_is_validated_and_many_are_planned():
    mapped = {name for own in rules().values() for name in own.get("terraform", {})}

    assert sorted(mapped ^ evidence().keys()) == []
    assert len(mapped) >= 300
    assert list(evidence().values()).count("plan") >= 150
