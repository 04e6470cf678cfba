"""The ways in which a call fails, by what is done about each."""

from enum import StrEnum


class Cause(StrEnum):
    # A smaller request may work.
    CUT_OFF = "cut off"
    TRUNCATED = "prompt too long"
    # The model answered, uselessly.
    REFUSED = "refused"
    MALFORMED = "malformed"
    UNSERVED = "failed again"  # after a pause, at an endpoint that serves other requests
    # It may pass in a moment.
    BUSY = "rate limited"
    DOWN = "unavailable"
    STALLED = "stalled"
    LATE = "out of time"
    CROWDED = "too many at once"
    # Somebody must act.
    KEY = "key refused"
    PAYMENT = "payment required"
    SETUP = "wrong setup"
    BUDGET = "over budget"
    PAUSED = "paused"


TOO_LARGE = frozenset({Cause.CUT_OFF, Cause.TRUNCATED})
USELESS = frozenset({Cause.REFUSED, Cause.MALFORMED, Cause.UNSERVED})
PASSING = frozenset({Cause.BUSY, Cause.DOWN, Cause.STALLED, Cause.LATE})

IN_WORDS = {
    Cause.CUT_OFF: "The model's reply was cut off.",
    Cause.TRUNCATED: "The prompt did not fit the model's context.",
    Cause.REFUSED: "The model refused.",
    Cause.MALFORMED: "The model's reply was not in the form asked for.",
    Cause.UNSERVED: "The endpoint keeps failing on this text.",
    Cause.BUSY: "The endpoint is limiting requests.",
    Cause.DOWN: "The endpoint is unavailable.",
    Cause.STALLED: "The endpoint stopped answering.",
    Cause.LATE: "The model did not finish in time.",
    Cause.CROWDED: "The model is busy with other requests.",
    Cause.KEY: "The endpoint refused the key.",
    Cause.PAYMENT: "The endpoint's account is out of credit.",
    Cause.SETUP: "The endpoint refused the request. Check its address and the model's name.",
    Cause.BUDGET: "This month's token budget is used up.",
    Cause.PAUSED: "The model is paused.",
}


class Fault(Exception):
    """Its message is Trail's own. An endpoint's words may quote a key or a document, so they stay in `detail`."""

    def __init__(self, cause: Cause, message: str = "", *, wait: float | None = None, detail: str = "") -> None:
        super().__init__(message or IN_WORDS[cause])
        self.cause, self.wait, self.detail = cause, wait, detail
        self.is_doubtful = False  # The endpoint may have refused only this request's text.

    @property
    def stops_work(self) -> bool:
        """Other requests would fare no better."""
        return self.cause not in TOO_LARGE | USELESS
