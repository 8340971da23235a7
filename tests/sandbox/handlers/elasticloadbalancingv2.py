"""Load balancers, their listeners and rules, and target groups."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


def _tags(aws: Clients, arn: str) -> Model:
    described = aws.untyped("elbv2").describe_tags(ResourceArns=[arn])["TagDescriptions"]
    return unless_empty(Tags=[tag for it in described for tag in it.get("Tags", [])])


def _action(live: Model) -> Model:
    """AWS gives a lone target group in both forms."""
    if "TargetGroupArn" not in live:
        return live
    groups = [{"TargetGroupArn": live["TargetGroupArn"], "Weight": 1}]
    return {"ForwardConfig": {"TargetGroupStickinessConfig": {"Enabled": False}, "TargetGroups": groups}, **live}


@reads("AWS::ElasticLoadBalancingV2::Listener", "ListenerNotFound")
def listener(aws: Clients, arn: str) -> Model | None:
    elb = aws.untyped("elbv2")
    found = elb.describe_listeners(ListenerArns=[arn])["Listeners"]
    if not found:
        return None
    return {
        **pick(found[0], "ListenerArn", "LoadBalancerArn", "Port", "Protocol", "SslPolicy", "Certificates"),
        "DefaultActions": [_action(it) for it in found[0]["DefaultActions"]],
        "ListenerAttributes": elb.describe_listener_attributes(ListenerArn=arn)["Attributes"],
    }


@reads("AWS::ElasticLoadBalancingV2::ListenerRule", "RuleNotFound")
def listener_rule(aws: Clients, arn: str) -> Model | None:
    found = aws.untyped("elbv2").describe_rules(RuleArns=[arn])["Rules"]
    if not found:
        return None
    return {
        **pick(found[0], "RuleArn", "IsDefault", "Conditions", "Transforms"),
        "Actions": [_action(it) for it in found[0]["Actions"]],
        "Priority": int(found[0]["Priority"]),
    }


@reads("AWS::ElasticLoadBalancingV2::LoadBalancer", "LoadBalancerNotFound")
def load_balancer(aws: Clients, arn: str) -> Model:
    elb = aws.untyped("elbv2")
    attributes = elb.describe_load_balancer_attributes(LoadBalancerArn=arn)["Attributes"]
    (live,) = elb.describe_load_balancers(LoadBalancerArns=[arn])["LoadBalancers"]
    subnets = [zone["SubnetId"] for zone in live.get("AvailabilityZones", [])]
    return {
        **pick(live, "LoadBalancerArn", "Scheme", "Type", "IpAddressType", "SecurityGroups"),
        "Name": live["LoadBalancerName"],
        "LoadBalancerAttributes": attributes,
        **unless_empty(Subnets=subnets, SubnetMappings=[{"SubnetId": it} for it in subnets]),
        **_tags(aws, arn),
    }


@reads("AWS::ElasticLoadBalancingV2::TargetGroup", "TargetGroupNotFound")
def target_group(aws: Clients, arn: str) -> Model:
    elb = aws.untyped("elbv2")
    attributes = elb.describe_target_group_attributes(TargetGroupArn=arn)["Attributes"]
    (live,) = elb.describe_target_groups(TargetGroupArns=[arn])["TargetGroups"]
    return {
        **pick(live, "TargetGroupArn", "Port", "Protocol", "ProtocolVersion", "TargetType", "VpcId", "Matcher"),
        **pick(live, *(name for name in live if name.startswith(("Health", "Unhealthy")))),
        "Name": live["TargetGroupName"],
        "TargetGroupAttributes": attributes,
        **_tags(aws, arn),
    }
