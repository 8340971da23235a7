"""Reads of EC2 Auto Scaling."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


@reads("AWS::AutoScaling::AutoScalingGroup")
def group(aws: Clients, name: str) -> Model | None:
    found = aws.untyped("autoscaling").describe_auto_scaling_groups(AutoScalingGroupNames=[name])["AutoScalingGroups"]
    if not found:
        return None
    live = found[0]
    return {
        **pick(live, "AutoScalingGroupName", "AutoScalingGroupARN", "AvailabilityZones", "TerminationPolicies"),
        **pick(live, "HealthCheckType", "HealthCheckGracePeriod", "NewInstancesProtectedFromScaleIn"),
        **pick(live, "LaunchConfigurationName", "LaunchTemplate", "Tags"),
        **{size: str(live[size]) for size in ("MinSize", "MaxSize", "DesiredCapacity")},
        "AvailabilityZoneDistribution": {"CapacityDistributionStrategy": "balanced-best-effort"},
        "CapacityReservationSpecification": {"CapacityReservationPreference": "default"},
        "Cooldown": str(live["DefaultCooldown"]),
        "InstanceLifecyclePolicy": {"RetentionTriggers": {"TerminateHookAbandon": "terminate"}},
        "MetricsCollection": [],
        **unless_empty(VPCZoneIdentifier=[it for it in live.get("VPCZoneIdentifier", "").split(",") if it]),
    }


@reads("AWS::AutoScaling::ScalingPolicy")
def policy(aws: Clients, arn: str) -> Model | None:
    policies = aws.untyped("autoscaling").describe_policies()["ScalingPolicies"]
    live = next((it for it in policies if it["PolicyARN"] == arn), None)
    return live and {
        **pick(live, "AutoScalingGroupName", "PolicyName", "PolicyType", "AdjustmentType", "ScalingAdjustment"),
        **pick(live, "EstimatedInstanceWarmup", "MetricAggregationType", "TargetTrackingConfiguration"),
        **unless_empty(Cooldown=str(live.get("Cooldown", "")), StepAdjustments=live.get("StepAdjustments")),
        "Arn": arn,
    }


@reads("AWS::AutoScaling::ScheduledAction")
def scheduled_action(aws: Clients, identifier: str) -> Model | None:
    name, group_name = identifier.split("|")
    answer = aws.untyped("autoscaling").describe_scheduled_actions(AutoScalingGroupName=group_name)
    live = next((it for it in answer["ScheduledUpdateGroupActions"] if it["ScheduledActionName"] == name), None)
    return live and {
        **pick(live, "AutoScalingGroupName", "ScheduledActionName", "Recurrence", "TimeZone"),
        **pick(live, "MinSize", "MaxSize", "DesiredCapacity"),
        # AWS does send this text.
        "EndTime": "null",
        **{key: f"{time:%Y-%m-%dT%H:%M:%SZ}" for key, time in pick(live, "StartTime", "EndTime").items()},
    }
