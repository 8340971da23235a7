"""What people read: Slack, email and Amazon Q."""

import json
import re
import shlex
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from demo import shop
from estate import A_POLICY, LONG_AGO, MEMBERS, PRODUCTION, STAGING, queue_template, set_timeout
from sandbox import ACCOUNT, Response, Write, wait_until
from sandbox.slack import rate_limited
from support import check_request, reports, run_checks, sqs_event, unique

HOSTILE = "<!channel> @here <https://evil.example|click> `$(reboot)` & *bold*"


def handed_to_slack(estate, body):
    """Returns whether the function is done with the message."""
    return estate.hub.slack.invoke(sqs_event(message=json.dumps(body))).answer == {"batchItemFailures": []}


def an_alert(estate):
    alert = {
        "version": 1,
        "id": unique("id"),
        "time": "2026-01-01T00:00:00Z",
        "account": PRODUCTION,
        "severity": "high",
    }
    return alert | {"kind": "coverage", "state": "lost", "scope": "role", "cause": estate.hub.bucket}


def test_a_message_has_what_a_responder_needs(sandbox, estate, operator):
    stack = estate.deploy(queue_template())
    sandbox.events.called(set_timeout(stack, 5))

    (post,) = estate.posts()

    (mail,), (chat,) = estate.email.take(), estate.chat.take()
    what = f"VisibilityTimeout changed from 60 to 5 on {stack.name}/Orders in {PRODUCTION}, by Admin/dana"
    assert (post.channel, post.title) == ("default", f"MEDIUM: {what}")
    assert "*Before*\n```60```\n*After*\n```5```" in post.text
    assert "Before: 60\n  After: 5" in mail.body
    assert mail.attributes == chat.attributes != {}
    assert (chat.message["version"], chat.message["source"]) == ("1.0", "custom")
    for text in (post.text, mail.body, json.dumps(chat.message["content"])):
        for part in (PRODUCTION, "Orders.VisibilityTimeout", "AWS::SQS::Queue", "Admin/dana", "driftfold revert"):
            assert part in text
    (ignore,) = (part for part in post.text.split("```") if part.startswith("driftfold ignore"))
    assert reports(operator, *shlex.split(ignore)[1:], "--yes")[0]["added"] == 1


def test_text_from_an_account_stays_text(sandbox, estate):
    stack = estate.deploy(queue_template())
    stack.aws.sqs.tag_queue(QueueUrl=stack.physical_id("Orders"), Tags={"<!channel>": HOSTILE})
    sandbox.events.called(
        Write("sqs:TagQueue", {"queueUrl": stack.physical_id("Orders")}, by="Admin/@here", account=PRODUCTION)
    )

    (post,) = estate.posts()

    (chat,) = estate.chat.take()
    assert "<!channel> @here" in post.text
    unlinked = re.sub(r"<https://[a-z0-9.-]*aws\.amazon\.com/[^<>]*>", "", json.dumps([post.payload, chat.message]))
    assert not {"<", ">"} & set(unlinked)
    assert "@here" not in json.dumps(chat.message)
    assert json.dumps(post.payload).count('"mrkdwn"') == json.dumps(post.payload).count('"verbatim": true')


def test_findings_go_by_account_stack_and_severity(estate):
    places = [("pay", PRODUCTION), ("pay", STAGING), ("scratch", STAGING)]
    videos = [estate.channels(prefix=prefix, account=account, ago=LONG_AGO) for prefix, account in places]
    for video in videos:
        video.set(Policy=A_POLICY)

    estate.sweep()

    production, staging, _ = (video.stack.name for video in videos)
    assert sorted(
        (post.channel, re.search(r"\d+ potential drift in \S+", post.text)[0]) for post in estate.posts()
    ) == sorted(
        [
            ("payments", f"3 potential drift in {production}"),
            ("security", f"1 potential drift in {production}"),
            ("security", f"1 potential drift in {staging}"),
            ("default", f"2 potential drift in {staging}"),
        ]
    )


def test_3000_findings_with_slack_answering_429_are_at_most_20_messages_and_all_stored(estate):
    extras = {f"Setting{index:02}": index + 1 for index in range(47)}
    videos = [estate.channels(account=[ACCOUNT, *MEMBERS][index % 3], ago=LONG_AGO) for index in range(60)]
    for video in videos:
        video.set(Policy=A_POLICY, **extras)
    estate.slack.next_answers += [rate_limited(2), Response(200, b"ok"), rate_limited(1), rate_limited(2)]

    estate.sweep()
    estate.hub.wait_for_slack()

    tries = list(estate.slack.tries)
    posts = estate.slack.take()
    assert sum(len(estate.open(video.stack)) for video in videos) == 3000
    assert sum(len(json.loads(estate.hub.read(key))["findings"]) for key in estate.hub.stored_keys("history/")) == 3000
    assert len(posts) <= 20
    assert [it.status for it in tries if it.status != 200] == [429] * 3
    waits = [after.at - before.at for before, after in pairwise(tries) if before.status == 429]
    assert [wait >= asked for wait, asked in zip(waits, (2, 1, 2), strict=True)] == [True] * 3
    for video in videos:
        (post,) = (
            it
            for it in posts
            if f"drift in {video.stack.name}" in it.text or f"`Live.Policy` in {video.stack.name}" in it.text
        )
        assert "Live.Policy" in post.text


