"""Glue jobs."""

from sandbox.clients import Clients
from sandbox.handlers.base import Model, pick, reads, unless_empty

UNITS_OF_A_WORKER = {"G.1X": 1, "G.2X": 2}


@reads("AWS::Glue::Job", "EntityNotFoundException")
def job(aws: Clients, name: str) -> Model:
    glue = aws.untyped("glue")
    live = glue.get_job(JobName=name)["Job"]
    account = aws.untyped("sts").get_caller_identity()["Account"]
    # ministack gives every job workers, and does not work out the other forms of a capacity.
    workers = {} if live["Command"]["Name"] == "pythonshell" else pick(live, "WorkerType", "NumberOfWorkers")
    units = live["NumberOfWorkers"] * UNITS_OF_A_WORKER[live["WorkerType"]] if workers else live["MaxCapacity"]
    return {
        **pick(live, "Name", "Description", "Role", "Command", "GlueVersion", "MaxRetries", "Timeout"),
        **workers,
        "AllocatedCapacity": int(units),
        "MaxCapacity": units,
        **unless_empty(
            DefaultArguments=live["DefaultArguments"],
            Tags=glue.get_tags(ResourceArn=f"arn:aws:glue:{aws.region}:{account}:job/{name}")["Tags"],
        ),
    }
