"""How an English document shows that it is about one contract, occasion or place, and not the whole organisation."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# A title that ends in one of these records one occasion.
RECORDS = _words("minutes mortem postmortem report retrospective")
# With a date or a reference, so does a title that has one of these.
OCCASIONS = RECORDS | _words(
    "agenda assessment audit call complaint incident inspection interview invoice meeting order outage quote review "
    "sprint standup status sync ticket visit week weekly monthly"
)
ONLY_NOTES = _words("log no notes summary update")  # "Meeting notes" are of a meeting.
# A title that ends in one of these lays down rules, whatever occasions they are for.
RULE_KINDS = _words(
    "checklist faq guidance guide guideline handbook instruction manual plan playbook policy procedure process "
    "protocol rule runbook standard template"
)
# These govern what an organisation does, and those describe a thing. A guide may do either.
OF_CONDUCT = _words("charter code framework plan policy procedure process regulation rule sop standard")
OF_A_THING = _words("instruction leaflet manual sheet")
# A title that ends in one of these names one place or body.
BODIES = _words(
    "branch campus centre center clinic college corp depot factory gmbh hospice hospital inc lab laboratory llc ltd "
    "office plant plc school shop site store studio surgery ward warehouse"
)

# What stands before the parties in a contract's opening.
BEFORE_PARTIES = r"\b(?:between|parties are|parties:)"
IS_AN_INSTRUMENT = r"\b(?:this|these)\b.{0,120}?\b(?:is|are|made|entered|dated)\b"
PARTY_LABELS = _words(
    "buyer client consultant contractor counterparty customer employee employer landlord lessee lessor licensee "
    "licensor party provider seller supplier tenant vendor"
)
OCCASION_LABELS = _words("date held id incident number period ref reference subject week when")
OF_THE_DOCUMENT = _words("approval approved effective issue next review revision version")
EDITION_LABELS = _words("date document from last no number of on reviewed")  # beside one of those: "Date of issue"
