"""One command installs, carries on and removes, for a whole organization."""

import json
import shlex
import subprocess

import pytest
from botocore.exceptions import ClientError

from accounts import MEMBERS, ORGANIZATION, OTHER_REGION, PAYMENTS, SEARCH
from sandbox import ACCOUNT, REGION, Answer, Write, wait_until
from sandbox.clients import Clients
from sandbox.deployment import PARAMETERS, Deployment, document_key
from sandbox.stacks import Stack
from support import AlertSubscriber, writes

SETTINGS = [*map("=".join, PARAMETERS.items()), f"Regions={REGION},{OTHER_REGION}", "DebounceSeconds=1", "--yes"]
QUEUE = json.dumps({"Resources": {"Orders": {"Type": "AWS::SQS::Queue", "Properties": {"VisibilityTimeout": 60}}}})


@pytest.fixture
def run(sandbox, program):
    def run(*arguments, expect=0, **variables):
        environment = sandbox.environment() | variables
        done = subprocess.run(
            [program, *arguments], cwd=sandbox.home, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == expect, done.stdout + done.stderr
        return done

    return run


def places_with_stacks(sandbox):
    def stacks(account, region):
        listed = sandbox.backstage.in_account(account).in_region(region).cloudformation.describe_stacks()["Stacks"]
        return [it for it in listed if "driftfold" in it["StackName"] and it["StackStatus"] != "DELETE_COMPLETE"]

    return [
        (account, region)
        for account in (ACCOUNT, *MEMBERS)
        for region in (REGION, OTHER_REGION)
        if stacks(account, region)
    ]


def drifted_queue(sandbox, hub, account, region=REGION):
    stack = Stack.create(sandbox.backstage.in_account(account).in_region(region), "shop", QUEUE)
    sandbox.events.stack_status_changed(stack.id, "CREATE_COMPLETE")
    hub.wait_for_checks()
    change = {"queueUrl": stack.physical_id("Orders"), "attributes": {"VisibilityTimeout": "5"}}
    stack.aws.sqs.set_queue_attributes(QueueUrl=change["queueUrl"], Attributes=change["attributes"])
    sandbox.events.called(Write("sqs:SetQueueAttributes", change, account=account, region=region))
    hub.wait_for_checks()
    return stack


def swept(sandbox):
    hub = Deployment.find(sandbox)
    wait_until(
        lambda: all(b'digestedAt": "' in (hub.read(f"accounts/{it}.json") or b"") for it in MEMBERS),
        "the first sweep",
        60,
    )
    hub.wait_for_checks()
    return hub


def assumed(sandbox, name, policy):
    """A role in the hub with this policy, as environment variables and as clients."""
    iam, principal = sandbox.backstage.iam, {"AWS": f"arn:aws:iam::{ACCOUNT}:root"}
    trust = {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Principal": principal, "Action": "sts:AssumeRole"}],
    }
    arn = iam.create_role(RoleName=name, AssumeRolePolicyDocument=json.dumps(trust))["Role"]["Arn"]
    iam.put_role_policy(RoleName=name, PolicyName="own", PolicyDocument=policy)
    given = sandbox.aws.untyped("sts").assume_role(RoleArn=arn, RoleSessionName="dana")["Credentials"]
    key, secret, token = (given[name] for name in ("AccessKeyId", "SecretAccessKey", "SessionToken"))
    variables = {"AWS_ACCESS_KEY_ID": key, "AWS_SECRET_ACCESS_KEY": secret, "AWS_SESSION_TOKEN": token}
    return variables, Clients(sandbox.endpoint, access_key=key, session=(secret, token))


def test_an_organization_is_installed_alerted_removed_and_installed_again_on_its_store(sandbox, run):
    done = run("deploy", f"OrganizationId={ORGANIZATION}", *SETTINGS)

    assert len(places_with_stacks(sandbox)) == 6
    assert all(f"{account} {OTHER_REGION}: succeeded" in done.stderr for account in (ACCOUNT, *MEMBERS))
    assert all(text in done.stderr for text in ("Activate trusted access", "started a sweep", "ok      function roles"))
    hub = swept(sandbox)
    subscriber = AlertSubscriber(sandbox.backstage, hub.topic_arn)
    drifted_queue(sandbox, hub, SEARCH, OTHER_REGION)
    (alert,) = (it.message for it in subscriber.take())
    assert (alert["kind"], alert["accountInfo"]["name"]) == ("drift", "team-3")

    sandbox.calls.clear()
    assert "nothing to change" in run("deploy", "--yes", "--no-verify").stderr
    assert writes(sandbox) == []

    run("uninstall", expect=2)
    assert len(places_with_stacks(sandbox)) == 6
    run("uninstall", "--yes")
    assert (places_with_stacks(sandbox), sandbox.stack_sets.sets) == ([], {})
    assert [it["Name"] for it in sandbox.backstage.s3.list_buckets()["Buckets"]] == [hub.bucket]
    assert [
        it for it in sandbox.backstage.in_account(SEARCH).iam.list_roles()["Roles"] if "driftfold" in it["RoleName"]
    ] == []

    run("deploy", f"OrganizationId={ORGANIZATION}", "--no-verify", *SETTINGS)
    again = Deployment.find(sandbox)
    subscriber = AlertSubscriber(sandbox.backstage, again.topic_arn, "second")
    before = again.result("shop", OTHER_REGION, SEARCH)
    again.run_sweep()
    after = again.result("shop", OTHER_REGION, SEARCH)
    assert (again.store, subscriber.take(), after["findings"]) == (hub.store, [], before["findings"])
    assert after["checkedAt"] > before["checkedAt"]

    run("uninstall", "--yes", "--delete-store")
    assert sandbox.backstage.s3.list_buckets()["Buckets"] == []


def test_a_deploy_that_was_killed_or_failed_in_one_account_is_completed_by_the_next(sandbox, run, program):
    arguments = ["deploy", f"Accounts={','.join(MEMBERS)}", "--no-verify", *SETTINGS]
    with subprocess.Popen([program, *arguments], env=sandbox.environment(), stderr=subprocess.DEVNULL) as first:
        wait_until(lambda: sandbox.calls.find("cloudformation", "ExecuteChangeSet"), "the hub's deploy to begin", 60)
        first.kill()
    sandbox.stack_sets.failing.add(SEARCH)

    failed = run(*arguments, expect=2)

    assert f"{SEARCH} {REGION}: a service control policy" in failed.stderr
    assert {account for account, _ in places_with_stacks(sandbox)} == {ACCOUNT, PAYMENTS}
    assert "the hub was left as it is" in run(*arguments, "Schedule=rate(1 day)", expect=2).stderr
    sandbox.stack_sets.failing.clear()
    run(*arguments)
    assert len(places_with_stacks(sandbox)) == 6


def test_a_delegated_administrator_is_told_the_command_for_the_management_account(sandbox, run):
    organization = {"Id": ORGANIZATION, "MasterAccountId": SEARCH}
    sandbox.answers.add(Answer("organizations:DescribeOrganization", {"Organization": organization}))
    sets, arguments = sandbox.stack_sets, ["deploy", f"OrganizationId={ORGANIZATION}", "--no-verify", *SETTINGS]
    sets.management_account = SEARCH

    assert f"register-delegated-administrator --account-id {ACCOUNT}" in run(*arguments).stderr

    sets.delegated, sets.has_trusted_access = {ACCOUNT}, True
    for verb, count in ((arguments, 6), (["uninstall", "--yes"], 0)):
        (line,) = (line for line in run(*verb).stderr.splitlines() if line.startswith("  driftfold "))
        run(*shlex.split(line)[1:], "--yes", expect=2)
        run(*shlex.split(line)[1:], "--yes", AWS_ACCESS_KEY_ID=SEARCH)
        assert len(places_with_stacks(sandbox)) == count
    assert sandbox.backstage.in_account(SEARCH).s3.list_buckets()["Buckets"] == []


def test_a_team_sees_and_decides_for_its_own_accounts_and_a_member_trusts_nobody_else(sandbox, run):
    operators = f"Operators=arn:aws:iam::{ACCOUNT}:role/team-*"
    run("deploy", f"Accounts={','.join(MEMBERS)}", *SETTINGS, operators)
    hub = swept(sandbox)
    own, _ = (drifted_queue(sandbox, hub, account) for account in MEMBERS)
    hub.write("ignore.yaml", f'ignore:\n- {{path: Ours.Tags}}\n- {{path: Theirs.Tags, account: "{SEARCH}"}}\n'.encode())
    hub.run_report()
    variables, team = assumed(sandbox, "team-payments", run("team-policy", PAYMENTS).stdout)
    variables |= {"DRIFTFOLD_STORE": hub.store, "DRIFTFOLD_TEAM_ACCOUNTS": PAYMENTS}

    (cause,) = json.loads(run("triage", "--json", **variables).stdout)
    assert cause["accounts"] == [PAYMENTS]
    run("check", own.name, "--fail", "--account", PAYMENTS, "--role", "driftfold-reader", expect=1, **variables)
    run("triage", "--accept", cause["id"], "--reason", "ours", "--yes", **variables)
    hub.run_sweep()

    assert [
        it["tier"]
        for account in MEMBERS
        for it in hub.result("shop", account=account)["findings"]
        if "Vis" in it["path"]
    ] == ["ignored", "declared"]
    exceptions = {it["path"]: it["id"] for it in json.loads(run("exceptions", "--json", **variables).stdout)}
    assert exceptions.keys() == {"Ours.Tags", "Orders.VisibilityTimeout"}
    assert (
        "a team cannot change" in run("exceptions", "--remove", exceptions["Ours.Tags"], expect=2, **variables).stderr
    )
    run("check", "--account", SEARCH, "--role", "driftfold-reader", expect=2, **variables)
    for key in (
        "ignore.yaml",
        document_key("results", "shop", account=SEARCH),
        f"teams/{SEARCH}.yaml",
        "report/index.html",
    ):
        for call in (team.s3.get_object, team.s3.put_object):
            with pytest.raises(ClientError, match="AccessDenied"):
                call(Bucket=hub.bucket, Key=key)

    team.s3.put_object(
        Bucket=hub.bucket, Key=f"teams/{PAYMENTS}.yaml", Body=f'ignore:\n- {{path: Orders.*, account: "{SEARCH}"}}\n'
    )
    hub.run_sweep()
    assert "declared" in [it["tier"] for it in hub.result("shop", account=SEARCH)["findings"]]
    may_assume = {
        "Version": "2012-10-17",
        "Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Resource": "*"}],
    }
    _, stranger = assumed(sandbox, "intern", json.dumps(may_assume))
    with pytest.raises(ClientError, match="AccessDenied"):
        stranger.untyped("sts").assume_role(
            RoleArn=f"arn:aws:iam::{PAYMENTS}:role/driftfold-reader", RoleSessionName="look"
        )
