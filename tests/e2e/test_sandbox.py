"""The sandbox itself. These need no driftfold binary."""

import json
import signal
import socket
import subprocess
import sys
from datetime import UTC, datetime
from urllib.parse import urlsplit

import pytest
from botocore import xform_name
from botocore.exceptions import ClientError, ResponseStreamingError
from cfnlint.schema import PROVIDER_SCHEMA_MANAGER

from demo import shop as sample
from sandbox import ACCOUNT, REGION, Answer, CannedStack, Fault, Response, SandboxError
from sandbox.artifacts import REPOSITORY
from sandbox.handlers import READERS
from sandbox.stacks import Stack
from support import unique

SANDBOX = [sys.executable, "-m", "sandbox"]
TIME = datetime(2026, 1, 2, 3, 4, 5, tzinfo=UTC)


def get_resource(sandbox, type_name, identifier):
    answer = sandbox.aws.client("cloudcontrol").get_resource(TypeName=type_name, Identifier=identifier)
    return json.loads(answer["ResourceDescription"]["Properties"])


def error_code(call, *arguments, **keywords):
    with pytest.raises(ClientError) as raised:
        call(*arguments, **keywords)
    return raised.value.response["Error"]["Code"]


def test_each_reader_gives_a_model_of_its_schema_until_the_resource_is_gone(sandbox):
    stack = sample.deploy(sandbox.backstage, unique("shop"))
    summaries = sandbox.aws.cloudformation.list_stack_resources(StackName=stack.name)["StackResourceSummaries"]
    resources = {summary["ResourceType"]: summary["PhysicalResourceId"] for summary in summaries}
    try:
        models = {type_name: get_resource(sandbox, type_name, name) for type_name, name in resources.items()}
    finally:
        stack.delete()

    assert models.keys() | {"AWS::SNS::Subscription"} == {
        name for name, reader in READERS.items() if reader.read.__module__.endswith(".sample_reads")
    }
    for type_name, model in models.items():
        schema = PROVIDER_SCHEMA_MANAGER.get_resource_schema(REGION, type_name).schema
        # AWS returns the Id of a rule, although the schema no longer has it.
        assert model.keys() - schema["properties"].keys() <= {"Id"}, type_name
        assert error_code(get_resource, sandbox, type_name, resources[type_name]) == "ResourceNotFoundException"


def test_a_subscription_is_read_until_it_is_gone(sandbox):
    sns = sandbox.backstage.sns
    topic = sns.create_topic(Name=unique("topic"))["TopicArn"]
    declared = {"TopicArn": topic, "Protocol": "sqs", "Endpoint": f"arn:aws:sqs:{REGION}:{ACCOUNT}:queue"}
    arn = sns.subscribe(**declared)["SubscriptionArn"]

    assert get_resource(sandbox, "AWS::SNS::Subscription", arn) == declared | {"Arn": arn, "RawMessageDelivery": False}
    sns.unsubscribe(SubscriptionArn=arn)
    assert error_code(get_resource, sandbox, "AWS::SNS::Subscription", arn) == "ResourceNotFoundException"


def test_an_ordinary_call_shows_in_cloud_control(sandbox, shop):
    sample.change_declared_property(shop)

    assert get_resource(sandbox, "AWS::SQS::Queue", shop.physical_id("OrderQueue"))["VisibilityTimeout"] == 5


def test_a_type_without_a_reader_is_unsupported_until_it_has_a_canned_model(sandbox):
    assert error_code(get_resource, sandbox, "AWS::EC2::TransitGateway", "tgw-1") == "UnsupportedActionException"

    sandbox.cloudcontrol.set_model("AWS::EC2::TransitGateway", "tgw-1", {"Id": "tgw-1"})

    assert get_resource(sandbox, "AWS::EC2::TransitGateway", "tgw-1") == {"Id": "tgw-1"}
    assert error_code(get_resource, sandbox, "AWS::EC2::TransitGateway", "tgw-2") == "ResourceNotFoundException"

    sandbox.cloudcontrol.remove_model("AWS::EC2::TransitGateway", "tgw-1")

    assert error_code(get_resource, sandbox, "AWS::EC2::TransitGateway", "tgw-1") == "ResourceNotFoundException"


def test_deployed_and_canned_stacks_are_paged_together(sandbox, shop, can_stack):
    canned = [can_stack() for _ in range(3)]
    sandbox.cloudformation.page_size = 2

    pages = list(sandbox.aws.cloudformation.get_paginator("describe_stacks").paginate())

    assert max(len(page["Stacks"]) for page in pages) == 2
    assert {stack["StackId"] for page in pages for stack in page["Stacks"]} >= {each.id for each in [shop, *canned]}


