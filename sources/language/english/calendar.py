"""The words of dates and times, in lower case."""

MONTH_NAMES = "january february march april may june july august september october november december".split()
MONTHS = {form: number for number, name in enumerate(MONTH_NAMES, 1) for form in (name, name[:3])} | {"sept": 9}
# Without a capital, these are months only inside a complete date.
DOUBTFUL_MONTHS = frozenset("may march mar august dec sep jan".split())
# A month with no day or year needs one of these before it, as April, May and June are also names.
BEFORE_MONTH = frozenset(
    "in since until till through during every each last next this early late mid from between before after".split()
)

WEEKDAY_NAMES = "monday tuesday wednesday thursday friday saturday sunday".split()
WEEKDAYS = {form: name for name in WEEKDAY_NAMES for form in (name, name + "s")}
SHORT_WEEKDAYS = {name[:3]: name for name in WEEKDAY_NAMES} | {
    "tues": "tuesday",
    "weds": "wednesday",
    "thur": "thursday",
    "thurs": "thursday",
}
# Weekdays only beside another weekday or before a number.
DOUBTFUL_WEEKDAYS = frozenset("sun sat wed mon".split())

NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "00:00"}
# Beside one of these, "1:10" is not a time.
RATIO_WORDS = frozenset("ratio scale dilution diluted dilute".split())

BEFORE_YEAR = frozenset("in since until till during year circa c ad fy early late mid".split())
AFTER_YEAR = frozenset("ad ce 年".split())
# What shows that four digits are a count or a label, although they could be a year.
BEFORE_COUNT = frozenset(
    "about approximately nearly almost over than least most exceed exceeds exceeding only total maximum minimum "
    "limit is are room suite box extension ext port form number no iso #".split()
)
AFTER_COUNT = frozenset(
    "people patients employees staff users items words characters records copies doses units requests pages "
    "times beds seats students residents members points calories tokens rows files men women soldiers".split()
)
