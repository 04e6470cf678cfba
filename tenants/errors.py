class Refusal(Exception):
    """An action was asked for something it cannot do. The message names the cause, and is shown to the user."""


class Outdated(Refusal):
    """The request was sound, but someone else got there first."""


class Forbidden(Refusal):
    """The actor's role does not reach this far."""


class OverQuota(Refusal):
    """The tenant has used what the operator allows it."""


class Outage(Refusal):
    """Something that Trail needs is down. A request can be sent again, and a job waits and resumes."""

    status = 503
    retry_after = "5"  # seconds


class StorageFailure(Outage):
    """A file could not be stored."""

    status = 507


class Busy(Outage):
    """The tenant has more requests under way than a web process will keep waiting."""

    status = 429

    def __init__(self) -> None:
        super().__init__("This organisation has too many requests under way at once. Try again shortly.")


def cause_of(error: Exception) -> str:
    """What to tell a person. An `OSError` is given without its number and its path."""
    return str(error.strerror if isinstance(error, OSError) else error)
