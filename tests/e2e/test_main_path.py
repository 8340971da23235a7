"""From a trigger to a subscriber, on the really deployed sample stack."""

import subprocess
import sys
from datetime import UTC, datetime, timedelta

from demo import shop as sample
from sandbox import ACCOUNT, REGION
from sandbox.artifacts import REPOSITORY, cli_binary, lambda_dir
from sandbox.deployment import document_key
from support import THREE_CHANGES, check_json, drift, in_tiers, record, reports, unique, writes


def test_with_birth_baselines_off_an_untouched_stack_has_none_and_reports_nothing(sandbox, driftfold, subscriber, shop):
    sandbox.events.stack_status_changed(shop.id, "CREATE_COMPLETE")
    driftfold.wait_for_checks()
    driftfold.run_sweep()

    result = driftfold.result(shop.name)
    assert result["formatVersion"] == 2
    assert result["stack"] == {"name": shop.name, "id": shop.id, "account": ACCOUNT, "region": REGION}
    assert abs(datetime.now(UTC) - datetime.fromisoformat(result["checkedAt"])) < timedelta(minutes=5)
    assert (result["trigger"], result["baseline"]) == ("sweep", False)
    assert drift(result) == []
    assert in_tiers(result, "skipped", "unresolved") == []
    assert subscriber.take() == []


def test_an_untouched_stack_reports_nothing_with_a_baseline(driftfold, subscriber, cli, shop):
    record(cli, shop, "--store", driftfold.store)

    driftfold.run_sweep()

    result = driftfold.result(shop.name)
    assert result["baseline"] is True
    assert drift(result) == []
    assert subscriber.take() == []


def test_the_other_branch_of_a_condition_is_as_quiet(sandbox, cli):
    staging = sample.deploy(sandbox.backstage, unique("shop"), Stage="staging")
    try:
        report = check_json(cli, staging)
    finally:
        staging.delete()

    assert drift(report) == []
    assert in_tiers(report, "skipped", "unresolved") == []


def test_three_changes_arrive_in_their_tiers(driftfold, subscriber, cli, shop):
    record(cli, shop, "--store", driftfold.store)
    for change in sample.CHANGES:
        change(shop)

    driftfold.run_sweep()

    (notification,) = subscriber.take()
    message = notification.message
    assert drift(message) == THREE_CHANGES
    assert (message["drifted"], message["potential"], message["omitted"]) == (3, 0, 0)
    assert (message["version"], message["kind"], message["trigger"]) == (1, "drift", "sweep")
    assert message["stack"] == {"name": shop.name, "id": shop.id, "account": ACCOUNT, "region": REGION}
    assert message["result"] == f"{driftfold.store}/{document_key('results', shop.name)}"

    by_tier = {finding["tier"]: finding for finding in message["findings"]}
    assert (by_tier["declared"]["desired"], by_tier["declared"]["actual"]) == (60, 5)
    assert [policy["PolicyName"] for policy in by_tier["undeclared"]["actual"]] == ["debug-access"]
    assert "unrecorded" not in by_tier["undeclared"]
    assert by_tier["deleted"]["physicalId"] == shop.physical_id("BacklogAlarm")

    assert notification.subject == f"driftfold: 3 drifted in {shop.name} ({ACCOUNT} {REGION})"
    attributes = dict(notification.attributes)
    assert attributes.pop("severity") in {finding["severity"] for finding in message["findings"]}
    assert attributes == {"account": ACCOUNT, "region": REGION, "stack": shop.name, "kind": "drift"}

    assert drift(driftfold.result(shop.name)) == THREE_CHANGES
    from_cli = check_json(cli, shop, "--store", driftfold.store)
    assert drift(from_cli) == THREE_CHANGES
    assert {finding["id"] for finding in message["findings"]} <= {finding["id"] for finding in from_cli["findings"]}


def test_without_a_baseline_an_undeclared_value_is_potential_drift(driftfold, subscriber, shop):
    sample.add_inline_policy(shop)

    driftfold.run_sweep()

    (notification,) = subscriber.take()
    assert (notification.message["drifted"], notification.message["potential"]) == (0, 1)
    (finding,) = notification.message["findings"]
    assert (finding["tier"], finding["path"], finding["unrecorded"]) == ("undeclared", "Policies", True)


