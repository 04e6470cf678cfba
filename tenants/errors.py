class Refusal(Exception):
    """An action was asked for something it cannot do. The message names the cause, and is shown to the user."""


class Outdated(Refusal):
    """The request was sound, but someone else got there first."""


class Forbidden(Refusal):
    """The actor's role does not reach this far."""


class OverQuota(Refusal):
    """The tenant has used what the operator allows it."""


class StorageFailure(Refusal):
    """A file could not be stored. It is no fault of the input, which can be sent again."""