def test_deployed_nested_stacks_know_their_ancestors_and_their_resources(sandbox):
    aws, bucket = sandbox.backstage, unique("templates")
    aws.s3.create_bucket(Bucket=bucket)
    template = {"Resources": {"Inner": {"Type": "AWS::SNS::Topic"}}}
    for key in ("leaf", "middle"):
        aws.s3.put_object(Bucket=bucket, Key=key, Body=json.dumps(template))
        nested = {"TemplateURL": f"{sandbox.endpoint}/{bucket}/{key}"}
        template = {"Resources": {"Inner": {"Type": "AWS::CloudFormation::Stack", "Properties": nested}}}
    root = Stack.create(aws, unique("root"), json.dumps(template))
    cloudformation = sandbox.aws.cloudformation
    try:
        middle = Stack.find(aws, root.physical_id("Inner"))
        leaf = Stack.find(aws, middle.physical_id("Inner"))
        stacks = {stack["StackId"]: stack for stack in cloudformation.describe_stacks()["Stacks"]}
        owned = cloudformation.describe_stack_resources(PhysicalResourceId=leaf.physical_id("Inner"))

        assert (root.physical_id("Inner"), middle.physical_id("Inner")) == (middle.id, leaf.id)
        assert cloudformation.describe_stacks(StackName=leaf.id)["Stacks"] == [stacks[leaf.id]]
        assert "Inner" in cloudformation.get_template(StackName=leaf.id)["TemplateBody"]["Resources"]
    finally:
        root.delete()

    ancestors = [(stacks[each.id].get("ParentId"), stacks[each.id].get("RootId")) for each in (root, middle, leaf)]
    assert ancestors == [(None, None), (root.id, root.id), (middle.id, root.id)]
    assert [resource["StackId"] for resource in owned["StackResources"]] == [leaf.id]


def test_a_canned_stack_has_what_a_deployed_one_has(sandbox, can_stack):
    cloudformation, parent = sandbox.aws.cloudformation, can_stack()
    template = {"Parameters": {"A": {"Default": "a"}, "B": {"NoEcho": True}}, "Resources": {"R": {"Type": "T"}}}
    stack = CannedStack("child", template, {"R": "r-1"}, parameters={"B": "b"}, parent=parent)
    stack.outputs, stack.exports = {"Out": "o"}, {"shared": "s"}
    sandbox.cloudformation.add_stack(stack)

    (before,) = cloudformation.describe_stacks(StackName="child")["Stacks"]
    stack.template = dict(template)
    (after,) = cloudformation.describe_stacks(StackName="child")["Stacks"]

    assert [each["ParameterValue"] for each in before["Parameters"]] == ["a", "****"]
    assert (before["ParentId"], before["RootId"], before["Outputs"][0]["OutputValue"]) == (parent.id, parent.id, "o")
    assert after.keys() - before.keys() == {"LastUpdatedTime"}
    assert {"ExportingStackId": stack.id, "Name": "shared", "Value": "s"} in cloudformation.list_exports()["Exports"]
    assert cloudformation.describe_stack_resources(PhysicalResourceId="r-1")["StackResources"][0]["StackId"] == stack.id
    with pytest.raises(ClientError, match=r"ValidationError.*Stack for r-2 does not exist"):
        cloudformation.describe_stack_resources(PhysicalResourceId="r-2")


def invoke(sandbox, call, **members):
    service, _, operation = call.partition(":")
    answer = getattr(sandbox.aws.client(service), xform_name(operation))(**members)
    return {key: value for key, value in answer.items() if key != "ResponseMetadata"}


