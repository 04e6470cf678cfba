"""Dataclasses as JSON, by the types of their fields."""

from functools import cache
from typing import Any, Self


class Serialisable:
    def to_json(self) -> dict[str, Any]:
        return adapter(type(self)).dump_python(self, mode="json")

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        return adapter(cls).validate_python(stored)


@cache
def adapter(kind: type) -> Any:
    from pydantic import TypeAdapter  # It would double the time that a reader's process takes to start.

    return TypeAdapter(kind)
