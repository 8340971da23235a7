"""Starts ministack, with the differences from AWS mended that cannot be reached from outside its process."""

import importlib
import os
import re
import resource
from typing import Any

import uvicorn

# IAM has no action for a batch: the one for a single message covers it.
RENAMED = {"sqs:SendMessageBatch": "sqs:SendMessage"}


def name_actions_as_iam_does() -> None:
    actions: Any = importlib.import_module("ministack.core.iam_actions")
    extract = actions.extract_iam_action
    actions.extract_iam_action = lambda *request: RENAMED.get(action := extract(*request), action)


def name_a_session_by_its_role_in_conditions() -> None:
    """`aws:PrincipalArn` is the role's ARN, and never the session's."""
    evaluator: Any = importlib.import_module("ministack.core.iam_evaluator")
    resolve = evaluator._resolve_condition_key

    def resolved(key: str, context: object) -> object:
        value = resolve(key, context)
        if key.lower() != "aws:principalarn" or not value:
            return value
        return re.sub(r":sts::(\d+):assumed-role/([^/]+)/.*", r":iam::\1:role/\2", value)

    evaluator._resolve_condition_key = resolved


def let_conditions_see_the_account_and_region() -> None:
    caller: Any = importlib.import_module("ministack.core.responses")
    package = "ministack.services.cloudformation"
    modules: list[Any] = [importlib.import_module(f"{package}.{name}") for name in ("handlers", "stacks")]
    evaluate = modules[0]._evaluate_conditions

    def with_pseudo_parameters(template: object, parameters: dict[str, object]) -> object:
        pseudo = {"AWS::AccountId": {"Value": caller.get_account_id()}, "AWS::Region": {"Value": caller.get_region()}}
        return evaluate(template, parameters | pseudo)

    for module in modules:
        module._evaluate_conditions = with_pseudo_parameters


def ignore_the_ports_of_a_rule_for_every_protocol() -> None:
    """Terraform revokes a new group's egress rule with ports of 0."""
    ec2: Any = importlib.import_module("ministack.services.ec2")
    essence = ec2._strip_descriptions
    no_ports = {"FromPort": None, "ToPort": None}
    ec2._strip_descriptions = lambda rule: essence(rule) | (no_ports if rule.get("IpProtocol") == "-1" else {})


def serve() -> None:
    """ministack's own server takes several times the CPU for each call."""
    _, max_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_files, max_files))
    uvicorn.run(
        "ministack.app:app",
        host=os.environ["BIND_HOST"],
        port=int(os.environ["GATEWAY_PORT"]),
        access_log=False,
        date_header=False,
        server_header=False,
        proxy_headers=False,
        timeout_keep_alive=24 * 3600,
    )


if __name__ == "__main__":
    name_actions_as_iam_does()
    name_a_session_by_its_role_in_conditions()
    let_conditions_see_the_account_and_region()
    ignore_the_ports_of_a_rule_for_every_protocol()
    serve()
