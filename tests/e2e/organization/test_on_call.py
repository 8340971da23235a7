"""From a change to the team that owns it: routes, Slack's buttons, PagerDuty, Security Hub and reminders."""

import json
import re
import shlex
import time
from datetime import UTC, datetime, timedelta

import pytest

from estate import APP_CHANNEL, DANA, PRODUCTION, queue_template, set_timeout
from sandbox import ACCOUNT, Fault, Write, wait_until
from sandbox.queues import Subscriber
from sandbox.slack import press, submission
from support import check_request, reports, sqs_event

ROUTES = f"""\
accounts:
  "{PRODUCTION}": {{name: prod-payments, ou: Workloads/Prod, tags: {{team: checkout}}}}
routes:
  - {{to: "slack:checkout", team: checkout}}
  - {{to: [pagerduty, securityhub], ou: Prod, severity: high}}
"""
TRUST = {"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}
STRANGER = {"AWS": "arn:aws:iam::999999999999:root"}
HOSTILE = "<!channel> <https://evil.example|click> `$(reboot)`"


def trust(*statements):
    return {"Version": "2012-10-17", "Statement": [TRUST, *statements]}


@pytest.fixture
def stack(estate):
    estate.hub.write("routes.yaml", ROUTES.encode())
    role = {"Type": "AWS::IAM::Role", "Properties": {"AssumeRolePolicyDocument": trust()}}
    stack = estate.deploy(queue_template(Worker=role), "shop")
    assert estate.posts() == []
    return stack


def set_trust(estate, stack, *principals, by="Admin/console"):
    document = json.dumps(trust(*(TRUST | {"Principal": principal} for principal in principals)))
    name = stack.physical_id("Worker")
    stack.aws.iam.update_assume_role_policy(RoleName=name, PolicyDocument=document)
    parameters = {"roleName": name, "policyDocument": document}
    estate.sandbox.events.called(Write("iam:UpdateAssumeRolePolicy", parameters, account=PRODUCTION, by=by))


def told(estate):
    posts = estate.posts()
    estate.hub.wait_for_sinks("PagerDuty", "SecurityHub")
    return posts


def send(estate, request):
    return estate.hub.function("SlackButtons").invoke(request).answer


def filled_in(estate, post, label, reason="incident 42", user=DANA):
    assert send(estate, estate.slack.request(press(post.buttons[label], DANA)))["statusCode"] == 200
    return submission(estate.slack.dialogs.pop(), reason, user)


def after_a_decision(estate):
    estate.hub.wait_for_slack()
    return told(estate)


def test_a_change_reaches_its_team_and_pages_once_and_undoing_it_closes_everything(sandbox, estate, stack, operator):
    set_trust(estate, stack, STRANGER)

    (post,) = told(estate)

    (alert,) = estate.alerts()
    assert post.channel == APP_CHANNEL
    assert re.fullmatch(
        f"HIGH: .*999999999999.* {stack.name}/Worker in prod-payments, by Admin/console", alert["headline"]
    )
    assert all(
        text in post.text for text in (alert["headline"], "Workloads/Prod", "checkout", "console.aws.amazon.com")
    )
    route = reports(operator, "route", alert["findings"][0]["id"])
    assert route["to"] == ["slack:checkout", "pagerduty:default", "securityhub"]

    estate.sweep()
    assert not estate.hub.function("PagerDuty").invoke(sqs_event(message=json.dumps(alert))).answer["batchItemFailures"]

    assert told(estate) == []
    (incident,), (record,) = estate.pagerduty.incidents, sandbox.security_hub.findings.values()
    assert (incident.payload["summary"], incident.payload["severity"]) == (alert["headline"], "critical")
    assert (record["RecordState"], record["AwsAccountId"]) == ("ACTIVE", ACCOUNT)
    assert record["ProductFields"]["driftfold/account"] == PRODUCTION

    set_trust(estate, stack)

    (reply,) = told(estate)
    assert (reply.payload["thread_ts"], reply.title[:9]) == (post.ts, "RESOLVED:")
    assert estate.slack.messages[post.ts].buttons == {}
    assert [it.is_open for it in estate.pagerduty.incidents] == [False]
    assert [it["RecordState"] for it in sandbox.security_hub.findings.values()] == ["ARCHIVED"]


def test_a_route_reaches_the_subscriptions_that_filter_on_its_name(sandbox, estate, stack):
    routes = '  - {to: "sns:security", type: "AWS::IAM::*"}\n  - {to: "sns:checkout", team: checkout}\n'
    estate.hub.write("routes.yaml", (ROUTES + routes).encode())
    topic = estate.hub.stack.output("EmailTopicArn")
    teams = [Subscriber(sandbox.backstage, topic, it, {"routes": [it]}) for it in ("security", "checkout", "search")]

    for change, mails in (
        (lambda: set_trust(estate, stack, STRANGER), [1, 1, 0]),
        (lambda: sandbox.events.called(set_timeout(stack, 5)), [0, 1, 0]),
        (lambda: set_trust(estate, stack), [1, 1, 0]),
    ):
        change()
        told(estate)
        assert [len(team.take()) for team in teams] == mails
    assert len(estate.email.take()) == 3


def test_an_alert_waits_for_routes_that_cannot_be_read_just_now(sandbox, estate, stack):
    estate.hub.write("routes.yaml", b'routes: [{to: "sns:orders"}]')
    team = Subscriber(sandbox.backstage, estate.hub.topic_arn, "orders", {"routes": ["orders"]})
    set_timeout(stack, 5)
    event = sqs_event(message=check_request(stack))

    with sandbox.faults.inject(Fault("s3", containing="routes.yaml", error="InternalError", status=500)):
        assert estate.hub.check_stack.invoke(event).answer["batchItemFailures"]
    assert not estate.hub.check_stack.invoke(event).answer["batchItemFailures"]

    assert [it.message["kind"] for it in team.take()] == ["drift"]


def test_a_snooze_silences_that_value_and_not_a_worse_one(estate, stack, operator):
    set_trust(estate, stack, STRANGER)
    (post,) = told(estate)

    answer = send(estate, estate.slack.request(filled_in(estate, post, "Snooze for a day", HOSTILE)))

    assert (answer["statusCode"], answer["body"]) == (200, "")
    (reply,) = after_a_decision(estate)
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).date().isoformat()
    updated = estate.slack.messages[post.ts]
    for text in (reply.text, updated.text):
        assert all(part in text for part in ("slack:dana (U0DANA)", tomorrow, "<!channel>"))
    assert "<!channel>" not in json.dumps([reply.payload, updated.payload])
    assert (estate.open(stack), updated.buttons, estate.pagerduty.incidents[0].is_open) == ([], {}, False)
    assert "slack:dana (U0DANA)" in operator.run("history", stack.name, "--account", PRODUCTION).stdout

    set_trust(estate, stack, STRANGER, "*")

    (worse,) = told(estate)
    assert worse.title.startswith("HIGH:")
    assert [it.is_open for it in estate.pagerduty.incidents] == [False, True]
    refused = send(estate, estate.slack.request(filled_in(estate, post, "Accept")))
    assert "has changed since" in refused["body"]


