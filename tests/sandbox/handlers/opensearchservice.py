"""Reads of OpenSearch Service."""

import json

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty

ADVANCED_OPTIONS = {"override_main_response_version": "false", "rest.action.multi.allow_explicit_index": "true"}


@reads("AWS::OpenSearchService::Domain", "ResourceNotFoundException")
def domain(aws: Clients, name: str) -> Model:
    live = aws.untyped("opensearch").describe_domain(DomainName=name)["DomainStatus"]
    return {
        "Arn": live["ARN"],
        **pick(live, "DomainName", "ClusterConfig", "CognitoOptions", "DomainEndpointOptions", "EBSOptions"),
        **pick(live, "EngineVersion", "OffPeakWindowOptions", "SnapshotOptions", "SoftwareUpdateOptions"),
        "AdvancedOptions": ADVANCED_OPTIONS | pick(live["AdvancedOptions"], *live["AdvancedOptions"]),
        **{key: json.loads(text) for key, text in pick(live, "AccessPolicies").items()},
        **unless_empty(VPCOptions=pick(live.get("VPCOptions", {}), "SecurityGroupIds", "SubnetIds")),
    }
