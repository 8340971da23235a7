"""Reads of ECS."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads


def capitalised(value: object) -> object:
    if isinstance(value, list):
        return [capitalised(item) for item in value]
    if not isinstance(value, dict):
        return value
    return {key[0].upper() + key[1:]: it if key == "hookDetails" else capitalised(it) for key, it in value.items()}


@reads("AWS::ECS::Service", "ClusterNotFoundException")
def service(aws: Clients, identifier: str) -> Model | None:
    arn, cluster = identifier.split("|")
    found = aws.untyped("ecs").describe_services(cluster=cluster, services=[arn])["services"]
    if not found:
        return None
    live = pick(found[0], "serviceArn", "serviceName", "desiredCount", "schedulingStrategy", "deploymentConfiguration")
    return {"Cluster": cluster, **{key[0].upper() + key[1:]: capitalised(it) for key, it in live.items()}}