def test_a_forged_stale_unlisted_or_replayed_press_changes_nothing(sandbox, estate, stack):
    sandbox.events.called(set_timeout(stack, 5))
    (post,) = told(estate)
    accepting, slack = filled_in(estate, post, "Accept"), estate.slack
    good = slack.request(accepting)
    requests = [
        slack.request(accepting, secret="guessed"),
        good | {"body": good["body"].replace("incident", "accident")},
        good | {"headers": {}},
        slack.request(accepting, age=301),
        slack.request(accepting | {"user": {"id": "U0MALLORY", "username": "dana"}}),
    ]

    assert [send(estate, request)["statusCode"] for request in requests] == [401, 401, 401, 401, 403]

    assert estate.hub.read("ignore.yaml") is None
    assert send(estate, good)["statusCode"] == 200
    after_a_decision(estate)
    estate.hub.remove("ignore.yaml")
    estate.sweep()
    assert (send(estate, good)["statusCode"], estate.hub.read("ignore.yaml")) == (409, None)


def test_with_pagerduty_down_slack_is_on_time_and_the_page_is_sent_later(sandbox, estate, stack):
    queue = estate.hub.queue("PagerDuty")
    sandbox.backstage.sqs.set_queue_attributes(QueueUrl=queue.url, Attributes={"VisibilityTimeout": "2"})
    estate.pagerduty.is_down = True
    set_trust(estate, stack, STRANGER)

    assert len(estate.posts()) == 1

    wait_until(lambda: estate.hub.function("PagerDuty").log_lines("503"), "a failed try")
    assert (estate.pagerduty.incidents, queue.is_empty()) == ([], False)
    estate.pagerduty.is_down = False
    estate.hub.wait_for_sinks("PagerDuty")
    assert [it.is_open for it in estate.pagerduty.incidents] == [True]
    assert estate.pagerduty.key not in "".join(estate.hub.function("PagerDuty").log_lines())


