"""Drives the deployment that watches three accounts."""

import json
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

from sandbox import ACCOUNT, REGION, CannedStack, Sandbox, Write
from sandbox.deployment import Deployment, document_key
from sandbox.queues import Subscriber
from sandbox.stacks import Stack
from support import AlertSubscriber, unique

MEMBERS = PRODUCTION, STAGING = ["222222222222", "333333333333"]
STRANGER = "999999999999"
OTHER_REGION = "eu-west-1"
APP_CHANNEL = "C0CHECKOUT"
DANA = {"id": "U0DANA", "username": "dana"}
ROLE = "driftfold-reader"
ROUTES = "payments: stack=pay-* account=2222*; security: stack=pay-* severity=high; none: stack=scratch-*"
# No rule file speaks of this type.
CHANNEL = "AWS::MediaTailor::Channel"
AS_AWS_MADE_IT = {"PlaybackMode": "LINEAR", "TimeShiftConfiguration": {"MaxTimeDelaySeconds": 600}}
A_POLICY = {"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": "*", "Action": "mediatailor:*"}]}
LONG_AGO = timedelta(hours=2)


def queue_template(timeout=60, **more):
    queue = {"Type": "AWS::SQS::Queue", "Properties": {"VisibilityTimeout": timeout}}
    return json.dumps({"Resources": {"Orders": queue, **more}})


@dataclass
class Channels:
    """A canned stack of a type with no rules."""

    sandbox: Sandbox
    stack: CannedStack

    def set(self, logical_id="Live", **changes):
        """The channel as it was deployed, but for these."""
        model = self.stack.template["Resources"][logical_id]["Properties"] | AS_AWS_MADE_IT | changes
        self.sandbox.cloudcontrol.set_model(CHANNEL, self.stack.physical_ids[logical_id], model)

    def written(self, logical_id="Live", **options):
        parameters = {"channelName": self.stack.physical_ids[logical_id], "playbackMode": "LOOP"}
        return Write("mediatailor:UpdateChannel", parameters, account=self.stack.account, **options)


class Estate:
    def __init__(self, sandbox, hub, slack, pagerduty, parameters):
        self.sandbox, self.hub, self.parameters = sandbox, hub, parameters
        self.slack, self.pagerduty = slack, pagerduty
        self._alerts = AlertSubscriber(sandbox.backstage, hub.topic_arn)
        self.email = Subscriber(sandbox.backstage, hub.stack.output("EmailTopicArn"), "email")
        self.chat = Subscriber(sandbox.backstage, hub.stack.output("ChatTopicArn"), "chat")
        self.swept_accounts = {}
        self._deployed = []

    def reset(self):
        self.slack.next_answers.clear()
        self.pagerduty.is_down = False
        self.hub.wait_for_sinks("Slack", "PagerDuty", "SecurityHub")
        self.pagerduty.incidents.clear()
        while self._deployed:
            self._deployed.pop().delete()
        self.hub.remove("")
        for key, body in self.swept_accounts.items():
            self.hub.write(key, body)
        for heard in (self._alerts, self.email, self.chat, self.slack):
            heard.take()
        self.sandbox.calls.clear()

    def aws(self, account=PRODUCTION, region=REGION):
        return self.sandbox.backstage.in_account(account).in_region(region)

    def deploy(self, template, prefix="app", account=PRODUCTION, region=REGION):
        """A real stack, and the event that its deploy ends with."""
        stack = Stack.create(self.aws(account, region), unique(prefix), template)
        self._deployed.append(stack)
        self.announce(stack, "CREATE_COMPLETE")
        return stack

    def channels(self, *logical_ids, prefix="video", account=PRODUCTION, ago=timedelta(0)):
        resources = {each: {"Type": CHANNEL, "Properties": {"Tier": "BASIC"}} for each in logical_ids or ["Live"]}
        ids = {each: unique("channel") for each in resources}
        stack = CannedStack(unique(prefix), {"Resources": resources}, ids, account=account)
        stack.deployed(ago, **dict.fromkeys(resources, "CREATE"))
        channels = Channels(self.sandbox, self.sandbox.cloudformation.add_stack(stack))
        for logical_id in resources:
            channels.set(logical_id)
        return channels

    def announce(self, stack, status="UPDATE_COMPLETE"):
        self.sandbox.events.stack_status_changed(stack.id, status)
        self.hub.wait_for_checks()

    def sweep(self):
        self.hub.run_sweep()

    def alerts(self):
        return [notification.message for notification in self._alerts.take()]

    def posts(self):
        self.hub.wait_for_checks()
        self.hub.wait_for_slack()
        return self.slack.take()

    def stored(self, folder, stack):
        region, account = stack.id.split(":")[3:5]
        body = self.hub.read(document_key(folder, stack.name, region, account))
        return body and json.loads(body)

    def open(self, stack):
        """`confirmed Live.PlaybackMode`, in order."""
        findings = self.stored("results", stack)["findings"]
        drift = [it for it in findings if it["tier"] in ("declared", "undeclared", "deleted", "added")]
        return sorted(
            f"{'potential' if it.get('unrecorded') else 'confirmed'} {it['logicalId']}.{it['path']}" for it in drift
        )

    @contextmanager
    def denying(self, account, action="*"):
        """An explicit deny on the member's role."""
        iam = self.aws(account).iam
        policy = {"Version": "2012-10-17", "Statement": [{"Effect": "Deny", "Action": action, "Resource": "*"}]}
        iam.put_role_policy(RoleName=ROLE, PolicyName="deny", PolicyDocument=json.dumps(policy))
        try:
            yield
        finally:
            iam.delete_role_policy(RoleName=ROLE, PolicyName="deny")

    @contextmanager
    def distrusting(self, account):
        """The member's role trusts another account than the hub."""
        iam = self.aws(account).iam
        trust = json.dumps(iam.get_role(RoleName=ROLE)["Role"]["AssumeRolePolicyDocument"])
        iam.update_assume_role_policy(RoleName=ROLE, PolicyDocument=trust.replace(ACCOUNT, STRANGER))
        try:
            yield
        finally:
            iam.update_assume_role_policy(RoleName=ROLE, PolicyDocument=trust)

    @contextmanager
    def set_to(self, **parameters):
        """They must be ones whose default is empty, or that the estate sets."""
        self._redeploy(parameters)
        try:
            yield
        finally:
            self._redeploy({name: self.parameters.get(name, "") for name in parameters})

    def _redeploy(self, parameters):
        """ministack ends a function that is running when it is updated, and its message then stays invisible."""
        self.hub.wait_for_checks()
        self.hub.wait_for_sinks("Slack", "PagerDuty", "SecurityHub")
        Deployment.deploy(self.sandbox, **parameters)


def set_timeout(stack, seconds, **options):
    """Changes the queue behind CloudFormation's back, and returns what CloudTrail would record."""
    url, attributes = stack.physical_id("Orders"), {"VisibilityTimeout": str(seconds)}
    stack.aws.sqs.set_queue_attributes(QueueUrl=url, Attributes=attributes)
    place = {"account": stack.aws.access_key, "region": stack.aws.region}
    return Write("sqs:SetQueueAttributes", {"queueUrl": url, "attributes": attributes}, **place | options)


def transitions(alert):
    return sorted(f"{it['transition']} {it['logicalId']}.{it['path']}" for it in alert["findings"])
