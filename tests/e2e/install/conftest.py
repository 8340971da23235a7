"""A sandbox for each test, with IAM enforced, and an organization of three accounts."""

import shutil

import pytest

from accounts import MEMBERS, ORGANIZATION
from sandbox import ACCOUNT, Answer, start_sandbox
from sandbox.artifacts import cli_binary, lambda_dir
from sandbox.signals import raise_on_stop_signals
from sandbox.stack_sets import UNIT


@pytest.fixture
def sandbox():
    raise_on_stop_signals()
    with start_sandbox(enforce_iam=True) as sandbox:
        accounts = [{"Id": account, "Name": f"team-{account[0]}", "State": "ACTIVE"} for account in (ACCOUNT, *MEMBERS)]
        sandbox.answers.add(
            Answer("organizations:ListAccounts", {"Accounts": accounts}),
            Answer("organizations:ListRoots", {"Roots": [{"Id": UNIT}]}),
            Answer(
                "organizations:DescribeOrganization", {"Organization": {"Id": ORGANIZATION, "MasterAccountId": ACCOUNT}}
            ),
        )
        yield sandbox
        assert not sandbox.crashes, "\n".join(sandbox.crashes)


@pytest.fixture(scope="session")
def program(tmp_path_factory):
    """Laid out as the archive is, away from the checkout."""
    folder = tmp_path_factory.mktemp("archive")
    shutil.copytree(lambda_dir(), folder / "lambda")
    return shutil.copy(cli_binary(), folder)
