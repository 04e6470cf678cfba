"""How questions are put."""

# Words of the asking, which the answer will not contain.
ASKING_WORDS = ("tell", "kind", "sort", "exactly", "verbatim", "quote", "explain", "describe", "said")
ASKING_PHRASE = r"\bhow (?:long|old|far|soon|big)\b|\bwhat (?:type|year)\b"

_AMOUNTS = ("number", "quantity", "money")
WANTED_KINDS = {
    r"^\W*when\b|\b(?:what|which) (?:year|date|day|month|time|century|decade)\b": ("date", "time", "weekday"),
    r"\bhow (?:many|much|long|old|often|far|large|big|soon)\b|\bwhat (?:percent|percentage|number)\b": _AMOUNTS,
    r"\b(?:how (?:often|frequently|regularly)|frequency)\b": ("frequency",),
    r"\b(?:which|what) (?:floor|room)\b": ("number", "ordinal"),
    r"\b(?:who|whom|whose|where|called|name|named|which (?:city|country|company|team|office))\b": ("name",),
    r"\b(?:email|phone number|address)\b": ("contact",),
}
# The two ends of a range, signed as a measure's bound is.
RANGE_ENDS = {"minimum": 1, "maximum": -1, "max": -1}
# The cells that give a row's band. "#" stands for an amount.
BAND_BETWEEN = r"(?:from |between )?# ?(?:[-–—]|to|and) ?#"
BAND_UP_TO = r"(?:up to(?: and including)?|at most|no more than|≤|<=) ?#|# (?:or|and) (?:less|fewer|under|below)"
BAND_UNDER = r"(?:under|below|less than|fewer than|<) ?#"
BAND_FROM = r"(?:from|at least|≥|>=) ?#|# ?\+|# (?:or|and) (?:more|over|above)"
BAND_OVER = r"(?:over|above|more than|greater than|>) ?#"
# "How long must it be?" asks for a thing's own length, and not for when it is due or runs out.
WANTS_A_LENGTH = r"\bhow long (?:must|should|can|may|do|does) .+ be\W*$"
BEFORE_A_DUE_TIME = frozenset(("after", "within"))
RUNS_OUT = r"\b(?:expir\w+|valid|kept|retained)\b"
# "How many days of holiday" asks for an amount of something, and "3 days' notice" says how early to ask for it.
_TIME_UNIT = r"(?:hour|day|week|month)s?['’]?s?"
WANTS_TIME_OF_A_THING = rf"\bhow many (?:\w+ ){{0,2}}{_TIME_UNIT}\b"
LEAD_TIME = rf"\b{_TIME_UNIT} (?:of |written |prior |advance )*(?:notice|warning|in advance|ahead|beforehand)\b"
SPEAKS_OF_LEAD_TIME = r"\b(?:notice|noti(?:fy|fication)|warn\w*|advance|ahead|before\w*|prior|early)\b"
# Those for whom an organisation has different rules. The words of one line may mean the same people.
PARTIES = (
    "staff employee worker personnel",
    "contractor consultant supplier vendor",
    "visitor guest relative family",
    "customer client patient resident tenant guest",
    "student pupil child",
    "volunteer",
    "adult",
)
# A rule for one of these kinds says nothing of the other.
OPPOSITE_KINDS = (
    (r"full[- ]?tim(?:e|ers?)", r"part[- ]?tim(?:e|ers?)"),
    (r"permanent", r"temporary|fixed[- ]term"),
    (r"domestic", r"international|overseas"),
    (r"salaried", r"hourly"),
    (r"inpatients?", r"outpatients?"),
)
WANTS_A_QUOTATION = r"\b(?:quote|verbatim|word for word|exact (?:words|wording|text))\b"
WANTS_A_QUESTION = r"\b(?:ask(?:s|ed)?|questions?|questionnaire|checklist)\b"

# The word before a date shows whether a question asks about that time, or about all that is on one side of it.
BEFORE_A_BOUND = frozenset("before after since until till by than".split())
BEFORE_A_PERIOD = frozenset("in during for from".split())

# Questions about how a document was revised.
_DOCUMENT = r"(?P<document>.+?)"
_SINCE = r"(?: recently| lately|,? since (?P<since>.+)| (?P<since>this (?:year|quarter|month)))?"
_CHANGED = r"(?:been )?(?:changed|updated|revised|amended)"
WANTS_CHANGES = (
    rf"(?:what|(?:what|which) (?:documents|policies|sources)) (?:has |have |was |were )?{_CHANGED}{_SINCE}",
    rf"what (?:has |have |is |was )?(?:{_CHANGED}|new|different) (?:in|to|about|with) {_DOCUMENT}{_SINCE}",
    rf"(?:what (?:are|were) |list |show (?:me )?|summari[sz]e )?(?:the )?(?:latest |recent )?(?:changes|updates) "
    rf"(?:were made |have been made )?(?:in|to) {_DOCUMENT}{_SINCE}",
    rf"what (?:changes|updates) (?:were|have been) made (?:in|to) {_DOCUMENT}{_SINCE}",
    rf"(?:how )?(?:has|have|was|did) {_DOCUMENT} (?:{_CHANGED}|change){_SINCE}",
)

# Follow-up questions.
GOING_ON = r"^\W*(?:(?:and|but|so|also|then|ok|okay|thanks)\b\W+)+"
WHAT_ABOUT = r"^\W*(?:(?:what|how) about\b\W*|what (?=if\b)|same (?=for\b))"
QUESTION_WORDS = frozenset("what when where which who whom whose why how".split())
# Not the "it" of "is it safe to", nor the "that" of "the rule that applies".
POINTING_BACK = (
    r"\b(?:(?-i:it|It)(?! (?:\w+ ){1,2}(?:to|that|if)\b)|its|they|them|their|he|she|him"
    r"|(?:that|this|these|those)(?=\W*$)|(?<=\b(?:does|did|can|will|is|was|of) )that|(?<=\bdoes )this(?= \w+ to\b))\b"
)
PLURAL_POINTERS = frozenset("they them their these those".split())
POSSESSIVE_POINTERS = frozenset("its their".split())
ONE_OF_A_KIND = r"\ban? "
# It points at something in the answer, for which no word of the earlier question can stand.
OF_THE_ANSWER = r"(?:who|what|where|which)(?:['’]s| is| are| was| were) (?:that|this|these|those)\W*"
BEFORE_A_VERB = frozenset("i we you they he she it to who".split())
BEFORE_A_SUBJECT_AND_VERB = frozenset("do does did can could may might must should will would".split())
