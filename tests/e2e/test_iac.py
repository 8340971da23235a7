"""`driftfold iac`, from the wire to its output."""

import json

import pytest
import yaml

from sandbox import ACCOUNT, REGION, Answer, CannedStack, Fault
from sandbox.ecs import CannedCluster
from sandbox.stacks import Stack
from sandbox.terraform.states import state_of
from support import only_error, put, reports, unique, writes

SERVICE, CLUSTER = "AWS::ECS::Service", "AWS::ECS::Cluster"
UNDETERMINED = {"detected_tools": [], "undetermined": True, "error": None}
COPILOT = {"copilot-application": "shop", "copilot-environment": "prod"}
COPILOT_NAME = "shop-prod-api-Service-aB3cD4eF"
DENIED = "AccessDeniedException"


@pytest.fixture
def prod(sandbox):
    sandbox.answers.add_empty("application-autoscaling")
    return sandbox.ecs.add_cluster(CannedCluster("prod"))


def hold(sandbox, name, resources, *, padding=0, **options):
    """A canned stack of `resources`, each a type and a physical id, after `padding` others."""
    resources = {f"Topic{index}": ("AWS::SNS::Topic", f"{name}-{index}") for index in range(padding)} | resources
    template = {"Resources": {key: {"Type": kind} for key, (kind, _) in resources.items()}}
    ids = {key: physical_id for key, (_, physical_id) in resources.items()}
    return sandbox.cloudformation.add_stack(CannedStack(name, template, ids, **options))


def ask(cli, *arguments):
    (cluster,) = reports(cli, "iac", *arguments)
    return cluster, {service["service"]: service for service in cluster["services"]}


def tools(element):
    return [f"{each['tool']} {each['confidence']}" for each in element["iac"]["detected_tools"]]


def upload(cli, *instances):
    (cli.directory / "state.json").write_text(json.dumps(state_of(*instances)))
    assert cli.run("terraform", "upload", "state.json", "--label", "platform").returncode == 0


def test_a_cluster_of_250_services_is_paged_and_described_in_tens(sandbox, cli, prod):
    prod.tags = {"terraform:managed": "true"}
    services = [prod.add(f"s{index:03}") for index in range(250)]
    services[0].tags, services[249].tags = COPILOT, {"aws:cdk:path": "Shop/Last"}
    services[120].failure = "MISSING"
    services[121].failure, services[121].tags = "INTERNAL_ERROR", COPILOT
    services[122].fields["status"] = "INACTIVE"
    hold(sandbox, "imported", {"Api": (SERVICE, services[100].arn)}, status="IMPORT_COMPLETE")
    hold(sandbox, "undone", {"Api": (SERVICE, services[101].arn)}, status="IMPORT_ROLLBACK_COMPLETE")
    hold(sandbox, "moving", {"Api": (SERVICE, services[102].arn)}, status="UPDATE_IN_PROGRESS")
    hold(sandbox, "deleted", {"Api": (SERVICE, services[103].arn)}, status="DELETE_COMPLETE")
    hold(sandbox, "large", {"Api": (SERVICE, services[104].arn), "Meta": ("AWS::CDK::Metadata", "m")}, padding=150)

    cluster, found = ask(cli, "--cluster", "prod")

    assert sorted(found) == [f"s{index:03}" for index in range(250) if index not in (120, 122)]
    assert {name: tools(each) for name, each in found.items() if each["iac"] != UNDETERMINED} == {
        **{name: ["copilot high"] for name in ("s000", "s121")},
        **{name: ["cloudformation high"] for name in ("s100", "s101", "s102")},
        **{name: ["cdk high"] for name in ("s104", "s249")},
    }
    assert tools(cluster) == ["copilot high", "cdk high", "cloudformation high", "terraform high"]
    assert (cluster["iac"]["error"], cluster["managedBy"]) == (None, "terraform")
    assert (found["s121"]["deployedBy"], found["s121"]["warnings"]) == (
        None,
        ["ecs:DescribeServices failed: INTERNAL_ERROR"],
    )
    assert len(sandbox.calls.find("ecs", "ListServices")) == 3
    assert [len(call.parameters["services"]) for call in sandbox.calls.find("ecs", "DescribeServices")] == [10] * 25
    assert sandbox.calls.find("cloudformation", "DescribeStackResources") == writes(sandbox) == []


def test_a_named_service_is_looked_up_by_its_arn_and_its_cluster_by_name(sandbox, cli, prod):
    api = prod.add("api")
    prod.add("other")
    hold(sandbox, "large", {"Api": (SERVICE, api.arn), "Meta": ("AWS::CDK::Metadata", "m")}, padding=150)

    cluster, found = ask(cli, "--cluster", "prod", "--service", "api")

    assert (list(found), tools(found["api"]), found["api"]["stack"]) == (["api"], ["cdk high"], "large/Api")
    assert (cluster["iac"]["error"], cluster["managedBy"]) == (None, None)
    asked = {call.parameters["PhysicalResourceId"] for call in sandbox.calls.find(operation="DescribeStackResources")}
    assert (asked, sandbox.calls.find(operation="ListStacks")) == ({"prod", api.arn}, [])
    assert ask(cli, "--service", "api")[1] == ask(cli, "--service", api.arn)[1] == found


