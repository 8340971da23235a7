"""A sandbox of its own, with IAM enforced: a hub with a state bucket, one member, and Slack."""

import pytest

from backend import BUCKET, MEMBER, Backend
from sandbox import ACCOUNT, start_sandbox
from sandbox.deployment import Deployment
from sandbox.signals import raise_on_stop_signals
from sandbox.slack import start_slack


@pytest.fixture(scope="session")
def running_sandbox():
    raise_on_stop_signals()
    with start_sandbox(enforce_iam=True) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def running_backend(running_sandbox):
    aws = running_sandbox.backstage
    aws.s3.create_bucket(Bucket=BUCKET)
    with start_slack() as slack:
        secret = aws.untyped("secretsmanager").create_secret(Name="slack", SecretString=slack.url("default"))
        settings = {
            "DebounceSeconds": "1",
            "SettleSeconds": "1",
            "TrailLagSeconds": "1",
            "SlackSecretArn": secret["ARN"],
        }
        hub = Deployment.deploy(
            running_sandbox, Accounts=MEMBER, ExcludeAccounts=ACCOUNT, StateBuckets=BUCKET, **settings
        )
        hub.enrol(MEMBER, StateBuckets=BUCKET)
        yield Backend(running_sandbox, hub, slack)


@pytest.fixture
def backend(sandbox, running_backend):  # noqa: ARG001
    """With nothing stored, no state, and nothing made in the member."""
    yield running_backend
    running_backend.reset()


@pytest.fixture
def operator(cli, backend):
    """The CLI with the hub's credentials and store."""
    return cli.with_variables(DRIFTFOLD_STORE=backend.hub.store)
