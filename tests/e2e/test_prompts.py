"""The menu and the pickers, on a real pseudo-terminal."""

import json
import signal

import pytest

from sandbox import Fault, wait_until
from sandbox.terminal import CTRL_C, DOWN, ENTER, ESCAPE, LEFT, RIGHT, UP
from support import STREAM, Streams, check_json, labels, record, stored_files, writes

MENU = "drift found — what do you want to do?"
TICKS = "space toggles"
QUESTION = "This WRITES to AWS."
OPTIONS = ["Nothing (decide later)", "Record undeclared", "Revert —", "Ignore —", "Decide per finding"]


@pytest.fixture
def drifted(streams):
    """One declared finding, and two undeclared ones with no baseline."""
    streams.set(ShardCount=9, RetentionPeriodHours=48)
    streams.set("Clicks", RetentionPeriodHours=72)
    return streams


def choose(terminal, option):
    lines = terminal.see(MENU, "enter picks").rpartition(MENU)[2].splitlines()[1:]
    terminal.press(DOWN * next(index for index, line in enumerate(lines) if option in line))
    terminal.see(f"❯ {option}")
    terminal.press(ENTER)


def open_findings(cli, stack):
    return labels(check_json(cli, stack), "declared", "undeclared")


def test_the_menu_starts_on_nothing_which_writes_nothing(sandbox, cli, drifted):
    with cli.on_terminal("check", drifted.name) as terminal:
        terminal.see("result: 3 findings", f"❯ {OPTIONS[0]}", *OPTIONS)
        terminal.press(UP)
        terminal.see(f"❯ {OPTIONS[-1]}")
        terminal.press(DOWN, ENTER)

        assert (terminal.wait(), terminal.is_restored) == (0, True)
    assert (writes(sandbox), stored_files(cli)) == ([], {})


def test_an_option_is_offered_only_when_it_applies(sandbox, cli, streams):
    streams.stack.template["Resources"]["Orders"]["Properties"]["Name"] = "declared"
    streams.set(Name="create-only")

    with cli.on_terminal("check", streams.name) as terminal:
        screen = terminal.see(MENU, "enter picks")

    assert [option for option in OPTIONS if option in screen] == ["Nothing (decide later)", "Ignore —"]
    streams.set(Name="declared")
    sandbox.cloudcontrol.remove_model(STREAM, streams.stack.physical_ids["Clicks"])
    with cli.on_terminal("check", streams.name) as terminal:
        assert (terminal.wait(), MENU in terminal.output) == (0, False)


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        *(
            (flag, 0)
            for flag in ("--json", "--show-all", "--no-prompt", "--yes", "--declared-only", "--undeclared-only")
        ),
        ("--pre-deploy --template local.json", 0),
        ("--fail", 1),
        ("--fail --no-prompt", 1),
    ],
)
def test_these_flags_never_prompt(cli, drifted, flags, code):
    (cli.directory / "local.json").write_text(json.dumps(drifted.stack.template))

    with cli.on_terminal("check", drifted.name, *flags.split()) as terminal:
        assert (terminal.wait(), MENU in terminal.output) == (code, False)


def test_record_and_ignore_are_followed_by_the_menu_until_nothing_is_left(cli, drifted):
    with cli.on_terminal("check", drifted.name) as terminal:
        choose(terminal, "Record")
        terminal.see("[x] Orders.RetentionPeriodHours = 48", "[x] Clicks.RetentionPeriodHours = 72")
        terminal.press(ENTER)
        terminal.see("accepted Clicks.RetentionPeriodHours")
        choose(terminal, "Ignore")
        terminal.see("[ ] Orders.ShardCount: 2 → 9")
        terminal.press(" ", ENTER)

        assert terminal.wait() == 0
    assert open_findings(cli, drifted) == []


def test_folded_values_are_listed_only_when_asked_for(cli, streams):
    streams.set(ShardCount=9)

    with cli.on_terminal("check", streams.name) as terminal:
        choose(terminal, "Ignore")
        terminal.see("❯ Just the shown drift (1)", "The folded values too (2 more)")
        terminal.press(ENTER)
        assert "RetentionPeriodHours" not in terminal.see(TICKS)
        terminal.press(ESCAPE)
        choose(terminal, "Ignore")
        terminal.see("The folded values too")
        terminal.press(DOWN, ENTER)
        terminal.see("Clicks.RetentionPeriodHours = 24")


def test_revert_starts_unselected_and_writes_only_what_is_picked_and_confirmed(cli, drifted):
    with cli.on_terminal("revert", drifted.name) as terminal:
        screen = terminal.see("=== revert:", "[ ] Orders.ShardCount -> 2", "[ ] (DATA LOSS) Clicks.Retention", TICKS)
        assert "[x]" not in screen
        terminal.press(RIGHT)
        terminal.see("[x] Orders.ShardCount", "[x] (DATA LOSS) Clicks")
        terminal.press(LEFT, UP, " ", ENTER)
        terminal.see(f"Apply 1 revert op(s) to {drifted.name}? {QUESTION}")
        terminal.press("y")
        terminal.see("CANNOT BE UNDONE. Apply them too?")
        terminal.press("y")

        assert terminal.wait() == 1
    assert open_findings(cli, drifted) == ["Orders.RetentionPeriodHours", "Orders.ShardCount"]


