"""docs/coverage.md: how each type is read, and what that was tested against."""

from collections import defaultdict
from typing import Any

from apis.calls import Json
from generated.catalog import is_read_by_cloud_control, rules, schemas
from generated.withheld import reason_for, unreadable_types
from sandbox.coverage.evidence import evidence
from sandbox.coverage.rules import declared_rules
from sandbox.handlers import READERS
from sandbox.terraform.cases import evidence as terraform_evidence

PAGE = """\
# Coverage

How each resource type is read and reverted. `make generated` writes this page from the rule files and their tests.
[Reading](reading.md) explains the mechanisms. `AWS::` is left off the names.

Nothing here was tested against a live account.

| Tested against | Means |
|---|---|
| ministack | The emulator's own API, with a real change made behind the stack's back. |
| model | Answers built from botocore's API model, or for an identifier a canned Cloud Control model. |
| untested | No test makes the read. |

## Readers: {reader_count} types

These are read through the service's own API.

| Type | Calls | Tested against |
|---|---|---|
{readers}

## Supplements: {supplement_count} types

These are read through Cloud Control, and the service's own API adds some properties.

| Type | Adds | Calls | Tested against |
|---|---|---|---|
{supplements}

## Added resources: {child_count} types under {parent_count} parents

| Parent | Child | Calls | Tested against |
|---|---|---|---|
{children}

## Identifier rules: {identifier_count} types

These are read through Cloud Control, under an identifier that is not always the physical id.

| Type | Identifier | Tested against |
|---|---|---|
{identifiers}

## Cloud Control: {plain_count} types

Every other type that has a read handler is read with one GetResource call. That call is tested against ministack for
the types in bold, through the sandbox's own Cloud Control, and is otherwise untested for the type.
[Accuracy](accuracy.md) gives how recorded reads compare.

| Service | Types |
|---|---|
{plain}

## Writers: {writer_count} types

[Revert](revert.md) changes these properties through the service's own API. Each is tested by drift, revert and a clean
check. Anything else goes through Cloud Control, if the type has a read and an update handler.

| Type | Properties | Calls | Tested against |
|---|---|---|---|
{writers}

## Deleters: {deleter_count} types

An added resource of any other type is deleted through Cloud Control.

| Type | Calls | Tested against |
|---|---|---|
{deleters}

## Not read

A nested stack is read through DescribeStacks, and then checked as a stack of its own. Custom resources are skipped
without failing `--strict`, as are these, which make nothing that could drift: {nothing}.

These have no read handler and no reader. They are `skipped`, and fail `--strict`.

| Service | Types |
|---|---|
{unread}

The service's role may not read these, as that would take access to data or a write. There they are `skipped`. The CLI
reads them if your credentials allow it.

| Type | Needs | Why it is withheld |
|---|---|---|
{withheld}

## Terraform types

These {mapped_count} [mappings](mappings.md) are compared, and all but S3 objects are listed and adopted.
`make test-terraform` tries each with real Terraform and the real provider against the sandbox.

| Tested by | Types | Means |
|---|---|---|
| plan | {planned_count} | Made through its service's API, it plans as only imports, and is then managed. |
| validate | {validated_count} | ministack lacks it, so its stanza is only validated, and its state hand-written. |
| state | {stated_count} | Made through its service's API, it is compared with a hand-written state. |

| Type | Read as | Tested by |
|---|---|---|
{mapped}
"""


def page() -> str:
    tested: dict[str, str] = defaultdict(lambda: "untested", evidence())

    def having(field: str) -> list[tuple[str, Any]]:
        return [(name, table[field]) for name, table in sorted(rules().items()) if table.get(field)]

    of_stacks = declared_rules()
    readers = [(name, rule) for name, rule in having("reader") if f"reader {name}" in of_stacks]
    children = [(parent, rule) for parent, table in having("children") for rule in table]
    special = {name for field in ("reader", "stack", "nothing_to_read") for name, _ in having(field)}
    ruled = {name for field in ("supplement", "identifier") for name, _ in having(field)}
    plain = [name for name in schemas() if is_read_by_cloud_control(name) and name not in ruled]
    unread = [name for name in schemas() if not is_read_by_cloud_control(name) and name not in special]
    tried: dict[str, str] = defaultdict(lambda: "untested", terraform_evidence())
    mapped = sorted([name, model_type, tried[name]] for model_type, table in having("terraform") for name in table)
    return PAGE.format(
        withheld="\n".join(
            f"| {name.removeprefix('AWS::')} | `{action}` | {reason_for(action)} |"
            for name, action in unreadable_types().items()
        ),
        mapped_count=len(mapped),
        planned_count=sum(row[2] == "plan" for row in mapped),
        validated_count=sum(row[2] == "validate" for row in mapped),
        stated_count=sum(row[2] == "state" for row in mapped),
        mapped=_rows(mapped),
        reader_count=len(readers),
        readers=_rows([[name, _calls(rule), tested[f"reader {name}"]] for name, rule in readers]),
        supplement_count=len(having("supplement")),
        supplements=_rows(
            [
                [name, ", ".join(rule["provides"]), _calls(rule), tested[f"supplement {name}"]]
                for name, rule in having("supplement")
            ]
        ),
        child_count=len({rule["type"] for _, rule in children}),
        parent_count=len(having("children")),
        children=_rows(
            [[name, rule["type"], _calls(rule), tested[f"children {name} {rule['type']}"]] for name, rule in children]
        ),
        identifier_count=len(having("identifier")),
        identifiers=_rows(
            [
                [name, r"\|".join(schemas()[name]["identifier"]), tested[f"identifier {name}"]]
                for name, _ in having("identifier")
            ]
        ),
        writer_count=len(having("writers")),
        writers=_rows(
            [
                [name, ", ".join(rule["properties"]), _calls(rule), tested[f"writer {name} {rule['properties'][0]}"]]
                for name, table in having("writers")
                for rule in table
            ]
        ),
        deleter_count=len(having("deleter")),
        deleters=_rows([[name, _calls(rule), tested[f"deleter {name}"]] for name, rule in having("deleter")]),
        plain_count=len(plain),
        plain=_by_service(plain),
        nothing=", ".join(name.removeprefix("AWS::") for name, _ in having("nothing_to_read")),
        # The transform replaces these before a stack is made.
        unread=_by_service(
            [name for name in unread if "::Serverless::" not in name and "::CustomResource" not in name]
        ),
    )


def _calls(rule: Json) -> str:
    return ", ".join(dict.fromkeys(call["call"].split(":")[1] for call in rule.get("calls", []))) or "The parent's read"


def _rows(rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(cell.removeprefix('AWS::') for cell in row)} |" for row in rows)


def _by_service(type_names: list[str]) -> str:
    services = defaultdict(list)
    for type_name in type_names:
        service, _, name = type_name.rpartition("::")
        services[service].append(f"**{name}**" if type_name in READERS else name)
    return _rows([[service, ", ".join(names)] for service, names in services.items()])
