from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import models

from tenants.models import ApiKey, User

Signed = TypeVar("Signed")

# For the key by which a record names the account behind its actor. The record also keeps the actor's name as it was.
ACCOUNT: dict[str, Any] = {"null": True, "blank": True, "on_delete": models.PROTECT, "related_name": "+"}


@dataclass(frozen=True)
class Actor:
    """Who did something. The name is only for people to read."""

    name: str
    user_id: int | None = None  # One account may act in a browser, with several keys, and through a followed address.
    is_reader: bool = False  # Then it is shown no text that nobody has reviewed.
    is_trail: bool = False  # Trail itself, its lint or its language model.

    @classmethod
    def person(cls, user: User, *, is_reader: bool = False) -> "Actor":
        return cls(user.email, user.pk, is_reader)

    @classmethod
    def holder(cls, key: ApiKey, *, is_reader: bool = False) -> "Actor":
        user = key.membership.user
        return cls(f"{user.email} (key {key.prefix})", user.pk, is_reader)

    @classmethod
    def operator(cls, user: Any) -> "Actor":
        return cls(f"{user.email} (operator)", user.pk)

    @classmethod
    def model(cls, name: str) -> "Actor":
        return cls(f"model {name}", is_trail=True)

    def is_the_same_as(self, other: "Actor") -> bool:
        """An actor with no account, such as the command line, is known only by its name."""
        return self.user_id == other.user_id if self.user_id else self.name == other.name

    def signs(self, row: Signed) -> Signed:
        """Put this actor on the history that saving or deleting the row will write."""
        marked: Any = row
        marked._history_user = User(pk=self.user_id) if self.user_id else None
        marked._change_reason = self.name[:100]
        return row


def without_key(name: str) -> str:
    """An actor's name for a sentence. Which key they used matters only to the record."""
    return name.partition(" (key ")[0]


COMMAND_LINE = Actor("command line")
TRAIL = Actor("Trail", is_trail=True)
