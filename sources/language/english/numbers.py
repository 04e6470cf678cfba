"""Number words, and the words that show when one is not a number."""

SMALL = {
    word: number
    for number, word in enumerate(
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
        "seventeen eighteen nineteen".split()
    )
}
TENS = {
    word: 10 * number for number, word in enumerate("twenty thirty forty fifty sixty seventy eighty ninety".split(), 2)
}
SCALES = {"dozen": 12, "hundred": 100, "thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
CJK_SCALES = {"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
# Only after a currency: "5m" alone is a length.
MONEY_SCALES = {"k": 10**3, "m": 10**6, "mm": 10**6, "mn": 10**6, "b": 10**9, "bn": 10**9, "tn": 10**12}

ORDINALS = {
    word: number
    for number, word in enumerate(
        "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
        "fifteenth sixteenth seventeenth eighteenth nineteenth".split(),
        1,
    )
} | {word[:-1] + "ieth": number for word, number in TENS.items()}
ORDINAL_SUFFIXES = ("st", "nd", "rd", "th")

DENOMINATORS = {"half": 2, "quarter": 4} | {word: number for word, number in ORDINALS.items() if 3 <= number <= 10}
REPEATS = {"once": 1, "twice": 2, "thrice": 3}
ARTICLES = frozenset({"a", "an"})

# A number word is no number after, or before, the words listed for it.
NOT_AFTER = {
    "one": frozenset("the no any some every each this that which another new old loved".split()),
    "first": frozenset({"at"}),
    "second": frozenset({"per", "split"}),
    "half": frozenset("first second other latter".split()),
}
NOT_BEFORE = {
    "one": frozenset(
        "of another 's ’s who can could should would might may must cannot off time way sided stop on by click".split()
    ),
    "first": frozenset("aid aider aiders name names responder responders hand come served".split()),
    "second": frozenset({"hand"}),
    "third": frozenset({"party", "parties"}),
    "zero": frozenset({"tolerance", "trust"}),
    "half": frozenset("brother sister time life way".split()),
}
# "Once" counts only beside these; elsewhere it means "as soon as" or "formerly".
BEFORE_ONCE = frozenset("least than only exactly most".split())
AFTER_ONCE = frozenset("or per every each daily weekly monthly quarterly yearly annually".split())
# "Within a week" is a length of time, while "twice a week" is a rate.
BEFORE_ARTICLE = frozenset(
    "within for after than least most to over under about nearly almost in takes take lasts last wait is".split()
)

# A hyphen after one of these does not make an identifier: "under-18", "mid-2019".
PREFIXES = frozenset("under over mid pre post top sub late early to".split())
RANGE_WORDS = frozenset("- – — ‑ ~ to -to- through or".split())


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
