"""How English lays a duty on someone."""

_UNIT = "(?:(?:business|working|calendar) )?(?:minute|hour|day|week|month|quarter|year)s?"
_AMOUNT = "(?:[0-9a-z-]+ )(?:[(][0-9]+[)] )?"

BINDING = (
    "must|shall(?! mean| have the (?:same )?meaning)|should|may not"
    # "You do not have to" lifts a duty, and "the need to" lays none.
    "|(?<!(?:\\bnot|n['’]t|\\bno|\\bthe) (?:even |always )?)(?:needs?|has|have) to"
    "|(?:is|are) (?:required to|required|responsible for|accountable for|prohibited|forbidden"
    "|not allowed|not permitted)"
)
FORBIDDING = "(?:must|shall|should|may) (?:not|never)|(?:is|are) (?:prohibited|forbidden|not allowed|not permitted)"
OFTEN = (
    "(?:at least |at most )?(?:(?:bi-?|semi-?)?(?:annually|hourly|daily|weekly|monthly|quarterly|yearly)"
    f"|on an? (?:bi-?|semi-?)?(?:annual|daily|weekly|monthly|quarterly|yearly) basis|every (?:{_AMOUNT})?{_UNIT}"
    f"|(?:once|twice|[0-9a-z]+ times) (?:a|per|each|every) {_UNIT})"
)
# What comes before the period of a rate, as in "twice in a month". "40 a week" is a rate too.
BEFORE_A_RATES_PERIOD = r"\b(?:once|twice|times) (?:in|within) (?:any )?$|\b(?:per|every|each) $"
BEFORE_ONE_PERIOD = r"\b(?:for|of|is|are|be|lasts?|takes?|gets?|after|least|most|than|to|exceed) $"
SOON = f"(?:within|no later than|not later than) {_AMOUNT}{_UNIT}"
# A policy also binds by saying what is done: "Backups are tested monthly."
ROUTINE = f"(?:is|are|be) (?:[a-z]+ ){{0,3}}[a-z]+ed [^.]*(?:{OFTEN}|{SOON})"

DEADLINE = (
    rf"(?:{SOON}|(?:at least )?{_AMOUNT}{_UNIT}(?= (?:before|prior|in advance)))"
    r"(?: in advance| (?:of|after|from|before|prior to) [^,.;:()]{1,50}?(?=$|[,.;:()]| (?:and|or|by|to|using) ))?"
    r"|(?:before|prior to) [^,.;:()]{1,50}(?=$|[,.;:()])"
    r"|immediately|(?:by|no later than) (?:the end of (?:\w+ ){0,3}?(?:day|week|month|quarter|year|period|shift)"
    r"|\d{1,2}(?:st|nd|rd|th)? (?-i:\p{Lu})\w+"
    r"|(?-i:\p{Lu})\w+ \d{1,2}(?:st|nd|rd|th)?)"
)
# The columns of a schedule that say who, how often and by when.
COLUMNS = (
    r"(?:\w+ )?responsib\w+(?: \w+)?|(?:by )?whom?|owner|assigned to|(?:done|performed|carried out) by",
    r"(?:\w+ )?(?:frequency|interval)|how often",
    r"deadline|due(?: by| date)?|by when",
)
PASSIVE = r"\b(?:is|are|be) (?:\w+ ){0,3}?(?:\w+ed|done|kept|made|sent|taken|given|held|paid|run|set|written|told)\b"
# After one of these, the subject is a thing that is described, and nobody who acts.
STATE = r" (?:not |also )?(?:be|contain|include|consist|occur|apply|remain|expire|survive)\b"
AGENT = (
    r"\bby (?!\w+ing\b|\d|the end\b|default\b|law\b|e-?mail\b)([^,.;:()]{1,60}?)"
    r"(?=$|[,.;:()]| (?:to|in|on|at|for|with|within|before|after|prior|using|every|once|twice|as|if|when|\w+ly)\b)"
)
RESPONSIBLE = (
    r"(?:The )?(?!It |This |They |You |We )([^,.;:]{1,60}?) (?:is|are|shall be) (?:responsible|accountable) for\b"
)
