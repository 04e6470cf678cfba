"""English function words, and the cues that show how a sentence depends on its neighbours."""

from sources.language.english.lists import word_set

DETERMINERS = word_set("a an the your their our his her its my each every any")
AUXILIARIES = word_set(
    "am is are was were be been being has have had having do does did will would shall should can could may might "
    "must cannot"
)
PREPOSITIONS = word_set(
    "about above across after against along among around as at before behind below beside between beyond by despite "
    "during except for from in inside into like near of off on onto out outside over per since than through "
    "throughout till to toward towards under unless until up upon via with within without"
)
PRONOUNS = word_set(
    "i me we us you he him she it they them this that these those who whom whose which what mine yours ours theirs "
    "myself yourself himself herself itself ourselves themselves someone anyone everyone something anything everything"
)
FIRST_PERSON = word_set("i my we our")
CONNECTIVES = word_set(
    "and or but nor so yet if then else when where why how while whether because although though also however "
    "there here not no only just very too all both some such other another more most much many few either neither "
    "once again even ever still already always never often usually please etc"
)
CLITICS = word_set("s t d ll re ve m don doesn didn isn aren wasn weren won hasn haven shouldn wouldn couldn")
STOP_WORDS = DETERMINERS | AUXILIARIES | PREPOSITIONS | PRONOUNS | CONNECTIVES | CLITICS

# Small words inside a name: "Department of Labor", "Ludwig van Beethoven".
NAME_JOINERS = word_set("of de du del della da di van von der la le &")
COMPANY_FORMS = {"limited": "ltd", "incorporated": "inc", "corporation": "corp"}

SUBJECT_PRONOUNS = word_set("it he she they")
POSSESSIVE_PRONOUNS = word_set("its his her their")
DEMONSTRATIVES = word_set("this that these those such")
# A sentence that opens with one of these qualifies the one before it, and misleads without it.
# A sentence that opens so gives the rule for the days before a date that the last one named.
UNTIL_THEN = ("until then", "till then", "before then", "until that date", "before that date")
CONTINUATIONS = (
    *UNTIL_THEN,
    "however",
    "otherwise",
    "instead",
    "but",
    "or",
    "if so",
    "if not",
    "if that",
    "if it does",
    "if it doesn't",
    "if it doesn’t",
    "before doing so",
    "after doing so",
    "in that case",
    "in this case",
    "in these cases",
    "in those cases",
    "in other words",
    "the only exception",
    "the exception",
    "the latter",
    "the former",
    "doing so",
    "to do so",
    "to do this",
    "to do that",
    "yes",
    "i.e.",
)
EXAMPLE_OPENINGS = (
    "for example",
    "for instance",
    "e.g.",
    "example",
    "as an example",
    "suppose",
    "imagine",
    "let's say",
)
# "It is important to...": a pronoun that stands for nothing.
EMPTY_IT = (
    r"it(?:['’]s|\s+(?:is|was|can|may|might|will|would|should|takes|helps))\b[^.,;]{0,40}?\b(?:to|that|if|when)\b"
    r"|it (?:makes|matters|looks|feels)\b[^.,;]{0,40}?\b(?:if|when)\b"
)

# Words that name a kind of document. "This policy" means the source it stands in.
DOCUMENT_KINDS = word_set(
    "addendum amendment appendix checklist document faq guidance guide guideline guidelines handbook instructions "
    "leaflet manual memo minutes note notes notice page plan policies policy procedure procedures protocol report "
    "standard standards statement summary bulletin newsletter pack playbook runbook sheet toolkit wiki"
)
# Kinds whose terms bind their own parties only, so that two of them never speak of the same thing.
INSTRUMENT_KINDS = word_set("agreement contract deed lease licence license terms")
# What a number after it labels, and does not measure: "Section 7".
REFERENCE_WORDS = word_set("annex appendix article chapter clause figure item page paragraph part section step table")

SALUTATION = r"(?:dear [\w .,/]{2,40}|to whom it may concern):"  # Its colon leads into nothing.
GREETING = (
    r"(?:hi|hello|hey|dear|welcome|thanks|thank you|cheers|regards|best regards|kind regards|sincerely|good luck"
    r"|congratulations|congrats|enjoy|bye|goodbye|to whom it may concern)\b"
)
SIGN_OFF = (
    r"(?:(?:with )?(?:(?:best|kind(?:est)?|warm(?:est)?|many) )?(?:regards|wishes|thanks)|thank you|cheers"
    r"|(?:all the )?best(?=,)|yours(?: sincerely| faithfully| truly)?|(?:sincerely|respectfully|faithfully)(?: yours)?)"
)
NAVIGATION = r"(?:[<«←]+\s*)?(?:next|previous|prev|back|return|jump|skip|go back|top|continue|home)\b"
CONTENTS_HEADINGS = frozenset({"contents", "table of contents", "on this page", "in this section", "in this guide"})
CONTENTS_OF_SOMETHING = r"(?:^|\W)table of contents$|^table of contents\s*[:(–—-]"
# "Note: ..." is a remark, not something that a person called Note said.
# A heading of only "#" has no words.
ROW_NUMBER_HEADINGS = word_set("no nr num number n row line item index seq serial id") | {"", "s n", "s no", "sr no"}
REMARK_LABELS = word_set(
    "note notes tip tips warning caution important reminder example examples nb ps q a hint update"
)
