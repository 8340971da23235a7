"""Reads that confirm the absence of what a listing of CloudWatch Logs gives whole."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads


@reads("AWS::Logs::SubscriptionFilter", "ResourceNotFoundException")
def subscription_filter(aws: Clients, identifier: str) -> Model | None:
    name, _, group = identifier.partition("|")
    for live in aws.logs.describe_subscription_filters(logGroupName=group)["subscriptionFilters"]:
        if live["filterName"] == name:
            own = pick(live, "filterName", "logGroupName", "filterPattern", "destinationArn", "roleArn", "distribution")
            return {key[0].upper() + key[1:]: value for key, value in own.items()}
    return None
