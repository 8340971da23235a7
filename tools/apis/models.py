"""Cuts a botocore service model down to some operations, without its prose."""

import botocore.session
from botocore.exceptions import DataNotFoundError

from apis.calls import Json

# In order of preference. Every service that speaks CBOR speaks one of these too.
PROTOCOLS = ("json", "rest-json", "rest-xml", "query", "ec2")
METADATA = ("apiVersion", "jsonVersion", "targetPrefix", "serviceId", "awsQueryCompatible")
TRAITS = (
    "type", "shape", "location", "locationName", "queryName", "flattened", "xmlAttribute", "xmlNamespace", "payload",
    "timestampFormat", "document", "union", "jsonvalue", "idempotencyToken",
)  # fmt: skip
# The client knows IAM's policies and Route 53's ids by their shapes' names.
NAMED_SCALARS = ("policyDocumentType", "ResourceId")
# For listings that botocore has no paginator for.
TOKENS = ("NextToken", "nextToken", "Marker", "marker", "position")

LOADER = botocore.session.get_session().get_component("data_loader")
# These listings are paged, and botocore has no paginator for them.
UNLISTED_TOKENS = {
    "cloudfront:ListOriginRequestPolicies": ["Marker", "OriginRequestPolicyList.NextMarker"],
    "cloudfront:ListResponseHeadersPolicies": ["Marker", "ResponseHeadersPolicyList.NextMarker"],
    "wafv2:ListWebACLs": ["NextMarker", "NextMarker"],
}


def pruned(service: str, operation_names: set[str]) -> Json:
    model = LOADER.load_service_model(service, "service-2")
    metadata = model["metadata"]
    shapes: Json = {}
    operations = {name: _operation(service, model, name, shapes) for name in sorted(operation_names)}
    return {
        "metadata": {key: metadata[key] for key in METADATA if key in metadata}
        | {
            "protocol": next(name for name in PROTOCOLS if name in metadata.get("protocols", [metadata["protocol"]])),
            "signingName": metadata.get("signingName", metadata["endpointPrefix"]),
        },
        "operations": operations,
        "shapes": dict(sorted(shapes.items())),
    }


def _operation(service: str, model: Json, name: str, shapes: Json) -> Json:
    if name not in model["operations"]:
        raise SystemExit(f"error: {service} has no operation {name}; correct the rule that calls it")
    operation = model["operations"][name]
    if "endpoint" in operation:
        raise SystemExit(f"error: {service}:{name} has a host prefix, which the client does not apply")
    kept = {"http": operation["http"]}
    kept |= {key: _reference(model, operation[key], shapes) for key in ("input", "output") if key in operation}
    members: list[Json] = [shapes[kept[key]["shape"]]["members"] if key in kept else {} for key in ("input", "output")]
    paging = _paging(service, name) or next(
        ({"tokens": [[token, token]]} for token in TOKENS if all(token in side for side in members)), None
    )
    return kept | ({"paging": paging} if paging else {})


def _paging(service: str, name: str) -> Json | None:
    if tokens := UNLISTED_TOKENS.get(f"{service}:{name}"):
        return {"tokens": [tokens]}
    try:
        paginator = LOADER.load_service_model(service, "paginators-1")["pagination"].get(name)
    except DataNotFoundError:
        return None
    if paginator is None:
        return None
    sides = [paginator[key] for key in ("input_token", "output_token")]
    inputs, outputs = (side if isinstance(side, list) else [side] for side in sides)
    # An alternative after `||` derives a token from the last item, which only S3's oldest listing needs.
    pairs = [[given, taken.split("||")[0].strip()] for given, taken in zip(inputs, outputs, strict=True)]
    return {"tokens": pairs} | ({"more": paginator["more_results"]} if "more_results" in paginator else {})


def _reference(model: Json, reference: Json, shapes: Json) -> Json:
    shape = model["shapes"][reference["shape"]]
    kept = _traits(shape)
    # Plain scalars share one shape for each type.
    is_plain = list(kept) == ["type"] and shape["type"] not in ("structure", "list", "map")
    name = shape["type"] if is_plain and reference["shape"] not in NAMED_SCALARS else reference["shape"]
    if name not in shapes:
        shapes[name] = kept
        kept |= {key: _reference(model, shape[key], shapes) for key in ("member", "key", "value") if key in shape}
        if "members" in shape:
            kept["members"] = {key: _reference(model, member, shapes) for key, member in shape["members"].items()}
        if shape.get("required"):
            kept["required"] = shape["required"]
    return _traits(reference) | {"shape": name}


def _traits(source: Json) -> Json:
    return {key: source[key] for key in TRAITS if key in source}