@pytest.mark.parametrize(
    ("call", "members", "output"),
    [
        ("sqs:GetQueueAttributes", {"QueueUrl": "q"}, {"Attributes": {"Policy": "{}"}}),
        ("cloudwatch:DescribeAlarms", {"AlarmNames": ["a"]}, {"MetricAlarms": [{"Threshold": 0.5}]}),
        ("dms:DescribeEndpoints", {"Filters": [{"Name": "n", "Values": ["v"]}]}, {"Endpoints": [{"Port": 1}]}),
        (
            "kafka:DescribeConfigurationRevision",
            {"Arn": "a:b/c", "Revision": 2},
            {"CreationTime": TIME, "ServerProperties": b"a=1"},
        ),
        (
            "apigateway:GetResources",
            {"restApiId": "a", "embed": ["methods"]},
            {"items": [{"resourceMethods": {"GET": {"apiKeyRequired": True}}}]},
        ),
        ("apigatewayv2:GetRoutes", {"ApiId": "a"}, {"Items": [{"RouteKey": "GET /"}]}),
        ("lexv2-models:DescribeBot", {"botId": "0123456789"}, {"creationDateTime": TIME}),
        ("sesv2:GetConfigurationSet", {"ConfigurationSetName": "a"}, {"SendingOptions": {"SendingEnabled": False}}),
        ("efs:DescribeMountTargets", {"FileSystemId": "fs-1"}, {"MountTargets": []}),
        ("route53:GetHostedZone", {"Id": "Z1"}, {"VPCs": [{"VPCId": "<&>"}]}),
        ("s3:GetBucketPolicy", {"Bucket": "bucket"}, {"Policy": "{}"}),
        ("s3:GetBucketAcl", {"Bucket": "bucket"}, {"Grants": [{"Grantee": {"Type": "Group", "URI": "u"}}]}),
        (
            "s3:ListObjectsV2",
            {"Bucket": "bucket"},
            {"Contents": [{"Key": "a"}, {"Key": "b"}], "RequestCharged": "requester"},
        ),
        ("sns:GetTopicAttributes", {"TopicArn": "t"}, {"Attributes": {"A": "1", "B": ""}}),
        ("ses:DescribeReceiptRuleSet", {"RuleSetName": "a"}, {"Metadata": {"CreatedTimestamp": TIME}}),
        ("elb:DescribeLoadBalancers", {"LoadBalancerNames": ["a"]}, {"LoadBalancerDescriptions": [{"Subnets": ["s"]}]}),
        ("elbv2:DescribeLoadBalancers", {"Names": ["a"]}, {"LoadBalancers": [{"Type": "network"}]}),
        (
            "docdb:DescribeDBClusters",
            {"Filters": [{"Name": "n", "Values": ["v"]}]},
            {"DBClusters": [{"MultiAZ": True}]},
        ),
        ("ec2:DescribeVpcs", {"Filters": [{"Name": "n", "Values": ["v"]}]}, {"Vpcs": [{"Tags": [{"Key": "k"}]}]}),
    ],
)
def test_a_built_answer_comes_back_through_boto3(sandbox, call, members, output):
    sandbox.answers.add(Answer(call, output, input=members))

    assert invoke(sandbox, call, **members) == output

    sandbox.answers.add(Answer(call, error="Gone", message="for good"))
    with pytest.raises(ClientError, match=r"\(Gone\).*for good"):
        invoke(sandbox, call, **members)


def test_a_policy_of_iam_is_url_encoded(sandbox):
    sandbox.answers.add(Answer("iam:GetRolePolicy", {"PolicyDocument": '{"Id": "%41"}'}))

    assert invoke(sandbox, "iam:GetRolePolicy", RoleName="r", PolicyName="p") == {"PolicyDocument": {"Id": "%41"}}


@pytest.mark.parametrize(
    ("call", "members", "key", "field"),
    [
        ("dms:DescribeEndpoints", {}, "Endpoints", "EndpointArn"),
        ("lambda:ListAliases", {"FunctionName": "f"}, "Aliases", "Name"),
        ("route53:ListResourceRecordSets", {"HostedZoneId": "Z"}, "ResourceRecordSets", "Name"),
        ("iam:ListRoles", {}, "Roles", "RoleName"),
        ("ec2:DescribeVpcs", {}, "Vpcs", "VpcId"),
    ],
)
def test_pages_are_linked_by_the_paginators_tokens(sandbox, call, members, key, field):
    items = [{field: name} for name in "abc"]
    sandbox.answers.add(Answer(call, pages=[{key: [item]} for item in items]))
    service, _, operation = call.partition(":")

    pages = sandbox.aws.client(service).get_paginator(xform_name(operation)).paginate(**members)

    assert [page[key] for page in pages] == [[item] for item in items]


def test_a_token_that_was_not_issued_fails_the_test(sandbox):
    sandbox.answers.add(Answer("ec2:DescribeVpcs", pages=[{}, {}]))

    assert error_code(invoke, sandbox, "ec2:DescribeVpcs", NextToken="mine") == "InternalFailure"
    assert "no page was given the token" in sandbox.crashes.pop()


