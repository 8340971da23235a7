"""Reads of CloudFront."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, reads

NAMES = {
    "ACMCertificateArn": "AcmCertificateArn",
    "CustomHeaders": "OriginCustomHeaders",
    "IAMCertificateId": "IamCertificateId",
    "IsIPV6Enabled": "IPV6Enabled",
    "OriginSslProtocols": "OriginSSLProtocols",
    "SSLSupportMethod": "SslSupportMethod",
}
STILL_COUNTED = ("Members", "OriginGroups", "StatusCodes")


def respelled(name: str, value: object) -> object:
    """ministack keeps a configuration as it was sent, so a count that AWS would refuse is refused here."""
    if not isinstance(value, dict):
        return value
    if "Quantity" in value:
        items = [respelled("", item) for item in value.get("Items", [])]
        if value["Quantity"] != len(items) or value.get("Enabled", bool(items)) != bool(items):
            raise ValueError(f"{name} is inconsistent")
        if name == "GeoRestriction":
            return {"RestrictionType": value["RestrictionType"], "Locations": items}
        return {"Quantity": len(items), "Items": items} if name in STILL_COUNTED else items
    fields = {NAMES.get(key, key): respelled(key, field) for key, field in value.items()}
    if cached := value.get("AllowedMethods", {}).get("CachedMethods"):
        fields["CachedMethods"] = cached["Items"]
    if code := fields.pop("ResponseCode", None):
        fields["ResponseCode"] = int(str(code))
    if name == "Logging" and not fields.pop("Enabled"):
        fields |= {"Bucket": "", "Prefix": ""}
    if name == "ViewerCertificate" and fields.pop("CloudFrontDefaultCertificate", False):
        return {
            "CloudFrontDefaultCertificate": True,
            "MinimumProtocolVersion": "TLSv1",
            "SslSupportMethod": "vip",
            **fields,
        }
    return fields


@reads("AWS::CloudFront::Distribution", "NoSuchDistribution")
def distribution(aws: Clients, distribution_id: str) -> Model:
    config = aws.untyped("cloudfront").get_distribution_config(Id=distribution_id)["DistributionConfig"]
    del config["CallerReference"]
    return {"Id": distribution_id, "DistributionConfig": respelled("", config)}


@reads("AWS::CloudFront::CachePolicy", "NoSuchCachePolicy")
def cache_policy(aws: Clients, policy_id: str) -> Model:
    config = aws.untyped("cloudfront").get_cache_policy_config(Id=policy_id)["CachePolicyConfig"]
    return {"Id": policy_id, "CachePolicyConfig": respelled("", config)}


@reads("AWS::CloudFront::OriginAccessControl", "NoSuchOriginAccessControl")
def origin_access_control(aws: Clients, control_id: str) -> Model:
    answer = aws.untyped("cloudfront").get_origin_access_control_config(Id=control_id)
    return {"Id": control_id, "OriginAccessControlConfig": answer["OriginAccessControlConfig"]}


@reads("AWS::CloudFront::Function", "NoSuchFunctionExists")
def function(aws: Clients, arn: str) -> Model:
    cloudfront, name = aws.untyped("cloudfront"), arn.rpartition("/")[2]
    published = cloudfront.list_functions(Stage="LIVE")["FunctionList"].get("Items", [])
    stage = "LIVE" if any(it["Name"] == name for it in published) else "DEVELOPMENT"
    summary = cloudfront.describe_function(Name=name, Stage=stage)["FunctionSummary"]
    return {
        "Name": name,
        "Stage": stage,
        "FunctionARN": arn,
        "FunctionMetadata": {"FunctionARN": arn},
        "FunctionConfig": respelled("", summary["FunctionConfig"]),
        "FunctionCode": cloudfront.get_function(Name=name, Stage=stage)["FunctionCode"].read().decode(),
        "Tags": [],
    }
