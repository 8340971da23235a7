"""Each test has a sandbox of its own, since an inventory takes in the whole account."""

import pytest

from sandbox import start_sandbox
from sandbox.cli import Cli
from sandbox.signals import raise_on_stop_signals
from sandbox.terraform.workspace import Workspace


@pytest.fixture
def sandbox():
    raise_on_stop_signals()
    with start_sandbox() as sandbox:
        yield sandbox
        assert not sandbox.crashes, "\n".join(sandbox.crashes)


@pytest.fixture
def cli(sandbox, tmp_path):
    return Cli(sandbox.environment(), tmp_path)


@pytest.fixture
def workspace(sandbox, tmp_path):
    return Workspace(sandbox, tmp_path / "workspace")
