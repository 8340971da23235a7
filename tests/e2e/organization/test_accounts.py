"""Many accounts: enrolment, the first sweep, and losing one."""

import pytest

from estate import (
    A_POLICY,
    LONG_AGO,
    MEMBERS,
    OTHER_REGION,
    PRODUCTION,
    ROLE,
    STAGING,
    STRANGER,
    queue_template,
    set_timeout,
)
from sandbox import ACCOUNT, REGION, Answer, Fault, wait_until
from support import check_json, check_request, drift, only_error, queued, run_checks, sample_event


def swept(sandbox, estate):
    return sorted({message["account"] for message in queued(sandbox, estate.hub.sweep_queue, regions=True)})


def test_a_sweep_reaches_every_account_and_region_through_the_queue(sandbox, estate):
    places = [(ACCOUNT, REGION), (PRODUCTION, OTHER_REGION), (STAGING, REGION)]
    stacks = [estate.deploy(queue_template(), account=account, region=region) for account, region in places]
    for stack in stacks:
        set_timeout(stack, 5)
    sandbox.calls.clear()

    assert estate.hub.fire_schedule().answer == {"queued": 6}
    estate.hub.wait_for_checks()

    assert sorted((alert["account"], alert["stack"]["region"]) for alert in estate.alerts()) == places
    assert {call.parameters["RoleArn"] for call in sandbox.calls.find("sts", "AssumeRole")} == {
        f"arn:aws:iam::{account}:role/{ROLE}" for account in MEMBERS
    }


def test_credentials_are_kept_between_checks(sandbox, estate):
    stacks = {f"m{index}": check_request(estate.channels().stack) for index in range(6)}

    assert run_checks(estate.hub, **stacks) == []

    assert len(sandbox.calls.find("sts", "AssumeRole")) <= 1


def test_an_accounts_first_sweep_sends_one_digest_grouped_by_cause(estate):
    estate.hub.remove(f"accounts/{PRODUCTION}")
    videos = [estate.channels("Live", "Spare", ago=LONG_AGO) for _ in range(3)]
    videos[0].set(Policy=A_POLICY)

    estate.sweep()
    estate.sweep()

    (digest,) = estate.alerts()
    assert (digest["kind"], digest["account"], digest["stacks"], digest["unchecked"]) == ("digest", PRODUCTION, 3, 0)
    causes = [(cause["what"].split()[-1], cause["count"]) for cause in digest["summary"]["causes"]]
    assert causes == [("Policy", 1), ("PlaybackMode", 6), ("TimeShiftConfiguration", 6)]
    (post,) = estate.posts()
    assert f"`Live.Policy` in {videos[0].stack.name}" in post.text

    videos[1].set(PlaybackMode="changed")
    estate.sweep()
    assert [alert["kind"] for alert in estate.alerts()] == ["drift"]


def test_a_stack_that_cannot_be_checked_does_not_hold_the_digest_back(sandbox, estate):
    estate.hub.remove(f"accounts/{PRODUCTION}")
    _, broken = estate.channels(ago=LONG_AGO), estate.channels(ago=LONG_AGO)

    with sandbox.faults.inject(Fault("cloudformation", "GetTemplate", containing=broken.stack.name, error="Broken")):
        estate.hub.fire_schedule()
        (digest,) = wait_until(estate.alerts, "the digest")
    wait_until(lambda: estate.hub.check_stack.log_lines(broken.stack.name), "the failed check to end")
    sandbox.backstage.sqs.purge_queue(QueueUrl=estate.hub.sweep_queue.url)

    assert (digest["stacks"], digest["unchecked"]) == (2, 1)


