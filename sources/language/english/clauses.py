"""English words that number a clause, and words by which one piece of a text governs another."""

from sources.language.english.lists import word_set

# "Schedule 2" and "Tier 2" are missing on purpose: their numbers say which thing is meant.
CLAUSE_WORD = r"(?:article|chapter|clause|paragraph|part|regulation|rule|section|§)"
STEP_WORD = r"step"
REFERRING_WORD = rf"(?:(?:sub-?)?{CLAUSE_WORD}s?|§§|art\.?|para\.?|cl\.|sec\.?|item|point)"
# After a reference, these say that the clause is in some other document.
OF_ANOTHER_DOCUMENT = r",? (?:of|in|to|under) (?!th(?:is|ese)\b)(?:the |that |\p{Lu})"
# With a reference and a document's name, a question that has no other words asks for the clause itself.
ASKS_FOR_A_CLAUSE = word_set(
    "say says said state states read reads mean means cover covers require requires provide provides contain contains "
    "show tell give quote explain text wording words full exactly whole content contents document number"
)

QUESTION_MARKER = r"(?:Q|Question) ?\d{0,3}[:.)] +"
ANSWER_MARKER = r"(?:(?:A|Answer) ?\d{0,3}:|Answer\.|A\d{1,3}[.)]) +"
QUESTION_OPENINGS = word_set(
    "what when where which who whom whose why how can could do does did is are am was will would should may must have"
)
YES_OR_NO = r"(?:Yes|No)[,.]"
ONLY_ANSWERS = (
    r"(?:yes|no|not|only|never|always|sometimes|usually|because|by|for|in|at|on|to|from|within|up to|about|after"
    r"|before|until|once|when|if|unless)\b"
)
JOINS_CONDITIONS = r"[;,] and$|\b(?:all|both|each) of (?:the following|these)\b"
ASKS_FOR_STEPS = r"\b(?:how (?:to|do|does|can|should|is|are)|steps?|procedure|process|what happens|do (?:if|when))\b"

