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
