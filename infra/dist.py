"""Packs what `make build` has made into one archive that needs no checkout, with its checksum."""

import hashlib
import shutil
import subprocess
import sys
import tarfile
import tomllib
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
COMPLETIONS = {"bash": "driftfold.bash", "fish": "driftfold.fish", "zsh": "_driftfold"}
LEGAL = {name: ROOT / name for name in ("LICENSE", "NOTICE")}


def pack(folder: Path, name: str, files: dict[str, Path]) -> None:
    def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
        return member.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(folder / f"{name}.tar.gz", "w:gz", compresslevel=6) as archive:
        for inside, path in sorted(files.items()):
            archive.add(path, f"{name}/{inside}", filter=without_owner)


def main(triple: str, folder: Path) -> None:
    version = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["workspace"]["package"]["version"]
    binary, scripts = ROOT / "build/bin/driftfold", ROOT / "build/completions"
    shutil.rmtree(folder, ignore_errors=True)
    for made in (folder, scripts):
        made.mkdir(parents=True, exist_ok=True)
    for shell, name in COMPLETIONS.items():
        (scripts / name).write_bytes(
            subprocess.run([binary, "completions", shell], capture_output=True, check=True).stdout
        )
    manual = {name: ROOT / name for name in ("README.md", "CHANGELOG.md", "CONTRIBUTING.md", "SECURITY.md", "docs")}
    files = {"driftfold": binary, "completions": scripts, "lambda": ROOT / "build/lambda"}
    files |= {f"infra/{name}": ROOT / "infra" / name for name in ("github-role.yaml", "slack-app.yaml")}
    pack(folder, f"driftfold-{version}-{triple}", files | manual | LEGAL)
    sums = (f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}\n" for path in sorted(folder.iterdir()))
    (folder / "SHA256SUMS").write_text("".join(sums), encoding="utf-8")
    print(*sorted(folder.iterdir()), sep="\n")


if __name__ == "__main__":
    main(sys.argv[1], ROOT / "build/dist")
