"""Drives the deployment that reads a state bucket."""

import json
from contextlib import contextmanager

from sandbox import ACCOUNT, REGION
from sandbox.terraform.states import Queues, state_of
from support import AlertSubscriber

BUCKET = "states"
KEY = "env:/prod/app/terraform.tfstate"
MEMBER = "222222222222"


class Backend:
    def __init__(self, sandbox, hub, slack):
        self.sandbox, self.hub, self.slack = sandbox, hub, slack
        self.queues = Queues(sandbox.backstage.in_account(MEMBER))
        self._alerts = AlertSubscriber(sandbox.backstage, hub.topic_arn)

    def reset(self):
        self.hub.wait_for_reconcile()
        self.hub.wait_for_slack()
        self.hub.remove("")
        self.queues.delete_all()
        s3 = self.sandbox.backstage.s3
        for each in s3.list_objects_v2(Bucket=BUCKET).get("Contents", []):
            s3.delete_object(Bucket=BUCKET, Key=each["Key"])
        self._alerts.take()
        self.slack.take()

    def put(self, *instances, key=KEY, body=None):
        """With no event."""
        self.sandbox.backstage.s3.put_object(Bucket=BUCKET, Key=key, Body=body or json.dumps(state_of(*instances)))

    def announce(self, key=KEY, how="Created", account=ACCOUNT):
        """Returns how many places were queued."""
        (invocation,) = self.sandbox.events.object_changed(BUCKET, key, how, account)
        assert not invocation.failed, invocation.answer
        self.hub.wait_for_reconcile()
        return invocation.answer["queued"]

    def apply(self, *instances, **options):
        self.put(*instances, **options)
        self.announce(options.get("key", KEY))

    def alerts(self):
        return [notification.message for notification in self._alerts.take()]

    def news(self):
        """`opened added handmade`, of all the alerts since the last look."""
        findings = [finding for alert in self.alerts() for finding in alert["findings"]]
        return sorted(
            f"{it['transition']} {it['tier']} {it['physicalId'].rpartition('/')[2]} {it['path']}".strip()
            for it in findings
        )

    def stored(self, region=REGION):
        body = self.hub.read(f"reconciled/terraform.{MEMBER}.{region}.json")
        return body and json.loads(body)

    @contextmanager
    def configured(self, timeout=900, **variables):
        """Changes the function itself, which is quicker than a deploy."""
        lambda_, name = self.sandbox.backstage.lambda_, self.hub.reconcile.name
        before = lambda_.get_function_configuration(FunctionName=name)["Environment"]["Variables"]
        lambda_.update_function_configuration(
            FunctionName=name, Timeout=timeout, Environment={"Variables": before | variables}
        )
        try:
            yield
        finally:
            self.hub.wait_for_reconcile()
            lambda_.update_function_configuration(FunctionName=name, Timeout=900, Environment={"Variables": before})
