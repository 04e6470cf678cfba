"""How mail programs and people introduce an earlier message. Programs write these in their user's language."""

REPLY_PREFIX = r"(?:re|aw|sv|antw|r|odp|ref)\s?(?:\[\d+\])?:"
FORWARD_PREFIX = r"(?:fwd?|wg|tr|rv|enc|i|vs|vb|doorst)\s?:"

ORIGINAL_MESSAGE = (
    r"original (?:message|e-?mail|appointment)|reply message|ursprüngliche nachricht|original-?nachricht"
    r"|message d['’]origine|mensaje original|mensagem original|messaggio originale|oorspronkelijk bericht"
)
FORWARDED_MESSAGE = (
    r"(?:begin )?forwarded (?:message|by .{1,100})|(?:anfang der )?weitergeleiteten? nachricht"
    r"|(?:début du )?message (?:transféré|réexpédié)|mensaje reenviado|messaggio inoltrato|doorgestuurd bericht"
)
WROTE = (
    r"(?:on|at|in a message dated|am|le|el|op|il|em|den)\b.{5,250}"
    r"\b(?:wrote|writes|schrieb|a écrit|escribió|schreef|ha scritto|escreveu|skrev)\b.{0,120}:"
)
ADDRESS_WROTE = r".{1,120}@.{1,120} (?:wrote|writes)(?: on .{1,60})?:"

FROM = frozenset("from von de van da från fra od".split())
SUBJECT = frozenset("subject betreff objet asunto onderwerp oggetto assunto ämne emne temat".split())
OTHER_HEADERS = frozenset(
    "sent date to cc bcc reply-to importance attachments gesendet datum an envoyé à enviado fecha para verzonden aan "
    "inviato data a enviada skickat till sendt til".split()
) | {"enviado el", "enviada em"}

# What someone writes above a message that they pass on only to say that it no longer holds.
DISOWNS = (
    r"\b(?:below|this|that|these|those|it)\b[^.?!]{0,40}\b(?:is|are|was|were|['’]s) (?:now |all )?"
    r"(?:out[ -]of[ -]date|outdated|wrong|incorrect|superseded|obsolete|a mistake|no longer \w+)"
    r"|\b(?:ignore|disregard) (?:the|this|that|my)\b|^correction\b"
)
ANSWERS_INLINE = (
    r"\b(?:answers?|comments?|responses?|replies|notes|corrections?)\b[^.?!]{0,30}"
    r"\b(?:in-?line|in (?:red|blue|green|bold))"
    r"|\b(?:my|our) (?:answers|comments|responses|replies) (?:are )?below|\bsee in-?line"
)
