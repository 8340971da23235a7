"""`triage`, on a deployment of its own that watches 40 accounts."""

import pytest

from sandbox import start_sandbox
from sandbox.deployment import Deployment
from sandbox.slack import start_slack
from support import Streams, only_error, reports

ACCOUNTS = [str(number) for number in range(200_000_000_001, 200_000_000_041)]


@pytest.fixture(scope="module")
def running_sandbox():
    with start_sandbox() as sandbox:
        yield sandbox


def tag(streams, value):
    streams.set(Tags=[{"Key": "cost-centre", "Value": value}])


def test_one_tag_in_40_accounts_is_one_row_one_decision_and_one_message(sandbox, cli):
    with start_slack() as slack:
        secret = sandbox.backstage.untyped("secretsmanager").create_secret(
            Name="slack", SecretString=slack.url("default")
        )
        hub = Deployment.deploy(sandbox, Accounts=",".join(ACCOUNTS), SlackSecretArn=secret["ARN"], DebounceSeconds="1")
        cli = cli.with_variables(DRIFTFOLD_STORE=hub.store)
        estate = [
            Streams.make(sandbox, account=it, tags={"team": "search" if it[-1] == "7" else "shop"}) for it in ACCOUNTS
        ]
        for streams in estate:
            tag(streams, "7")
        estate[0].set(ShardCount=9, Tags=[{"Key": "cost-centre", "Value": "7"}])
        hub.run_sweep()
        sandbox.calls.clear()

        shards, shown = reports(cli, "triage")

        assert {call.service for call in sandbox.calls.find()} <= {"s3", "secretsmanager"}
        assert (shards["count"], shown["cause"], shown["count"], shown["accounts"]) == (
            1,
            "tag cost-centre",
            40,
            ACCOUNTS,
        )
        for options, counts in [
            (["--team", "sea*"], [4]),
            (["--account", ACCOUNTS[1]], [1]),
            (["--severity", "medium"], [1]),
            (["--older-than", "1h"], []),
        ]:
            assert [row["count"] for row in reports(cli, "triage", *options)] == counts

        tag(estate[1], "8")
        hub.run_sweep()
        assert "other findings or values" in only_error(
            cli.run("triage", "--accept", shown["id"], "--reason", "FinOps", "--yes")
        )
        accept = ("triage", "--accept", reports(cli, "triage")[1]["id"], "--reason", "FinOps")
        preview = cli.run(*accept)
        assert (preview.returncode, sum(it in preview.stdout for it in ACCOUNTS), hub.read("ignore.yaml")) == (
            2,
            40,
            None,
        )
        hub.wait_for_slack()
        slack.take()
        hub.remove("slack/")

        assert cli.run(*accept, "--yes").returncode == 0

        assert [row["id"] for row in reports(cli, "triage")] == [shards["id"]]
        hub.run_sweep()
        hub.wait_for_slack()
        (post,) = slack.take()
        assert "FinOps" in post.text
        tag(estate[2], "9")
        hub.run_sweep()
        assert [row["count"] for row in reports(cli, "triage")] == [1, 1]