@pytest.mark.parametrize(
    ("loss", "scope"),
    [
        (lambda estate: estate.distrusting(PRODUCTION), "role"),
        (lambda estate: estate.denying(PRODUCTION), (REGION, OTHER_REGION)),
        (lambda estate: estate.denying(PRODUCTION, "cloudformation:GetTemplate"), f"{REGION}/app-"),
        (lambda estate: estate.denying(PRODUCTION, "sqs:*"), f"{REGION}/app-"),
    ],
    ids=["trust", "everything", "templates", "resources"],
)
def test_denying_one_account_resolves_nothing_and_sends_one_alert(estate, loss, scope):
    denied = [estate.deploy(queue_template()) for _ in range(2)]
    healthy = estate.deploy(queue_template(), account=STAGING)
    for stack in denied:
        set_timeout(stack, 5)
    estate.sweep()
    assert len(estate.alerts()) == 2
    set_timeout(healthy, 5)

    with loss(estate):
        estate.sweep()
        estate.announce(denied[0])
        estate.sweep()

    lost, elsewhere = sorted(estate.alerts(), key=lambda alert: alert["kind"])
    assert (lost["kind"], lost["state"], lost["account"], lost["severity"]) == ("coverage", "lost", PRODUCTION, "high")
    assert lost["scope"].startswith(scope)
    assert elsewhere["stack"]["name"] == healthy.name
    assert [estate.open(stack) for stack in denied] == [["confirmed Orders.VisibilityTimeout"]] * 2
    assert estate.hub.dead_letter_queue.is_empty()

    estate.sweep()
    assert [(alert["kind"], alert["state"]) for alert in estate.alerts()] == [("coverage", "restored")]


def test_a_template_that_cannot_be_read_is_lost_coverage(estate):
    video = estate.channels()
    estate.sweep()

    video.stack.template_body = "Resources: {Live: [}"
    video.stack.deployed()
    estate.sweep()
    (lost,) = estate.alerts()
    video.stack.template_body = None
    video.stack.deployed()
    estate.sweep()

    assert (lost["kind"], lost["state"], "template" in lost["cause"]) == ("coverage", "lost", True)
    assert [alert["state"] for alert in estate.alerts()] == ["restored"]


def test_a_denial_does_not_flap_while_its_stack_is_deployed(estate):
    video = estate.channels()
    estate.sweep()

    with estate.denying(PRODUCTION, "cloudformation:GetResource"):
        for status in ("UPDATE_COMPLETE", "UPDATE_IN_PROGRESS", "UPDATE_COMPLETE"):
            video.stack.status = status
            estate.sweep()

    assert [alert["state"] for alert in estate.alerts()] == ["lost"]


def test_a_region_that_is_no_longer_watched_is_no_longer_lost(sandbox, estate):
    with sandbox.faults.inject(Fault("cloudformation", region=OTHER_REGION, error="AccessDenied", status=403)):
        estate.sweep()
    with estate.set_to(Regions=REGION):
        estate.sweep()

    assert [alert["state"] for alert in estate.alerts()] == ["lost"] * 3 + ["restored"] * 3


def test_an_account_that_was_never_readable_gets_its_digest_once_it_is(estate):
    estate.hub.remove(f"accounts/{PRODUCTION}")
    estate.channels(ago=LONG_AGO)

    with estate.distrusting(PRODUCTION):
        estate.sweep()
    estate.sweep()

    assert [alert.get("state", alert["kind"]) for alert in estate.alerts()] == ["lost", "restored", "digest"]


def test_events_and_messages_of_other_accounts_are_turned_away(sandbox, estate):
    ours, theirs = estate.channels().stack, estate.channels(account=STRANGER).stack
    event = sample_event("stack-status-change")

    def sent(account, stack):
        detail = event["detail"] | {"stack-id": stack.id}
        return estate.hub.stack_event.invoke(event | {"account": account, "detail": detail}).answer["queued"]

    assert [sent(STRANGER, theirs), sent(STRANGER, ours), sent(PRODUCTION, theirs)] == [0, 0, 0]
    assert estate.hub.change_event.invoke(sample_event("api-call") | {"account": STRANGER}).answer == {"queued": 0}
    assert run_checks(estate.hub, message=check_request(theirs)) == []
    assert [call.operation for call in sandbox.calls.find()] == []


def test_an_organization_enrols_its_active_accounts_and_keeps_them_when_it_cannot_be_listed(sandbox, estate):
    pages = [
        {
            "Accounts": [
                {"Id": PRODUCTION, "State": "ACTIVE"},
                {"Id": STRANGER, "State": "SUSPENDED", "Status": "ACTIVE"},
            ]
        },
        {"Accounts": []},
        {"Accounts": [{"Id": STAGING, "Status": "ACTIVE"}, {"Id": "444444444444", "State": "ACTIVE"}]},
    ]
    sandbox.answers.add(Answer("organizations:ListAccounts", pages=pages))
    settings = {"OrganizationId": "o-a1b2c3d4e5", "ManagementAccount": STAGING, "ExcludeAccounts": "444444444444"}

    with estate.set_to(Accounts="", **settings):
        estate.sweep()
        assert (swept(sandbox, estate), estate.alerts()) == ([ACCOUNT, *MEMBERS], [])
        assert {sandbox.principals.account_of(call) for call in sandbox.calls.find("organizations")} == {STAGING}
        assert estate.stored("results", estate.deploy(queue_template()))

        sandbox.calls.clear()
        with estate.denying(STAGING, "organizations:*"):
            estate.sweep()
        assert swept(sandbox, estate) == [ACCOUNT, *MEMBERS]
        assert [alert["scope"] for alert in estate.alerts()] == ["organization"]


