"""Where the built product is."""

import os
from pathlib import Path

from sandbox.errors import SandboxError

REPOSITORY = Path(__file__).resolve().parents[2]


def cli_binary() -> Path:
    return _built("DRIFTFOLD_BIN", "build/bin/driftfold")


def lambda_dir() -> Path:
    return _built("DRIFTFOLD_LAMBDA_DIR", "build/lambda")


def terraform_dir() -> Path:
    return _built("DRIFTFOLD_TERRAFORM_DIR", "build/terraform")


def adopt_example() -> Path:
    return _built("DRIFTFOLD_ADOPT_BIN", "build/bin/adopt")


def _built(variable: str, default: str) -> Path:
    path = Path(os.environ.get(variable) or REPOSITORY / default).resolve()
    if not path.exists():
        raise SandboxError(f"{path} does not exist; `make test` or `make test-terraform` makes it, or set {variable}")
    return path
