"""Reads of Route 53."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


def tags_of(aws: Clients, kind: str, resource_id: str) -> list[Model]:
    answer = aws.untyped("route53").list_tags_for_resource(ResourceType=kind, ResourceId=resource_id)
    return list(answer["ResourceTagSet"].get("Tags", []))


@reads("AWS::Route53::HostedZone", "NoSuchHostedZone")
def hosted_zone(aws: Clients, zone_id: str) -> Model:
    live = aws.untyped("route53").get_hosted_zone(Id=zone_id)
    return {
        "Id": zone_id,
        "Name": live["HostedZone"]["Name"],
        "HostedZoneConfig": pick(live["HostedZone"].get("Config", {}), "Comment"),
        "HostedZoneFeatures": {"EnableAcceleratedRecovery": False},
        **pick(live.get("DelegationSet", {}), "NameServers"),
        **unless_empty(VPCs=live.get("VPCs"), HostedZoneTags=tags_of(aws, "hostedzone", zone_id)),
    }


@reads("AWS::Route53::HealthCheck", "NoSuchHealthCheck")
def health_check(aws: Clients, check_id: str) -> Model:
    config = aws.untyped("route53").get_health_check(HealthCheckId=check_id)["HealthCheck"]["HealthCheckConfig"]
    config.pop("Disabled", None)
    return {
        "HealthCheckId": check_id,
        "HealthCheckConfig": {"EnableSNI": False, "Inverted": False, "MeasureLatency": False, **config},
        **unless_empty(HealthCheckTags=tags_of(aws, "healthcheck", check_id)),
    }
