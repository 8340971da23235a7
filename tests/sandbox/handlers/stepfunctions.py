"""Reads of Step Functions."""

from sandbox.clients import Clients
from sandbox.handlers.apigateway import capitalized
from sandbox.handlers.base import Model, reads


def common(aws: Clients, arn: str, live: Model) -> Model:
    return {
        "Arn": arn,
        "Name": live["name"],
        "EncryptionConfiguration": capitalized(live.get("encryptionConfiguration", {"type": "AWS_OWNED_KEY"})),
        "Tags": capitalized(aws.untyped("stepfunctions").list_tags_for_resource(resourceArn=arn)["tags"]),
    }


@reads("AWS::StepFunctions::Activity", "ActivityDoesNotExist")
def activity(aws: Clients, arn: str) -> Model:
    return common(aws, arn, aws.untyped("stepfunctions").describe_activity(activityArn=arn))


@reads("AWS::StepFunctions::StateMachine", "StateMachineDoesNotExist")
def state_machine(aws: Clients, arn: str) -> Model:
    live = aws.untyped("stepfunctions").describe_state_machine(stateMachineArn=arn)
    logging = {"level": "OFF", "includeExecutionData": False, **live.get("loggingConfiguration", {})}
    return {
        **common(aws, arn, live),
        "StateMachineName": live["name"],
        "StateMachineType": live["type"],
        "StateMachineRevisionId": live.get("revisionId", "INITIAL"),
        "DefinitionString": live["definition"],
        "RoleArn": live["roleArn"],
        "LoggingConfiguration": capitalized(logging),
        "TracingConfiguration": capitalized(live.get("tracingConfiguration", {"enabled": False})),
    }
