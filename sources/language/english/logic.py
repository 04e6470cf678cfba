"""English words that change what a sentence asserts."""

from sources.language.english.lists import word_set

# "t" is what remains of "n't".
NEGATIONS = word_set("not no never cannot t neither nor none nobody without")
OBLIGATIONS = {
    **dict.fromkeys(("must", "shall", "required", "mandatory", "obliged"), "must"),
    **dict.fromkeys(("should", "shouldn", "recommended", "encouraged"), "should"),
    **dict.fromkeys(("may", "can", "cannot", "allowed", "permitted", "optional"), "may"),
}
PROHIBITIONS = word_set("prohibited forbidden banned")
CONDITIONS = word_set("if unless except excluding provided only until")
EXCEPTING = word_set("except excluding")
ADDING = word_set("or including")  # What follows widens a ban, and never narrows it.
UNIVERSALS = word_set("all any every each")
NEGATING_PREFIXES = ("un", "non", "dis")
# Small words that turn a value into a bound, or set one event against another.
BOUNDS = {
    **dict.fromkeys(("over", "above", "more", "least", "exceeding", "greater", ">", "≥"), "above"),
    **dict.fromkeys(("under", "below", "less", "fewer", "within", "most", "<", "≤"), "below"),
    "before": "before",
    "after": "after",
}
REPORTING = word_set("said says stated claimed claims argued argues told wrote alleged believes believed")
PAST_TENSE = word_set("was were had did")
SIGNS = "<>≤≥=+"

# What happens to a thing only once, so that two dates for it conflict. Two inspections are just two events.
ONCE_ONLY = word_set(
    "born died founded established opened built launched released closed incorporated formed created published "
    "signed adopted enacted premiered debuted dissolved completed began started ended retired"
)
# After these, a name is the one value of its attribute: "is based in Leeds".
SINGLE_VALUED = word_set("located based headquartered born died situated founded called named chaired led headed owned")
# After a name, these give it a role that only one can hold: "Finance is responsible for ...".
SOLE_ROLES = (("is", "the"), ("responsible", "for"), ("accountable", "for"), ("in", "charge"))
# Before a value near the start of a sentence, these make it the scope: "revenue in 2022".
SCOPE_PREPOSITIONS = word_set("in for on at of during from aged over under above below with")
OPPOSITES = tuple(
    frozenset(pair.split("/"))
    for pair in """
    positive/negative increase/decrease increased/decreased rose/fell higher/lower highest/lowest open/closed
    approved/rejected accepted/rejected valid/invalid legal/illegal paid/unpaid eligible/ineligible public/private
    enabled/disabled included/excluded includes/excludes permanent/temporary refundable/nonrefundable safe/unsafe
    won/lost success/failure true/false active/inactive free/chargeable
    """.split()
)
IRREGULAR_PAST = word_set(
    "became began bought built came chose fell found gave got held kept "
    "led left lost made met paid ran rose saw sent sold spent took went won"
)
# Patterns, and what turns a rule that has one into a rule that it does not bear out. The first that fits is used.
REVERSALS = (
    (r"\b(must|shall|may|should|will|is|are) (?:not|never) (?!only\b)", r"\1 "),
    (r"\b(?:must|shall) (?!not\b|never\b)", "need not "),
    (r"\b(is|are) (?=(?:required|allowed|permitted|prohibited)\b)", r"\1 not "),
)
