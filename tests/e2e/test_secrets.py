"""No secret leaves the CLI, and masks depend on the store's key."""

import json
import shutil
import subprocess

import pytest

from canaries import TEXTS, Canaries
from sandbox.terraform.states import state_of
from support import check_json, drift, put, record, reports, stored_files

NO_KEY = "DRIFTFOLD_MASK_KEY"


def drifted(report):
    return {logical_id for _, logical_id, _ in drift(report)}


@pytest.mark.parametrize("seed", range(4))
def test_each_changed_secret_is_found_and_none_is_shown(sandbox, cli, seed):
    canaries = Canaries.plant(sandbox, seed)
    name = canaries.stack.name
    said = {"first check": cli.run("check", name, "--verbose"), "first record": cli.run("record", name, "--yes")}
    changed = canaries.change_all()

    for command in (
        f"check {name} --verbose --suggest",
        f"check {name} --json --show-all",
        f"check {name} --format csv",
        f"check {name} --format markdown",
        f"snapshot {name} -o snapshot.json",
        f"revert {name} --dry-run --verbose",
        f"revert {name} --dry-run --json",
        f"ignore {name} --yes",
        "history --json",
        "report -o page.html",
    ):
        if command.startswith("ignore"):
            assert drifted(check_json(cli, canaries.stack)) == changed.keys()
        said[command] = cli.run(*command.split())

    assert [command for command, result in said.items() if result.returncode == 2] == []
    assert canaries.found_in(said | stored_files(cli)) == []


def test_no_secret_of_a_state_is_kept_and_a_users_rule_counts(sandbox, cli):
    canaries = Canaries.plant(sandbox, 0)
    put(cli, "rules/ours.toml", b'["AWS::IAM::Role".properties]\nDescription = { secret = true }\n')
    instances = [("aws_sfn_state_machine", {"definition": text.replace("§", canaries.new_secret())}) for text in TEXTS]
    instances.append(("aws_iam_role", {"id": "deploy", "name": "deploy", "description": canaries.new_secret()}))
    (cli.directory.parent / "state.json").write_text(json.dumps(state_of(*instances)))

    assert reports(cli, "terraform", "upload", "../state.json", "--label", "all")["resources"] == len(instances)
    assert canaries.found_in(stored_files(cli)) == []


def test_a_clone_has_no_key_and_the_variable_gives_it(sandbox, cli, tmp_path_factory):
    canaries, clone = Canaries.plant(sandbox, 0), tmp_path_factory.mktemp("clone")
    record(cli, canaries.stack)
    for command in ("init", "add .", f"checkout-index --all --prefix={clone}/"):
        subprocess.run([shutil.which("git"), *command.split()], cwd=cli.directory, check=True, capture_output=True)
    colleague = cli.with_variables(DRIFTFOLD_STORE=str(clone / ".driftfold"))
    before = {path: path.read_bytes() for path in clone.rglob("*.json")}
    undeclared = {name for name, it in canaries.stack.template["Resources"].items() if not it["Properties"]}
    changed = canaries.change_all()

    for without in (colleague, colleague.with_variables(DRIFTFOLD_MASK_KEY="another")):
        report, refused = check_json(without, canaries.stack), without.run("record", canaries.stack.name, "--yes")
        gaps = [finding for finding in report["findings"] if finding.get("gap") == "maskKey"]
        assert undeclared <= {gap["logicalId"] for gap in gaps} - drifted(report)
        assert NO_KEY in gaps[0]["note"]
        assert (without.run("check", canaries.stack.name, "--fail").returncode, refused.returncode) == (2, 2)
        assert NO_KEY in refused.stderr
    assert {path: path.read_bytes() for path in clone.rglob("*.json")} == before

    key = (cli.directory / ".driftfold/.private/mask-key").read_text()
    assert drifted(check_json(colleague.with_variables(DRIFTFOLD_MASK_KEY=key), canaries.stack)) == changed.keys()
