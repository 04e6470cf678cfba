"""How an English document shows that it is about one contract, occasion or place, and not the whole organisation."""

from sources.language.english.lists import word_set

# A title that ends in one of these records one occasion.
RECORDS = word_set("minutes mortem postmortem report retrospective")
# With a date or a reference, so does a title that has one of these.
OCCASIONS = RECORDS | word_set(
    "agenda assessment audit call complaint incident inspection interview invoice meeting order outage quote review "
    "sprint standup status sync ticket visit week weekly monthly"
)
ONLY_NOTES = word_set("log no notes summary update")  # "Meeting notes" are of a meeting.
# A title that ends in one of these lays down rules, whatever occasions they are for.
RULE_KINDS = word_set(
    "checklist faq guidance guide guideline handbook instruction manual plan playbook policy procedure process "
    "protocol rule runbook standard template"
)
# These govern what an organisation does, and those describe a thing. A guide may do either.
OF_CONDUCT = word_set("charter code framework plan policy procedure process regulation rule sop standard")
OF_A_THING = word_set("instruction leaflet manual")
# A title that ends in one of these names one place or body.
BODIES = word_set(
    "branch campus centre center clinic college corp depot factory gmbh hospice hospital inc lab laboratory llc ltd "
    "office plant plc school shop site store studio surgery ward warehouse"
)

# What stands before the parties in a contract's opening.
BEFORE_PARTIES = r"\b(?:between|parties are|parties:)"
IS_AN_INSTRUMENT = r"\b(?:this|these)\b.{0,120}?\b(?:is|are|made|entered|dated)\b"
PARTY_LABELS = word_set(
    "buyer client consultant contractor counterparty customer employee employer landlord lessee lessor licensee "
    "licensor party provider seller supplier tenant vendor"
)
OCCASION_LABELS = word_set("date held id incident number period ref reference subject week when")
OF_THE_DOCUMENT = word_set("approval approved effective issue next review revision version")
EDITION_LABELS = word_set("date document from last no number of on reviewed")  # beside one of those: "Date of issue"
