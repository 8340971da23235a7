"""VPN connections, EFS, launch configurations and lifecycle hooks."""

import json
from collections.abc import Iterable

from botocore.exceptions import ClientError

from sandbox.clients import Clients
from sandbox.handlers.base import Model, lists, pick, reads, unless_empty


@lists("AWS::EC2::VPNConnection")
def vpn_connections(aws: Clients, _: Model) -> Iterable[str]:
    return [it["VpnConnectionId"] for it in aws.untyped("ec2").describe_vpn_connections()["VpnConnections"]]


@reads("AWS::EC2::VPNConnection")
def vpn_connection(aws: Clients, connection_id: str) -> Model | None:
    found = aws.untyped("ec2").describe_vpn_connections(VpnConnectionIds=[connection_id])["VpnConnections"]
    if not found:
        return None
    return {
        **pick(found[0], "VpnConnectionId", "Type", "CustomerGatewayId", "VpnGatewayId", "TransitGatewayId", "Tags"),
        **pick(found[0]["Options"], "StaticRoutesOnly"),
    }


def _setting(aws: Clients, operation: str, system_id: str) -> Model:
    try:
        return dict(getattr(aws.untyped("efs"), operation)(FileSystemId=system_id))
    except ClientError as error:
        if error.response["Error"]["Code"] == "PolicyNotFound":
            return {}
        raise


@reads("AWS::EFS::FileSystem", "FileSystemNotFound")
def file_system(aws: Clients, system_id: str) -> Model | None:
    found = aws.untyped("efs").describe_file_systems(FileSystemId=system_id)["FileSystems"]
    if not found:
        return None
    policy = _setting(aws, "describe_file_system_policy", system_id).get("Policy")
    return {
        **pick(found[0], "FileSystemId", "Encrypted", "KmsKeyId", "PerformanceMode", "AvailabilityZoneName"),
        **pick(found[0], "ThroughputMode", "ProvisionedThroughputInMibps", "FileSystemProtection"),
        **pick(_setting(aws, "describe_backup_policy", system_id), "BackupPolicy"),
        **pick(_setting(aws, "describe_lifecycle_configuration", system_id), "LifecyclePolicies"),
        **unless_empty(FileSystemPolicy=policy and json.loads(policy), FileSystemTags=found[0].get("Tags")),
        "Arn": found[0]["FileSystemArn"],
    }


@reads("AWS::EFS::MountTarget", "MountTargetNotFound")
def mount_target(aws: Clients, target_id: str) -> Model | None:
    efs = aws.untyped("efs")
    groups = efs.describe_mount_target_security_groups(MountTargetId=target_id)["SecurityGroups"]
    (live,) = efs.describe_mount_targets(MountTargetId=target_id)["MountTargets"]
    return {"Id": target_id, "SecurityGroups": groups, **pick(live, "FileSystemId", "IpAddress", "SubnetId")}


@reads("AWS::EFS::AccessPoint", "AccessPointNotFound")
def access_point(aws: Clients, point_id: str) -> Model | None:
    found = aws.untyped("efs").describe_access_points(AccessPointId=point_id)["AccessPoints"]
    if not found:
        return None
    return {
        **pick(found[0], "AccessPointId", "FileSystemId", "PosixUser", "RootDirectory"),
        **unless_empty(AccessPointTags=found[0].get("Tags")),
        "Arn": found[0]["AccessPointArn"],
    }


@lists("AWS::AutoScaling::LaunchConfiguration")
def launch_configurations(aws: Clients, _: Model) -> Iterable[str]:
    found = aws.untyped("autoscaling").describe_launch_configurations()["LaunchConfigurations"]
    return [it["LaunchConfigurationName"] for it in found]


@reads("AWS::AutoScaling::LaunchConfiguration")
def launch_configuration(aws: Clients, name: str) -> Model | None:
    found = aws.untyped("autoscaling").describe_launch_configurations(LaunchConfigurationNames=[name])
    live = next((it for it in found["LaunchConfigurations"] if it["LaunchConfigurationName"] == name), None)
    return live and {
        **pick(live, "LaunchConfigurationName", "ImageId", "InstanceType", "KeyName", "SecurityGroups", "UserData"),
        "InstanceMonitoring": live.get("InstanceMonitoring", {}).get("Enabled", False),
    }


@reads("AWS::AutoScaling::LifecycleHook")
def lifecycle_hook(aws: Clients, identifier: str) -> Model | None:
    group_name, name = identifier.split("|")
    hooks = aws.untyped("autoscaling").describe_lifecycle_hooks(AutoScalingGroupName=group_name)["LifecycleHooks"]
    return next((hook for hook in hooks if hook["LifecycleHookName"] == name), None)
