"""The reconcile function, from a written state or a schedule to a subscriber."""

import json
import shlex

from backend import BUCKET, KEY, MEMBER
from sandbox import REGION, Fault, Write
from sandbox.terminal import ENTER
from sandbox.terraform.states import state_of
from support import only_error, queued, reports, sample_event, sqs_event, writes

SECRET = "hunter2-hunter2"


def test_a_written_state_is_read_in_place_and_only_its_projection_is_kept(sandbox, backend, operator):
    password = ("aws_imagined", {"id": "db", "master_password": SECRET})
    backend.put(backend.queues.make("orders"), password)

    assert backend.announce(account=MEMBER) == 2

    (upload,) = reports(operator, "terraform", "list")
    assert (upload["label"], upload["resources"], upload["accounts"]) == (f"s3://{BUCKET}/{KEY}", 2, [MEMBER])
    report = reports(operator, "terraform", "status", "--stored")
    assert [(row["status"], row["account"]) for row in report["resources"] if "address" in row] == [("managed", MEMBER)]
    assert [gap for gap in report["coverageGaps"] if gap["reason"] == "denied"] == []
    assert backend.alerts() == []
    assert not any(SECRET.encode() in backend.hub.read(key) for key in backend.hub.stored_keys())
    assert backend.hub.reconcile.log_lines(SECRET) == []
    assert {call.operation for call in writes(sandbox)} <= {"AssumeRole", "PutObject", "SendMessageBatch"}
    assert all(f"/{backend.hub.bucket}/" in call.request.target for call in sandbox.calls.find("s3", "PutObject"))

    assert (backend.announce(), backend.announce(f"{KEY}.tflock")) == (0, 0)
    assert backend.hub.reconcile.invoke(sample_event("state-written")).answer == {"queued": 0}


def test_drift_and_a_handmade_resource_are_announced_once_and_then_resolved(sandbox, backend, operator):
    queues = backend.queues
    backend.apply(queues.make("orders"), queues.make("audit"))
    queues.make("handmade")
    queues.set("orders", DelaySeconds=5)
    queues.delete("audit")
    sandbox.cloudtrail.add(Write("sqs:CreateQueue", {}, account=MEMBER, resource_name=queues.url("handmade")))

    assert backend.hub.run_reconcile() == 2

    (alert,) = backend.alerts()
    assert (alert["kind"], alert["trigger"], alert["severity"]) == ("drift", "reconcile", "high")
    assert alert["stack"] == {
        "name": "terraform",
        "id": f"terraform:{MEMBER}:{REGION}",
        "account": MEMBER,
        "region": REGION,
    }
    by_tier = {finding["tier"]: finding for finding in alert["findings"]}
    assert [by_tier["declared"][key] for key in ("path", "desired", "actual")] == ["delay_seconds", 0, 5]
    assert by_tier["added"]["note"] == "its owner is Admin/dana"
    assert by_tier["deleted"]["physicalId"] == queues.url("audit")
    backend.hub.wait_for_slack()
    (post,) = backend.slack.take()
    assert "3 drifted or unmanaged in terraform" in post.text
    assert "`aws_sqs_queue.orders.delay_seconds`" in post.text
    command = next(line for line in post.text.replace("```", "\n").splitlines() if "import-blocks" in line)
    assert 'resource "aws_sqs_queue" "handmade"' in operator.run(*shlex.split(command.strip("` "))[1:]).stdout
    command = next(line for line in post.text.replace("```", "\n").splitlines() if "terraform ignore" in line)
    with operator.on_terminal(*shlex.split(command.strip("` "))[1:]) as terminal:
        terminal.see("handmade (unmanaged)", "delay_seconds: 0 → 5")
        terminal.press(ENTER)
        assert terminal.wait() == 0

    backend.hub.run_reconcile()
    assert backend.alerts() == []

    backend.apply(queues.stated("orders", delay_seconds=5), queues.stated("handmade"))
    assert backend.news() == [
        "resolved added handmade",
        "resolved declared orders delay_seconds",
        "resolved deleted audit",
    ]
    entries = reports(operator, "history", "terraform", "--account", MEMBER)
    assert [{it["transition"] for it in entry["findings"]} for entry in entries] == [{"opened"}, {"resolved"}]


