"""Reads of WAF."""

import base64

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads


def respelled(value: object) -> object:
    if isinstance(value, list):
        return [respelled(item) for item in value]
    if not isinstance(value, dict):
        return value
    for choice in ("Action", "FieldToMatch", "Statement"):
        if len(value.get(choice, ())) > 1:
            raise ValueError(f"ministack kept a {choice} of several members, which AWS refuses")
    fields = {"Arn" if name == "ARN" else name: respelled(field) for name, field in value.items()}
    if search := value.get("SearchString"):
        fields["SearchString"] = search.decode(errors="replace")
        fields["SearchStringBase64"] = base64.b64encode(search).decode()
    return fields


@reads("AWS::WAFv2::WebACL", "WAFNonexistentItemException")
def web_acl(aws: Clients, identifier: str) -> Model:
    name, acl_id, scope = identifier.split("|")
    live = aws.untyped("wafv2").get_web_acl(Name=name, Id=acl_id, Scope=scope)["WebACL"]
    return {
        "Arn": live["ARN"],
        "Scope": scope,
        "Description": live.get("Description", ""),
        "Rules": [respelled({"RuleLabels": [], **rule}) for rule in live["Rules"]],
        **pick(live, "Name", "Id", "Capacity", "DefaultAction", "VisibilityConfig"),
    }
