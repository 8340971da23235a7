"""Reads of what lives under a Lambda function."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, tag_list, unless_empty


@reads("AWS::Lambda::Alias", "ResourceNotFoundException")
def alias(aws: Clients, arn: str) -> Model:
    function, name = arn.rsplit(":", 1)
    live = aws.lambda_.get_alias(FunctionName=function, Name=name)
    weights = live.get("RoutingConfig", {}).get("AdditionalVersionWeights", {})
    versions = [{"FunctionVersion": version, "FunctionWeight": weight} for version, weight in weights.items()]
    return {
        **pick(live, "AliasArn", "Name", "FunctionVersion", "Description"),
        "FunctionName": function,
        "RoutingConfig": unless_empty(AdditionalVersionWeights=versions),
    }


@reads("AWS::Lambda::EventSourceMapping", "ResourceNotFoundException")
def event_source_mapping(aws: Clients, uuid: str) -> Model:
    live = aws.lambda_.get_event_source_mapping(UUID=uuid)
    arn = live.get("EventSourceMappingArn")
    return {
        **pick(live, "EventSourceArn", "EventSourceMappingArn", "BatchSize", "MaximumBatchingWindowInSeconds"),
        **pick(live, "FilterCriteria", "FunctionResponseTypes", "ScalingConfig", "StartingPosition"),
        **pick(live, "MaximumRecordAgeInSeconds", "MaximumRetryAttempts", "ParallelizationFactor"),
        "Enabled": live["State"] in ("Enabled", "Enabling"),
        "FunctionName": live["FunctionArn"],
        "Id": uuid,
        **unless_empty(Tags=arn and tag_list(aws.lambda_.list_tags(Resource=arn).get("Tags", {}))),
    }


@reads("AWS::Lambda::Url", "ResourceNotFoundException")
def url(aws: Clients, arn: str) -> Model:
    function, *qualifier = arn.split(":")[6:]
    qualified = unless_empty(Qualifier="".join(qualifier))
    live = aws.lambda_.get_function_url_config(FunctionName=function, **qualified)
    return {
        **pick(live, "FunctionArn", "FunctionUrl", "AuthType", "InvokeMode", "Cors"),
        "TargetFunctionArn": function,
        **qualified,
    }
