"""The actions that a read handler's schema lists and the service's role is not given, each with the reason."""

import re

from generated.catalog import is_read_by_cloud_control, schemas

# The service cannot read these types. The CLI can, with credentials that have the action.
UNREADABLE = {
    "aoss:APIAccessAll": "It opens the documents of a collection.",
    "cassandra:Select.*": "It reads the rows of a table.",
    "cognito-idp:Admin.*": "It reads a person's details.",
    "inspector:CreateResourceGroup": "It writes, and is all that the handler lists.",
    "route53globalresolver:GetAccessToken": "It returns a credential.",
    "sts:(Tag)?GetWebIdentityToken": "It returns a credential.",
}

# A read does without these, or needs them only for a resource that refers to such data. It then gives a gap.
UNNEEDED = {
    r".*:(Add|Allocate|Attach|Cancel|Create|Delete|Deregister|Disable|Enable|Modify|Pass|Put|Register|Retire|Revoke"
    r"|Schedule|Set|Stop|Tag|Untag|Update|(Gateway)?(Dis)?associate)\w*": (
        "It writes. The schema repeats the list of another handler."
    ),
    r"kms:(Encrypt|GenerateDataKey\w*|ReEncrypt\w*)": "It encrypts, which only a write needs.",
    r"cloudwatch:GetMetricData|dynamodb:GetItem|s3:GetObject\w*|secretsmanager:GetSecretValue|ssm:GetParameter": (
        "It reads data that the resource refers to."
    ),
    r"sts:AssumeRole": "It is for accepting a connection in another account.",
    r"sts:GetCallerIdentity": "It needs no permission.",
    r"aidevops:GetOperatorAppTeams|apigateway:GetTags|emrwal:.*|evidently:.*|initech:.*|logs:GetMetricExtractionPolicy"
    r"|mediatailor:GetFunction|resolver\w+:.*|s3:(DoesObjectExist|ListObjects)|vpc-lattice:Describe\w+"
    r"|wisdom:Get\w+Version": "The Service Authorization Reference has no such action.",
}


def reason_for(action: str) -> str | None:
    reasons = (why for pattern, why in (UNREADABLE | UNNEEDED).items() if re.fullmatch(pattern, action, re.IGNORECASE))
    return next(reasons, None)


def handler_actions() -> dict[str, list[str]]:
    """By type."""
    return {name: schema.get("readActions", []) for name, schema in schemas().items() if is_read_by_cloud_control(name)}


def unreadable_types() -> dict[str, str]:
    """With the action that each needs."""
    needs = ((name, action) for name, actions in handler_actions().items() for action in reversed(actions))
    return {name: action for name, action in needs if any(re.fullmatch(pattern, action) for pattern in UNREADABLE)}
