"""How English letters and memos say whom they are from and to, and what they are about."""

SUBJECT_LABEL = r"subject|subj|re|regarding"
# The labels at the head of a letter or a memo, by what each introduces.
LABELS = {
    "subject": SUBJECT_LABEL,
    "writer": r"(?:memo(?:randum)? )?from",
    "addressee": r"(?:memo(?:randum)? )?to|memorandum for|attn|attention|fao",
    "date": r"dated?|sent",
    "other": r"cc|copy|copies|through|via|(?:our|your) ref(?:erence)?|tel(?:ephone)?|phone|fax|e-?mail|web(?:site)?",
}
SALUTATION = r"(?:dear (?<addressee>[\w .'’/&-]{2,60}?)|to whom it may concern)(?:[,:](?= |$)|$)"
# It opens a letter only if that is signed.
OTHER_SALUTATION = (
    r"(?:(?:hi|hello|good (?:morning|afternoon))(?: (?<addressee>[\w .'’-]{2,30}?))?"
    r"|to (?<addressee>(?:all|our) [\w ]{2,30})|colleagues|team|all)[,:]?"
)
MEMO = r"(?:(?:internal|inter-?office|staff) )?memo(?:randum)?"
POSTSCRIPT = r"P\.? ?(?:P\.? ?)?S\b"
# An addressee with no other words is whoever reads it.
ANYONE = (
    r"(?:\b(?:all|our|there|and|or|staff|colleagues?|employees?|everyone|team|friends?|members?|sirs?|madam|reader)\b"
    r"|\W)+"
)
FIRST_PERSON = r"(?<!\b(?:Part|Phase|Schedule|Annex|Type|Class) )\bI\b(?![./])|\b(?:me|[Mm]y|mine|myself)\b"
SECOND_PERSON = r"\b[Yy]ou(?:rs?|rself)?\b"
POSTCODE = r"\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b[A-Z]\d[A-Z] \d[A-Z]\d\b|\b[A-Z]{2} \d{5}\b"
ADDRESS = (
    rf"{POSTCODE}|, [A-Z]{{2,3}} \d{{4}}$|^\d{{5}} \p{{Lu}}"
    r"|\b(?:Street|St|Road|Rd|Avenue|Ave|Lane|Way|Drive|Square|Place|Close|Boulevard|Suite|Floor|Box)\b"
    r"|\S@\w|\bwww\.|\d{3}[ -]\d{3,4}\b"
)
FROM, TO, FROM_AND_TO = "From {writer}:", "To {addressee}:", "From {writer}, to {addressee}:"
