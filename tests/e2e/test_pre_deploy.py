"""The template on disk: --pre-deploy, --template and --suggest."""

import copy
import json

import pytest
import yaml

from demo import shop as sample
from sandbox import CannedStack, Write
from sandbox.stacks import Stack
from support import STREAM, check_json, drift, labels, only_error, record, reports, stored_files, unique


def save(cli, template, name="local.json"):
    (cli.directory / name).write_text(json.dumps(template, ensure_ascii=False), encoding="utf-8")
    return ("--template", name)


def merged(base, change):
    if not (isinstance(base, dict) and isinstance(change, dict)):
        return change
    return base | {name: merged(base.get(name), value) for name, value in change.items()}


def with_shards(streams, count):
    return merged(streams.stack.template, {"Resources": {"Orders": {"Properties": {"ShardCount": count}}}})


def test_pre_deploy_shows_what_the_next_deploy_would_overwrite(cli, streams):
    record(cli, streams)
    streams.set(ShardCount=9, RetentionPeriodHours=48)
    stale, adopted = save(cli, with_shards(streams, 3), "a.json"), save(cli, with_shards(streams, 9), "b.json")
    before = stored_files(cli)

    report = check_json(cli, streams, "--pre-deploy", *stale)

    assert [(it["path"], it["desired"], it["actual"]) for it in report["findings"]] == [("ShardCount", 3, 9)]
    assert [it["path"] for it in report["leftAlone"]] == ["RetentionPeriodHours"]
    assert "baseline" not in report
    assert [cli.run("check", streams.name, "--pre-deploy", "--fail", *it).returncode for it in (stale, adopted)] == [
        1,
        0,
    ]
    assert stored_files(cli) == before


def test_without_pre_deploy_the_deployed_template_is_the_one_compared(cli, streams):
    result = cli.run("check", streams.name, "--fail", *save(cli, with_shards(streams, 3)))

    assert (result.returncode, "pass --pre-deploy" in result.stderr) == (0, True)


def test_an_ordinary_change_passes_and_drift_elsewhere_is_listed_apart(cli, streams):
    streams.set("Clicks", ShardCount=9)
    gate = ("check", streams.name, "--pre-deploy", "--fail", *save(cli, with_shards(streams, 3)))

    text, markdown = cli.run(*gate), cli.run(*gate, "--format=markdown")

    assert (text.returncode, "[Left Alone: 1]" in text.stdout, "result: SAFE" in text.stdout) == (0, True, True)
    assert markdown.stdout.startswith("## driftfold: this deploy undoes no change made by hand")
    assert "Clicks.ShardCount" in markdown.stdout.partition("leaves alone")[2]


@pytest.mark.parametrize(("policy", "code"), [("Delete", 1), ("Retain", 0)])
def test_deleting_a_resource_removes_its_recorded_hotfix(sandbox, cli, streams, policy, code):
    streams.stack.template = merged(streams.stack.template, {"Resources": {"Orders": {"DeletionPolicy": policy}}})
    streams.set(RetentionPeriodHours=48)
    record(cli, streams)
    change = {"streamName": streams.stack.physical_ids["Orders"], "retentionPeriodHours": 48}
    sandbox.cloudtrail.add(Write("kinesis:IncreaseStreamRetentionPeriod", change))
    without = {"Resources": {"Clicks": streams.stack.template["Resources"]["Clicks"]}}

    result = cli.run("check", streams.name, "--pre-deploy", "--fail", *save(cli, without))

    assert (result.returncode, "Admin/dana" in result.stdout) == (code, bool(code))


