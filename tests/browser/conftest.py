"""One store and one page serve every test: made-up results, and a real comparison with Terraform and ECS."""

import json
from contextlib import ExitStack

import pytest

from demo import ecs
from demo.estate import Store, finding
from sandbox import ACCOUNT, REGION, start_sandbox
from sandbox.browser import start_browser, visit
from sandbox.cli import Cli
from sandbox.hostile import HOSTILE
from sandbox.terraform.states import Queues, state_of

OTHER_REGION, OTHER_ACCOUNT = "eu-west-1", "222222222222"


def succeed(cli, *arguments):
    result = cli.run(*arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def add_terraform(sandbox, cli):
    aws, queues = sandbox.backstage, Queues(sandbox.backstage)
    applied = [queues.make(name) for name in ("inbox", "outbox", "bounces")]
    state = state_of(*applied, ("aws_imagined", {"id": "db", "password": "hunter2-hunter2"}))
    state["resources"][-1]["instances"][0]["sensitive_attributes"] = [[{"type": "get_attr", "value": "password"}]]
    (cli.directory / "state.json").write_text(json.dumps(state))
    queues.set("outbox", DelaySeconds=300)
    queues.delete("bounces")
    # Their labels collide, within a region and across two.
    for place, name in [(aws, "mail-test"), (aws, "mail_test"), (aws.in_region(OTHER_REGION), "mail-test")]:
        place.sqs.create_queue(QueueName=name, tags={"Owner": "mail-team"})
    aws.sqs.create_queue(QueueName="hostile", tags={"Owner": HOSTILE, "Name": HOSTILE})
    aws.in_account(OTHER_ACCOUNT).sqs.create_queue(QueueName="elsewhere")
    aws.s3.create_bucket(Bucket="scratch")
    aws.s3.put_bucket_versioning(Bucket="scratch", VersioningConfiguration={"Status": "Enabled"})
    aws.ssm.put_parameter(Name="/db/password", Value="hunter2-hunter2", Type="String")
    succeed(cli, "terraform", "upload", "state.json", "--label", "mail")
    types = "--type=aws_sqs_queue,aws_s3_bucket,aws_ssm_parameter"
    succeed(cli, "terraform", "status", types, f"--regions={REGION},{OTHER_REGION}")
    succeed(cli.with_variables(AWS_ACCESS_KEY_ID=OTHER_ACCOUNT), "terraform", "status", "--type=aws_sqs_queue")


@pytest.fixture(scope="session")
def sandbox():
    with start_sandbox() as running:
        running.answers.add_empty("application-autoscaling")
        yield running


@pytest.fixture(scope="session")
def cli(sandbox, tmp_path_factory):
    cli = Cli(sandbox.environment(), tmp_path_factory.mktemp("estate"))
    store = Store(cli.directory / ".driftfold")
    store.add_showcase()
    texts = dict.fromkeys(["desired", "note", "hint", "physicalId", "constructPath"], HOSTILE)
    by = {"actor": HOSTILE, "action": HOSTILE, "confidence": "exact"}
    evil = finding("declared", HOSTILE, HOSTILE, HOSTILE, actual={HOSTILE: [HOSTILE]}, changedBy=by, **texts)
    store.add_stack("hostile", ACCOUNT, REGION, evil)
    store.put(f"accounts/{OTHER_ACCOUNT}.json", {"lost": {"role": HOSTILE, f"{REGION}/refused": HOSTILE}})
    add_terraform(sandbox, cli)
    ecs.make_cluster(sandbox.backstage, "prod")
    clusters = json.loads(succeed(cli, "iac", "--json"))
    clusters[0]["services"].append(clusters[0]["services"][1] | {"service": HOSTILE, "warnings": [HOSTILE]})
    survey = {"account": ACCOUNT, "region": REGION, "surveyedAt": store.now.isoformat(), "clusters": clusters}
    store.put(f"ownership/{ACCOUNT}-{REGION}.json", survey | {"register": {"managers": {}}})
    succeed(cli, "report", "-o", "estate.html")
    return cli


@pytest.fixture(scope="session")
def browser():
    with start_browser() as running:
        yield running


@pytest.fixture
def open_page(browser, cli):
    """Fails the test if a page logs, throws or requests anything."""
    visits = []
    with ExitStack() as stack:

        def open_at(section="", file=None, **options):
            visits.append(
                stack.enter_context(visit(browser, file or cli.directory / "estate.html", section, **options))
            )
            return visits[-1].page

        yield open_at
    assert [complaint for each in visits for complaint in each.complaints] == []
