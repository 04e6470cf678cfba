"""Dataclasses as JSON, by the types of their fields."""

from typing import Any, Self

_adapters: dict[type, Any] = {}


class Serialisable:
    def to_json(self) -> dict[str, Any]:
        return adapter(type(self)).dump_python(self, mode="json")

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return adapter(cls).validate_python(stored)


def adapter(kind: type) -> Any:
    from pydantic import TypeAdapter  # A reader's process starts often, and never needs it.

    if kind not in _adapters:
        _adapters[kind] = TypeAdapter(kind)
    return _adapters[kind]
