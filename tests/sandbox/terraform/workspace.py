"""A Terraform working directory whose provider can reach only the sandbox."""

import json
import subprocess
from collections.abc import Mapping
from pathlib import Path

from sandbox.artifacts import terraform_dir
from sandbox.assembly import Sandbox
from sandbox.environment import REGION
from sandbox.errors import SandboxError
from sandbox.models import Json

TIMEOUT_SECONDS = 300
PROVIDER = f"""\
terraform {{
  required_providers {{
    aws = {{ source = "hashicorp/aws" }}
  }}
}}

provider "aws" {{
  region                  = "{REGION}"
  skip_metadata_api_check = true
  s3_use_path_style       = true
  max_retries             = 1
}}
"""


class Workspace:
    def __init__(self, sandbox: Sandbox, directory: Path) -> None:
        self.directory = directory
        self.state_file = directory / "terraform.tfstate"
        directory.mkdir(exist_ok=True)
        settings = directory / "terraform.rc"
        mirror = json.dumps(str(terraform_dir() / "plugins"))
        settings.write_text(f"provider_installation {{\n  filesystem_mirror {{ path = {mirror} }}\n}}\n")
        self._environment = sandbox.environment() | {
            "TF_CLI_CONFIG_FILE": str(settings),
            "CHECKPOINT_DISABLE": "1",
            "TF_IN_AUTOMATION": "1",
            "TF_INPUT": "0",
            "NO_COLOR": "1",
            # Some APIs put a prefix before the endpoint's host. This way they too end at the sandbox.
            "HTTP_PROXY": sandbox.endpoint,
            "HTTPS_PROXY": sandbox.endpoint,
        }
        self.write("provider.tf", PROVIDER)
        self.run("init", "-no-color")

    def write(self, name: str, text: str) -> None:
        (self.directory / name).write_text(text, encoding="utf-8")

    def set_variables(self, values: Mapping[str, object]) -> None:
        self.write("terraform.tfvars.json", json.dumps(values))

    def run(self, *arguments: str, may_fail: bool = False) -> str:
        done = subprocess.run(
            [terraform_dir() / "bin/terraform", *arguments],
            cwd=self.directory,
            env=self._environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            timeout=TIMEOUT_SECONDS,
            check=False,
        )
        if done.returncode and not may_fail:
            raise SandboxError(f"terraform {arguments[0]} failed in {self.directory}:\n{done.stderr or done.stdout}")
        return done.stdout

    def validate(self) -> list[str]:
        """The errors and the warnings, such as that of a deprecated argument."""
        found = json.loads(self.run("validate", "-json", may_fail=True))["diagnostics"]
        return [f"{it['summary']}: {it['detail']} {it.get('snippet', {}).get('context', '')}" for it in found]

    def plan(self) -> list[Json]:
        """Saves the plan for `apply`, and gives its change to each resource."""
        self.run("plan", "-no-color", "-out=saved.plan")
        return list(json.loads(self.run("show", "-json", "saved.plan")).get("resource_changes", []))

    def apply(self) -> None:
        self.run("apply", "-no-color", "saved.plan")


def beyond_imports(changes: list[Json]) -> list[str]:
    """What a plan would add, change or destroy."""
    found = []
    for resource in changes:
        change = resource["change"]
        if change["actions"] != ["no-op"] or "importing" not in change:
            before, after = change["before"] or {}, change["after"] or {}
            moved = [key for key in sorted({*before, *after}) if before.get(key) != after.get(key)]
            details = "".join(f"\n    {key}: {before.get(key)!r} -> {after.get(key)!r}" for key in moved)
            found.append(f"{resource['address']} {'/'.join(change['actions'])}{details}")
    return found