@pytest.mark.parametrize("answer", ["n", ENTER, ESCAPE], ids=repr)
def test_declining_the_confirmation_writes_nothing(sandbox, cli, drifted, answer):
    with cli.on_terminal("check", drifted.name, "--remove-unrecorded") as terminal:
        choose(terminal, "Revert")
        terminal.see(TICKS)
        terminal.press(RIGHT, ENTER)
        terminal.see("Apply 3 revert op(s)")
        terminal.press(answer)

        assert terminal.wait() == 0
    assert (writes(sandbox), stored_files(cli)) == ([], {})


def test_keys_that_were_typed_ahead_confirm_nothing(sandbox, cli, drifted):
    with cli.on_terminal("revert", drifted.name) as terminal:
        terminal.see(TICKS)
        terminal.press(RIGHT, ENTER, "y")
        terminal.see(QUESTION)
        terminal.press("n")

        assert (terminal.wait(), writes(sandbox)) == (0, [])


@pytest.mark.parametrize("verb", ["record", "ignore", "revert"])
def test_yes_skips_every_picker(cli, drifted, verb):
    with cli.on_terminal(verb, drifted.name, "--yes") as terminal:
        assert (terminal.wait(), TICKS in terminal.output) == (0, False)
    assert len(open_findings(cli, drifted)) == {"record": 1, "ignore": 0, "revert": 2}[verb]


def test_record_offers_only_the_delta_and_one_enter_blesses_no_change(sandbox, cli):
    streams = Streams.make(sandbox, "Same", "Changed", "Lapsed", "New")
    for logical_id in ("Same", "Changed", "Lapsed"):
        streams.set(logical_id, RetentionPeriodHours=48)
    record(cli, streams)
    streams.set("Changed", RetentionPeriodHours=72)
    streams.set("Lapsed")
    streams.set("New", Tags=[{"Key": "team", "Value": "web"}])

    with cli.on_terminal("record", streams.name, "--verbose") as terminal:
        changed, lapsed = "[ ] (changed) Changed.RetentionPeriodHours: 48 → 72", "[ ] (drop from baseline?) Lapsed."
        assert "Same" not in terminal.see(changed, lapsed, '[x] New.Tags[team] = "web"')
        terminal.press(ENTER)
        assert terminal.wait() == 0
    assert open_findings(cli, streams) == ["Changed.RetentionPeriodHours", "Lapsed.RetentionPeriodHours"]

    with cli.on_terminal("record", streams.name) as terminal:
        terminal.see(TICKS)
        terminal.press(DOWN, " ", ENTER)
        assert terminal.wait() == 0
    assert open_findings(cli, streams) == ["Changed.RetentionPeriodHours"]


def test_each_finding_can_have_an_action_of_its_own(cli, drifted):
    with cli.on_terminal("check", drifted.name) as terminal:
        choose(terminal, "Decide per finding")
        terminal.see("space cycles", "skip   Orders.ShardCount")
        terminal.press("  ", "retention", " ", RIGHT)
        screen = terminal.see("filter: retention (2 of 3)", "record Orders.Retention", "record Clicks.Retention")
        assert "revert Orders.ShardCount" not in screen
        terminal.press(DOWN, " ", ENTER)
        terminal.see("Apply 1 revert op(s)")
        terminal.press("y")

        assert terminal.wait() == 0
    report = check_json(cli, drifted)
    assert (labels(report, "declared", "undeclared"), labels(report, "ignored")) == (
        [],
        ["Clicks.RetentionPeriodHours"],
    )
    assert drifted.live() == {"ShardCount": 2, "RetentionPeriodHours": 48}


def test_a_long_list_scrolls_and_a_value_cannot_steer_the_terminal(cli, streams):
    tags = [{"Key": f"tag{index:03}", "Value": "\x1b]0;owned\x07\x9b2J" + "宽" * 200} for index in range(100)]
    streams.set(Tags=tags)

    with cli.on_terminal("ignore", streams.name) as terminal:
        terminal.see("row 1 of 100")
        terminal.press(UP)
        screen = terminal.see("row 100 of 100", "❯ [ ] Orders.Tags[tag099]", TICKS)

    assert screen.count("which findings") == 1
    assert not {"\x07", "\x9b"} & set(terminal.output)


@pytest.mark.parametrize("verb", ["check", "record", "ignore", "revert"])
@pytest.mark.parametrize("key", [ESCAPE, CTRL_C], ids=["Esc", "Ctrl-C"])
def test_a_key_interrupts_the_reads(sandbox, cli, drifted, verb, key):
    with (
        sandbox.faults.inject(Fault("cloudcontrol", delay=300)) as held,
        cli.on_terminal(verb, drifted.name) as terminal,
    ):
        wait_until(lambda: held.hits, "the first read")
        terminal.press(key)

        assert (terminal.wait(), terminal.is_restored) == (130, True)
    assert stored_files(cli) == {}


@pytest.mark.parametrize("code", [130, 143])
def test_an_interrupted_picker_writes_nothing_and_restores_the_terminal(cli, drifted, code):
    with cli.on_terminal("record", drifted.name) as terminal:
        terminal.see(TICKS)
        assert not terminal.is_restored
        terminal.press(CTRL_C) if code == 130 else terminal.process.kill(signal.SIGTERM)

        assert (terminal.wait(), terminal.is_restored) == (code, True)
    assert stored_files(cli) == {}


@pytest.mark.parametrize("line", ["{} > report.txt", "{} < /dev/null", "set -m; {} & wait $!"])
def test_a_redirected_or_background_run_never_prompts(cli, drifted, line):
    with cli.on_terminal("check", drifted.name, shell_line=line) as terminal:
        assert (terminal.wait(), MENU in terminal.output) == (0, False)
