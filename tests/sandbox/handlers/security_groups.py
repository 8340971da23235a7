"""Reads of security groups."""

from collections.abc import Iterator

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


def _rules(permissions: list[Model], side: str) -> Iterator[Model]:
    for permission in permissions:
        rule = {"FromPort": -1, "ToPort": -1, **pick(permission, "IpProtocol", "FromPort", "ToPort")}
        for kind, ours, theirs in (
            ("IpRanges", "CidrIp", "CidrIp"),
            ("Ipv6Ranges", "CidrIpv6", "CidrIpv6"),
            ("PrefixListIds", f"{side}PrefixListId", "PrefixListId"),
            ("UserIdGroupPairs", f"{side}SecurityGroupId", "GroupId"),
        ):
            yield from (rule | {ours: it[theirs], **pick(it, "Description")} for it in permission.get(kind, []))


@reads("AWS::EC2::SecurityGroup", "InvalidGroup.NotFound")
def security_group(aws: Clients, group_id: str) -> Model:
    (live,) = aws.untyped("ec2").describe_security_groups(GroupIds=[group_id])["SecurityGroups"]
    return {
        "Id": group_id,
        "GroupDescription": live["Description"],
        **pick(live, "GroupId", "GroupName", "VpcId"),
        **unless_empty(
            SecurityGroupIngress=list(_rules(live["IpPermissions"], "Source")),
            SecurityGroupEgress=list(_rules(live["IpPermissionsEgress"], "Destination")),
            Tags=live.get("Tags"),
        ),
    }