def test_only_a_new_finding_is_announced(sandbox, driftfold, subscriber, shop):
    sample.change_declared_property(shop)
    driftfold.run_sweep()
    assert len(subscriber.take()) == 1

    sandbox.calls.clear()
    driftfold.run_sweep()
    assert sandbox.calls.find("cloudcontrol", "GetResource", shop.name), "the second sweep did not check the stack"
    assert subscriber.take() == []

    sample.delete_resource(shop)
    driftfold.run_sweep()
    (notification,) = subscriber.take()
    assert (drift(notification.message), notification.message["drifted"]) == ([("deleted", "BacklogAlarm", "")], 2)


def test_the_end_of_a_deploy_starts_a_check(sandbox, driftfold, subscriber, shop):
    sample.change_declared_property(shop)

    (invocation,) = sandbox.events.stack_status_changed(shop.id, "UPDATE_COMPLETE")
    driftfold.wait_for_checks()

    assert invocation.answer == {"queued": 1}
    (notification,) = subscriber.take()
    assert notification.message["trigger"] == "stack-event"
    assert drift(notification.message) == [("declared", "OrderQueue", "VisibilityTimeout")]


def test_the_functions_write_only_their_own_documents_messages_and_alerts(sandbox, driftfold, shop):
    sample.change_declared_property(shop)

    driftfold.run_sweep()

    assert {call.operation for call in writes(sandbox)} == {"SendMessageBatch", "PutObject", "Publish"}
    for call in sandbox.calls.find("s3", "PutObject"):
        bucket, folder = call.request.target.split("/")[1:3]
        assert (bucket, folder in ("results", "resolved", "history", "index")) == (driftfold.bucket, True), folder
        assert call.request.headers.keys() & {"if-match", "if-none-match"}
    assert sandbox.calls.find("cloudformation", "DescribeType") == []


def test_revert_undoes_the_demos_drift_apart_from_a_deletion_and_another_accounts_subscription(sandbox, driftfold, cli):
    stack, cli = (
        sample.deploy_with_billing(sandbox.backstage, unique("shop")),
        cli.with_variables(DRIFTFOLD_STORE=driftfold.store),
    )
    try:
        record(cli, stack)
        for change in sample.CHANGES + sample.CHANGES_BESIDE_THE_TEMPLATE:
            change(stack)

        result = cli.run("revert", stack.name, "--yes", "--allow-irreversible")
        parent, nested = reports(cli, "check", stack.name)
    finally:
        stack.delete()

    assert result.returncode == 1, result.stdout + result.stderr
    subscription, alarm = drift(parent)
    assert (subscription[0], alarm, drift(nested)) == ("added", ("deleted", "BacklogAlarm", ""), [])
    assert "account 999999999999" in result.stdout
    assert f"--stack-name {stack.name} " in result.stdout
    assert "--deployment-mode REVERT_DRIFT" in result.stdout
    assert [entry["kind"] for entry in reports(cli, "history", f"{stack.name}*")] == ["record"] * 2 + ["revert"] * 2


def test_the_demo_shows_the_alert_and_leaves_only_its_page_behind(tmp_path):
    environment = {
        "PYTHONPATH": str(REPOSITORY / "tests"),
        "TMPDIR": str(tmp_path),
        "DRIFTFOLD_DEMO_PAGE": str(tmp_path / "demo.html"),
        "DRIFTFOLD_BIN": str(cli_binary()),
        "DRIFTFOLD_LAMBDA_DIR": str(lambda_dir()),
    }

    demo = subprocess.run([sys.executable, "-m", "demo"], env=environment, capture_output=True, text=True, check=False)

    assert demo.returncode == 0, demo.stderr
    assert "result: CLEAN" in demo.stdout
    assert "│ Changed by `Admin/console` with `iam:PutRolePolicy`" in demo.stdout
    assert f"│ HIGH: policy now allows s3:* on shop/WorkerRole in {ACCOUNT}, by Admin/console\n" in demo.stdout
    assert "· 3 drifted in shop ·" in demo.stdout
    assert "· 1 drifted in shop-Billing" in demo.stdout
    assert "OrderQueue.VisibilityTimeout" in demo.stdout
    assert "shop: 2 drift(s) remain after revert." in demo.stdout
    assert "1 drifted, 1 unmanaged, 1 in state only, 1 managed" in demo.stdout
    assert "to = aws_sqs_queue.mail_test" in demo.stdout
    assert "managedBy: copilot" in demo.stdout
    (page,) = tmp_path.iterdir()
    assert demo.stdout.endswith(f"the page is {page}\n")
    assert all(text in page.read_text() for text in ("BacklogAlarm", "mail-test", "copilot-service"))
