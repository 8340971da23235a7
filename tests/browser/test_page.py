"""The page, driven as a person would."""

import json
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from demo.estate import Store, finding
from sandbox import ACCOUNT, REGION
from sandbox.browser import visit
from sandbox.hostile import HOSTILE

SECTIONS = ["overview", "triage", "findings", "gaps", "ignored", "exceptions", "terraform", "ecs"]
AS_SHOWN = HOSTILE.partition("\u202e")[0].strip()


def causes(page):
    return page.locator("#causes > details > summary")


def open_everything(page):
    closed = page.locator("details:not([open]) > summary:visible, button[aria-expanded=false]:visible")
    for _ in range(3):
        closed.evaluate_all("all => all.forEach(each => each.click())")
        page.evaluate("new Promise(done => requestAnimationFrame(() => setTimeout(done)))")


def blocks(cli, *arguments):
    result = cli.run("terraform", "import-blocks", "--stored", *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


def downloaded(page):
    with page.expect_download() as download:
        page.get_by_role("button", name="Download imports.tf").click()
    assert download.value.suggested_filename == "imports.tf"
    return download.value.path().read_bytes().decode()


def test_the_overview_counts_what_the_store_holds(open_page, cli):
    results = [json.loads(path.read_text()) for path in (cli.directory / ".driftfold/results").iterdir()]
    drift = [[it for it in each["findings"] if "openedAt" in it] for each in results]
    drifted = sum(any(not it.get("unrecorded") for it in each) for each in drift)
    page = open_page()

    counts = dict(
        zip(
            ["drifted", "unchecked", "unwatched", "clean"],
            map(int, page.locator(".tile .figure").all_inner_texts()),
            strict=True,
        )
    )
    assert (counts["drifted"], counts["unchecked"], sum(counts.values())) == (drifted, 2, len(results) + 1)
    expect(page.locator("#places tbody tr")).to_have_count(8)
    expect(page.locator(".chart svg")).to_have_attribute("aria-label", re.compile(f"from 0 to {sum(map(len, drift))} "))
    expect(page.locator(".gauge")).to_have_text("99%")
    expect(page.locator("#stack-rows time").first).to_have_text(re.compile(r"\d+ (min|h) ago"))

    page.get_by_role("button", name="Unchecked stacks").click()
    expect(page.locator("#stack-rows tr")).to_have_count(2)
    page.get_by_role("link", name="secrets").click()
    expect(causes(page)).to_have_text([re.compile("access denied: AWS::KMS::Key")])


def test_one_tag_in_many_accounts_is_one_row_and_each_filter_narrows(open_page):
    page = open_page("findings")
    tally, search = page.locator("#finding-tally"), page.get_by_label("Search findings")

    search.fill("COST-centre")
    expect(causes(page)).to_have_text([re.compile("tag cost-centre.*6 findings · 6 stacks · 6 accounts")])
    page.locator("#finding-account").select_option("343434343434")
    expect(tally).to_have_text("1 finding with 1 cause")
    page.locator("#finding-severity").select_option("high")
    page.get_by_role("button", name="Clear the filters").click()
    page.locator("#finding-severity").select_option("high")
    assert set(causes(page).locator(".badge").all_inner_texts()) == {"high"}
    page.locator("#finding-tier").select_option("deleted")
    expect(causes(page)).to_have_text([re.compile("deleted AWS::CloudWatch::Alarm")])


def test_a_finding_shows_the_one_changed_statement_who_its_history_and_commands(open_page):
    page = open_page("findings")
    page.get_by_label("Search findings").fill("admin/console")
    causes(page).click()
    detail = page.locator(".detail")

    expect(detail.locator(".hunk .path")).to_have_text(["[worker].PolicyDocument.Statement[SendReceipts]"])
    expect(detail.locator(".legend .inserted")).to_have_text("+ Live")
    expect(detail.locator(".hunk .inserted")).to_have_text(['+ "sqs:PurgeQueue"', '+ "Resource": "*"'])
    expect(detail).not_to_contain_text("ReadOrders")
    for text in ("Admin/console with iam:PutRolePolicy", "opened, found by the check after a change", "the CDK app"):
        expect(detail).to_contain_text(text)
    expect(detail.locator(".command > span")).to_have_text(["Ignore", "Revert"])
    page.get_by_role("button", name="Copy the revert command").click()
    expect(page.get_by_role("button", name="Copy the revert command")).to_have_text("Copied")
    assert re.fullmatch(
        r"driftfold revert payments --account 121212121212 --region eu-west-1 --store .driftfold --finding \w{16}",
        page.evaluate("navigator.clipboard.readText()"),
    )


def test_gaps_and_ignored_findings_are_one_click_away(open_page):
    page = open_page("findings")

    page.get_by_role("link", name="Gaps").click()
    expect(causes(page).locator(".title")).to_contain_text(["the stack was not checked", "access denied"])
    page.get_by_role("link", name="Ignored").click()
    expect(causes(page)).to_have_text([re.compile("AWS::ECS::Service DesiredCount")])


def test_terraform_has_tiles_matches_owners_diffs_redactions_and_gaps(open_page):
    page = open_page("terraform")

    expect(page.locator("#status-tiles .tile-name")).to_have_text(["Managed", "Drifted", "Unmanaged", "In state only"])
    expect(page.locator("#terraform-section")).to_contain_text("with 1 sensitive attribute redacted")
    open_everything(page)
    expect(page.locator("#coverage-gaps li").first).to_be_visible()
    page.get_by_label("Search resources").fill("mail_test")
    expect(page.locator("#resource-rows tr")).to_have_text([re.compile(r"mail-team.*from a tag.*\d{4}-\d\d-\d\d")])
    page.get_by_label("Search resources").fill("")
    page.locator("#status-tiles .drifted").click()
    expect(page.locator("#resource-rows tr")).to_have_text([re.compile("aws_sqs_queue.outbox.*provider's id")])
    page.get_by_role("button", name="aws_sqs_queue.outbox").click()
    expect(page.locator(".hunk > div")).to_have_text(["delay_seconds", "- 0", "+ 300"])
    expect(page.get_by_role("button", name="Generate import blocks")).to_be_disabled()


def test_select_all_gives_each_account_the_clis_document(open_page, cli):
    page = open_page("terraform")
    page.get_by_role("button", name="Select all").click()
    page.get_by_role("button", name="Generate import blocks").click()

    text = downloaded(page)
    assert text == blocks(cli, "--all", "--account", ACCOUNT) == page.locator("#imports-text").text_content()
    assert all(part in text for part in ("@eu-west-1", 'variable "', "mail_test_3", "$${var.x}"))
    page.get_by_role("button", name="Copy HCL").click()
    expect(page.locator("#imports-copy")).to_have_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()") == text
    page.get_by_label("Account of the document").select_option("222222222222")
    assert downloaded(page) == blocks(cli, "--all", "--account", "222222222222")


@pytest.mark.parametrize("ends", [["/mail_test"], ["bucket scratch"], ["/db/password", "/hostile"]])
def test_a_few_rows_give_the_clis_document_for_those_ids(open_page, cli, ends):
    page = open_page("terraform")
    keys = []
    for end in ends:
        box = page.locator(f'input[aria-label$="{end}"]')
        box.check()
        keys.append(":".join(box.get_attribute("aria-label").split()[1:]))
    page.get_by_role("button", name="Generate import blocks").click()

    text = downloaded(page)
    assert text == blocks(cli, *keys)
    assert ("aws_s3_bucket_versioning" in text) == (ends == ["bucket scratch"])


def test_ecs_shows_each_tool_with_its_confidence_and_evidence(open_page):
    page = open_page("ecs")

    page.locator("summary", has_text=re.compile("^api")).click()
    expect(page.locator("summary", has_text=re.compile("^api"))).to_contain_text("high confidenceCopilot")
    expect(page.locator(".detail")).to_contain_text("'copilot-service=api' found on service 'api'")
    page.get_by_label("Tool").select_option("undetermined")
    page.locator("summary", has_text=re.compile("^debug")).click()
    expect(page.locator(".detail")).to_contain_text("likely Terraform without tagging conventions")


@pytest.mark.parametrize("section", ["overview", "triage", "findings", "gaps", "terraform", "ecs"])
def test_hostile_text_stays_text(open_page, section):
    page = open_page(section)
    open_everything(page)

    shown = page.locator("section:visible").inner_text()
    assert AS_SHOWN in shown
    assert "\u202e" not in page.locator("body").inner_text()
    assert (page.locator("img, a[href^=http]").count(), page.locator("script").count()) == (0, 5)


def test_no_secret_is_in_the_file_and_the_policy_stops_what_is_injected(browser, cli, tmp_path):
    html = (cli.directory / "estate.html").read_text()
    injected = "<script>document.title = 'run'</script><img src='http://127.0.0.1:1/'></main>"
    (tmp_path / "tampered.html").write_text(html.replace("</main>", injected))

    with visit(browser, tmp_path / "tampered.html") as tampered:
        assert tampered.page.title().startswith("driftfold")
    assert sum("Content Security Policy" in complaint for complaint in tampered.complaints) == 2
    assert "hunter2" not in html


def test_it_works_by_keyboard_alone(open_page):
    page = open_page()

    def press_on(target, key="Enter"):
        for _ in range(80):
            if target.evaluate("element => element === document.activeElement"):
                return page.keyboard.press(key)
            page.keyboard.press("Tab")
        return pytest.fail(f"the keyboard never reaches {target}")

    press_on(page.locator("nav").get_by_role("link", name="Findings"))
    press_on(causes(page).first)
    expect(page.locator(".detail")).to_be_visible()
    press_on(page.locator("nav").get_by_role("link", name="Terraform"))
    press_on(page.get_by_role("checkbox").first, "Space")
    press_on(page.get_by_role("button", name="Generate import blocks"))
    expect(page.get_by_role("button", name="Download imports.tf")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Generate import blocks")).to_be_focused()


@pytest.mark.parametrize("section", SECTIONS)
def test_nothing_is_wider_than_a_phone(open_page, section):
    page = open_page(section, viewport={"width": 360, "height": 740})
    open_everything(page)

    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("[...document.querySelectorAll('.scroller')].every(it => it.scrollWidth <= it.clientWidth)")


def test_dark_follows_the_system(open_page):
    def brightness(scheme, style):
        colour = open_page(color_scheme=scheme).evaluate(f"getComputedStyle(document.body).{style}")
        return sum(map(int, re.findall(r"\d+", colour))) / 3

    assert brightness("dark", "backgroundColor") < 40 < 200 < brightness("dark", "color")
    assert brightness("light", "color") < 40 < 200 < brightness("light", "backgroundColor")


def test_a_long_list_comes_in_parts(open_page, cli, tmp_path):
    many = [finding("declared", "Queue", "AWS::SQS::Queue", f"Setting{index}", actual=1) for index in range(120)]
    Store(tmp_path / ".driftfold").add_stack("large", ACCOUNT, REGION, *many)
    assert replace(cli, directory=tmp_path).run("report", "-o", "large.html").returncode == 0
    page = open_page("findings", tmp_path / "large.html")

    expect(causes(page)).to_have_count(50)
    page.get_by_role("button", name="Show more (70 left)").click()
    expect(causes(page)).to_have_count(120)
    expect(causes(page).nth(50)).to_be_focused()


@pytest.mark.parametrize("section", SECTIONS)
def test_an_empty_state_says_what_to_do(open_page, cli, tmp_path, section):
    assert replace(cli, directory=tmp_path).run("report", "-o", "empty.html", "--region", "sa-east-1").returncode == 0

    expect(open_page(section, tmp_path / "empty.html").locator(".empty:visible")).to_contain_text(
        re.compile("driftfold |--region")
    )
