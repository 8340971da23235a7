"""Under any fault, a check tells the truth or says what it missed. The cases of tests/coverage reach every service.

DRIFTFOLD_FAULT_SEED picks the cases and the faults. With DRIFTFOLD_FAULT_RUN=long, ten seeds in a row take every case.
"""

import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from sandbox.chaos import IS_LONG, SEED, start_chaos
from sandbox.coverage.cases import case_files, load_cases
from sandbox.coverage.findings import account_of
from sandbox.coverage.runner import Run

CASES = [pytest.param(case, id=f"{path.name}: {case.name}") for path in case_files() for case in load_cases(path)]
CHOSEN = CASES[int(SEED) % 10 :: 10] if IS_LONG else random.Random(SEED).sample(CASES, 10)
CHECKS_OF_A_STEP, WORKERS, SHARE = 120 if IS_LONG else 4, 12, 0.25
DRIFT, UNKNOWN = ("deleted", "added", "declared", "undeclared"), ("skipped", "unresolved", "readGap")


def in_tiers(reports, tiers):
    findings = [finding for report in reports for finding in report["findings"]]
    return {(it["id"], it["tier"], it.get("unrecorded", False)): it for it in findings if it["tier"] in tiers}


class FaultyRun(Run):
    """Repeats the first check that finds nothing, and the first that finds something, under faults."""

    def __init__(self, case, sandbox, cli):
        super().__init__(case, sandbox, cli)
        self.kinds_done, self.tally = set(), []

    def checked(self, arguments, reports):
        if (has_drift := bool(in_tiers(reports, DRIFT))) not in self.kinds_done:
            self.kinds_done.add(has_drift)
            seeds = [f"{SEED} {self._case.name} {has_drift} {number}" for number in range(CHECKS_OF_A_STEP)]
            with ThreadPoolExecutor(WORKERS) as pool:
                self.tally += pool.map(lambda seed: self.check_under_faults(seed, arguments, reports), seeds)

    def check_under_faults(self, seed, arguments, truth):
        with start_chaos(self._sandbox, seed) as chaos:
            chaos.begin(SHARE)
            result = self._cli.with_variables(**chaos.variables).run(*arguments)
        assert result.returncode in (0, 1, 2), result.stderr
        assert "panicked" not in result.stderr
        reports = json.loads(result.stdout)
        found, real = in_tiers(reports, DRIFT), in_tiers(truth, DRIFT)
        story = f"{chaos.struck}\n{account_of(list(in_tiers(reports, DRIFT + UNKNOWN).values()), [])}"
        assert not found.keys() - real.keys(), f"a false alarm under {story}"
        assert not any(report.get("stackDeleted") for report in reports), story
        is_admitted = result.returncode == 2 or in_tiers(reports, UNKNOWN) != in_tiers(truth, UNKNOWN)
        assert is_admitted or found.keys() == real.keys(), f"a change was missed in silence under {story}"
        return chaos.hits


@pytest.mark.parametrize("case", CHOSEN)
def test_a_faulted_check_raises_no_false_alarm_and_misses_nothing_in_silence(sandbox, cli, case, note_faults):
    run = FaultyRun(case, sandbox, cli)

    run.run()

    note_faults(run.tally)
