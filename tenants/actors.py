from dataclasses import dataclass
from typing import Any, TypeVar

from tenants.models import ApiKey, User

Row = TypeVar("Row")


@dataclass(frozen=True)
class Actor:
    """Who did something. Records keep the name as text, so that they outlive the account."""

    name: str
    user: User | None = None
    is_reader: bool = False  # and so is shown no text that nobody has reviewed

    @classmethod
    def person(cls, user: User) -> "Actor":
        return cls(user.email, user)

    @classmethod
    def holder(cls, key: ApiKey, *, is_reader: bool = False) -> "Actor":
        return cls(f"{key.membership.user.email} (key {key.prefix})", key.membership.user, is_reader)

    @classmethod
    def operator(cls, address: str) -> "Actor":
        return cls(f"{address} (operator)")

    def signs(self, row: Row) -> Row:
        """Put this actor's name on the history that saving or deleting the row will write."""
        marked: Any = row
        marked._history_user, marked._change_reason = self.user, self.name[:100]
        return row


COMMAND_LINE = Actor("command line")
