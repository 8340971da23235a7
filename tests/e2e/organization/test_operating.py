"""Logs, metrics, settings and `doctor`."""

import json
from datetime import UTC, datetime, timedelta

import pytest

from estate import LONG_AGO, MEMBERS, OTHER_REGION, PRODUCTION, STAGING
from sandbox import ACCOUNT, REGION, Answer, Fault, wait_until
from support import check_request, run_checks


def doctor(operator, *arguments):
    result = operator.run("doctor", "--json", *arguments)
    return result.returncode, json.loads(result.stdout)


@pytest.fixture(autouse=True)
def trail(sandbox, estate):  # noqa: ARG001
    sandbox.answers.add(
        Answer("cloudtrail:DescribeTrails", {"trailList": [{"TrailARN": "organization"}]}),
        Answer("cloudtrail:GetTrailStatus", {"IsLogging": True}),
    )


def with_status(diagnoses, status):
    return [each["check"] for each in diagnoses if each["status"] == status]


def test_logs_are_json_and_carry_the_metrics_in_the_embedded_format(sandbox, estate):
    hub, video = estate.hub, estate.channels("Live", "Spare", ago=LONG_AGO)
    unreadable = Fault("cloudcontrol", containing=video.stack.physical_ids["Spare"], error="InvalidRequestException")
    estate.sweep()
    with sandbox.faults.inject(unreadable), sandbox.faults.inject(Fault("cloudcontrol", error="Throttling", times=1)):
        estate.sweep()

    def last(function, metric):
        line = json.loads(wait_until(lambda: function.log_lines(f'"Name":"{metric}"'), metric)[-1])
        (directive,) = line["_aws"]["CloudWatchMetrics"]
        assert (directive["Namespace"], directive["Dimensions"], line["Deployment"]) == (
            "driftfold",
            [["Deployment"]],
            "driftfold",
        )
        return line

    wait_until(lambda: len(hub.check_stack.log_lines(f'"stack":"{video.stack.name}"')) == 2, "both checks' metrics")
    checked = last(hub.check_stack, "OpenFindings")
    assert (checked["stack"], checked["OpenFindings"], checked["Gaps"]) == (video.stack.name, 4, 1)
    assert (last(hub.check_stack, "Throttles")["Throttles"], last(hub.sweep, "SweepsStarted")["SweepsStarted"]) == (
        1,
        1,
    )
    assert last(hub.check_stack, "OldestCheckAge")["account"] == PRODUCTION
    lines = [line for it in (hub.sweep, hub.check_stack) for line in it.log_lines()]
    assert all(json.loads(line) for line in lines if not line.startswith(("START ", "END ", "REPORT ")))


def test_iam_is_enforced_on_the_functions(sandbox, estate):
    iam, role = sandbox.backstage.iam, estate.hub.stack.physical_id("CheckStackRole")
    policy = json.dumps(iam.get_role_policy(RoleName=role, PolicyName="check-stack")["PolicyDocument"])
    request = check_request(estate.channels(ago=LONG_AGO).stack)

    iam.put_role_policy(RoleName=role, PolicyName="check-stack", PolicyDocument=policy.replace("/history/", "/other/"))
    try:
        assert run_checks(estate.hub, message=request) == ["message"]
    finally:
        iam.put_role_policy(RoleName=role, PolicyName="check-stack", PolicyDocument=policy)
    assert run_checks(estate.hub, message=request) == []


def test_a_wrong_setting_stops_a_function_at_its_start_and_doctor_names_it(estate, operator):
    with estate.set_to(ManagementAccount=STAGING):
        invocation = estate.hub.fire_schedule()
        code, diagnoses = doctor(operator)
        (alert,) = estate.alerts()
        # The sinks' functions do not start either, and their messages would come back only after minutes.
        for sink in ("Slack", "PagerDuty", "SecurityHub"):
            estate.sandbox.backstage.sqs.purge_queue(QueueUrl=estate.hub.queue(sink).url)

    assert "ManagementAccount is wrong" in alert["problems"][0]
    assert (code, with_status(diagnoses, "failed")) == (1, ["deployment"])
    assert "ManagementAccount is wrong: it needs OrganizationId" in diagnoses[-1]["detail"]
    assert (invocation.failed, "ManagementAccount is wrong" in str(invocation.answer)) == (True, True)