NEGATION = r"\b(?:not|never|cannot|no|donts?)\b|n['’]ts?\b"
FORBIDS = (
    rf"{NEGATION}|[❌✗✘🚫⛔]|\b(?:prohibit(?:ed|ions?|s)?|forbid(?:den|s)?|banned|bans|disallowed|unacceptable|avoid"
    r"|refrain|off[- ]limits|unauthori[sz]ed|inappropriate|improper|misuse|misconduct|violations|offen[cs]es"
    r"|contraindicat\w+|mistakes|pitfalls|anti-?patterns|(?:bad|poor|unsafe) \w+)\b"
)
EXCEPTS = (
    r"\b(?:except|exceptions?|exempt(?:ions?)?|exclu(?:ded|sions?)|ineligible|out of scope|non-?\w+able|unallowable)\b"
)
# A heading that a paragraph completes: "Never" over "Mix bleach with acid."
UNFINISHED_PROHIBITION = r"(?:\bnot|\bnever|n['’]ts?|\bdonts?|\bavoid|\bnot to do|\bnot \w+ed|\bexclu(?:ded|sions))\W*$"
PERMITS = (
    r"^\W*(?:always|do['’]?s?|please do|(?:what|things) to do|[✅✓✔])\W*$|\binstead\b"
    r"|\b(?:allowed|permitted|acceptable|recommended|(?:good|best) practices?"
    r"|(?:you|we|staff) (?:may|can|should|must))\b"
)
# A label that says only which side the things under it are on.
HEADS_A_SIDE = (
    rf"{UNFINISHED_PROHIBITION}|\b(?:always|do['’]?s?|must|should|may|can(?:not)?|(?:dis)?allowed|permitted|prohibited"
    r"|forbidden|banned|(?:un)?acceptable|(?:in)?eligible|covered|included|inclusions|exceptions|(?:in|out of) scope"
    r"|(?:good|best|bad|poor) practices?|mistakes|myths?|facts?)\W*$|^\W*[✅✓✔❌✗✘🚫⛔]\W*$"
)
_BESIDE = r"(?: (?:and|&|or|vs\.?|versus) | ?/ ?)"
_GOOD = r"(?:allowed|permitted|acceptable|appropriate|authori[sz]ed|proper|good|safe)"
_BAD = r"(?:prohibited|forbidden|banned|(?:un|in|im|dis|not )" + _GOOD + r"|bad|poor)"
BOTH_SIDES = (
    r"\bdo['’]?s? *(?:and|&|/|or|vs\.?) *do(?:n['’]?ts?| not)|\b(\w+) (?:and|or|vs\.?) not \1"
    rf"|(?<!not )\b{_GOOD}{_BESIDE}{_BAD}\b|\b{_BAD}{_BESIDE}{_GOOD}\b"
)
BARE_SIDE = (
    r"\W*(?:no: )?(?:please |(?:you|staff) (?:must |should )?)?(?:do['’]?s?|do not|don['’]?ts?|never|always|avoid"
    r"|(?:must|should|may) not)(?:\W*:| ?(?:…|\.\.\.))?"
)
# These open a part of a list of prohibitions, and no new subject: "In the kitchen", "When driving".
NAMES_A_SETTING = r"(?:in|inside|outside|at|on|near|around|for|with|when|while|during|if)\b|(?:in|out)doors\b"
# What these introduce is to be done, whatever was forbidden above them.
URGES = r"(?:please |but |and )?(?:remember|make sure|be sure|ensure)\b|to \w+ [^,]*:$|follow (?:these|the)\b"
SIDE_OR_FREQUENCY = r"never|always"
CONDITION = r"(?:only )?(?:if|unless|when(?:ever)?(?! to\b)|in case|in the (?:event|case)|provided that|should you)\b"
# Beside those above, the words by which a lead-in says to whom, where or when its list applies.
LIMITS = (
    r"\b(?:only|appl(?:y|ies|icable) (?:to|in|at|on|for|from|during)|who|whose|where|until|before|after|during|while"
    r"|(?:one|any|all|either|each|both) of|former|previous|old|proposed|rejected)\b|^(?:for|in|at|on|from|under)\b|\d"
)
# A lead-in that has no other words, or only says its purpose besides, tells nothing of what its list applies to.
PLAIN_LEAD_WORDS = word_set(
    """
    following follows below these those listed here list item items thing things rule rules requirement requirements
    policy policies standard standards principle principles measure measures control controls term terms apply applies
    follow comply observe adhere adopted general set out place staff employee employees everyone personnel company
    organisation organization must shall
    """
)
OCCASION = r"when you\b"
PURPOSE = r"(?:In order t|T)o [^,]+, "
OPENS_WITH_A_CASE = r"(?:For|Where|During|While|In cases?) [^,]{3,120},"
UNTRUE = r"\b(?:myths?|misconceptions?|false (?:claims|statements))\W*$|^myths? about"
NO_LONGER_TRUE = (
    r"\bno longer (?:appl\w+|valid|in (?:force|effect|use))\b"
    r"|(?:^|\()(?:deprecated|superseded|obsolete|repealed|rescinded|revoked|withdrawn)"
    r"(?:\W*$| (?:rules?|polic(?:y|ies)|guidance|rates|provisions|clauses|procedures?)\b)"
    r"|^(?:previous|former|old|proposed) (?:rules?|polic(?:y|ies)|guidance|rates|fees|prices|limits|wording|changes)$"
    r"|^(?:rejected|declined) (?:proposals|options|ideas|motions|alternatives)$"
    r"|^(?:proposals|options|ideas|motions|alternatives) (?:considered|rejected|not (?:adopted|taken forward))\b"
)
# A statement with these says for itself whether it allows or forbids, whatever its heading says.
OWN_STANCE = (
    r"^(?:do not|don['’]t|never|avoid|no|instead,?|always) "
    r"|^(?:(?!that |who |which |if |when )[\w'’-]+ ){1,4}(?:must|shall|should|may|cannot|can)\b"
)
OWN_PROHIBITION = (
    r"^(?:do not|don['’]t|never|avoid|no|instead,?|always|(?:you|we|staff) (?:must|should|may|can(?:not)?)) "
)
ASKS_FOR_A_LIST = r"(?:what|which|who|when|where)\b"
# A paragraph that opens so is an exception to the rule before it. "Unless told otherwise, wait." is a rule itself.
QUALIFIES = (
    r"(?:unless|except|provided|save|but only|so long as|as long as)\b|(?:Unless|Except|But only) [^,]*$"
    r"|Only (?:in|if|for|with|when|on|at|during)(?: [^ ,]+){1,4}$"
    r"|Provided(?:,| that| always)|However, |(?:The (?:only |one |sole )?|An )exceptions? |Exceptions?: +\S"
    r"|(?:This|That|These) (?:\w+ )?(?:do(?:es)?(?: not|n['’]t) apply|appl(?:y|ies) only|only appl(?:y|ies))"
)
# In brackets at a rule's end, and with no number of its own: "(pro rata for part-time staff)".
VARIATION = (
    r" \((?![^()]*\b(?:only|except|unless|if|not|applies|valid)\b)(?!for\b)[^()\d]{1,40} for [^()\d]{1,60}\)(?=\.?$)"
)
# It says that some other clause gives way.
SETS_ASIDE = (
    r"\b(?:(?:do|does|shall|will)(?: not|n['’]t) apply|appl(?:y|ies) only|only appl(?:y|ies)|notwithstanding|despite"
    r"|exempt from|exception to)\b"
)
# A sentence that opens so applies only where the one before it does not.
FAILING_THAT = (
    r"failing (?:that|this|which)\b|if not(?:[,:]|$| then\b)"
    r"|(?:if|when|where|should) (?:it|they|you|this|that|there|he|she|we)"
    r"(?: (?:is|are|was|were|do|does|did|has|have|ca|can|wo|will))?(?: ?not|n['’]t)(?: be| one| any)?(?:[,:]|$)"
    r"|(?:if|when|where|should) (?:this|that|it)(?: (?:is|does))?(?: not|n['’]t)(?: be)?"
    r" (?:the case|possible|so|work|apply|happen)(?:[,:]|$)|(?:if|should) (?:this|that) fails?\b"
)
# "All other terms stay as they are" speaks of the whole document, and not of the sentence before.
THE_REST = (
    r"(?:for )?(?:(?:all|(?<=for )any) others?|(?:every|(?<=for )any)(?:one|body|thing) else)\b"
    rf"(?! (?:{CLAUSE_WORD}|term|provision|condition|right)s\b)"
)
ALL_OTHERS = (
    rf"{THE_REST}|in (?:(?:all|any|every) other\b|other (?:cases|circumstances|situations))|at all other times"
    r"|(?:if|when|where) (?:neither(?:,| appl| is| of)|none(?:,| appl| of (?:these|those|them|the above)))"
)
ALTERNATIVE = rf"\(?(?:otherwise\b|(?:or )?else(?:[,:]|$)|{FAILING_THAT}|{ALL_OTHERS})"
APART_FROM_A_CASE, APART_FROM_CASES = "Apart from the case {}:", "Apart from the cases {}:"
# A lead-in that does not say what its list is of.
GIVES_EXAMPLES = (
    r"(?:(?:some |a few |here are some |common |typical )?examples?(?: are| include)?|for (?:example|instance)|e\.g\.):"
)
NAMES_NOTHING = rf"{GIVES_EXAMPLES}|(?:(?:these|they|this|it) (?:includes?|are)|including|such as|namely):"
# It says for whom or when all that follows holds.
SETS_THE_SCOPE = (
    r"^(?:(?:this|these) (?:section|part|rules|steps|terms|rates|limits|points)|the (?:following|rest)\b[^,]{0,30}"
    r"|what follows|the \w+ below) (?:(?:only )?appl(?:y|ies)|(?:is|are) (?:only )?for)\b(?! to (?:all|every))"
)
# Beside an opening "If", the words by which a sentence holds only in some case or for some people.
NARROWS = (
    r"\b(?:only (?:if|when|where)|provided that|(?:as|so) long as|on condition that)\b"
    r"|^(?:where|in cases? where) [^,]+,|^(?:for |only )?(?:[\w-]+ ){1,3}(?:who|whose)\b"
    r"|^(?:for|in) (?:[\w-]+ ){0,2}(?:patients|people|children|infants|adults|women|men|staff|employees)\b[^,]*,"
    r"|\b(?:will|may|can|entitled|eligible)\b[^,;:]*\bif\b"
)
SETS_NO_CASE = r"(?:If so|Unless|While|For (?:example|instance|this reason|now|reference|convenience))\b"
OFFERS_HELP = r"\b(?:questions?|quer(?:y|ies)|unsure|not sure|in doubt|clarif\w+|more (?:information|details?))\b"
GRANTS = (
    r"\b(?:pays?|paid|contribut\w+|reimburs\w+|refund\w*|entitle\w+|eligible|qualif(?:y|ies)|claim(?:ed)?"
    r"|cover(?:s|ed)?|funds?|allowance|you(?: will|['’]ll)? (?:get|receive))\b"
)
TELLS_THE_READER = r"(?:^|, )(?:please|do not|don['’]t|never)\b|(?<!if )\byou(?: must| should|(?: will|.ll)? need to)\b"
KNOWN_THING = r"\b(?:the|your|this|that|these|those|such) ([\w-]+)"
# After these, a bare number is a limit or an amount, and does not count the items of a list.
BEFORE_AN_AMOUNT = (
    r"\b(?:up to|than|least|most|maximum|minimum|over|under|above|below|exceed\w*|gets?|entitled to|scores?|scoring"
    r"|(?:may|must|can|shall) (?!do|follow|meet|take|use)\w+)(?: of| is)? $|[<>≤≥] ?$"
)
INTRODUCES_A_LIST = r"\b(?:following|as follows|below|these|listed here)\b"

