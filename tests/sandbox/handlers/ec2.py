"""Reads of EC2's networks and volumes."""

from typing import Any

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


def _described(aws: Clients, operation: str, listing: str, key: str, identifier: str) -> Model | None:
    """Filters here, since ministack ignores many filters and keeps what was deleted."""
    for live in getattr(aws.untyped("ec2"), operation)()[listing]:
        if live[key] == identifier and live.get("State") != "deleted":
            return {"Tags": [], **live}
    return None


@reads("AWS::EC2::VPC")
def vpc(aws: Clients, vpc_id: str) -> Model | None:
    live = _described(aws, "describe_vpcs", "Vpcs", "VpcId", vpc_id)
    if not live:
        return None
    switches = {
        f"EnableDns{name}": aws.untyped("ec2").describe_vpc_attribute(VpcId=vpc_id, Attribute=f"enableDns{name}")
        for name in ("Support", "Hostnames")
    }
    return pick(live, "VpcId", "CidrBlock", "InstanceTenancy", "Tags") | {
        name: answer[name]["Value"] for name, answer in switches.items()
    }


@reads("AWS::EC2::Subnet")
def subnet(aws: Clients, subnet_id: str) -> Model | None:
    live = _described(aws, "describe_subnets", "Subnets", "SubnetId", subnet_id)
    return live and {
        **pick(live, "SubnetId", "VpcId", "CidrBlock", "AvailabilityZone", "AvailabilityZoneId", "Tags"),
        **pick(live, "MapPublicIpOnLaunch", "AssignIpv6AddressOnCreation", "EnableDns64", "Ipv6Native"),
        **pick(live, "PrivateDnsNameOptionsOnLaunch"),
    }


@reads("AWS::EC2::InternetGateway")
def internet_gateway(aws: Clients, gateway_id: str) -> Model | None:
    live = _described(aws, "describe_internet_gateways", "InternetGateways", "InternetGatewayId", gateway_id)
    return live and pick(live, "InternetGatewayId", "Tags")


@reads("AWS::EC2::EgressOnlyInternetGateway")
def egress_only_gateway(aws: Clients, gateway_id: str) -> Model | None:
    kind = "EgressOnlyInternetGateway"
    live = _described(aws, "describe_egress_only_internet_gateways", f"{kind}s", f"{kind}Id", gateway_id)
    return live and {"Id": gateway_id, "VpcId": live["Attachments"][0]["VpcId"], "Tags": live["Tags"]}


@reads("AWS::EC2::RouteTable")
def route_table(aws: Clients, table_id: str) -> Model | None:
    live = _described(aws, "describe_route_tables", "RouteTables", "RouteTableId", table_id)
    return live and pick(live, "RouteTableId", "VpcId", "Tags")


@reads("AWS::EC2::NetworkAcl")
def network_acl(aws: Clients, acl_id: str) -> Model | None:
    live = _described(aws, "describe_network_acls", "NetworkAcls", "NetworkAclId", acl_id)
    return live and {"Id": acl_id, **pick(live, "VpcId", "Tags")}


@reads("AWS::EC2::VPCPeeringConnection")
def peering_connection(aws: Clients, peering_id: str) -> Model | None:
    kind = "VpcPeeringConnection"
    live = _described(aws, "describe_vpc_peering_connections", f"{kind}s", f"{kind}Id", peering_id)
    if live is None or live["Status"]["Code"] == "deleted":
        return None
    peer = {f"Peer{key}": value for key, value in pick(live["AccepterVpcInfo"], "VpcId", "OwnerId", "Region").items()}
    return {"Id": peering_id, "VpcId": live["RequesterVpcInfo"]["VpcId"], "Tags": live["Tags"], **peer}


@reads("AWS::EC2::DHCPOptions")
def dhcp_options(aws: Clients, options_id: str) -> Model | None:
    live = _described(aws, "describe_dhcp_options", "DhcpOptions", "DhcpOptionsId", options_id)
    if live is None:
        return None
    options: dict[str, Any] = {it["Key"]: [each["Value"] for each in it["Values"]] for it in live["DhcpConfigurations"]}
    return pick(live, "DhcpOptionsId", "Tags") | unless_empty(
        DomainName=" ".join(options.get("domain-name", [])),
        DomainNameServers=options.get("domain-name-servers"),
        NtpServers=options.get("ntp-servers"),
    )


@reads("AWS::EC2::Volume")
def volume(aws: Clients, volume_id: str) -> Model | None:
    live = _described(aws, "describe_volumes", "Volumes", "VolumeId", volume_id)
    return live and {
        "AutoEnableIO": False,
        **pick(live, "VolumeId", "VolumeType", "Size", "Iops", "Throughput", "AvailabilityZone", "SnapshotId"),
        **pick(live, "Encrypted", "KmsKeyId", "MultiAttachEnabled", "Tags"),
    }


@reads("AWS::EC2::PrefixList")
def prefix_list(aws: Clients, list_id: str) -> Model | None:
    live = _described(aws, "describe_managed_prefix_lists", "PrefixLists", "PrefixListId", list_id)
    if live is None:
        return None
    entries = aws.untyped("ec2").get_managed_prefix_list_entries(PrefixListId=list_id)["Entries"]
    return {
        "Arn": live["PrefixListArn"],
        "Entries": [pick(entry, "Cidr", "Description") for entry in entries],
        **pick(live, "PrefixListId", "PrefixListName", "AddressFamily", "MaxEntries", "OwnerId", "Version", "Tags"),
    }


@reads("AWS::EC2::CustomerGateway")
def customer_gateway(aws: Clients, gateway_id: str) -> Model | None:
    live = _described(aws, "describe_customer_gateways", "CustomerGateways", "CustomerGatewayId", gateway_id)
    return live and {"BgpAsn": int(live["BgpAsn"]), **pick(live, "CustomerGatewayId", "Type", "IpAddress", "Tags")}


@reads("AWS::EC2::VPNGateway")
def vpn_gateway(aws: Clients, gateway_id: str) -> Model | None:
    live = _described(aws, "describe_vpn_gateways", "VpnGateways", "VpnGatewayId", gateway_id)
    return live and {"VPNGatewayId": gateway_id, **pick(live, "Type", "AmazonSideAsn", "Tags")}


@reads("AWS::EC2::PlacementGroup")
def placement_group(aws: Clients, name: str) -> Model | None:
    live = _described(aws, "describe_placement_groups", "PlacementGroups", "GroupName", name)
    return live and {"SpreadLevel": "rack", **pick(live, "GroupName", "Strategy", "PartitionCount", "Tags")}