def test_doctor_passes_a_sound_deployment_and_sends_a_test_alert(estate, operator):
    estate.channels()

    code, diagnoses = doctor(operator, "--test-alert")

    places = [f"{account} {region}" for account in (ACCOUNT, *MEMBERS) for region in (OTHER_REGION, REGION)]
    own = [
        "credentials",
        "deployment",
        "store",
        "topics",
        "slack",
        "pagerduty",
        "dead letters",
        "dead letters",
        "function roles",
    ]
    assert (code, with_status(diagnoses, "ok")) == (0, [*own, *places, "test alert"])
    assert with_status(diagnoses, "warning") == [f"{ACCOUNT} {OTHER_REGION}", f"{STAGING} {OTHER_REGION}"]
    assert [alert["kind"] for alert in estate.alerts()] == ["test"]
    assert sorted(post.channel for post in estate.posts()) == ["default", "payments", "security"]
    assert estate.hub.stored_keys("doctor/") == []


def test_doctor_says_what_fails_and_how_to_mend_it(sandbox, estate, operator):
    secrets = sandbox.backstage.untyped("secretsmanager")
    webhooks = secrets.get_secret_value(SecretId="slack")["SecretString"]
    sandbox.backstage.sqs.send_message(QueueUrl=estate.hub.dead_letter_queue.url, MessageBody="dead")
    with estate.distrusting(STAGING):
        estate.sweep()
    estate.posts()
    estate.hub.write("ignore.yaml", b"ignore: [")
    secrets.put_secret_value(SecretId="slack", SecretString=webhooks.replace("payments", "payment"))
    try:
        with estate.distrusting(STAGING), estate.denying(PRODUCTION, "cloudformation:GetResource"):
            result = operator.run("doctor")
    finally:
        secrets.put_secret_value(SecretId="slack", SecretString=webhooks)
        estate.hub.dead_letter_queue.take()

    lines = result.stdout.splitlines()
    failed = [(line, lines[index + 1]) for index, line in enumerate(lines) if line.startswith("failed")]
    causes = [
        "ignore.yaml",
        "`payments`",
        "1 in DeadLetter",
        "GetResource",
        "GetResource",
        "has lost role",
        "cannot assume",
    ]
    assert [cause in line and "fix: " in fix for cause, (line, fix) in zip(causes, failed, strict=True)] == [True] * 7
    assert (result.returncode, estate.slack.token in result.stdout) == (1, False)


def test_doctor_notices_a_forwarding_rule_that_is_switched_off(estate, operator):
    events = estate.aws().events
    events.disable_rule(Name="driftfold-reader-writes")
    try:
        _, diagnoses = doctor(operator, "--account", PRODUCTION)
    finally:
        events.enable_rule(Name="driftfold-reader-writes")

    assert with_status(diagnoses, "warning") == [f"{PRODUCTION} {REGION}"]


def test_doctor_finds_a_stopped_trail_lost_events_and_a_role_that_may_not_publish(sandbox, estate, operator):
    sandbox.answers.add(Answer("cloudtrail:GetTrailStatus", {"IsLogging": False}))
    video, key = estate.channels(ago=LONG_AGO), f"accounts/{PRODUCTION}.json"
    heard = {REGION: (datetime.now(UTC) - timedelta(days=1)).isoformat()}
    estate.hub.write(key, json.dumps(json.loads(estate.hub.read(key)) | {"heard": heard}).encode())
    iam, role = sandbox.backstage.iam, {"RoleName": estate.hub.stack.physical_id("ReconcileRole"), "PolicyName": "deny"}
    iam.put_role_policy(
        **role, PolicyDocument=json.dumps({"Statement": [{"Effect": "Deny", "Action": "sns:*", "Resource": "*"}]})
    )
    try:
        _, diagnoses = doctor(operator, "--account", PRODUCTION)
    finally:
        iam.delete_role_policy(**role)

    told = "\n".join(it["detail"] for it in diagnoses if it.get("fix"))
    for cause in (
        "no trail is logging",
        f"none came of the last deploy of {video.stack.name}",
        "ReconcileRole is refused sns:Publish",
    ):
        assert cause in told
    estate.announce(video.stack)
    assert with_status(doctor(operator, "--account", PRODUCTION)[1], "failed") == []


def test_doctor_finds_a_stale_member(sandbox, operator):
    sandbox.answers.add(
        Answer("cloudformation:GetTemplate", {"TemplateBody": "Resources: {}"}, containing="driftfold-member")
    )

    _, diagnoses = doctor(operator, "--account", PRODUCTION)

    assert [it["fix"] for it in diagnoses if "another version" in it["detail"]] == ["run `driftfold deploy`"] * 2


def test_doctor_without_a_deployment_examines_the_cli_alone(cli):
    code, diagnoses = doctor(cli, "--deployment", "absent")

    assert (code, with_status(diagnoses, "warning")) == (0, ["deployment"])
    assert with_status(diagnoses, "ok") == ["credentials", "store", f"this account {REGION}"]
