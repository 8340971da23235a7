"""Reads of REST APIs. ministack keeps a patch's value as text and its key unescaped, so both are put right here."""

import json
from collections.abc import Mapping
from typing import Any

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, tag_list, unless_empty

SWITCHES = ("cacheDataEncrypted", "cachingEnabled", "dataTraceEnabled", "metricsEnabled")
NUMBERS = ("cacheTtlInSeconds", "throttlingBurstLimit", "throttlingRateLimit")


def texts(source: Mapping[str, Any], *keys: str) -> Model:
    return {key[0].upper() + key[1:]: value for key, value in pick(source, *keys).items() if value != {}}


def scalars(source: Mapping[str, Any], *keys: str) -> Model:
    return {key: json.loads(str(value).lower()) for key, value in texts(source, *keys).items()}


def capitalized(value: object) -> object:
    if isinstance(value, dict):
        return {key: capitalized(field) for key, field in texts(value, *value).items()}
    return [capitalized(item) for item in value] if isinstance(value, list) else value


@reads("AWS::ApiGateway::RestApi", "NotFoundException")
def rest_api(aws: Clients, api_id: str) -> Model:
    live = aws.untyped("apigateway").get_rest_api(restApiId=api_id)
    return {
        "RestApiId": api_id,
        "ApiKeySourceType": live["apiKeySource"],
        **texts(live, "name", "description"),
        **scalars(live, "disableExecuteApiEndpoint", "minimumCompressionSize"),
        **unless_empty(
            BinaryMediaTypes=live.get("binaryMediaTypes"),
            # ministack keeps a template's value under keys that boto3 drops. Its own default is REGIONAL.
            EndpointConfiguration=capitalized(live.get("endpointConfiguration") or {"types": ["REGIONAL"]}),
            Policy=live.get("policy") and json.loads(json.loads(f'"{live["policy"]}"')),
            Tags=tag_list(live.get("tags", {})),
        ),
    }


def method_setting(key: str, setting: Mapping[str, Any]) -> Model:
    path, _, verb = key.rpartition("/")
    return {
        "ResourcePath": "/" + path.replace("/", "~1"),
        "HttpMethod": verb,
        **scalars(setting, *SWITCHES, *NUMBERS),
        **texts(setting, "loggingLevel"),
    }


@reads("AWS::ApiGateway::Stage", "NotFoundException")
def stage(aws: Clients, identifier: str) -> Model:
    api_id, name = identifier.split("|")
    live = aws.untyped("apigateway").get_stage(restApiId=api_id, stageName=name)
    canary = live.get("canarySettings", {})
    return {
        "RestApiId": api_id,
        **texts(live, "stageName", "deploymentId", "description", "variables", "cacheClusterSize"),
        **texts(live, "clientCertificateId", "documentationVersion"),
        **scalars(live, "cacheClusterEnabled", "tracingEnabled"),
        **unless_empty(
            AccessLogSetting=texts(live.get("accessLogSettings", {}), "destinationArn", "format"),
            CanarySetting=texts(canary, "deploymentId", "stageVariableOverrides")
            | scalars(canary, "percentTraffic", "useStageCache"),
            MethodSettings=[method_setting(*entry) for entry in live.get("methodSettings", {}).items()],
            Tags=tag_list(live.get("tags", {})),
        ),
    }


@reads("AWS::ApiGateway::Method", "NotFoundException")
def method(aws: Clients, identifier: str) -> Model:
    api_id, resource_id, verb = identifier.split("|")
    live = aws.untyped("apigateway").get_method(restApiId=api_id, resourceId=resource_id, httpMethod=verb)
    integration = live.get("methodIntegration") or {}
    templates = {key.replace("~1", "/"): text for key, text in integration.get("requestTemplates", {}).items()}
    responses = [
        texts(response, "statusCode", "contentHandling", "responseParameters", "responseTemplates", "selectionPattern")
        for response in integration.get("integrationResponses", {}).values()
    ]
    return {
        "RestApiId": api_id,
        "ResourceId": resource_id,
        **texts(live, "httpMethod", "authorizationType", "apiKeyRequired"),
        **unless_empty(
            Integration=texts(integration, "type", "uri", "cacheNamespace", "contentHandling", "passthroughBehavior")
            | scalars(integration, "timeoutInMillis")
            | unless_empty(RequestTemplates=templates, IntegrationResponses=responses)
        ),
    }


@reads("AWS::ApiGateway::Resource", "NotFoundException")
def resource(aws: Clients, identifier: str) -> Model:
    api_id, resource_id = identifier.split("|")
    live = aws.untyped("apigateway").get_resource(restApiId=api_id, resourceId=resource_id)
    return {"RestApiId": api_id, "ResourceId": resource_id, **texts(live, "parentId", "pathPart")}


@reads("AWS::ApiGateway::Authorizer", "NotFoundException")
def authorizer(aws: Clients, identifier: str) -> Model:
    api_id, authorizer_id = identifier.split("|")
    live = aws.untyped("apigateway").get_authorizer(restApiId=api_id, authorizerId=authorizer_id)
    return {
        "RestApiId": api_id,
        "AuthorizerId": authorizer_id,
        "AuthType": "cognito_user_pools" if live["type"] == "COGNITO_USER_POOLS" else "custom",
        "ProviderARNs": live.get("providerARNs", []),
        **texts(live, "name", "type", "authorizerUri", "authorizerCredentials"),
        **texts(live, "identitySource", "identityValidationExpression"),
        **scalars(live, "authorizerResultTtlInSeconds"),
    }


@reads("AWS::ApiGateway::UsagePlan", "NotFoundException")
def usage_plan(aws: Clients, plan_id: str) -> Model:
    live = aws.untyped("apigateway").get_usage_plan(usagePlanId=plan_id)
    return {
        "Id": plan_id,
        "UsagePlanName": live["name"],
        "ApiStages": capitalized(live.get("apiStages", [])),
        "Tags": tag_list(live.get("tags", {})),
        **texts(live, "description"),
        **unless_empty(Quota=capitalized(live.get("quota")), Throttle=capitalized(live.get("throttle"))),
    }