def test_an_apply_under_way_raises_no_alarm_even_if_its_event_is_lost(sandbox, backend):
    queues = backend.queues
    backend.apply(queues.make("orders"), queues.make("old"))
    new = queues.make("new")
    queues.set("orders", DelaySeconds=5)
    queues.delete("old")

    with backend.configured(DRIFTFOLD_SETTLE_SECONDS="900"):
        sandbox.calls.clear()
        backend.hub.run_reconcile(with_delayed=False)
        assert len(backend.stored()["unsettled"]) == 3
        (second_look,) = [it for it in queued(sandbox, backend.hub.reconcile_queue) if it.get("types")]
        sandbox.backstage.sqs.purge_queue(QueueUrl=backend.hub.reconcile_queue.url)
    backend.put(queues.stated("orders", delay_seconds=5), new)
    backend.hub.reconcile.invoke(sqs_event(again=json.dumps(second_look)))
    backend.hub.wait_for_reconcile()

    assert second_look["types"] == ["AWS::SQS::Queue"]
    assert (backend.alerts(), backend.stored().get("unsettled")) == ([], None)


def test_what_an_apply_destroyed_is_not_unmanaged_and_only_its_type_is_listed_again(sandbox, backend, operator):
    backend.apply(backend.queues.make("orders"), backend.queues.make("old"))
    backend.queues.delete("old")
    sandbox.calls.clear()

    backend.apply(backend.queues.stated("orders"))

    assert reports(operator, "terraform", "status", "--stored")["summary"]["unmanaged"] == 0
    assert not any(it.get("types") for it in queued(sandbox, backend.hub.reconcile_queue))
    assert (backend.alerts(), sandbox.calls.find("iam"), sandbox.calls.find("ec2", "DescribeVpcs")) == ([], [], [])


def test_an_unreadable_state_is_lost_coverage_and_neither_opens_nor_resolves_anything(sandbox, backend, operator):
    state = [backend.queues.make(name) for name in ("orders", "audit", "quiet")]
    backend.queues.set("orders", DelaySeconds=5)
    backend.queues.delete("audit")
    backend.apply(*state)
    assert backend.news() == ["opened declared orders delay_seconds", "opened deleted audit"]

    backend.apply(body=json.dumps({"serial": 2, "encrypted_data": "e30=", "encryption_version": "v0"}))
    backend.hub.run_reconcile()

    (lost,) = backend.alerts()
    assert (lost["kind"], lost["scope"], "encrypted" in lost["cause"]) == ("coverage", "terraform", True)
    summary = reports(operator, "terraform", "status", "--stored")["summary"]
    assert (summary["unmanaged"], summary["undetermined"]) == (0, 2)

    backend.apply(*state)
    assert [alert.get("state") for alert in backend.alerts()] == ["restored"]

    with sandbox.faults.inject(Fault("s3", "ListObjectsV2", containing=f"/{BUCKET}", error="AccessDenied", status=403)):
        backend.hub.run_reconcile()
    backend.hub.run_reconcile()
    assert [alert.get("state") for alert in backend.alerts()] == ["lost", "restored"]


def test_a_passing_fault_of_the_bucket_is_tried_again_and_changes_nothing(sandbox, backend):
    backend.put(backend.queues.make("orders"))

    with sandbox.faults.inject(Fault("s3", "GetObject", containing=f"/{BUCKET}/", error="InternalError", status=500)):
        (invocation,) = sandbox.events.object_changed(BUCKET, KEY)

    assert (invocation.failed, backend.hub.stored_keys(), backend.alerts()) == (
        True,
        ["accounts/configuration.json"],
        [],
    )


