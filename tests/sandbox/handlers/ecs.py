"""Reads of ECS."""

from typing import Any

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty

MAPS = ("dockerLabels", "hookDetails", "labels", "options")


def capitalised(value: object) -> object:
    if isinstance(value, list):
        return [capitalised(item) for item in value]
    return as_model(value) if isinstance(value, dict) else value


def as_model(fields: dict[str, Any]) -> Model:
    return {key[0].upper() + key[1:]: it if key in MAPS else capitalised(it) for key, it in fields.items()}


def _tags(aws: Clients, arn: str) -> Model:
    return unless_empty(Tags=capitalised(aws.untyped("ecs").list_tags_for_resource(resourceArn=arn)["tags"]))


@reads("AWS::ECS::CapacityProvider")
def capacity_provider(aws: Clients, name: str) -> Model | None:
    found = aws.untyped("ecs").describe_capacity_providers(capacityProviders=[name])["capacityProviders"]
    if not found:
        return None
    return as_model(pick(found[0], "name", "autoScalingGroupProvider")) | _tags(aws, found[0]["capacityProviderArn"])


@reads("AWS::ECS::Cluster")
def cluster(aws: Clients, name: str) -> Model | None:
    found = aws.untyped("ecs").describe_clusters(clusters=[name], include=["SETTINGS", "CONFIGURATIONS"])["clusters"]
    if not found or found[0]["status"] == "INACTIVE":
        return None
    live = found[0]
    return {
        "Arn": live["clusterArn"],
        "ClusterSettings": capitalised(live.get("settings") or [{"name": "containerInsights", "value": "disabled"}]),
        **as_model(pick(live, "clusterName", "capacityProviders", "defaultCapacityProviderStrategy")),
        **unless_empty(Configuration=capitalised(live.get("configuration"))),
        **_tags(aws, live["clusterArn"]),
    }


@reads("AWS::ECS::Service", "ClusterNotFoundException")
def service(aws: Clients, identifier: str) -> Model | None:
    arn, cluster_name = identifier.split("|")
    found = aws.untyped("ecs").describe_services(cluster=cluster_name, services=[arn])["services"]
    if not found or found[0].get("status") == "INACTIVE":
        return None
    live = found[0]
    settings = {
        **pick(live, "serviceArn", "serviceName", "desiredCount", "schedulingStrategy", "deploymentConfiguration"),
        **pick(live, "taskDefinition", "launchType", "platformVersion", "deploymentController"),
        **pick(live, "enableECSManagedTags", "enableExecuteCommand", "healthCheckGracePeriodSeconds"),
        **unless_empty(**pick(live, "networkConfiguration", "loadBalancers", "capacityProviderStrategy", "tags")),
    }
    return {"Cluster": cluster_name, **as_model(settings)}


@reads("AWS::ECS::TaskDefinition", "ClientException")
def task_definition(aws: Clients, arn: str) -> Model | None:
    live = aws.untyped("ecs").describe_task_definition(taskDefinition=arn)["taskDefinition"]
    if live["status"] != "ACTIVE":
        return None
    settings = {
        **pick(live, "taskDefinitionArn", "family", "containerDefinitions", "cpu", "memory", "networkMode"),
        **pick(live, "executionRoleArn", "taskRoleArn", "requiresCompatibilities", "volumes", "placementConstraints"),
    }
    return as_model(settings) | _tags(aws, arn)
