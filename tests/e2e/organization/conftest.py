"""A sandbox of its own, with IAM enforced: a hub and two members, two regions, and Slack."""

import json

import pytest

from estate import MEMBERS, OTHER_REGION, ROUTES, Estate
from sandbox import REGION, start_sandbox
from sandbox.deployment import Deployment
from sandbox.signals import raise_on_stop_signals
from sandbox.slack import start_slack


@pytest.fixture(scope="session")
def running_sandbox():
    raise_on_stop_signals()
    with start_sandbox(enforce_iam=True) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def running_estate(running_sandbox):
    with start_slack() as slack:
        urls = json.dumps({channel: slack.url(channel) for channel in ("default", "payments", "security")})
        secret = running_sandbox.backstage.untyped("secretsmanager").create_secret(Name="slack", SecretString=urls)
        parameters = {
            "Accounts": ",".join(MEMBERS),
            "Regions": f"{REGION},{OTHER_REGION}",
            "SlackSecretArn": secret["ARN"],
            "SlackRoutes": ROUTES,
            "DebounceSeconds": "1",
            "TrailLagSeconds": "1",
            "SettleSeconds": "1",
            "ChangeEvents": "true",
        }
        deployment = Deployment.deploy(running_sandbox, **parameters)
        for account in MEMBERS:
            deployment.enrol(account)
        deployment.enrol(MEMBERS[0], OTHER_REGION)
        estate = Estate(running_sandbox, deployment, slack, parameters)
        estate.sweep()
        estate.swept_accounts = {key: deployment.read(key) for key in deployment.stored_keys("accounts/")}
        yield estate


@pytest.fixture
def estate(sandbox, running_estate):  # noqa: ARG001
    """As it is after a first sweep that found no stack."""
    running_estate.reset()
    yield running_estate
    running_estate.hub.wait_for_checks()


@pytest.fixture
def operator(cli, estate):
    """The CLI with the hub's credentials and store."""
    return cli.with_variables(DRIFTFOLD_STORE=estate.hub.store)