def test_security_hub_gets_a_finding_from_before_its_route_and_again_before_it_would_drop_it(sandbox, estate, stack):
    def report():
        estate.hub.run_report()
        told(estate)
        return [(it["RecordState"], it["UpdatedAt"], it["Title"]) for it in sandbox.security_hub.findings.values()]

    estate.hub.write("routes.yaml", ROUTES.replace("[pagerduty, securityhub]", "none").encode())
    set_trust(estate, stack, STRANGER)
    sandbox.events.called(set_timeout(stack, 5))
    told(estate)
    assert report() == []

    estate.hub.write("routes.yaml", ROUTES.encode())

    ((state, imported_at, title),) = first = report()
    assert (state, estate.pagerduty.incidents) == ("ACTIVE", [])
    assert re.match("HIGH: .*/Worker in prod-payments", title)
    assert report() == first

    renewals = json.loads(estate.hub.read("incidents/renewals.json"))
    long_ago = (datetime.now(UTC) - timedelta(days=31)).isoformat()
    renewals["queuedAt"] = dict.fromkeys(renewals["queuedAt"], long_ago)
    estate.hub.write("incidents/renewals.json", json.dumps(renewals).encode())

    assert [(state, at > imported_at) for state, at, _ in report()] == [("ACTIVE", True)]
    set_trust(estate, stack)
    told(estate)
    assert [state for state, _, _ in report()] == ["ARCHIVED"]


def test_an_incident_of_a_retired_service_holds_up_no_later_alert(request, sandbox, estate, stack):
    set_trust(estate, stack, STRANGER)
    told(estate)
    estate.hub.write("routes.yaml", ROUTES.replace("pagerduty,", '"pagerduty:new",').encode())
    keys = {"new": estate.pagerduty.key, "url": estate.pagerduty.url}
    secrets, arn = sandbox.backstage.untyped("secretsmanager"), estate.parameters["PagerDutySecretArn"]
    before = secrets.get_secret_value(SecretId=arn)["SecretString"]
    request.addfinalizer(lambda: secrets.put_secret_value(SecretId=arn, SecretString=before))
    secrets.put_secret_value(SecretId=arn, SecretString=json.dumps(keys))

    set_trust(estate, stack)

    assert len(told(estate)) == 1
    assert estate.hub.function("PagerDuty").log_lines("retired")


def test_a_long_and_hostile_name_stays_text_within_the_limits_of_every_sink(sandbox, estate, stack):
    estate.hub.write("routes.yaml", ROUTES.replace("prod-payments", json.dumps(HOSTILE * 40)).encode())
    set_trust(estate, stack, STRANGER, by="Admin/@here")

    (post,) = told(estate)

    (incident,), (record,) = estate.pagerduty.incidents, sandbox.security_hub.findings.values()
    assert "<!channel>" in post.text
    assert not re.search("<!|<https://evil", json.dumps([it for it in post.payload["blocks"] if "block_id" not in it]))
    assert HOSTILE in incident.payload["summary"]
    assert HOSTILE in record["Title"]


