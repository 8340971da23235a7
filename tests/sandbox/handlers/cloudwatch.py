"""Composite alarms and dashboards."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty


@reads("AWS::CloudWatch::CompositeAlarm")
def composite_alarm(aws: Clients, name: str) -> Model | None:
    alarms = aws.cloudwatch.describe_alarms(AlarmNames=[name], AlarmTypes=["CompositeAlarm"])["CompositeAlarms"]
    if not alarms:
        return None
    live = alarms[0]
    return {
        "Arn": live["AlarmArn"],
        **pick(live, "AlarmName", "AlarmDescription", "AlarmRule", "ActionsEnabled"),
        **{key: live.get(key, []) for key in ("AlarmActions", "OKActions", "InsufficientDataActions")},
        **unless_empty(Tags=aws.cloudwatch.list_tags_for_resource(ResourceARN=live["AlarmArn"])["Tags"]),
    }


@reads("AWS::CloudWatch::Dashboard", "ResourceNotFound")
def dashboard(aws: Clients, name: str) -> Model:
    return {"DashboardName": name, "DashboardBody": aws.cloudwatch.get_dashboard(DashboardName=name)["DashboardBody"]}
