"""Config rules."""

import json

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


@reads("AWS::Config::ConfigRule", "NoSuchConfigRuleException")
def rule(aws: Clients, name: str) -> Model:
    live = aws.untyped("config").describe_config_rules(ConfigRuleNames=[name])["ConfigRules"][0]
    live["Source"].get("CustomPolicyDetails", {}).pop("PolicyText", None)
    return {
        "Arn": live["ConfigRuleArn"],
        "EvaluationModes": [{"Mode": "DETECTIVE"}],
        **pick(live, "ConfigRuleId", "ConfigRuleName", "Description", "MaximumExecutionFrequency", "Scope", "Source"),
        **unless_empty(InputParameters=json.loads(live.get("InputParameters", "{}"))),
    }
