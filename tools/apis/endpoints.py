"""Where a service is in each partition, worked out by botocore's own endpoint rules."""

from collections import Counter

from botocore.endpoint_provider import EndpointProvider
from botocore.exceptions import EndpointResolutionError

from apis.calls import Json
from apis.models import LOADER

VARIANTS = {"": (False, False), "fips": (True, False), "dualstack": (False, True), "fips-dualstack": (True, True)}


def endpoints(service: str, operation_names: set[str]) -> Json:
    """Keys are `PARTITION` for the usual pattern there and `REGION` for an exception, each with `/VARIANT` if any.

    A value is the URL, and after a space the region to sign for where that is not the caller's.
    """
    partitions = LOADER.load_data("partitions")
    provider = EndpointProvider(LOADER.load_service_model(service, "endpoint-rule-set-1"), partitions)
    table: Json = {}
    fixed = _fixed_parameters(service, operation_names)
    for partition in partitions["partitions"]:
        regions = [region for region in partition["regions"] if not region.endswith("-global")]
        for variant, (fips, dualstack) in VARIANTS.items():
            settings = fixed | {"UseFIPS": fips, "UseDualStack": dualstack}
            found = {region: at for region in regions if (at := _resolve(provider, region, settings))}
            patterns = Counter(at.replace(region, "{region}") if " " not in at else at for region, at in found.items())
            for pattern, _ in patterns.most_common(1):
                suffix = f"/{variant}" if variant else ""
                table[partition["id"] + suffix] = pattern
                table |= {name + suffix: at for name, at in found.items() if at != pattern.replace("{region}", name)}
    return table


def _fixed_parameters(service: str, operation_names: set[str]) -> Json:
    """Those that an operation's model sets. ACM's rules give no endpoint without them."""
    operations = LOADER.load_service_model(service, "service-2")["operations"]
    first, *others = (operations[name].get("staticContextParams", {}) for name in sorted(operation_names))
    if any(other != first for other in others):
        raise SystemExit(f"error: the operations of {service} have different endpoints, and the client knows of one")
    return {name: parameter["value"] for name, parameter in first.items()}


def _resolve(provider: EndpointProvider, region: str, settings: Json) -> str | None:
    try:
        endpoint = provider.resolve_endpoint(Region=region, **settings)
    except EndpointResolutionError:
        return None
    schemes = endpoint.properties.get("authSchemes")
    signing_region = schemes[0].get("signingRegion") if schemes else None
    # A global endpoint keeps its signing region even in that region, so that all regions share one pattern.
    is_regional = signing_region in (None, region) and region in endpoint.url
    return str(endpoint.url) if is_regional or signing_region is None else f"{endpoint.url} {signing_region}"
