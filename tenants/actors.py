from dataclasses import dataclass

from tenants.models import User


@dataclass(frozen=True)
class Actor:
    """Who did something. Records keep the name as text, so that they outlive the account."""

    name: str
    user: User | None = None

    @classmethod
    def person(cls, user: User) -> "Actor":
        return cls(user.email, user)


COMMAND_LINE = Actor("command line")
