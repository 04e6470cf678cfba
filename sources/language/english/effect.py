"""How English documents say when they apply, and what they amend."""

FRONT_MATTER_KEYS = ("effectiveon", "effectivedate", "effective", "effectivefrom", "validfrom")
MADE_KEYS = ("date",)  # when a note was written, which says nothing of when another source stopped applying
DOCUMENT_TAKES_EFFECT = (
    r"\b(?:this|these)(?:\s+\w+){1,4}?\s+"
    r"(?:(?:is|are|becomes?|shall be|will be)\s+effective|(?:takes?|took)\s+effect"
    r"|(?:comes?|came|enters?)\s+into\s+(?:force|effect)|appl(?:y|ies))"
    r"(?:\s+(?:from|on|as of))?\s+"
)

AMENDING_TITLE = (
    r"(?:\w+\s+)?(?:amendments?|addendum|corrigendum|erratum|correction|variation)"
    r"(?:\s+(?:no\.?\s*)?\w{1,6})?\s+(?:to|of)\s+(?:the\s+)?(?<amended>.+)"
)
AMENDING_SUFFIX = r"(?<amended>.+?)\s*[:,(–—-]\s*(?:\w+\s+)?(?:amendment|addendum)(?:\s+(?:no\.?\s*)?\w{1,6})?\)?$"
AMENDING_SENTENCE = (
    r"\b[Tt]his\s+\w+\s+(?:amends|modifies|supersedes|replaces|updates)\s+(?:[Ss]ection\s+\S+\s+of\s+)?(?:the\s+)?"
    r"[\"“]?(?<amended>\p{Lu}[\w&-]*(?:\s+(?:(?:of|and|for)\s+)?[\p{Lu}\d][\w&-]*)*)"
)

# What stands before a date that opens or closes a sentence's own validity.
APPLIES_FROM = r"(?:^|, )(?:from|starting(?: on| from)?|beginning(?: on)?|effective(?: from| on)?|with effect from) $"
APPLIES_FROM_LAST = r" (?:from|starting(?: on| from)?|with effect from) $"
APPLIES_UNTIL = r"(?:^| )(?<!not .*)(?:until|through) $"
