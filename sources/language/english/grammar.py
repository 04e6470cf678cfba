"""What a proofreader may alter without changing what a sentence says, and the small words that show when."""

from sources.language.english.lists import word_set

# The phrases of a line stand for one another. They are written without apostrophes.
ALTERNATIVES = tuple(
    tuple(tuple(phrase.split()) for phrase in line.split(","))
    for line in """
    a, an
    is, are
    was, were
    has, have
    does, do
    who, whom
    and, &
    %, percent, per cent
    cannot, can not
    its, it is
    thats, that is
    theres, there is
    their, his/her, her/his, his or her, her or his
    they, he/she, she/he, s/he, he or she, she or he
    them, him/her, her/him, him or her, her or him
    eg, for example
    ie, that is
    toward, towards
    among, amongst
    while, whilst
    """.strip().splitlines()
)
# In the order in which they are tried.
CONTRACTIONS = (
    ("can't", "cannot"),
    ("won't", "will not"),
    ("shan't", "shall not"),
    ("n't", " not"),
    ("'re", " are"),
    ("'ve", " have"),
    ("'ll", " will"),
    ("'m", " am"),
)
ARTICLES = word_set("a an the")
CHANGED_BY_AN_ARTICLE = word_set("few little number most")  # "Few" is not "a few".
SUBJECTS = word_set("it he she they we you who which that")
BEFORE_A_PARTICIPLE = word_set("is are was were be been being has have had")
BEFORE_AN_INFINITIVE = word_set("to must shall should may can cannot will")
# Each is another word when it has a hyphen: to re-sign is not to resign.
CLOSED_FOR_A_REASON = word_set(
    "recollect recount recover recreate recreation redress reform relay release remark repress resent reserve resign "
    "resolve resort restrain retire retreat return unionize"
)

# How often something is done, other than by a number.
FREQUENCIES = word_set(
    "hourly daily nightly weekly biweekly fortnightly monthly bimonthly quarterly yearly annually biannual biannually "
    "semiannual semiannually biennial biennially bi semi twice periodically regularly continuously occasionally"
)
# Those to whom organisations give duties and rights.
ROLES = word_set(
    "administrator approver auditor board ceo cfo chair cio ciso clinician committee contractor coordinator cto "
    "director doctor employee manager nurse officer owner pharmacist physician president secretary supervisor vp"
)