def test_an_alert_has_the_accounts_name_unit_and_team_from_organizations(sandbox, estate):
    workloads, prod = "ou-root-workload", "ou-root-prodprod"
    parents = {PRODUCTION: prod, prod: workloads, STAGING: workloads}
    accounts = [{"Id": it, "Name": f"shop-{it[:2]}", "State": "ACTIVE"} for it in (PRODUCTION, STAGING)]
    sandbox.answers.add(
        Answer("organizations:ListAccounts", {"Accounts": accounts}),
        *(
            Answer("organizations:ListParents", {"Parents": [{"Id": parent}]}, input={"ChildId": child})
            for child, parent in (parents | {workloads: "r-root"}).items()
        ),
        *(
            Answer("organizations:DescribeOrganizationalUnit", {"OrganizationalUnit": {"Name": name}}, containing=unit)
            for unit, name in ((workloads, "Workloads"), (prod, "Prod"))
        ),
        Answer("organizations:ListTagsForResource", {"Tags": [{"Key": "team", "Value": "checkout"}]}),
    )
    stacks = [estate.deploy(queue_template(), account=account) for account in (PRODUCTION, STAGING)]
    for stack in stacks:
        set_timeout(stack, 5)

    with estate.set_to(OrganizationId="o-a1b2c3d4e5"):
        estate.sweep()

    told = {it["account"]: (it["accountInfo"]["name"], it["accountInfo"]["ou"], it["team"]) for it in estate.alerts()}
    assert told == {
        PRODUCTION: (f"shop-{PRODUCTION[:2]}", "Workloads/Prod", "checkout"),
        STAGING: (f"shop-{STAGING[:2]}", "Workloads", "checkout"),
    }
    assert len(sandbox.calls.find("organizations", "DescribeOrganizationalUnit")) == 2


def test_the_cli_assumes_the_same_role_and_cannot_write_with_it(sandbox, estate, operator):
    stack = estate.deploy(queue_template())
    set_timeout(stack, 5)

    for role in (["--account", PRODUCTION, "--role", ROLE], ["--role", f"arn:aws:iam::{PRODUCTION}:role/{ROLE}"]):
        report = check_json(operator, stack, *role)
        assert (report["baseline"], drift(report)) == (True, [("declared", "Orders", "VisibilityTimeout")])
    assert sandbox.calls.find("sts", "AssumeRole")[-1].parameters["RoleSessionName"] == "driftfold-root"

    assert "add --account" in only_error(operator.run("check", "--role", ROLE))
    assert f"cannot assume arn:aws:iam::{STRANGER}" in only_error(
        operator.run("check", "--account", STRANGER, "--role", ROLE)
    )
    assert operator.run("revert", stack.name, "--yes", *role).returncode == 2
    assert drift(check_json(operator, stack, *role))


def test_a_member_has_one_role_and_the_hub_needs_none(estate):
    def made(stack):
        resources = stack.aws.cloudformation.describe_stack_resources(StackName=stack.id)["StackResources"]
        return sorted(resource["LogicalResourceId"] for resource in resources)

    in_hub = estate.hub.enrol(ACCOUNT, OTHER_REGION)
    try:
        assert made(in_hub) == ["ForwardingRole", "StackEventRule", "WriteRule"]
    finally:
        in_hub.delete()
    policy = estate.aws().iam.get_role(RoleName=ROLE)["Role"]["AssumeRolePolicyDocument"]
    (statement,) = policy["Statement"]
    assert statement["Principal"] == {"AWS": f"arn:aws:iam::{ACCOUNT}:root"}
    trusted = estate.hub.stack.output("TrustedPrincipals").split(",")
    assert statement["Condition"] == {"ArnLike": {"aws:PrincipalArn": trusted}}
