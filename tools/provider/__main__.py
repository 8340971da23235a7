"""Rewrites what is bundled of the AWS provider's schema."""

import json

from provider.files import files
from sandbox import start_sandbox
from sandbox.terraform.workspace import Workspace

with start_sandbox() as sandbox:
    schemas = json.loads(Workspace(sandbox, sandbox.home / "workspace").run("providers", "schema", "-json"))
for path, text in files(schemas).items():
    if not path.exists() or path.read_text(encoding="utf-8") != text:
        path.write_text(text, encoding="utf-8")