def test_a_new_default_is_noted(cli, streams):
    parameters = {"Shards": {"Type": "Number", "Default": "2"}}
    streams.stack.template = with_shards(streams, {"Ref": "Shards"}) | {"Parameters": parameters}
    streams.set(ShardCount=9)
    local = merged(streams.stack.template, {"Parameters": {"Shards": {"Default": "4"}}})

    result = cli.run("check", streams.name, "--pre-deploy", "--json", *save(cli, local))

    assert labels(json.loads(result.stdout)[0], "declared") == ["Orders.ShardCount"]
    (default,) = (line for line in result.stderr.splitlines() if "parameter Shards" in line)
    assert all(part in default for part in ('"4"', '"2"', "--no-previous-parameters"))


def test_a_sam_apps_hotfix_stops_its_deploy(sandbox, cli):
    def app(**more):
        function = {
            "Runtime": "python3.13",
            "Handler": "index.handle",
            "InlineCode": "def handle(e, c): pass",
            "Timeout": 5,
        }
        resources = {"Worker": {"Type": "AWS::Serverless::Function", "Properties": function | more}}
        return {"Transform": "AWS::Serverless-2016-10-31", "Resources": resources}

    def gate(**more):
        name, capabilities = unique("change"), ["CAPABILITY_IAM", "CAPABILITY_AUTO_EXPAND"]
        body = json.dumps(app(**more))
        stack.aws.cloudformation.create_change_set(
            StackName=stack.name, ChangeSetName=name, TemplateBody=body, Capabilities=capabilities
        )
        return cli.run("check", stack.name, "--pre-deploy", "--fail", "--change-set", name)

    stack = Stack.create(sandbox.backstage, unique("sam"), json.dumps(app()))
    try:
        ordinary = gate(MemorySize=256)
        stack.aws.lambda_.update_function_configuration(FunctionName=stack.physical_id("Worker"), Timeout=30)
        overwriting, adopting = gate(MemorySize=256), gate(MemorySize=256, Timeout=30)
        unexpanded = cli.run("check", stack.name, "--pre-deploy", "--fail", *save(cli, app(MemorySize=256)))
    finally:
        stack.delete()

    assert [it.returncode for it in (ordinary, overwriting, adopting)] == [0, 1, 0], overwriting.stderr
    assert "Worker.Timeout" in overwriting.stdout
    assert "--change-set" in only_error(unexpanded)


@pytest.mark.parametrize(("least", "code"), [("low", 1), ("medium", 1), ("high", 0)])
def test_fail_on_goes_by_severity(cli, streams, least, code):
    streams.set(ShardCount=9)

    assert cli.run("check", streams.name, "--fail-on", least).returncode == code


def test_a_nested_stack_is_compared_with_its_own_file_or_is_a_gap(sandbox, cli):
    stack = sample.deploy_with_billing(sandbox.backstage, unique("shop"))
    (cli.directory / "billing.yaml").write_text(sample.BILLING_TEMPLATE.read_text().replace("1209600", "600"))
    (cli.directory / "linked.yaml").write_text(
        sample.TEMPLATE.read_text().replace("URL: !Ref BillingTemplate", "URL: billing.yaml")
    )
    billing = Stack.find(sandbox.backstage, stack.physical_id("Billing"))
    stack.aws.sqs.set_queue_attributes(
        QueueUrl=billing.physical_id("InvoiceQueue"), Attributes={"MessageRetentionPeriod": "99"}
    )
    try:
        _, nested = reports(cli, "check", stack.name, "--pre-deploy", "--template", "linked.yaml")
        unlinked = ("check", stack.name, "--pre-deploy", "--template", str(sample.TEMPLATE))
        codes = [cli.run(*unlinked, *flags).returncode for flags in ([], ["--strict"])]
        (cli.directory / "billing.yaml").write_text("Resources: [")
        codes.append(cli.run("check", stack.name, "--pre-deploy", "--template", "linked.yaml").returncode)
    finally:
        stack.delete()

    assert (labels(nested, "declared"), codes) == (["InvoiceQueue.MessageRetentionPeriod"], [0, 1, 2])


