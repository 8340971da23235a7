"""Takes the cases of one file through adoption together, since each run of Terraform costs seconds."""

import json
import re
from collections.abc import Callable, Iterable

from sandbox.assembly import Sandbox
from sandbox.cli import Cli
from sandbox.coverage.scene import Scene
from sandbox.coverage.values import filled
from sandbox.errors import SandboxError
from sandbox.terraform.cases import Adoption, Instance
from sandbox.terraform.states import state_of
from sandbox.terraform.workspace import Workspace, beyond_imports


class Run:
    def __init__(self, cases: list[Adoption], sandbox: Sandbox, cli: Cli) -> None:
        self._sandbox, self._cli = sandbox, cli
        self._scenes = [(case, Scene(sandbox)) for case in cases]
        named = [name.split()[0] for case in cases for name in case.adopts]
        named += [name.split()[1] for case in cases for name in case.others]
        named += [name.split()[1] for case in cases for edit in case.edits for name in edit.expect]
        self._types = ",".join(sorted(set(named)))

    def run(self) -> None:
        for case, scene in self._scenes:
            scene.call(case.setup)
            scene.apply(case)
        self._upload("earlier", lambda case: case.earlier)
        adopted = self._lines((f"unmanaged {name}", scene) for case, scene in self._scenes for name in case.adopts)
        others = self._lines((name, scene) for case, scene in self._scenes for name in case.others)
        before = self._status()
        shown = {line.split(" ", 1)[1] for line in before}
        before |= {line for line in others if line.startswith("unreported") and line.split(" ", 1)[1] not in shown}
        _require("before adoption", (adopted | others) - before, before)

        workspace = Workspace(self._sandbox, self._cli.directory / "workspace")
        self._write_blocks(workspace, only_planned=False)
        _require("terraform validate", workspace.validate())
        _require("terraform fmt", workspace.run("fmt", "-diff", "-write=false").splitlines())
        if self._write_blocks(workspace, only_planned=True):
            _require("terraform plan", beyond_imports(workspace.plan()))
            workspace.apply()
            self._driftfold("upload", str(workspace.state_file), "--label", "applied")
        self._upload("written", lambda case: case.state)

        settled = self._status()
        _require("after the upload", [line for line in settled - before if not line.startswith("managed ")], settled)
        _require("still unmanaged", settled & adopted)
        self._edit(settled)

    def _edit(self, settled: set[str]) -> None:
        """The first edits of all cases are made together, and then the second."""
        for number in range(max(len(case.edits) for case, _ in self._scenes)):
            edits = [(case.edits[number], scene) for case, scene in self._scenes if number < len(case.edits)]
            for edit, scene in edits:
                scene.call(edit.calls)
                scene.apply(edit)
            expected, now = self._lines((line, scene) for edit, scene in edits for line in edit.expect), self._status()
            news = {line for line in now - settled if not line.startswith("managed ")}
            _require(f"edit {number + 1} does not give", expected - now, news)
            _require(f"edit {number + 1} also gives", news - expected)
            settled = now

    def _write_blocks(self, workspace: Workspace, *, only_planned: bool) -> bool:
        scenes = [(case, scene) for case, scene in self._scenes if case.is_planned or not only_planned]
        wanted = self._lines((name, scene) for case, scene in scenes for name in case.adopts)
        if not wanted:
            return False
        keys = [name.replace(" ", ":", 1) for name in wanted]
        blocks = json.loads(self._driftfold("import-blocks", "--stored", "--json", "--", *keys))
        _require("left out", blocks["leftOut"] + blocks["incomplete"])
        _require("imported, and not in `adopts`", {f"{it['type']} {it['id']}" for it in blocks["imported"]} - wanted)
        workspace.write("imports.tf", blocks["hcl"])
        names = re.findall(r'^variable "(\w+)"', blocks["hcl"], re.MULTILINE)
        values = [filled(value, scene.variables) for case, scene in scenes for value in case.variables]
        _require("a secret in the HCL", [value for value in values if value in blocks["hcl"]])
        if only_planned and len(names) != len(values):
            raise SandboxError(f"the file's cases must give `variables` for {names}, in that order")
        workspace.set_variables(dict(zip(names, values, strict=False)))
        return True

    def _upload(self, label: str, of_case: Callable[[Adoption], list[Instance]]) -> None:
        instances = [
            (it.type, filled(it.attributes, scene.variables)) for case, scene in self._scenes for it in of_case(case)
        ]
        if instances:
            path = self._cli.directory / f"{label}.tfstate"
            path.write_text(json.dumps(state_of(*instances)), encoding="utf-8")
            self._driftfold("upload", str(path), "--label", label)

    def _status(self) -> set[str]:
        lines = set()
        for row in json.loads(self._driftfold("status", "--json", "--type", self._types))["resources"]:
            status = "unknown" if row.get("driftUnknown") else row["status"]
            paths = [f" {difference['path']}" for difference in row.get("diff", [])]
            lines |= {f"{status} {row['type']} {row['id']}{path}" for path in paths or [""]}
        return lines

    def _driftfold(self, *arguments: str) -> str:
        done = self._cli.run("terraform", *arguments)
        if done.returncode:
            raise SandboxError(f"terraform {arguments[0]} exited with {done.returncode}: {done.stderr}")
        (self._cli.directory / f"{arguments[0]}.out").write_text(done.stdout, encoding="utf-8")
        return done.stdout

    @staticmethod
    def _lines(lines: Iterable[tuple[str, Scene]]) -> set[str]:
        return {str(filled(line, scene.variables)) for line, scene in lines}


def _require(what: str, problems: Iterable[object], seen: Iterable[str] = ()) -> None:
    if listed := [str(problem) for problem in problems]:
        context = "".join(f"\n  {line}" for line in sorted(seen))
        raise SandboxError("\n  ".join([f"{what}:", *listed]) + (f"\nwhat there is:{context}" if context else ""))
