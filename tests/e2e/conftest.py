"""One sandbox and one deployment serve each worker. Each test brings stacks of its own, under unique names."""

from collections import Counter

import pytest

from demo import shop as sample
from sandbox import ACCOUNT, REGION, Answer, CannedStack, start_sandbox
from sandbox.cli import Cli
from sandbox.deployment import PARAMETERS, Deployment
from sandbox.signals import raise_on_stop_signals
from support import PARAMETER, AlertSubscriber, Streams, unique


@pytest.fixture(scope="session")
def running_sandbox():
    raise_on_stop_signals()
    with start_sandbox() as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def deployment(running_sandbox):
    """Past its first sweep. It makes no baselines, and a check that is put off waits for longer than any test."""
    deployment = Deployment.deploy(running_sandbox, BirthBaselines="false", DebounceSeconds="900")
    running_sandbox.reset()
    deployment.run_sweep()
    deployment.swept = deployment.read(f"accounts/{ACCOUNT}.json")
    return deployment


@pytest.fixture(scope="session")
def subscription(running_sandbox, deployment):
    return AlertSubscriber(running_sandbox.backstage, deployment.topic_arn)


@pytest.fixture
def sandbox(running_sandbox):
    running_sandbox.reset()
    yield running_sandbox
    assert not running_sandbox.crashes, "\n".join(running_sandbox.crashes)


@pytest.fixture
def driftfold(sandbox, deployment):
    """The deployment, with nothing left in its queues for the next test, and nothing stored to seem a deleted stack."""
    yield deployment
    try:
        deployment.wait_for_checks(with_delayed=False)
    finally:
        deployment.remove("baselines/", "results/")
        deployment.write(f"accounts/{ACCOUNT}.json", deployment.swept)
        for queue in (
            deployment.sweep_queue,
            deployment.priority_queue,
            deployment.dead_letter_queue,
        ):
            if not queue.is_empty():
                sandbox.backstage.sqs.purge_queue(QueueUrl=queue.url)


@pytest.fixture
def redeploy(sandbox, driftfold):
    """Sets filter or region parameters for the length of a test."""
    changed = set()

    def update(**parameters):
        changed.update(parameters)
        Deployment.deploy(sandbox, **parameters)

    yield update
    driftfold.wait_for_checks()
    Deployment.deploy(sandbox, **dict.fromkeys(changed - PARAMETERS.keys(), ""))


@pytest.fixture
def subscriber(subscription):
    subscription.take()
    return subscription


@pytest.fixture
def cli(sandbox, tmp_path):
    return Cli(sandbox.environment(), tmp_path)


@pytest.fixture
def shop(sandbox):
    """The sample stack, really deployed."""
    stack = sample.deploy(sandbox.backstage, unique("shop"))
    yield stack
    stack.delete()


@pytest.fixture
def streams(sandbox):
    return Streams.make(sandbox, "Orders", "Clicks")


@pytest.fixture
def can_stack(sandbox):
    """Makes a canned stack of SSM parameters. With `drifted`, the last one has another value than it declares."""

    def make(prefix="app", *, size=1, drifted=False, status="CREATE_COMPLETE", tags=None, region=REGION):
        name = unique(prefix)
        paths = {f"Setting{index:03}": f"/{name}/{index:03}" for index in range(size)}
        resources = {}
        for index, (logical_id, path) in enumerate(paths.items(), start=1):
            declared = {"Name": path, "Type": "String", "Value": "declared"}
            resources[logical_id] = {"Type": PARAMETER, "Properties": declared}
            value = "changed" if drifted and index == size else "declared"
            sandbox.cloudcontrol.set_model(PARAMETER, path, declared | {"Value": value, "DataType": "text"})
        listed = [{"Name": path, "Tier": "Standard"} for path in paths.values()]
        sandbox.answers.add(Answer("ssm:DescribeParameters", {"Parameters": listed}, containing=name))
        stack = CannedStack(name, {"Resources": resources}, paths, status, tags or {}, region)
        return sandbox.cloudformation.add_stack(stack)

    return make


@pytest.fixture
def note_faults(record_property):
    """Takes what hit each check, by service and fault, for the summary of the run."""

    def note(checks):
        record_property("faults", [sorted(map(list, hits)) for hits in checks if hits])

    return note


def pytest_terminal_summary(terminalreporter):
    passed = [dict(report.user_properties) for report in terminalreporter.stats.get("passed", [])]
    if checks := [hits for properties in passed for hits in properties.get("faults", [])]:
        services = {service for hits in checks for service, _ in hits if service}
        faults = Counter(fault for hits in checks for _, fault in hits)
        terminalreporter.line(f"{len(checks)} faulted checks passed, on {len(services)} services: {dict(faults)}")
