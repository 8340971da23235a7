"""Reads of HTTP and WebSocket APIs."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads


@reads("AWS::ApiGatewayV2::Stage", "NotFoundException")
def stage(aws: Clients, identifier: str) -> Model:
    api_id, name = identifier.split("|")
    live = aws.untyped("apigatewayv2").get_stage(ApiId=api_id, StageName=name)
    return {
        "ApiId": api_id,
        **pick(live, "StageName", "AutoDeploy", "Description", "DeploymentId", "ClientCertificateId"),
        **pick(live, "AccessLogSettings", "RouteSettings", "Tags"),
        "DefaultRouteSettings": {"DetailedMetricsEnabled": False, **live["DefaultRouteSettings"]},
        # AWS drops a variable that is set to nothing.
        "StageVariables": pick(live["StageVariables"], *live["StageVariables"]),
    }


@reads("AWS::ApiGatewayV2::Api", "NotFoundException")
def api(aws: Clients, api_id: str) -> Model:
    live = aws.untyped("apigatewayv2").get_api(ApiId=api_id)
    return {
        **pick(live, "ApiId", "ApiEndpoint", "Name", "Description", "Version", "ProtocolType", "Tags"),
        **pick(live, "RouteSelectionExpression", "CorsConfiguration", "DisableExecuteApiEndpoint", "IpAddressType"),
        **(pick(live, "ApiKeySelectionExpression") if live["ProtocolType"] == "WEBSOCKET" else {}),
    }


@reads("AWS::ApiGatewayV2::Route", "NotFoundException")
def route(aws: Clients, identifier: str) -> Model:
    api_id, route_id = identifier.split("|")
    live = aws.untyped("apigatewayv2").get_route(ApiId=api_id, RouteId=route_id)
    return {
        "ApiId": api_id,
        "AuthorizationScopes": live.get("AuthorizationScopes", []),
        "RequestModels": live.get("RequestModels", {}),
        **pick(live, "RouteId", "RouteKey", "Target", "AuthorizationType", "ApiKeyRequired", "OperationName"),
    }


@reads("AWS::ApiGatewayV2::Integration", "NotFoundException")
def integration(aws: Clients, identifier: str) -> Model:
    api_id, integration_id = identifier.split("|")
    live = aws.untyped("apigatewayv2").get_integration(ApiId=api_id, IntegrationId=integration_id)
    return {
        "ApiId": api_id,
        "RequestTemplates": live.get("RequestTemplates", {}),
        "ResponseParameters": {
            status: {"ResponseParameters": [{"Destination": key, "Source": value} for key, value in mappings.items()]}
            for status, mappings in live.get("ResponseParameters", {}).items()
        },
        **pick(live, "IntegrationId", "IntegrationType", "IntegrationUri", "IntegrationMethod", "ConnectionType"),
        **pick(live, "Description", "PayloadFormatVersion", "RequestParameters", "TimeoutInMillis"),
    }
