"""How mail programs and people introduce an earlier message. Programs write these in their user's language."""

REPLY_PREFIX = r"(?:re|aw|sv|antw|r|odp|ref|回复|答复|回覆)\s?(?:\[\d+\])?[:：]"
FORWARD_PREFIX = r"(?:fwd?|wg|tr|rv|enc|i|vs|vb|doorst|转发|轉寄)\s?[:：]"

ORIGINAL_MESSAGE = (
    r"original (?:message|e-?mail|appointment)|reply message|ursprüngliche nachricht|original-?nachricht"
    r"|message d['’]origine|mensaje original|mensagem original|messaggio originale|oorspronkelijk bericht"
    r"|原始邮件|原始郵件|元のメッセージ"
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

FROM = frozenset("from von de van da från fra od 发件人 寄件者 差出人".split())
SUBJECT = frozenset("subject betreff objet asunto onderwerp oggetto assunto ämne emne temat 主题 主旨 件名".split())
OTHER_HEADERS = frozenset(
    "sent date to cc bcc reply-to importance attachments gesendet datum an envoyé à enviado fecha para verzonden aan "
    "inviato data a enviada skickat till sendt til "
    "发送时间 收件人 抄送 寄件日期 收件者 副本 送信日時 宛先".split()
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

# What servers and phones add to a message, in words that speak of the message itself.
_MESSAGE = r"(?:e-?mail|message|communication|transmission|correspondence)"
_THIS = rf"\b(?:this|the information (?:contained )?in this) (?:electronic |mail )*{_MESSAGE}\b"
NOTICE = (
    rf"{_THIS}[^.]{{0,200}}\b(?:privileged|intended (?:solely|only|exclusively)|(?:solely|only) for the (?:use|named)"
    r"|intended (?:for the (?:sole |exclusive )?(?:use|named|addressee)|recipient)|may (?:contain|be) confidential"
    r"|(?:is|are) (?:strictly |private and )?confidential(?:\.|$| to the| and (?:may|is|are|for|intended))"
    r"|(?:in error|by mistake), (?:please|you|notify|kindly)|(?:scanned|checked|swept) (?:for|by)\b"
    r"|originated (?:from )?outside|(?:came|was sent) from (?:outside|an external))"
    r"|\bif you are not the (?:intended|named) (?:recipient|addressee)"
    rf"|\b(?:views|opinions)\b[^.]{{0,60}}{_THIS}[^.]{{0,60}}\b(?:author|sender)"
    rf"|\bbefore printing {_THIS}|\bneed to print {_THIS}|\byou (?:are receiving|received) {_THIS} because"
    r"|^(?:sent from my [\w ]{2,25}|get outlook for \w+)\.?$"
    r"|\bdiese e-?mail\b[^.]{0,80}\bvertraulich|\bce (?:message|courriel)\b[^.]{0,120}\bconfidentiel"
    r"|\beste (?:mensaje|correo)\b[^.]{0,120}\bconfidencial"
)
SMALL_PRINT = (
    rf"{_THIS}|\b(?:intended recipient|addressee|(?:notify|inform|contact|tell) (?:the sender|us)|in error|by mistake"
    r"|unauthori[sz]ed (?:use|review|access|disclosure|copying)|disseminat\w+|strictly (?:prohibited|forbidden)"
    r"|(?:delete|destroy) (?:it|all copies|the (?:original|message|e-?mail))|virus(?:es)?|malware|unsubscribe"
    r"|(?:no|any|accept) (?:liability|responsibility)|do not necessarily"
    r"|(?:click|open) (?:on )?(?:any )?(?:links|attachments)"
    r"|registered (?:in|office|number)|(?:may be|are) monitored|disclose|error[- ]free|your co-?operation"
    r"|irrtümlich|unbefugte|par erreur|destinataires?|por error)\b"
)
NOTICE_TITLE = r"\W*(?:(?:legal|e-?mail|important|confidentiality) )*(?:disclaimer|notice|note|statement|warning)\W*"