@pytest.mark.parametrize(
    ("verb", "resolution"), [("record", "recorded"), ("ignore", "ignored"), ("revert", "reverted")]
)
def test_each_command_of_a_message_runs_as_printed(sandbox, estate, stack, cli, verb, resolution):
    url = stack.physical_id("Orders")
    stack.aws.sqs.set_queue_attributes(QueueUrl=url, Attributes={"DelaySeconds": "9"})
    sandbox.events.called(Write("sqs:SetQueueAttributes", {"queueUrl": url}, account=PRODUCTION))
    (post,) = told(estate)
    (line,) = (part for part in post.text.split("```") if part.startswith(f"driftfold {verb}"))
    profiles = cli.directory / "credentials"
    profiles.write_text(f"[driftfold]\naws_access_key_id = {ACCOUNT}\naws_secret_access_key = test\n")
    own = PRODUCTION if verb == "revert" else ACCOUNT
    responder = cli.with_variables(AWS_ACCESS_KEY_ID=own, AWS_SHARED_CREDENTIALS_FILE=str(profiles))

    done = responder.run(*shlex.split(line)[1:], "--yes", "--reason", "incident 42")

    assert done.returncode == 0, done.stdout + done.stderr
    estate.sweep()
    (reply,) = told(estate)
    assert estate.open(stack) == []
    assert ("incident 42" in reply.text) == (resolution != "reverted")


def test_broken_routes_keep_the_last_good_ones_and_alert_once(sandbox, estate, stack):
    estate.sweep()
    estate.hub.write("routes.yaml", ROUTES.replace("team: checkout}\n", "taem: checkout}\n").encode())

    for seconds in (5, 6):
        sandbox.events.called(set_timeout(stack, seconds))
        estate.hub.wait_for_checks()
    estate.hub.wait_for_slack()

    posts = told(estate)
    assert [it.channel for it in posts if "VisibilityTimeout" in it.text] == [APP_CHANNEL] * 2
    (complaint,) = (it for it in estate.alerts() if it["kind"] == "configuration")
    assert "routes.yaml" in json.dumps(complaint)


def test_an_open_high_finding_an_expiring_exception_and_the_week_are_each_told_once(estate, stack):
    estate.hub.write("routes.yaml", (ROUTES + "reminders: {stillOpen: 1s}\n").encode())
    soon = (datetime.now(UTC) + timedelta(hours=3)).strftime("%Y-%m-%dT%H:%M:%SZ")
    estate.hub.write("ignore.yaml", f"ignore:\n  - {{path: Old.Tags, reason: migration, until: {soon}}}\n".encode())
    estate.hub.write("accounts/reminders.json", b'{"formatVersion": 1, "summarisedFor": "2026-01-05"}')
    set_trust(estate, stack, STRANGER)
    told(estate)
    estate.alerts()
    time.sleep(1)

    for _ in range(2):
        estate.hub.run_report()

    assert sorted(it["kind"] for it in estate.alerts()) == ["expiring", "reminder", "summary"]
    posts = told(estate)
    assert [it.channel for it in posts if it.title.startswith("STILL OPEN, HIGH:")] == [APP_CHANNEL]
    assert {it.channel for it in posts if "week" in it.title.lower()} >= {APP_CHANNEL, "default"}
    assert len(estate.pagerduty.incidents) == 1


def test_a_bulk_decision_is_one_message(estate, operator):
    stacks = [estate.deploy(queue_template(), "bulk") for _ in range(3)]
    for stack in stacks:
        stack.aws.sqs.tag_queue(QueueUrl=stack.physical_id("Orders"), Tags={"cost": "7"})
    estate.sweep()
    assert len(estate.posts()) == 3

    done = operator.run(
        "record", "bulk-*", "--account", PRODUCTION, "--role", "driftfold-reader", "--yes", "--reason", "FinOps"
    )
    estate.sweep()

    assert done.returncode == 0, done.stderr
    (post,) = estate.posts()
    assert "FinOps" in post.text
