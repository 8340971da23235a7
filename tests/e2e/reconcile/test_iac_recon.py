"""The iac-recon function, from its schedule to a subscriber."""

import json
import shlex

import pytest
import yaml

from backend import MEMBER
from sandbox import REGION, Fault
from sandbox.ecs import CannedCluster
from support import reports, sample_event

CDK = {"aws:cdk:path": "Shop/Api"}


@pytest.fixture
def prod(sandbox, backend):
    """Past its first survey, which announces nothing."""
    sandbox.answers.add_empty("application-autoscaling")
    cluster = sandbox.ecs.add_cluster(CannedCluster("prod", account=MEMBER))
    cluster.add("old")
    cluster.add("api", CDK)
    assert backend.hub.run_survey() == 1
    assert backend.alerts() == []
    return cluster


def changes(backend):
    backend.hub.run_survey()
    return [(it["service"], it["change"], it["from"], it["to"]) for each in backend.alerts() for it in each["services"]]


def test_a_service_with_no_manager_or_a_new_one_is_announced_once(backend, operator, prod):
    prod.add("handmade")
    prod.add("coded", CDK)
    prod.services["api"].tags = {"tf-workspace": "prod"}

    assert changes(backend) == [("handmade", "appeared", None, None), ("api", "changed", "cdk", "terraform")]

    backend.hub.wait_for_slack()
    (post,) = backend.slack.take()
    assert "`prod/handmade` appeared with no known manager" in post.text
    assert "`prod/api` went from CDK to Terraform" in post.text
    assert "no iac" not in post.text.lower()
    stored = json.loads(backend.hub.read(f"ownership/{MEMBER}-{REGION}.json"))
    command = next(line for line in post.text.replace("```", "\n").splitlines() if "driftfold iac" in line)
    assert yaml.safe_load(operator.run(*shlex.split(command.strip("` "))[1:]).stdout) == stored["clusters"]
    assert changes(backend) == []


def test_a_service_that_a_state_has_is_not_announced(backend, prod):
    backend.apply(("aws_ecs_service", {"id": prod.add("applied").arn, "name": "applied"}))
    backend.alerts()

    assert changes(backend) == []


def test_a_denial_is_lost_coverage_and_changes_no_manager(sandbox, backend, prod):
    with sandbox.faults.inject(Fault("ecs", "ListTagsForResource", error="AccessDeniedException")):
        prod.services["api"].tags = {}
        backend.hub.run_survey()
        backend.hub.run_survey()
    (lost,) = backend.alerts()
    prod.services["api"].tags = CDK
    backend.hub.run_survey()

    assert (lost["kind"], lost["state"], lost["scope"]) == ("coverage", "lost", f"ecs/{REGION}")
    assert [(alert["kind"], alert["state"]) for alert in backend.alerts()] == [("coverage", "restored")]


def test_it_answers_for_one_cluster_and_stores_nothing(backend, prod):
    question = sample_event("survey-cluster") | {"account": MEMBER, "region": REGION}
    before = backend.hub.read(f"ownership/{MEMBER}-{REGION}.json")
    prod.add("later")

    (cluster,) = backend.hub.iac_recon.invoke(question).answer

    assert {it["service"]: it["managedBy"] for it in cluster["services"]} == {"api": "cdk", "later": None, "old": None}
    assert backend.hub.read(f"ownership/{MEMBER}-{REGION}.json") == before
    for change, cause in [
        ({"cluster": "prdo"}, "no ECS cluster `prdo`"),
        ({"account": "999999999999"}, "is not enrolled"),
        ({"clustr": "prod"}, "unknown field `clustr`"),
    ]:
        refused = backend.hub.iac_recon.invoke(question | change)
        assert refused.failed
        assert cause in refused.answer["errorMessage"]


@pytest.mark.usefixtures("prod")
def test_the_report_function_may_read_all_that_its_page_shows(backend):
    backend.apply(backend.queues.make("orders"))

    backend.hub.run_report()

    page = backend.hub.read("report/index.html").decode()
    assert ("aws_sqs_queue.orders" in page, "Shop/Api" in page, "is not shown" in page) == (True, True, False)


def test_a_change_has_a_history_a_place_on_the_page_and_can_be_ignored(backend, operator, prod, tmp_path):
    prod.add("handmade")
    assert changes(backend) == [("handmade", "appeared", None, None)]
    (entry,) = reports(operator, "history", "ecs")
    (finding,) = entry["findings"]
    assert (finding["transition"], finding["physicalId"]) == ("opened", "prod/handmade")

    operator.run("report", "-o", str(tmp_path / "page.html"))
    assert finding["id"] in (tmp_path / "page.html").read_text()

    operator.run("ignore", "--stored", "--finding", finding["id"], "--reason", "a trial")
    assert 'source: "ecs"' in backend.hub.read("ignore.yaml").decode()
    assert changes(backend) == []
    assert reports(operator, "history", "ecs")[-1]["findings"][0]["resolution"] == "ignored"
