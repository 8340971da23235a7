"""A format 1 store in S3, migrated under faults and kills: nothing is lost, and nothing stays exposed.

DRIFTFOLD_FAULT_SEED picks the faults, and DRIFTFOLD_FAULT_RUN=long makes many more.
"""

import hashlib
import itertools
import json
import queue
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox.artifacts import REPOSITORY
from sandbox.chaos import IS_LONG, SEED, start_chaos
from sandbox.runtime import run_locally
from support import check_request, reports, unique

WORKERS, RUNS, SHARE = 8, 120 if IS_LONG else 16, 0.15
FIXTURE = REPOSITORY / "tests/formats/1/secrets"
OLD = {str(it.relative_to(FIXTURE / "store")): it.read_bytes() for it in (FIXTURE / "store").rglob("*.json")}
EXPOSED = [b"canary", hashlib.sha256(b"canary-environment").hexdigest()[:8].encode()]


def exposed(driftfold, keys):
    return [key for key in keys if any(it in driftfold.read(key) for it in EXPOSED)]


@pytest.fixture
def migrate(sandbox, driftfold, cli):
    """Runs the CLI on a store of its own, with faults or a kill, and again with neither if it did not succeed."""
    (cli.directory / "changed.json").write_text((FIXTURE / "read.json").read_text().replace("canary", "CANARY"))

    def run(share, kill_at=None, number=0):
        prefix = unique("old-stores/store")
        for key, body in OLD.items():
            driftfold.write(f"{prefix}/{key}", body)
        operator = cli.with_variables(DRIFTFOLD_STORE=f"{driftfold.store}/{prefix}")
        running = queue.Queue()
        with start_chaos(sandbox, f"{SEED} migration {number}") as chaos:
            chaos.begin(share, None if kill_at is None else (kill_at, lambda: running.get().kill()))
            with operator.with_variables(**chaos.variables).start("migrate") as process:
                running.put(process)
                process.communicate(timeout=120)
        if process.returncode != 0:
            assert chaos.hits
            reports(operator, "migrate")

        assert exposed(driftfold, [f"{prefix}/{key}" for key in OLD]) == [], chaos.struck
        checks = [reports(operator, "check", "--snapshot", str(it)) for it in (FIXTURE / "read.json", "changed.json")]
        assert [report["drifted"] for (report,) in checks] == [0, 4], chaos.struck
        return chaos.hits

    yield run
    driftfold.remove("old-stores/")


def test_no_fault_loses_a_value_or_leaves_one_exposed(migrate, note_faults):
    with ThreadPoolExecutor(WORKERS) as pool:
        note_faults(list(pool.map(lambda number: migrate(SHARE, number=number), range(RUNS))))


def test_a_migration_killed_before_or_after_any_call_is_finished_by_the_next(migrate, note_faults):
    tally = []
    with ThreadPoolExecutor(WORKERS) as pool:
        for first in itertools.count(0, WORKERS):
            tally += pool.map(lambda moment: migrate(0, moment), range(first, first + WORKERS))
            if not tally[-1]:
                break

    assert sum(map(bool, tally)) > 20
    note_faults(tally)


def test_the_service_comes_back_to_what_a_fault_kept_it_from_masking(sandbox, driftfold, streams, note_faults):
    old = {key: body for key, body in OLD.items() if key.startswith(("baselines/", "history/"))}
    request, tally = check_request(streams.stack), []
    with start_chaos(sandbox, f"{SEED} migration") as chaos:
        environment = sandbox.environment() | chaos.variables | {"DRIFTFOLD_BIRTH_BASELINES": "true"}
        with run_locally("check-stack", driftfold.check_stack, environment) as function:
            for _ in range(RUNS // 4):
                function.kill()
                driftfold.remove("accounts/migration.json", "history/")
                for key, body in old.items():
                    driftfold.write(key, body)
                before = chaos.hits.copy()

                for share in (SHARE, 0):
                    chaos.begin(share)
                    is_done = function.deliver({unique("message"): request})

                tally.append(chaos.hits - before)
                assert (is_done, exposed(driftfold, old)) == (True, []), tally[-1]
                assert "history" in json.loads(driftfold.read("accounts/migration.json"))["done"]
    driftfold.remove(*old)
    note_faults(tally)