def test_a_namesake_of_another_type_is_not_the_cluster(sandbox, cli, prod):
    hold(sandbox, "buckets", {"Bucket": ("AWS::S3::Bucket", prod.name)})
    assert ask(cli, "--cluster", "prod")[0]["iac"] == UNDETERMINED

    hold(sandbox, "compute", {"Cluster": (CLUSTER, prod.name)})
    assert ask(cli, "--cluster", "prod")[0]["stack"] == "compute/Cluster"


def test_a_real_stack_and_real_tags(sandbox, cli):
    name, ecs = unique("real"), sandbox.backstage.untyped("ecs")
    template = {"Resources": {"Cluster": {"Type": CLUSTER, "Properties": {"ClusterName": name}}}}
    stack = Stack.create(sandbox.backstage, unique("Compute"), json.dumps(template))
    ecs.register_task_definition(family=name, containerDefinitions=[{"name": "web", "image": "web", "memory": 64}])
    tags = [{"key": "tf-workspace", "value": "prod"}]
    ecs.create_service(cluster=name, serviceName="web", taskDefinition=name, desiredCount=0, tags=tags)
    try:
        cluster, found = ask(cli, "--cluster", name)
    finally:
        ecs.delete_service(cluster=name, service="web", force=True)
        stack.delete()

    assert (tools(cluster), tools(found["web"])) == (["cloudformation high", "terraform high"], ["terraform high"])
    assert (cluster["iac"]["error"], found["web"]["deployedBy"]) == (None, "ecs")


@pytest.mark.parametrize("is_described", [True, False])
def test_an_old_style_arn_has_no_tags_and_that_is_no_error(sandbox, cli, prod, is_described):
    prod.add("lone", old_arn=True)
    hold(sandbox, "legacy", {"Api": (SERVICE, prod.add("api", old_arn=True).arn)})

    with sandbox.faults.inject(Fault("ecs", "DescribeServices", error=DENIED, times=0 if is_described else None)):
        _, found = ask(cli, "--cluster", "prod")

    assert (found["lone"]["iac"], tools(found["api"])) == (UNDETERMINED, ["cloudformation high"])


def test_yaml_is_the_default_and_names_stay_text(cli, prod):
    for name in ("no", "123", "1e3", "2026-01-01", "null", "0x1F", "1_000", "on", "y", "017"):
        prod.add(name, {"aws:cdk:path": "A: #b\n- 'c' \"d\" \x1b[31m é" + " long" * 40})
    prod.add("bare")

    result = cli.run("iac")

    assert yaml.safe_load(result.stdout) == reports(cli, "iac")
    assert result.stdout.startswith("- cluster: prod\n  iac:\n    detected_tools:\n")
    assert "2 undetermined: no detectable IaC markers" in result.stderr
    assert "no iac" not in (result.stdout + result.stderr).lower()


def test_each_step_survives_the_others_denial(sandbox, cli, prod):
    prod.add(COPILOT_NAME)
    prod.add("bare")
    prod.add("tagged", {"tf-workspace": "prod"})
    hold(sandbox, "shop", {"Api": (SERVICE, prod.add("stacked").arn)})
    no_tags = Fault("ecs", "ListTagsForResource", error=DENIED)
    tags_failed, stacks_failed = (
        f"ecs:ListTagsForResource failed: {DENIED}",
        "cloudformation:ListStacks failed: AccessDenied",
    )

    with sandbox.faults.inject(no_tags):
        _, found = ask(cli)
        assert (tools(found["stacked"]), found["stacked"]["iac"]["error"]) == (["cloudformation high"], tags_failed)
        assert found["bare"]["iac"] == UNDETERMINED | {"error": tags_failed}
        with sandbox.faults.inject(Fault("cloudformation", error="AccessDenied", status=403)):
            cluster, found = ask(cli)
            strict = cli.run("iac", "--strict")

    assert found["bare"]["iac"] == {"unavailable": True, "reason": f"{tags_failed}; {stacks_failed}"}
    assert (tools(found[COPILOT_NAME]), tools(found["tagged"])) == (["copilot medium"], ["terraform high"])
    assert cluster["iac"]["error"] == f"{tags_failed}; {stacks_failed}"
    assert (strict.returncode, cli.run("iac", "--strict").returncode) == (1, 0)
    assert tags_failed in strict.stderr


def test_one_unreadable_stack_leaves_the_others_members_certain(sandbox, cli, prod):
    for name in ("open", "shut"):
        hold(sandbox, name, {"Api": (SERVICE, prod.add(name).arn)})

    with sandbox.faults.inject(Fault(operation="ListStackResources", containing="stack/shut", error="AccessDenied")):
        _, found = ask(cli)

    assert (tools(found["open"]), found["open"]["iac"]["error"]) == (["cloudformation high"], None)
    assert (found["shut"]["uncertain"], found["shut"]["iac"]["error"]) == (
        True,
        "cloudformation:ListStackResources failed: AccessDenied",
    )


