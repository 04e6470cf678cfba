"""How English says how often, at least and at most."""

DAY = 86400
# Each is a length of time, as an amount and its unit.
PERIODS = {
    "hour": (3600, "second"),
    "day": (DAY, "second"),
    "night": (DAY, "second"),
    "week": (7 * DAY, "second"),
    "fortnight": (14 * DAY, "second"),
    "month": (1, "month"),
    "quarter": (3, "month"),
    "year": (12, "month"),
}
ADVERBS = {f"{name}ly": period for name, period in PERIODS.items() if name != "day"} | {
    "daily": PERIODS["day"],
    "annually": PERIODS["year"],
    "biannually": (6, "month"),
    "semiannually": (6, "month"),
    "biennially": (24, "month"),
}
ADJECTIVES = {"annual": PERIODS["year"], "biannual": (6, "month"), "semiannual": (6, "month")}  # "on an annual basis"
HALVING = frozenset({"bi", "semi", "half"})  # before a year: "semi-annually"
EVERY = frozenset({"every", "each"})
PER = EVERY | {"a", "an", "per"}

# The words that may stand before a value to make a bound of it. "No more than" is the opposite of "more than".
AT_LEAST = frozenset("least minimum min over above more greater longer exceeding exceed exceeds > ≥".split())
CEILINGS = frozenset("maximum max limit limited cap capped".split())
AT_MOST = CEILINGS | frozenset("most under below less fewer shorter within up < ≤".split())
COMPARING = frozenset("more greater longer later less fewer shorter exceed exceeds exceeding".split())
AT_LEAST |= {"later"}
PASSING = frozenset("over above under below".split())  # Only a ban turns these: "must not fall below".
BANNING = frozenset({"not", "never", "t"})
BEFORE_A_BAN = frozenset({"", *"must mustn shall should shouldn may can do don".split()})
NEW_CLAUSE = frozenset("and but if unless when where while until that which who".split())

# Beside an amount, these say only what its unit and its bound do: "Maximum temperature: 5 °C".
DIMENSIONS = CEILINGS | frozenset("minimum min temperature duration".split())
# The column of a schedule that says how often, and not what is done.
HOW_OFTEN = frozenset({"frequency", "interval", "often"})

# With one of these, a sentence says what tends to happen, and sets no limit.
ESTIMATING = frozenset(
    "approximately average estimated generally likely might normally often roughly typically usually".split()
)
ROUGHLY = frozenset({"about", "around"})  # before a value

# A rule with one of these holds only in some cases.
LIMITING = frozenset("if unless when where except excluding outside".split())
