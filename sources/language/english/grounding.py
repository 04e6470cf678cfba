"""English words by what a model may do with them when it restates a sentence."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Stands for something that was named before, so that a name may take its place.
POINTING = _words("it its they their them he his him she her this these those")
# May be added or left out. Every other word must stay, and in its order.
GRAMMATICAL = POINTING | _words(
    "a an the that there is are am be been being has have do does don doesn isn aren hasn haven s re ve of in at on "
    "for and also but which who following"
)
# Spellings of one meaning.
SPELLED_OUT = {
    **dict.fromkeys(("t", "no"), ("not",)),
    **dict.fromkeys(("shall", "mustn"), ("must",)),
    **dict.fromkeys(("were", "wasn", "weren"), ("was",)),
    "cannot": ("can", "not"),
    "shouldn": ("should",),
    "didn": ("did",),
}
# Opens a clause that says when the rest holds.
CONDITION = (
    r"\b(?:only )?(?:if|unless|except|excluding|provided|providing|until|when|whenever|where|once|although|though"
    r"|subject to|other than|apart from|as long as|so long as)\b"
)
# With one of these, no part of a text can be relied on without the rest.
BINDING = _words(
    "but however otherwise instead or either only else yet while whereas because so then therefore respectively "
    "both between each total together combined exception exceptions exempt"
)
# Opens a clause inside another.
EMBEDDING = _words("to that which who whom whose how what")
# Shows that a text is English, and so that the lists above can be trusted to find what binds it.
TELLTALES = _words("the and is are has have must should with")
# A verdict of the model's own, which no claim can bear out.
VERDICT = r"(?:yes|no)[,.:;!]\s*"
# A question without one of these is not worth a try at a query.
COMPUTABLE = (
    r"\b(?:how (?:many|much|long)|total|sum|average|mean|median|most|least|fewest|\w{3,}est|first|last|list|share"
    r"|percent\w*|proportion|count|number of|between|before|after|more|fewer|less|over|under|each|per|all)\b"
)
# What a query's operation stands for, so that no field needs to name it.
OPERATING = _words(
    "total sum altogether overall combined average mean median least fewest first last list share percent percentage "
    "proportion count number less long name show give tell different distinct row entry record top maximum minimum "
    "highest lowest largest smallest biggest greatest earliest latest newest oldest order day week month quarter year "
    "passed elapsed happen happened came come amount add"
)
# Words of a question, and the operations or ranks of which its query must then have one.
OPERATION_CUES = {
    r"\b(?:average|mean)\b": "mean",
    r"\bmedian\b": "median",
    r"\b(?:total|sum|altogether)\b": "sum count count_distinct count_mentions",
    r"\bhow many\b": "count count_distinct count_mentions sum mean median interval",
    r"\b(?:share|percent\w*|proportion)\b": "share",
    r"\b(?:highest|largest|biggest|greatest|maximum|latest|newest|(?<!at )most)\b": "maximum highest last current",
    r"\b(?:lowest|smallest|fewest|minimum|earliest|(?<!at )least)\b": "minimum lowest first",
}
# Patterns, and what turns a rule that has one into a rule that it does not bear out. The first that fits is used.
REVERSALS = (
    (r"\b(must|shall|may|should|will|is|are) (?:not|never) (?!only\b)", r"\1 "),
    (r"\b(?:must|shall) (?!not\b|never\b)", "need not "),
    (r"\b(is|are) (?=(?:required|allowed|permitted|prohibited)\b)", r"\1 not "),
)