def test_throttling_is_waited_out_and_is_an_error_only_if_it_lasts(sandbox, cli, prod):
    hold(sandbox, "shop", {"Api": (SERVICE, prod.add("api", COPILOT).arn)})
    calm = ask(cli)

    with (
        sandbox.faults.inject(Fault("ecs", error="ThrottlingException", times=3)) as ecs,
        sandbox.faults.inject(Fault("cloudformation", error="Throttling", times=3)) as cloudformation,
    ):
        assert ask(cli) == calm
    with sandbox.faults.inject(Fault("cloudformation", error="Throttling")):
        _, found = ask(cli)

    assert (ecs.hits, cloudformation.hits) == (3, 3)
    assert (tools(found["api"]), found["api"]["iac"]["error"]) == (
        ["copilot high"],
        "cloudformation:ListStacks failed: Throttling",
    )


def test_services_that_cannot_be_listed_are_unknown_and_not_none(sandbox, cli, prod):
    prod.add("api", COPILOT)

    with sandbox.faults.inject(Fault("ecs", "ListServices", error=DENIED)):
        cluster, _ = ask(cli)
        _, named = ask(cli, "--cluster", "prod", "--service", "api")

    assert (cluster["servicesUnknown"], cluster["iac"]["error"]) == (True, f"ecs:ListServices failed: {DENIED}")
    assert tools(named["api"]) == ["copilot high"]


def test_what_does_not_exist_is_a_clear_error(sandbox, cli, prod):
    prod.add("api")

    assert f"no ECS cluster `prdo` in {REGION}" in only_error(cli.run("iac", "--cluster", "prdo"))
    assert "no ECS service `ap` in cluster `prod`" in only_error(cli.run("iac", "--cluster", "prod", "--service", "ap"))
    assert "no ECS service `ap` in any cluster" in only_error(cli.run("iac", "--service", "ap"))
    assert "pass its --region" in only_error(cli.run("iac", "--cluster", prod.arn.replace(REGION, "eu-west-3")))
    with sandbox.faults.inject(Fault("ecs", "DescribeClusters", error=DENIED)):
        assert "no ECS cluster `prdo`" in only_error(cli.run("iac", "--cluster", "prdo"))
    with sandbox.faults.inject(Fault("ecs", error=DENIED)):
        assert "ecs:ListClusters was denied" in only_error(cli.run("iac"))
    assert reports(cli, "iac", "--region", "eu-west-3") == []


def test_a_stored_state_settles_a_service_and_shows_a_conflict(sandbox, cli, prod):
    own, both = prod.add("own"), prod.add("both")
    hold(sandbox, "shop", {"Both": (SERVICE, both.arn)})
    upload(cli, *(("aws_ecs_service", {"id": it.arn, "name": name}) for name, it in (("own", own), ("both", both))))

    _, found = ask(cli)

    assert (found["own"]["iac"], found["own"]["managedBy"]) == (UNDETERMINED, "terraform")
    assert found["own"]["terraform"] == [{"address": "aws_ecs_service.own", "label": "platform"}]
    assert [each.get("conflict") for each in found.values()] == [True, None]
    assert f"{both.arn} is both shop/Both and aws_ecs_service.both" in cli.run("iac").stderr

    put(cli, "terraform/uploads.json", b"{")
    cluster, found = ask(cli)
    assert (found["own"]["uncertain"], cluster["iac"]["error"]) == (True, None)
    assert "uploads.json" in cluster["warnings"][0]


def test_what_deploys_and_what_scales_a_service(sandbox, cli, prod):
    prod.add("scaled", deploymentController={"type": "CODE_DEPLOY"})
    prod.add("agent", schedulingStrategy="DAEMON")
    prod.add("fixed", deploymentController={"type": "EXTERNAL"})
    target = {"ResourceId": "service/prod/scaled", "MinCapacity": 2, "MaxCapacity": 9}
    policy = {"ResourceId": "service/prod/scaled", "PolicyName": "cpu"}
    sandbox.answers.add(
        Answer("application-autoscaling:DescribeScalableTargets", pages=[{}, {"ScalableTargets": [target]}]),
        Answer("application-autoscaling:DescribeScalingPolicies", {"ScalingPolicies": [policy]}),
    )

    assert {
        name: (each["deployedBy"], each["scaledBy"]) for name, each in ask(cli, "--account", ACCOUNT)[1].items()
    } == {
        "scaled": ("codedeploy", {"by": "applicationAutoScaling", "min": 2, "max": 9, "policies": ["cpu"]}),
        "agent": ("ecs", {"by": "daemon"}),
        "fixed": ("external", {"by": "desiredCount", "count": 2}),
    }
    with sandbox.faults.inject(Fault("application-autoscaling", error=DENIED)):
        fixed = ask(cli)[1]["fixed"]
    assert (fixed["scaledBy"], fixed["iac"], len(fixed["warnings"])) == (None, UNDETERMINED, 1)
