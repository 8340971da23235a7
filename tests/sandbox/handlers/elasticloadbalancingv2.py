"""Load balancers and target groups, for their attributes."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads


@reads("AWS::ElasticLoadBalancingV2::LoadBalancer", "LoadBalancerNotFound")
def load_balancer(aws: Clients, arn: str) -> Model:
    elb = aws.untyped("elbv2")
    attributes = elb.describe_load_balancer_attributes(LoadBalancerArn=arn)["Attributes"]
    (live,) = elb.describe_load_balancers(LoadBalancerArns=[arn])["LoadBalancers"]
    return {
        **pick(live, "LoadBalancerArn", "Scheme", "Type"),
        "Name": live["LoadBalancerName"],
        "LoadBalancerAttributes": attributes,
    }


@reads("AWS::ElasticLoadBalancingV2::TargetGroup", "TargetGroupNotFound")
def target_group(aws: Clients, arn: str) -> Model:
    elb = aws.untyped("elbv2")
    attributes = elb.describe_target_group_attributes(TargetGroupArn=arn)["Attributes"]
    (live,) = elb.describe_target_groups(TargetGroupArns=[arn])["TargetGroups"]
    return {
        **pick(live, "TargetGroupArn", "Port", "Protocol", "TargetType"),
        "Name": live["TargetGroupName"],
        "TargetGroupAttributes": attributes,
    }
