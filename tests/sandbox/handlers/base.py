"""What every handler is made of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from sandbox.clients import Clients

Model = dict[str, Any]
Read = Callable[[Clients, str], Model | None]
List = Callable[[Clients, Model], Iterable[str]]
"""Takes the request's resource model, and gives identifiers."""
Update = Callable[[Clients, str, Model, Model], object]
"""Takes the identifier, the model as it was read, and the patched one."""
Delete = Callable[[Clients, str], object]


@dataclass(frozen=True)
class Reader:
    read: Read
    """Takes the identifier. None means that the resource is gone."""
    not_found: tuple[str, ...]
    """Error codes that mean the same."""


READERS: dict[str, Reader] = {}
LISTERS: dict[str, List] = {}
UPDATERS: dict[str, Update] = {}
DELETERS: dict[str, Delete] = {}


def reads(type_name: str, *not_found: str) -> Callable[[Read], Read]:
    def register(read: Read) -> Read:
        READERS[type_name] = Reader(read, not_found)
        return read

    return register


def lists(type_name: str) -> Callable[[List], List]:
    return lambda lister: LISTERS.setdefault(type_name, lister)


def updates(type_name: str) -> Callable[[Update], Update]:
    return lambda update: UPDATERS.setdefault(type_name, update)


def deletes(type_name: str) -> Callable[[Delete], Delete]:
    return lambda delete: DELETERS.setdefault(type_name, delete)


def changed(before: Model, after: Model, *keys: str) -> Model:
    """As most handlers on AWS do, this takes a key that was removed for one to be left alone."""
    return {key: after[key] for key in keys if key in after and after[key] != before.get(key)}


def pick(source: Mapping[str, Any], *keys: str) -> Model:
    """Those of `keys` that are set. ministack often has an empty string where AWS has nothing."""
    return {key: source[key] for key in keys if source.get(key) not in (None, "")}


def unless_empty(**properties: object) -> Model:
    return {key: value for key, value in properties.items() if value}


def tag_list(tags: Mapping[str, str]) -> list[Model]:
    return [{"Key": key, "Value": value} for key, value in tags.items()]


def tag_map(tags: Iterable[Mapping[str, Any]]) -> dict[str, str]:
    return {tag["Key"]: tag["Value"] for tag in tags}


def user_tags(tags: Iterable[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    """For the types that CloudFormation tags in ministack but not on AWS."""
    return [tag for tag in tags if not tag["Key"].startswith("aws:")]
