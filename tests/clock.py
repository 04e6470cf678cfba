"""A clock that a test can move."""

from datetime import UTC, datetime, timedelta

from django.utils import timezone

EVENING = datetime(2031, 3, 1, 5, 0, tzinfo=UTC)  # 19:00 on 28 February in Honolulu


def movable(monkeypatch):
    """Returns a function that moves Django's clock to a time, from which it runs on."""

    class Clock(type):
        shift = timedelta()

        def __instancecheck__(cls, value):
            return isinstance(value, datetime)

        def now(cls, tz):
            return datetime.now(tz) + Clock.shift

    def move_to(moment):
        Clock.shift = moment - datetime.now(UTC)

    monkeypatch.setattr(timezone, "datetime", Clock("datetime", (), {}))
    move_to(EVENING)
    return move_to
