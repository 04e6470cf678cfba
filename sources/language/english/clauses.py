"""English words that number a clause, and words by which one piece of a text governs another."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# "Schedule 2" and "Tier 2" are missing on purpose: their numbers say which thing is meant.
CLAUSE_WORD = r"(?:article|chapter|clause|paragraph|part|regulation|rule|section|§)"
STEP_WORD = r"step"
REFERRING_WORD = rf"(?:(?:sub-?)?{CLAUSE_WORD}s?|§§|art\.?|para\.?|cl\.|sec\.?|item|point)"
# After a reference, these say that the clause is in some other document.
OF_ANOTHER_DOCUMENT = r",? (?:of|in|to|under) (?!th(?:is|ese)\b)(?:the |that |\p{Lu})"
# With a reference and a document's name, a question that has no other words asks for the clause itself.
ASKS_FOR_A_CLAUSE = _words(
    "say says said state states read reads mean means cover covers require requires provide provides contain contains "
    "show tell give quote explain text wording words full exactly whole content contents document number"
)

QUESTION_MARKER = r"(?:Q|Question) ?\d{0,3}[:.)] +"
ANSWER_MARKER = r"(?:(?:A|Answer) ?\d{0,3}:|Answer\.|A\d{1,3}[.)]) +"
QUESTION_OPENINGS = _words(
    "what when where which who whom whose why how can could do does did is are am was will would should may must have"
)
YES_OR_NO = r"(?:yes|no)\W*"

NEGATION = r"\b(?:not|never|cannot|no|donts?)\b|n['’]ts?\b"
FORBIDS = (
    rf"{NEGATION}|[❌✗✘🚫⛔]|\b(?:prohibit(?:ed|ions?|s)?|forbid(?:den|s)?|banned|bans|disallowed|unacceptable|avoid"
    r"|refrain|off[- ]limits|unauthori[sz]ed|inappropriate|improper|misuse|misconduct|violations|offen[cs]es"
    r"|contraindicat\w+|mistakes|myths?|misconceptions|pitfalls|anti-?patterns|(?:bad|poor|unsafe) \w+)\b"
)
EXCEPTS = (
    r"\b(?:except|exceptions?|exempt(?:ions?)?|exclu(?:ded|sions?)|ineligible|out of scope|non-?\w+able|unallowable)\b"
)
# A heading that the verb of a paragraph completes: "Never" over "Mix bleach with acid."
UNFINISHED_PROHIBITION = r"(?:\bnot|\bnever|n['’]ts?|\bdonts?|\bavoid|\bnot to do)\W*$"
PERMITS = (
    r"^\W*(?:always|do['’]?s?|please do|(?:what|things) to do|[✅✓✔])\W*$|\binstead\b"
    r"|\b(?:allowed|permitted|acceptable|recommended|(?:good|best) practices?"
    r"|(?:you|we|staff) (?:may|can|should|must))\b"
)
BOTH_SIDES = r"\bdo['’]?s? *(?:and|&|/|or|vs\.?) *do(?:n['’]?ts?| not)|\b(\w+) (?:and|or|vs\.?) not \1"
CONDITION = r"(?:only )?(?:if|unless|when(?:ever)?(?! to\b)|in case|in the (?:event|case)|provided that|should you)\b"
# A paragraph that opens so is part of the rule before it.
QUALIFIES = (
    r"unless |except |provided(?:,| that| always)|save (?:that|where|as) |but only |so long as |as long as "
    r"|(?:The (?:only |one |sole )?|An )exceptions? |Exceptions?: +\S|This (?:\w+ )?does not apply"
    r"|These (?:\w+ )?do not apply"
)
INTRODUCES_A_LIST = r"\b(?:following|as follows|below|these|listed here)\b"

MODALS = _words("must shall should may can cannot will")
RELATIVE_WORDS = _words("that which who whom whose where")
NAMES_STEPS = (
    r"\b(?:steps?|in (?:this|the following) order|in sequence|how (?:to|do i)|instructions|walkthrough"
    r"|(?:following|this) (?:process|procedure)|(?:process|procedure)(?: is)?(?: as follows| below)?:)"
)
NAMES_A_PROCEDURE = r"\b(?:procedures?|process|workflow|phase|method)\b"
NAMES_RULES = (
    r"\b(?:rules?|polic(?:y|ies)|requirements|principles|standards|obligations|duties|responsibilities|terms"
    r"|conditions|conduct|guidelines|tips|must|shall|agrees?)\b"
)
SEQUENCE_OPENING = r"(?:first|second|third|then|next|finally|lastly|now|once|afterwards?|after (?:that|this|you))\b"
STANDING_ORDER = r"^(?:always|never|do not|don['’]t)\b|\b(?:every|at all times|daily|weekly|monthly|annually)\b"
# Beside `topics.VERBS`, those with which steps open.
ACTIONS = _words(
    """
    adjust administer arrange assess assign back boil browse calculate change clean clear close collect compare
    configure connect copy count cut delete disable disconnect dispose document drag drain draw dry empty escalate
    evacuate export fit flush gather grant hit identify import insert inspect isolate label launch lift list load locate
    lock mark measure mix monitor mount navigate pack paste place plan plug pour print pull push raise rate record
    register release repeat replace reset restart restore retrieve revoke rinse scan schedule scroll seal search secure
    shut sound specify stir stop store switch tap test transfer type unlock unplug wash wear weigh wipe
    """
)
