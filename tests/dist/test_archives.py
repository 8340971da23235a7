"""What `make dist` has packed works with no checkout beside it."""

import hashlib
import subprocess
import tarfile

import pytest

from demo import shop
from sandbox import start_sandbox
from sandbox.artifacts import REPOSITORY
from sandbox.deployment import PARAMETERS, Deployment

DIST = REPOSITORY / "build/dist"


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    """The archive's one folder."""
    folder = tmp_path_factory.mktemp("release")
    for path in DIST.glob("*.tar.gz"):
        with tarfile.open(path) as archive:
            archive.extractall(folder, filter="data")
    (unpacked,) = folder.iterdir()
    return unpacked


def test_the_archive_has_its_checksum_and_the_licence(unpacked):
    sums = dict(reversed(line.split()) for line in (DIST / "SHA256SUMS").read_text().splitlines())

    assert sums == {path.name: hashlib.sha256(path.read_bytes()).hexdigest() for path in DIST.glob("*.tar.gz")}
    assert [(unpacked / name).is_file() for name in ("LICENSE", "NOTICE")] == [True] * 2


def test_bash_completes_a_command(unpacked):
    script = "source completions/driftfold.bash; COMP_WORDS=(driftfold rev); COMP_CWORD=1; _driftfold driftfold rev driftfold"

    shell = subprocess.run(["bash", "-c", f"{script}; echo $COMPREPLY"], cwd=unpacked, capture_output=True, check=True)

    assert shell.stdout == b"revert\n"


def test_the_service_deploys_and_the_demos_check_runs(unpacked):
    cli = unpacked
    with start_sandbox() as sandbox:

        def run(*command):
            return subprocess.run(command, cwd=sandbox.home, env=sandbox.environment(), capture_output=True, text=True, check=False)

        deployed = run(cli / "driftfold", "deploy", "--yes", *map("=".join, PARAMETERS.items()))
        assert deployed.returncode == 0, deployed.stderr
        driftfold, stack = Deployment.find(sandbox), shop.deploy(sandbox.backstage, "shop")
        assert run(cli / "driftfold", "record", "shop", "--yes", "--store", driftfold.store).returncode == 0
        for change in shop.CHANGES:
            change(stack)
        driftfold.run_sweep()
        check = run(cli / "driftfold", "check", "shop", "--fail", "--store", driftfold.store)

        assert (check.returncode, "3 drift(s)" in check.stdout) == (1, True)
        assert sum("openedAt" in finding for finding in driftfold.result("shop")["findings"]) == 3
        assert cli.name.startswith(run(cli / "driftfold", "--version").stdout.strip().replace(" ", "-"))