def test_every_state_is_read_before_anything_is_judged_and_a_deleted_one_stops_counting(sandbox, backend):
    backend.put(backend.queues.make("billing"), key="billing.tfstate")
    backend.apply(backend.queues.make("orders"))
    assert backend.alerts() == []

    sandbox.backstage.s3.delete_object(Bucket=BUCKET, Key="billing.tfstate")
    backend.announce("billing.tfstate", "Deleted")
    assert backend.news() == ["opened added billing"]

    sandbox.backstage.s3.delete_object(Bucket=BUCKET, Key=KEY)
    backend.hub.run_reconcile()
    assert (backend.stored(), backend.news(), backend.hub.run_reconcile()) == (None, ["resolved added billing"], 0)


def test_a_denied_read_resolves_nothing_and_a_failed_publish_is_made_good(sandbox, backend):
    backend.apply(backend.queues.make("orders"))
    backend.queues.set("orders", DelaySeconds=5)
    message = sqs_event(sync=json.dumps({"version": 1, "account": MEMBER, "region": REGION, "hops": 12}))
    backend.hub.reconcile.invoke(message)

    with sandbox.faults.inject(Fault("sns", "Publish", error="InternalError", status=500)):
        failed = [backend.hub.reconcile.invoke(message).answer["batchItemFailures"] for _ in range(2)]
    assert (failed[-1], backend.alerts()) == ([{"itemIdentifier": "sync"}], [])
    with sandbox.faults.inject(Fault("cloudcontrol", error="AccessDeniedException")):
        backend.hub.reconcile.invoke(message)

    assert backend.news() == ["opened declared orders delay_seconds"]
    assert [it["path"] for it in backend.stored()["findings"] if it["tier"] == "declared"] == ["delay_seconds"]


def test_a_sync_that_runs_out_of_time_saves_its_reads_and_carries_on(sandbox, backend):
    backend.apply(*(backend.queues.make(name) for name in ("quick", "slow")))
    backend.queues.set("slow", DelaySeconds=5)
    message = sqs_event(sync=json.dumps({"version": 1, "account": MEMBER, "region": REGION}))
    sandbox.calls.clear()

    with (
        backend.configured(timeout=18),
        sandbox.faults.inject(Fault("cloudcontrol", containing="/slow", delay=60, times=1)),
    ):
        assert backend.hub.reconcile.invoke(message).answer == {"batchItemFailures": []}

    rest = queued(sandbox, backend.hub.reconcile_queue)[0]
    assert (rest["hops"], "since" in rest) == (1, True)
    assert backend.news() == ["opened declared slow delay_seconds"]
    # Once in the sync, and once in the second look.
    assert len(sandbox.calls.find("cloudcontrol", "GetResource", "/quick")) == 2


def test_iac_read_sees_and_iac_write_uploads(sandbox, backend, operator):
    def person(output):
        iam, name = sandbox.backstage.iam, output.lower()
        iam.create_user(UserName=name)
        iam.attach_user_policy(UserName=name, PolicyArn=backend.hub.stack.output(output))
        key = iam.create_access_key(UserName=name)["AccessKey"]
        return operator.with_variables(
            AWS_ACCESS_KEY_ID=key["AccessKeyId"], AWS_SECRET_ACCESS_KEY=key["SecretAccessKey"]
        )

    reader, writer = person("IacReadPolicyArn"), person("IacWritePolicyArn")
    (operator.directory / "state.json").write_text(json.dumps(state_of(backend.queues.make("orders"))))
    backend.queues.make("handmade")
    upload = ("terraform", "upload", "state.json", "--label", "app")

    assert "AccessDenied" in only_error(reader.run(*upload))
    uploaded = reports(writer, *upload)
    backend.hub.run_reconcile()

    summary = reports(reader, "terraform", "status", "--stored")["summary"]
    assert (summary["managed"], summary["unmanaged"]) == (1, 1)
    assert len(reports(reader, "terraform", "import-blocks", "--stored", "--all")["imported"]) == 1
    assert [len(reports(reader, *it)) for it in (["history", "terraform"], ["terraform", "list"])] == [1, 1]
    for refused in (["delete", uploaded["id"]], ["owner", backend.queues.url("handmade"), "--to", "me"]):
        assert "AccessDenied" in only_error(reader.run("terraform", *refused))
    for someone in (reader, writer):
        assert "AccessDenied" in only_error(someone.run("terraform", "ignore", "--yes", backend.queues.url("handmade")))
    assert len(reports(writer, "terraform", "delete", uploaded["id"])) == 1


