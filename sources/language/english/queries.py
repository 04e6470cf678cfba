"""English words by which a question shows what it wants computed."""

from sources.language.english.lists import word_set

# A question without one of these is not worth a try at a query.
COMPUTABLE = (
    r"\b(?:how (?:many|much|long)|total|sum|average|mean|median|most|least|fewest|\w{3,}est|first|last|list|share"
    r"|percent\w*|proportion|count|number of|between|before|after|more|fewer|less|over|under|each|per|all)\b"
)
# What a query's operation stands for, so that no field needs to name it.
OPERATING = word_set(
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
