"""Ways to ask for all that is known of a subject. Each must match a whole question, less its last sign."""

_WHO = r"(?:we|you|(?:the|our) (?:wiki|polic(?:y|ies)|documents?|sources|handbook|guidelines|rules))"
_RULES = r"(?:polic(?:y|ies)|rules|requirements|guidelines|guidance|position|approach|stance)"
_ON = r"(?:about|on|regarding|concerning|around|for|to)"
_ASKING = (
    rf"what (?:do|does) {_WHO} (?:say|know|have|require) {_ON}",
    rf"what(?: is| are|['’]s) (?:our|the) {_RULES} {_ON}",
    rf"what (?:do|should) (?:i|we) (?:need to )?know {_ON}",
    rf"what is (?:known|said) {_ON}",
    r"how do we (?:handle|manage|deal with|approach)",
    r"(?:tell me|brief me)(?: all| everything| more)? (?:about|on)",
    rf"(?:give me )?(?:an? )?(?:overview|summary) (?:of|on)(?: (?:our|the) {_RULES} {_ON})?",
    rf"(?:summari[sz]e|explain|describe)(?: (?:our|the) {_RULES} {_ON}| what {_WHO} says? {_ON})?",
)
_PLEASE = r"(?:(?:can|could) you )?(?:please )?"

BROAD_QUESTIONS = (
    rf"{_PLEASE}(?:{'|'.join(_ASKING)}) (?:our |the )?(?P<subject>.+)",
    r"(?:what(?: is| are|['’]s)|summari[sz]e) (?:our|the) (?P<subject>.+ polic(?:y|ies))",
    rf"(?:what(?: is| are|['’]s)|summari[sz]e) (?:our|the) (?P<subject>.+) {_RULES}",
    r"what does (?:our |the )?(?P<subject>.+) (?:say|cover)",
    r"(?P<subject>.+)",
)
