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
        **pick(live, "AccessLogSettings", "RouteSettings"),
        "DefaultRouteSettings": {"DetailedMetricsEnabled": False, **live["DefaultRouteSettings"]},
        # AWS drops a variable that is set to nothing.
        "StageVariables": pick(live["StageVariables"], *live["StageVariables"]),
    }
