"""A sandbox of its own, with IAM enforced: a hub and two members, two regions, and every sink."""

import json

import pytest

from estate import APP_CHANNEL, DANA, MEMBERS, OTHER_REGION, ROUTES, Estate
from sandbox import REGION, start_sandbox
from sandbox.deployment import Deployment
from sandbox.pagerduty import start_pagerduty
from sandbox.signals import raise_on_stop_signals
from sandbox.slack import start_slack


@pytest.fixture(scope="session")
def running_sandbox():
    raise_on_stop_signals()
    with start_sandbox(enforce_iam=True) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def running_estate(running_sandbox):
    with start_slack() as slack, start_pagerduty() as pagerduty:
        secrets = running_sandbox.backstage.untyped("secretsmanager")
        urls = {channel: slack.url(channel) for channel in ("default", "payments", "security")}
        channels = json.dumps(urls | slack.app_keys() | {"checkout": APP_CHANNEL})
        keys = json.dumps({"default": pagerduty.key, "url": pagerduty.url})
        parameters = {
            "Accounts": ",".join(MEMBERS),
            "Regions": f"{REGION},{OTHER_REGION}",
            "SlackSecretArn": secrets.create_secret(Name="slack", SecretString=channels)["ARN"],
            "SlackUsers": DANA["id"],
            "PagerDutySecretArn": secrets.create_secret(Name="pagerduty", SecretString=keys)["ARN"],
            "SecurityHub": "true",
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
        estate = Estate(running_sandbox, deployment, slack, pagerduty, parameters)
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