def test_an_oversized_result_is_summarised_with_a_pointer(estate):
    video = estate.channels(ago=LONG_AGO)
    video.set(Policy=A_POLICY, **{f"Setting{index:04}": "é<" * 200 for index in range(997)})

    estate.sweep()

    (alert,) = estate.alerts()
    assert (alert["findings"][0]["path"], len(alert["findings"]) + alert["omitted"]) == ("Policy", 1000)
    assert sum(cause["count"] for cause in alert["summary"]["causes"] + alert["summary"]["others"]) == 1000
    assert json.loads(estate.hub.read(alert["result"].removeprefix(f"{estate.hub.store}/")))["stack"] == alert["stack"]
    (post,) = estate.posts()
    assert f"992 more, all in `{alert['result']}`" in post.text


def test_a_wait_that_is_too_long_is_left_to_the_queue_and_holds_other_posts(estate):
    estate.slack.next_answers.append(rate_limited(600))

    assert [handed_to_slack(estate, an_alert(estate)) for _ in range(2)] == [False, False]

    assert len(estate.slack.tries) == 1


def test_a_refused_post_fails_its_message_and_the_retry_posts_it_once(estate):
    alert = an_alert(estate)
    estate.slack.next_answers += [
        Response(410, b"channel_is_archived"),
        Response(503, estate.slack.url("default").encode()),
    ]

    assert [handed_to_slack(estate, alert) for _ in range(3)] == [False, True, True]

    assert [post.title for post in estate.slack.take()] == ["coverage lost"]
    wait_until(lambda: estate.hub.slack.log_lines("HTTP 410 channel_is_archived"), "the reason in the log")


def test_an_alert_that_comes_again_while_its_post_waits_is_posted_once(estate):
    alert = an_alert(estate)
    estate.slack.next_answers.append(rate_limited(2))

    with ThreadPoolExecutor() as pool:
        assert list(pool.map(lambda _: handed_to_slack(estate, alert), range(2))) == [True, True]

    assert len(estate.slack.take()) == 1


def test_an_address_is_subscribed_to_the_readable_alerts_and_to_the_alarms(sandbox, estate):
    with estate.set_to(AlertEmail="team@example.com"):
        subscriptions = sandbox.backstage.sns.list_subscriptions()["Subscriptions"]

    topics = {it["TopicArn"] for it in subscriptions if it["Endpoint"] == "team@example.com"}
    assert topics == {estate.hub.stack.output(name) for name in ("EmailTopicArn", "AlarmTopicArn")}


def test_an_alarm_reaches_slack(sandbox, estate):
    alarm = {"AlarmName": "driftfold-NoSweepAlarm", "AlarmDescription": "No sweep has started."}
    sandbox.backstage.sns.publish(TopicArn=estate.hub.stack.output("AlarmTopicArn"), Message=json.dumps(alarm))

    (post,) = estate.posts()

    assert "No sweep has started." in post.text


def test_a_planted_secret_is_in_no_log_message_or_stored_object(sandbox, estate):
    first, second = unique("hunter2"), unique("hunter3")
    stack = estate.deploy(
        shop.TEMPLATE.read_text().replace("ORDERS_TABLE: !Ref Orders", f"DB_PASSWORD: {first}"), "shop"
    )
    variables = {"Variables": {"DB_PASSWORD": second, "API_TOKEN": second}}
    stack.aws.lambda_.update_function_configuration(FunctionName=stack.physical_id("Worker"), Environment=variables)
    parameters = {"functionName": stack.physical_id("Worker"), "environment": variables, "note": second, second: "key"}
    estate.slack.next_answers.append(Response(500, estate.slack.url("default").encode()))

    sandbox.events.called(Write("lambda:UpdateFunctionConfiguration20150331v2", parameters, account=PRODUCTION))
    (post,) = estate.posts()
    assert run_checks(estate.hub, message=check_request(stack)) == []

    assert "Worker.Environment" in post.text
    assert "lambda:UpdateFunctionConfiguration`" in post.text
    hub = estate.hub
    logs = [
        line
        for it in (hub.sweep, hub.stack_event, hub.change_event, hub.check_stack, hub.slack)
        for line in it.log_lines()
    ]
    sent = [call.request.body.decode() for service in ("sns", "sqs", "s3") for call in sandbox.calls.find(service)]
    stored = [hub.read(key).decode() for key in hub.stored_keys()]
    assert {key.split("/")[0] for key in hub.stored_keys()} >= {
        "baselines",
        "changes",
        "history",
        "index",
        "results",
        "slack",
    }
    assert any(stack.name in line for line in logs)
    everything = "\n".join([*logs, *sent, *stored, json.dumps(post.payload), sandbox.emulator.log.read_text()])
    assert [secret for secret in (first, second, estate.slack.token) if secret in everything] == []


@pytest.mark.parametrize(
    ("metadata", "tool", "code"),
    [({}, "cloudformation", "CloudFormation template"), ({"aws:cdk:path": "Video/Live"}, "cdk", "CDK app")],
)
def test_an_alert_says_where_the_stacks_code_is(estate, metadata, tool, code):
    channels = estate.channels()
    channels.stack.template["Resources"]["Live"]["Metadata"] = metadata
    channels.set(Tier="STANDARD")

    estate.announce(channels.stack)

    (alert,), (post,) = estate.alerts(), estate.posts()
    assert alert["managedBy"] == tool
    assert f"make it in the {code}." in post.text