def test_a_stack_named_terraform_has_its_own_findings_and_ignore_rules(sandbox, backend, operator):
    member = sandbox.backstage.in_account(MEMBER)
    queue = {"Type": "AWS::SQS::Queue", "Properties": {"QueueName": "stacked", "DelaySeconds": 0}}
    member.cloudformation.create_stack(StackName="terraform", TemplateBody=json.dumps({"Resources": {"Queue": queue}}))
    try:
        member.cloudformation.get_waiter("stack_create_complete").wait(StackName="terraform", WaiterConfig={"Delay": 1})
        backend.apply(backend.queues.make("orders"))
        backend.hub.run_sweep()
        backend.alerts()
        for name in ("orders", "stacked"):
            backend.queues.set(name, DelaySeconds=5)

        def news():
            backend.hub.run_sweep()
            backend.hub.run_reconcile()
            return backend.news()

        assert news() == ["opened declared orders delay_seconds", "opened declared stacked DelaySeconds"]
        text = operator.run("history", "terraform").stdout
        assert f"  stack terraform ({MEMBER}" in text
        assert f"  terraform ({MEMBER}" in text

        backend.hub.write("ignore.yaml", b"ignore: [{path: '*.DelaySeconds', stack: terraform}]")
        assert news() == []
        backend.hub.write("ignore.yaml", b"ignore: [{path: '*.DelaySeconds', stack: terraform, source: stack}]")
        assert news() == ["resolved declared stacked DelaySeconds"]
    finally:
        member.cloudformation.delete_stack(StackName="terraform")
        backend.hub.run_sweep()


def test_a_console_change_is_told_with_its_actor_after_a_read_of_that_resource_alone(sandbox, backend):
    queues = backend.queues
    backend.apply(queues.make("orders"), queues.make("audit"))
    queues.set("orders", DelaySeconds=5)
    sandbox.calls.clear()

    parameters = {"queueUrl": queues.url("orders"), "attributes": {"DelaySeconds": "5"}}
    sandbox.events.called(Write("sqs:SetQueueAttributes", parameters, account=MEMBER, by="Admin/console"))
    backend.hub.wait_for_reconcile()

    (alert,) = backend.alerts()
    (finding,) = alert["findings"]
    by = finding["changedBy"]
    assert (finding["path"], by["actor"], by["confidence"]) == ("delay_seconds", "Admin/console", "exact")
    assert [call.parameters["Identifier"] for call in sandbox.calls.find("cloudcontrol", "GetResource")] == [
        queues.url("orders")
    ]
    assert sandbox.calls.find("sqs", "ListQueues") == []


def test_a_change_by_an_apply_waits_for_its_state(sandbox, backend):
    queues = backend.queues
    backend.apply(queues.make("orders"))
    queues.set("orders", DelaySeconds=5)
    parameters = {"queueUrl": queues.url("orders"), "attributes": {"DelaySeconds": "5"}}
    write = Write("sqs:SetQueueAttributes", parameters, account=MEMBER, user_agent="HashiCorp/1.0 Terraform/1.15.5")
    sandbox.calls.clear()

    sandbox.events.called(write)
    backend.hub.wait_for_reconcile()

    # The state never came, so the change is told, but only after a second look.
    assert len(sandbox.calls.find("cloudcontrol", "GetResource")) == 2
    assert [finding["path"] for alert in backend.alerts() for finding in alert["findings"]] == ["delay_seconds"]