def test_masked_text_is_recovered_so_that_it_is_compared_and_reverted(sandbox, cli):
    def template(value):
        return {"Resources": {"It": {"Type": STREAM, "Properties": {"Tags": [{"Key": "name", "Value": value}]}}}}

    stack = sandbox.cloudformation.add_stack(CannedStack(unique("cafe"), template("caf?"), {"It": "it"}))
    sandbox.cloudcontrol.set_model(STREAM, "it", {"Tags": [{"Key": "name", "Value": "cafè"}]})
    local = save(cli, template("café"))

    assert drift(check_json(cli, stack)) == []
    assert drift(check_json(cli, stack, *local)) == [("declared", "It", "Tags")]
    assert cli.run("revert", stack.name, "--yes", *local).returncode == 0
    assert sandbox.cloudcontrol.handled == [{"Tags": [{"Key": "name", "Value": "café"}]}]


@pytest.mark.parametrize(
    ("content", "names", "said"),
    [
        (None, ["shop"], "local.yaml"),
        ("Resources:\n  A: [\n", ["shop"], "line"),
        ("{}", [], "one stack"),
        ("{}", ["a*"], "one stack"),
    ],
)
def test_a_template_that_cannot_be_used_is_one_line(cli, content, names, said):
    if content:
        (cli.directory / "local.yaml").write_text(content)

    assert said in only_error(cli.run("check", *names, "--template", "local.yaml"))


def test_applying_the_suggestion_makes_pre_deploy_clean(cli, streams):
    awkward = ["no", "0123", "2012-10-17", "a: b # c", "!Ref x", "${x}", "é\u2028\x85\n", ""]
    tags = [{"Key": f"key {index}", "Value": value} for index, value in enumerate(awkward)]
    streams.set(ShardCount=9, RetentionPeriodHours=48, Tags=tags)

    fragment = check_json(cli, streams, "--suggest")["suggestion"]["yaml"]

    assert fragment in cli.run("check", streams.name, "--suggest").stdout
    assert yaml.safe_load(fragment) == {"Resources": {"Orders": {"Properties": streams.live()}}}
    local = save(cli, merged(streams.stack.template, yaml.safe_load(fragment)))
    assert check_json(cli, streams, "--pre-deploy", *local)["findings"] == []


def test_a_cdk_stack_gets_override_lines(cli, streams):
    template = copy.deepcopy(streams.stack.template)
    template["Resources"]["Orders"]["Metadata"] = {"aws:cdk:path": f"{streams.name}/Orders/Resource"}
    template["Resources"]["Orders"]["Properties"]["StreamEncryption"] = {"EncryptionType": "KMS", "KeyId": "k"}
    streams.stack.template = template
    streams.set(ShardCount=9)

    text = cli.run("check", streams.name, "--suggest").stdout

    assert 'cfn.get("Orders").addPropertyOverride("ShardCount", 9);' in text
    assert 'cfn.get("Orders").addPropertyDeletionOverride("StreamEncryption");' in text


def test_the_template_of_another_stack_is_not_called_clean(cli, streams):
    other = save(cli, {"Resources": {"Other": {"Type": STREAM}}})

    assert "the right file" in only_error(cli.run("check", streams.name, "--pre-deploy", *other))


def test_a_suggestion_takes_the_place_of_a_condition_whole(cli, streams):
    declared = {"EncryptionType": "KMS", "KeyId": "a"}
    choice = {"StreamEncryption": {"Fn::If": ["Always", declared, {"Ref": "AWS::NoValue"}]}}
    change = {"Conditions": {"Always": {"Fn::Equals": ["a", "a"]}}, "Resources": {"Orders": {"Properties": choice}}}
    streams.stack.template = merged(streams.stack.template, change)
    streams.set(StreamEncryption=declared | {"KeyId": "b"})

    fragment = check_json(cli, streams, "--suggest")["suggestion"]["yaml"]

    properties = yaml.safe_load(fragment)["Resources"]["Orders"]["Properties"]
    assert (properties, "Fn::If" in fragment) == ({"StreamEncryption": declared | {"KeyId": "b"}}, True)
