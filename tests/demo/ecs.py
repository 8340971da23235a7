"""A cluster whose services were made in different ways."""

from sandbox.clients import Clients


def make_cluster(aws: Clients, name: str) -> list[str]:
    """Says what it made."""
    ecs = aws.untyped("ecs")
    ecs.create_cluster(clusterName=name, tags=[{"key": "terraform:managed", "value": "true"}])
    ecs.register_task_definition(family="web", containerDefinitions=[{"name": "web", "image": "web", "memory": 128}])
    copilot = [{"key": "copilot-application", "value": "shop"}, {"key": "copilot-service", "value": "api"}]
    for service, tags in (("api", copilot), ("debug", [])):
        ecs.create_service(cluster=name, serviceName=service, taskDefinition="web", desiredCount=0, tags=tags)
    return [f"{name}: tagged by a Terraform team", "api: tagged as Copilot does", "debug: made by hand"]
