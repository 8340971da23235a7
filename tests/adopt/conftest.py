import pytest

from sandbox import start_sandbox
from sandbox.cli import Cli


@pytest.fixture
def sandbox():
    with start_sandbox() as sandbox:
        yield sandbox


@pytest.fixture
def cli(sandbox, tmp_path):
    return Cli(sandbox.environment(), tmp_path)