def test_the_first_answer_that_fits_is_given_and_then_an_empty_one(sandbox):
    sandbox.answers.add_empty("dax")
    sandbox.answers.add(
        Answer("dax:DescribeClusters", {"NextToken": "members"}, input={"ClusterNames": ["a"]}),
        Answer("dax:DescribeClusters", {"NextToken": "text"}, containing="bbb"),
    )

    answers = [invoke(sandbox, "dax:DescribeClusters", ClusterNames=names) for names in (["bbb", "a"], ["bbb"], ["c"])]

    assert answers == [{"NextToken": "members"}, {"NextToken": "text"}, {}]


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ({"output": {"DBInstances": [{"Engin": "x"}]}}, "no member 'Engin'; it has Engine"),
        ({"pages": [{"DBInstances": [{"Iops": True}]}]}, "Iops must be of type integer"),
        ({"output": {"DBInstances": [{"InstanceCreateTime": "now"}]}}, "ISO 8601"),
        ({"output": {}, "input": {"Name": "x"}}, "input has no member"),
        ({"error": "DBInstanceNotFoundFault"}, "as DBInstanceNotFound"),
        ({}, "one of output, pages and error"),
    ],
)
def test_an_answer_that_does_not_fit_the_model_is_refused(fields, complaint):
    with pytest.raises(SandboxError, match=complaint):
        Answer("rds:DescribeDBInstances", **fields)


@pytest.mark.parametrize(
    ("service", "operation", "method", "arguments"),
    [
        ("sqs", "ListQueues", "list_queues", {}),
        ("sns", "ListTopics", "list_topics", {}),
        ("ec2", "DescribeVpcs", "describe_vpcs", {}),
        ("cloudwatch", "DescribeAlarms", "describe_alarms", {}),
        ("lambda", "GetFunction", "get_function", {"FunctionName": "worker"}),
        ("route53", "ListHostedZones", "list_hosted_zones", {}),
        ("s3", "GetObject", "get_object", {"Bucket": "bucket", "Key": "a/b"}),
        ("s3", "ListObjectsV2", "list_objects_v2", {"Bucket": "bucket", "Prefix": "a/"}),
        ("s3", "GetBucketLifecycleConfiguration", "get_bucket_lifecycle_configuration", {"Bucket": "bucket"}),
        ("s3", "CopyObject", "copy_object", {"Bucket": "bucket", "Key": "b", "CopySource": "bucket/a"}),
    ],
)
def test_an_error_is_injected_by_operation_in_each_protocol(sandbox, service, operation, method, arguments):
    with sandbox.faults.inject(Fault(service, operation, error="Injected")):
        assert error_code(getattr(sandbox.aws.client(service), method), **arguments) == "Injected"

    assert [(call.service, call.operation) for call in sandbox.calls.find()] == [(service, operation)]


def test_a_fault_hits_only_the_calls_that_it_names(sandbox):
    sqs = sandbox.aws.sqs

    with sandbox.faults.inject(Fault("sqs", containing="orders", times=1, error="Injected")) as fault:
        sqs.list_queues(QueueNamePrefix="other")
        assert error_code(sqs.list_queues, QueueNamePrefix="orders") == "Injected"
        sqs.list_queues(QueueNamePrefix="orders")

    assert fault.hits == 1


def test_a_canned_response_can_be_cut_short(sandbox):
    with sandbox.faults.inject(Fault("s3", response=Response(200, b"half", {"content-length": "8"}))):
        body = sandbox.aws.s3.get_object(Bucket="bucket", Key="key")["Body"]

    with pytest.raises(ResponseStreamingError):
        body.read()


def test_a_command_gets_the_sandbox_instead_of_the_callers_aws(tmp_path):
    inherited = {"AWS_PROFILE": "mine", "AWS_SESSION_TOKEN": "mine", "KEPT": "yes"}
    environment = inherited | {"PYTHONPATH": str(REPOSITORY / "tests"), "TMPDIR": str(tmp_path)}
    script = "import json, os; print(json.dumps(dict(os.environ))); raise SystemExit(7)"

    result = subprocess.run(
        [*SANDBOX, "--", sys.executable, "-c", script], env=environment, capture_output=True, text=True, check=False
    )

    assert result.returncode == 7, result.stderr
    seen = json.loads(result.stdout)
    assert inherited.keys() & seen.keys() == {"KEPT"}
    assert (seen["AWS_ACCESS_KEY_ID"], seen["AWS_EC2_METADATA_DISABLED"]) == (ACCOUNT, "true")
    assert urlsplit(seen["AWS_ENDPOINT_URL"]).hostname == "127.0.0.1"
    assert list(tmp_path.iterdir()) == []


def test_a_serving_sandbox_cleans_up_when_interrupted(tmp_path):
    environment = {"PYTHONPATH": str(REPOSITORY / "tests"), "TMPDIR": str(tmp_path)}

    with subprocess.Popen(SANDBOX, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            endpoint = urlsplit(process.stdout.readline().strip().removeprefix("export AWS_ENDPOINT_URL="))
            socket.create_connection(("127.0.0.1", endpoint.port)).close()
            process.send_signal(signal.SIGINT)

            assert process.wait(timeout=30) == 130
        finally:
            process.terminate()
    assert list(tmp_path.iterdir()) == []