NOT_FINITE = word_set("be been being having")
RELATIVE_WORDS = word_set("that which who whom whose where")
NAMES_STEPS = (
    r"\b(?:steps?|in (?:this|the following) order|in sequence|how (?:to|do i)|what (?:you need )?to do"
    r"|instructions|walkthrough|(?:following|this) (?:process|procedure)"
    r"|(?:process|procedure)(?::| used to\b|\b.*\b(?:as follows|below)))"
    r"|^to \w+ [^,]*:$"
)
OFFERS_A_CHOICE = r"\b(?:(?:one|any|either) of|options|ways|examples|includ(?:e|es|ing))\b"
NAMES_A_PROCEDURE = r"\b(?:procedures?|process|workflow|phase|method)\b|^\w+ing (?:an?|the|your)\b"
NAMES_RULES = (
    r"\b(?:rules?|polic(?:y|ies)|requirements|principles|standards|obligations|duties|responsibilities|terms"
    r"|conditions|conduct|guidelines|tips|must|shall|agrees?)\b"
)
SEQUENCE_OPENING = r"(?:first|second|third|then|next|finally|lastly|now|once|afterwards?|after (?:that|this|you))\b"
STANDING_ORDER = r"^(?:always|never|do not|don['’]t)\b|\b(?:every|at all times|daily|weekly|monthly|annually)\b"
# Beside `topics.VERBS`, those with which steps open.
ACTIONS = word_set(
    """
    adjust administer arrange assess assign back boil browse calculate change clean clear close collect compare
    configure connect copy count cut delete disable disconnect dispose document drag drain draw dry empty escalate
    evacuate export fit flush gather grant hit identify import insert inspect isolate label launch lift list load locate
    lock mark measure mix monitor mount navigate pack paste place plan plug pour print pull push raise rate record
    register release repeat replace reset restart restore retrieve revoke rinse scan schedule scroll seal search secure
    shut sound specify stir stop store switch tap test transfer type unlock unplug wash wear weigh wipe
    """
)
