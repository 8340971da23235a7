"""The crates keep to what docs/architecture.md says of them."""

import graphlib
import re
import tomllib

import pytest

from support import REPOSITORY

CRATES = sorted(path.parent for path in REPOSITORY.glob("shared/*/src"))
MUST_NOT_KNOW = {
    "model": {"masking", "catalog", "inventory", "drift"},
    "catalog": {"inventory", "drift", "cloudformation", "terraform"},
    "drift": {"cloudformation", "terraform", "tracking", "alerts"},
    "cloudformation": {"terraform", "alerts"},
    "terraform": {"cloudformation", "alerts"},
    "tracking": {"cloudformation", "terraform", "alerts"},
    "alerts": {"cloudformation", "terraform"},
    "aws": {"alerts", "report"},
    "store": {"alerts", "report"},
}


def dependencies(crate):
    return set(tomllib.loads((crate / "Cargo.toml").read_text()).get("dependencies", {}))


def imports_by_module(crate):
    """Between the top-level modules, with what the crate's root re-exports traced to its module."""
    root = (crate / "src/lib.rs").read_text()
    modules = set(re.findall(r"mod (\w+);", root))
    exported = re.findall(r"use self::(\w+)::([^;]+);", root)
    homes = {name: module for module, names in exported for name in re.findall(r"\w+", names)}
    imports = {module: set() for module in modules}
    for file in (crate / "src").rglob("*.rs"):
        module = file.relative_to(crate / "src").parts[0].removesuffix(".rs")
        if module in modules and "tests" not in file.parts[len(crate.parts) :]:
            code = re.sub(r"//.*", "", file.read_text().partition("#[cfg(test)]\nmod tests")[0])
            for one, many in re.findall(r"crate::(?:(\w+)|\{([^}]+)\})", code):
                used = {name if name in modules else homes.get(name) for name in re.findall(r"\w+", one + many)}
                imports[module] |= used - {module, None}
    return imports


@pytest.mark.parametrize("crate", CRATES, ids=lambda crate: crate.name)
def test_no_modules_import_each_other_in_a_circle(crate):
    imports = imports_by_module(crate)

    assert set(graphlib.TopologicalSorter(imports).static_order()) == set(imports)


@pytest.mark.parametrize("crate", CRATES, ids=lambda crate: crate.name)
def test_a_crate_knows_only_what_it_may(crate):
    known = dependencies(crate)

    assert not known & {f"driftfold-{name}" for name in MUST_NOT_KNOW.get(crate.name, ())}
    assert crate.name in {"aws", "store"} or not any(name.startswith("aws-") for name in known)
