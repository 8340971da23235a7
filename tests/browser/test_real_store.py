"""The page of a store that the service and the CLI have really made, and the commands that it offers."""

import json
import re
import shlex

import pytest
from playwright.sync_api import expect

from demo import shop
from sandbox import ACCOUNT, Fault, start_sandbox
from sandbox.cli import Cli
from sandbox.deployment import Deployment
from sandbox.terraform.states import Queues, state_of


def succeed(cli, *arguments):
    result = cli.run(*arguments)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.fixture(scope="module")
def cli(tmp_path_factory):
    with start_sandbox() as sandbox:
        hub = Deployment.deploy(sandbox)
        cli = Cli(sandbox.environment(), tmp_path_factory.mktemp("real")).with_variables(DRIFTFOLD_STORE=hub.store)
        stacks = [shop.deploy(sandbox.backstage, name) for name in ("shop", "shop-api")]
        succeed(cli, "record", "shop*", "--yes")
        hub.run_sweep()
        for stack in stacks:
            for change in shop.CHANGES:
                change(stack)
        hub.run_sweep()
        queues = Queues(sandbox.backstage)
        (cli.directory / "state.json").write_text(json.dumps(state_of(queues.make("inbox"), queues.make("outbox"))))
        for name in ("inbox", "outbox"):
            queues.set(name, DelaySeconds=300)
        sandbox.backstage.sqs.create_queue(QueueName="stray")
        succeed(cli, "terraform", "upload", "state.json", "--label", "mail")
        with sandbox.faults.inject(Fault("sns", "ListTopics", error="AuthorizationError", status=403)):
            succeed(cli, "terraform", "status", "--type=aws_sqs_queue,aws_sns_topic")
        succeed(
            cli, "terraform", "ignore", "aws_sqs_queue.inbox", "--yes", "--until", "2d", "--reason", "slow consumer"
        )
        succeed(cli, "report", "-o", "estate.html")
        yield cli


def offered(page, verb):
    return shlex.split(page.locator(".command", has_text=verb).locator("code").first.inner_text())[1:]


def test_a_view_comes_back_after_a_reload_and_after_back(open_page):
    page = open_page("findings")
    tally, search = page.locator("#finding-tally"), page.get_by_label("Search findings")
    search.fill("high cloudformation")
    expect(tally).to_have_text("4 findings with 2 causes")

    page.reload()
    expect(search).to_have_value("high cloudformation")
    page.locator("nav").get_by_role("link", name="Overview").click()
    page.get_by_role("link", name="6 now").click()
    expect(tally).to_have_text("6 findings with 3 causes")
    page.go_back()
    page.go_back()

    expect(search).to_have_value("high cloudformation")
    expect(tally).to_have_text("4 findings with 2 causes")


def test_the_overviews_links_give_their_own_counts(open_page):
    page = open_page()

    page.get_by_role("link", name="shop", exact=True).click()
    expect(page.locator("#finding-tally")).to_have_text("3 findings with 3 causes")
    page.get_by_role("button", name="Clear the filters").click()
    expect(page.locator("#finding-tally")).to_have_text("6 findings with 3 causes")
    page.goto(page.url.partition("#")[0] + "#overview")
    expect(page.locator("#places td[data-label=Open]")).to_have_text("6")
    page.locator("#places").get_by_role("link", name=ACCOUNT).click()
    expect(page.locator("#finding-tally")).to_have_text("6 findings with 3 causes")


def test_a_findings_link_opens_it_in_plain_words_and_its_command_runs(open_page, cli):
    (finding,) = (
        it for it in json.loads(succeed(cli, "check", "shop", "--json"))[0]["findings"] if it["tier"] == "declared"
    )

    page = open_page(f"finding={finding['id']}")

    expect(page.locator(".detail")).to_contain_text("CloudTrail has no call that fits")
    expect(page.locator("#causes")).to_contain_text("VisibilityTimeout changed from")
    assert "VisibilityTimeout" in succeed(cli, *offered(page, "Revert"), "--dry-run")
    expect(open_page("finding=0123456789abcdef").locator(".empty:visible")).to_contain_text("not on this page")


@pytest.mark.parametrize("view", ["findings", "gaps", "ecs"])
def test_no_raw_word_reaches_the_reader(open_page, view):
    assert not re.search(r"readGap|\b0 (services|findings)", open_page(view).locator("body").inner_text())


def test_terraforms_ignored_resources_have_their_reason_and_its_gaps_say_what_was_denied(open_page):
    page = open_page("ignored")
    page.locator("#causes summary").click()
    expect(page.locator(".detail")).to_contain_text("slow consumer")

    page = open_page("gaps?search=denied")
    page.locator("#causes summary").click()
    expect(page.locator(".detail").first).to_contain_text("sns:ListTopics")

    page = open_page("terraform?search=outbox")
    page.get_by_role("button", name="aws_sqs_queue.outbox").click()
    page.locator(".detail a").click()
    expect(page.locator(".applied:visible")).to_contain_text("finding: ")
    expect(page.locator(".hunk")).to_contain_text("delay_seconds")


def test_back_with_the_import_dialog_open_leaves_a_page_that_works(open_page):
    page = open_page()
    page.locator("nav").get_by_role("link", name="Terraform").click()
    page.get_by_role("button", name="Select all").click()
    page.get_by_role("button", name="Generate import blocks").click()

    page.go_back()

    page.locator("nav").get_by_role("link", name="Findings").click(timeout=2000)
    expect(page.locator("#finding-tally")).to_be_visible()


def test_the_commands_of_a_cause_and_of_an_exception_run(open_page, cli):
    page = open_page("triage?search=visibility")
    page.locator("#triage-rows summary").click()
    assert "added 2 rule(s)" in succeed(cli, *offered(page, "Snooze"), "--yes")
    succeed(cli, "report", "-o", "later.html")

    expect(
        open_page("triage?search=visibility", cli.directory / "later.html").locator("#triage-rows summary")
    ).to_have_count(0)
    page = open_page("exceptions?search=visibility+shop-api", cli.directory / "later.html")
    page.locator("#exception-rows summary", has_text="hides 1 finding").click()
    assert "removed" in succeed(cli, *offered(page, "Remove"))
    page = open_page("exceptions?search=consumer")
    page.locator("#exception-rows summary").click()
    assert "renewed" in succeed(cli, *offered(page, "Renew"))
