"""How English documents and their files' names say which document they are, and how far along."""

_ITSELF = r"(?:this |the )?(?:version|issue|revision|edition|policy|procedure|document)"
_TAKING_EFFECT = r"commencement|implementation|effectivity|enforcement"
# The labels of a control table, a title page or a page header, by the detail that each introduces.
LABELS = {
    "effective": (
        r"(?:(?:policy|current|revised|new|date) )?(?:effective|valid|in force|in effect|operative)"
        r"(?: (?:date|from|on|as (?:of|at|from)|since))?(?: ?/ ?(?:to|until))?"
        rf"(?: (?:of|for) {_ITSELF})?(?: \((?:date|[dmy/.-]{{6,11}})\))?"
        rf"|date {_ITSELF} (?:(?:is|becomes) effective|takes effect|comes into (?:effect|force))"
        rf"|date of (?:effect|{_TAKING_EFFECT})|(?:{_TAKING_EFFECT}|operational|go[- ]live|policy start) date"
        r"|date (?:implemented|commenced)|(?:implemented|commences|operational|active|live) from|w\.e\.f"
        r"|(?:date (?:of |it )?)?(?:(?:with|takes|taking) effect"
        r"|(?:comes?|came|coming|enters|entry) into (?:effect|force|operation))(?: (?:from|on))?"
        r"|eff\.? date|(?:applies|applicable) from"
    ),
    "version": r"(?:(?:document|policy|current) )?(?:version|ver|revision|rev|issue|edition)(?: (?:no|number|#))?",
    "status": r"(?:(?:document|policy|approval) )?status",
    "title": r"(?:(?:document|policy|procedure) )?title|(?:document|policy|procedure) name|name of (?:document|policy)",
    "other": (
        r"(?:(?:document|policy) )?(?:owner|author|sponsor|reference|ref|id|number|no|classification|type)"
        r"|(?:approved|ratified|reviewed|prepared|authorised|authorized|issued)(?: (?:by|on))?|approver"
        r"|(?:next |last )?(?:review|approval|issue|revision|expiry)(?: (?:date|due))?|date(?: \w+){0,2}"
        r"|(?:summary of |description of )?changes?|description|comments?|department|applies to|supersedes"
    ),
}
# Before a label, these show that it is about another edition, or about the end of this one.
OF_ANOTHER_EDITION = (
    r"\b(?:supersed\w+|replac\w+|previous\w*|prior|former\w*|original\w*|initial\w*|first|next|not)\b[^|;·•]*$"
)
VERSION_NUMBER = r"v?\.? ?(?<number>\d{1,3}(?:\.\d{1,3}){0,3}[a-z]?)(?![\w/-]|\.\d)"

UNAPPROVED = (
    r"(?:(?:working|final|first|second|consultation|discussion|preliminary|confidential) )?draft"
    r"(?: (?:copy|only|version))?"
    r"|not(?: yet)? approved|unapproved|(?:awaiting|pending|subject to) (?:approval|ratification)|for consultation"
)
# As a status, these too say that it is not yet approved.
UNAPPROVED_STATUS = r"proposed|proposal|in (?:progress|development|preparation)|for (?:approval|comment|discussion)"
# A status or a stamp which says that it no longer applies.
WITHDRAWN = r"superseded|withdrawn|obsolete|archived|retired|rescinded|repealed|revoked|deprecated|expired"
# What may follow the word in a mark: "Draft for comment", "Draft 3".
AFTER_UNAPPROVED = r"(?: (?:for|of|as of|dated|subject to|not|do not|pending|awaiting)\b[^.]{0,50}| v?[\d./-]+)?"

# A document of these kinds stands until it is revised, so a year in its name tells editions apart.
STANDING_KINDS = (
    r"polic(?:y|ies)|procedures?|handbook|manual|guidelines?|guidance|standards?|protocol|code of \w+|charter"
    r"|rules|regulations|terms|agreement|sop|strategy|framework"
)
# Words that a file's name gains from one edition to the next, by how far along each says it is.
STAGES = {"old": -2, "draft": -1, "copy": 0, "new": 1, "revised": 1, "updated": 1, "latest": 2}
STAGES |= {"final": 2, "approved": 3, "signed": 3}

# A line with one of these words, above a title, is the name of whoever issued the document.
ORGANISATION = (
    r"\b(?:trust|council|university|college|school|academy|hospitals?|clinic|authority|agency|board|foundation"
    r"|association|society|institute|department|ministry|company|corporation|group|bank|limited|ltd|inc|plc|llc|llp"
    r"|gmbh)\b"
)

# Headings and declared titles that say nothing of what a document is about.
NO_TITLE = (
    r"(?:(?:strictly|private (?:and|&)|company) )?confidential|official(?:.sensitive)?|restricted|internal use only"
    r"|(?:document|version|revision|change) (?:control|history|information|details|log)(?: \w+)?|table of contents"
    r"|(?:new )?(?:word )?document ?\d*|(?:powerpoint )?presentation ?\d*|microsoft \w+ - .*|.*\.(?:docx?|pdf|odt|rtf)"
)
