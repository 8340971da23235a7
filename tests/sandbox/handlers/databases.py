"""Reads of the groups that configure RDS and ElastiCache, and of ElastiCache's users."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


def _tags(aws: Clients, service: str, arn: str) -> Model:
    return unless_empty(Tags=aws.untyped(service).list_tags_for_resource(ResourceName=arn)["TagList"])


def _parameters(group: Model, page: Model) -> Model:
    values = {it["ParameterName"]: it["ParameterValue"] for it in page["Parameters"] if it["Source"] == "user"}
    return {"Description": group["Description"], "Family": group["DBParameterGroupFamily"], "Parameters": values}


@reads("AWS::ElastiCache::SubnetGroup", "CacheSubnetGroupNotFoundFault")
def cache_subnet_group(aws: Clients, name: str) -> Model:
    (live,) = aws.untyped("elasticache").describe_cache_subnet_groups(CacheSubnetGroupName=name)["CacheSubnetGroups"]
    return {
        "CacheSubnetGroupName": name,
        "Description": live["CacheSubnetGroupDescription"],
        "SubnetIds": [subnet["SubnetIdentifier"] for subnet in live["Subnets"]],
        **_tags(aws, "elasticache", live["ARN"]),
    }


@reads("AWS::ElastiCache::User", "UserNotFound")
def cache_user(aws: Clients, user_id: str) -> Model:
    (live,) = aws.untyped("elasticache").describe_users(UserId=user_id)["Users"]
    own = pick(live, "UserId", "UserName", "Engine", "Status")
    return {"Arn": live["ARN"], "Tags": [], **own, **_tags(aws, "elasticache", live["ARN"])}


@reads("AWS::RDS::DBClusterParameterGroup", "DBParameterGroupNotFound")
def cluster_parameter_group(aws: Clients, name: str) -> Model:
    rds, named = aws.untyped("rds"), {"DBClusterParameterGroupName": name}
    (live,) = rds.describe_db_cluster_parameter_groups(**named)["DBClusterParameterGroups"]
    page = rds.describe_db_cluster_parameters(**named)
    return named | _parameters(live, page) | _tags(aws, "rds", live["DBClusterParameterGroupArn"])


@reads("AWS::RDS::DBParameterGroup", "DBParameterGroupNotFound")
def parameter_group(aws: Clients, name: str) -> Model:
    rds, named = aws.untyped("rds"), {"DBParameterGroupName": name}
    (live,) = rds.describe_db_parameter_groups(**named)["DBParameterGroups"]
    page = rds.describe_db_parameters(**named)
    return named | _parameters(live, page) | _tags(aws, "rds", live["DBParameterGroupArn"])


@reads("AWS::RDS::DBSubnetGroup", "DBSubnetGroupNotFoundFault")
def subnet_group(aws: Clients, name: str) -> Model:
    (live,) = aws.untyped("rds").describe_db_subnet_groups(DBSubnetGroupName=name)["DBSubnetGroups"]
    return {
        **pick(live, "DBSubnetGroupArn", "DBSubnetGroupName", "DBSubnetGroupDescription"),
        "SubnetIds": [subnet["SubnetIdentifier"] for subnet in live["Subnets"]],
        **_tags(aws, "rds", live["DBSubnetGroupArn"]),
    }
