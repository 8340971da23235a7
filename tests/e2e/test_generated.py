"""The files that `make generated` writes, and the rule files' calls against botocore's API models."""

import re

import pytest

from apis.bundle import DATA, ROOT, RULES
from apis.calls import calls_in
from apis.models import LOADER, pruned
from generated.catalog import rules
from generated.files import files

OURS = {"web:Get": {"Sha256"}, "s3:GetObject": {"Sha256"}}
CALLS = [call for call in calls_in(RULES) if call["call"] not in OURS]
SECTIONS = [
    section
    for table in rules().values()
    for section in [
        *(table.get(kind, {}) for kind in ("reader", "supplement", "inventory")),
        *table.get("children", []),
        table.get("inventory", {}).get("details", {}),
    ]
]
TOKEN = re.compile(r"(Next|next)?(Token|Marker|token|marker|Position|position)")


def members(call, side):
    service, name = call["call"].split(":")
    model = LOADER.load_service_model(service, "service-2")
    reference = model["operations"][name].get(side)
    return model["shapes"][reference["shape"]] if reference else {"members": {}}


def test_no_generated_file_is_stale():
    wanted = files()

    stale = [path for path, text in wanted.items() if not path.exists() or path.read_text(encoding="utf-8") != text]
    stale += set(DATA.glob("*.json")) - wanted.keys()

    assert [str(path.relative_to(ROOT)) for path in stale] == [], "run `make generated`"


def test_every_call_gives_the_members_that_its_operation_takes():
    for call in CALLS:
        given, shape = set(call.get("input", {})), members(call, "input")
        tokens = {name for name, member in shape["members"].items() if member.get("idempotencyToken")}
        assert set(shape.get("required", [])) - tokens <= given <= set(shape["members"]) - tokens, call["call"]


def test_every_listing_is_paged():
    for action in {call["call"] for call in CALLS}:
        service, name = action.split(":")
        sides = [members({"call": action}, side)["members"] for side in ("input", "output")]
        if all(any(TOKEN.fullmatch(member) for member in side) for side in sides):
            assert "paging" in pruned(service, {name})["operations"][name], action


@pytest.mark.parametrize("field", ["model", "found"])
def test_every_member_read_from_an_answer_is_in_the_model(field):
    checked = 0
    for section in SECTIONS:
        for call in (call for call in section.get("calls", []) if "as" in call):
            namesakes = [other for other in section["calls"] if other.get("as") == call["as"]]
            known = {"each"}.union(*(OURS.get(it["call"]) or members(it, "output")["members"] for it in namesakes))
            for member in re.findall(rf"\${call['as']}\.(\w+)", section.get(field, "")):
                assert member in known, f"{call['call']} has no {member}"
                checked += 1
    assert checked > 40
