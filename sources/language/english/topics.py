"""English words that do not make a topic, however often they recur."""

# Headings and titles that say where a text stands, and not what it is about.
SIGNPOSTS = frozenset(
    """
    about abstract asked background basics conclusion content contents description details faq faqs frequently general
    index info information intro introduction misc miscellaneous other overview please preface purpose questions
    readme scope summary title tl;dr untitled
    """.split()
)
NUMBERED_SIGNPOST = r"(?:step|part|section|chapter|page|slide|sheet|appendix|table|figure|option|phase)\s*\w{1,3}\W*"
PERIOD_LABEL = r"(?:fy|cy|q|h) ?\d{1,4}"  # "FY22", "Q3"

# A topic needs at least one word that is not listed here.
GENERIC = SIGNPOSTS | frozenset(
    """
    access account action activity additional address advice agency amount answer application approach approval area
    article assistance attachment basis best bit body box business button call case category change channel chapter
    check city class code comment common community company condition contact copy cost country county couple course
    current data date day deadline decision definition department detail development difference direction director
    division document documentation east email employee end entity event example exception experience fact federal
    field figure file folder form format friday full function future goal government group guidance guide guideline
    help history home hour house idea image individual instruction internal issue item job key kind lead level life
    line link list location lot management manager material member menu message method minute model monday month name
    national need new news next north note notice number office official online option order organisation organization
    outcome owner page paragraph part party people period person phase place plan point policy position practice
    problem procedure process product profile program programme project public question reading reason record
    reference report request requirement resource responsibility result review right role room rule saturday schedule
    screen section service set setting setup side site situation source south space staff stage standard state
    statement status step street structure subject sunday support system tab table task team template term text thing
    thursday time tip tool topic tuesday type unit update use user value version view way web website wednesday week
    west window word work world year
    january february march april may june july august september october november december
    yes welcome english spanish french german american british
    am pm et est pst pt ct utc gmt id ok pdf url html tbd asap fyi aka na us usa uk st nw ne sw se mr mrs ms dr
    """.split()
)

# Words that describe without naming, so that no topic starts or ends with one.
DESCRIBING = frozenset(
    """
    able above actual additional appropriate available bad best better big certain clear common complete correct
    current different direct easy entire exact existing few final first following full further general given good great
    helpful high important initial large last late later latest least less little long low lower main major multiple
    necessary new next normal old ongoing original overall own particular past possible potential preferred previous
    primary prior proper quick real recent regular related relevant required right same second separate several short
    similar simple single small specific successful third top total typical upcoming upper useful usual various whole
    wide one two three four five six seven eight nine ten
    """.split()
)

# What people say to each other in transcripts and chats. The lexicon lacks most, and would take them for nouns.
INTERJECTIONS = frozenset(
    """
    ah aw btw bye cheers congrats congratulations gonna goodbye gotta haha hello hey hi hmm kinda lol nope oh okay oops
    sorry thanks um wanna whoa woah wow yay yeah yep yup
    """.split()
)

# Verbs that open an instruction or follow a subject, and so end or precede a name.
VERBS = frozenset(
    """
    add allow apply approve ask attach attend become begin book bring call cancel check choose click come complete
    confirm consider contact contain continue cover create decide describe determine discuss download edit email enable
    ensure enter expect explain fill find follow forward get give go happen help hold include inform install invite
    join keep know learn leave let log look made mail make mean meet move need note notify obtain offer open pay pick
    prepare press provide put reach read receive refer remain remember remove reply report request require return
    review run save say see seem select send sent set share show sign start stay submit take talk tell think try turn
    understand update upload use verify view visit wait want watch work write
    """.split()
)

# Subjects that any organisation writes about. As a title, one names a theme and not a particular thing.
THEMES = frozenset(
    """
    absence annual audit budget building care clinical conduct control customer design desk digital disaster emergency
    equipment expense facility finance financial fire first-aid fleet food fraud fuel guest hardware head health holiday
    hotel hygiene incident insurance internal inventory invoice legal mail medical media medicine mileage network
    overtime parental password payroll pension personnel phone privacy purchase quality refund remote research retail
    revenue risk safety salary sale sick software stock storage strategy supply tax technical technology transit
    transport travel vacation vendor visitor welfare
    """.split()
)
THEME_ENDINGS = ("s", "ing", "tion", "sion", "ment", "ity", "ance", "ence", "ship", "ness", "ure", "ed", "al", "able")
# Under one of these headings, a sentence applies to that group alone.
GROUPS = frozenset(
    """
    adolescent adult child children contractor domestic elderly infant inpatient intern international men outpatient
    student summer volunteer weekday weekend winter women
    """.split()
)
# "Password management" and "the HITECH Act" are about what "passwords" and "HITECH" are.
WRAPPERS = frozenset(
    """
    act control department division guidance guideline handling management member policy practice procedure process
    program programme requirement rule security standard team unit use
    """.split()
)
# A phrase that ends in one of these points at a thing or a crowd, and is not a subject of its own.
POINTERS = frozenset(
    "address button colleague contact employee link member number page people section staff tab".split()
)
# Nouns that any text uses to speak of its real subject: of acts, amounts, parts, times and qualities in general.
ABSTRACT = frozenset(
    """
    ability accordance act addition advance alternative analysis anything aspect assumption attempt attention
    availability basis behalf benefit bottom capability cause challenge chance characteristic choice circumstance
    collection combination commitment completion component concern confirmation conjunction connection consideration
    context control corner course creation criteria criterion degree determination discretion discussion effect effort
    element environment evaluation execution existence expectation explanation extent factor feature finding focus folk
    frequency half identification impact implementation importance inclusion indication instance intention interaction
    interest justification knowledge lack length limit limitation majority manner matter maximum mean meaning measure
    mechanism minimum moment morning nature necessity night objective obligation occurrence one operation opportunity
    others participation party percent piece portion possibility potential practice preference presence principle
    priority progress protection provision quality quarter range rate reading recommendation regard relation
    relationship representative resolution respect response rest selection sense series size solution sort start success
    suggestion thanks today tomorrow total trouble understanding usage variety yesterday
    """.split()
)
# The noun of such a phrase names nothing: "the nurse in charge" is not about a charge.
SET_PHRASES = frozenset(
    "in charge, on duty, off duty, in force, in writing, in turn, in doubt, in full, by hand, on hand, at hand, "
    "by default, by mistake, by accident, on arrival, on demand, of charge, of receipt, on receipt, upon receipt".split(
        ", "
    )
)
# How the noun for an act ends, and how its verb does.
ENDINGS_OF_ACTS = (
    (r"(?<=\w{3}[vu][ei]r)y$|(?<=qui?r)y$", ""),
    (r"age$", "e"),
    (r"(?<=\w{3})(?:up|out|off|over|down|back)$", ""),
    (r"ipt$", "ive"),
    (r"nse$", "nd"),
)
# A sentence that only sends its reader somewhere else.
POINTER_TO_MORE = (
    r"^\W*(?:please )?(?:see|refer to|check out|read more|learn more)\b|"
    r"\bfor (?:more|further|additional) (?:info|information|details)\b"
)
# "It expires", "If this applies", "You then pay", "as shown below". "This policy" is the document, which is named.
LEANS_ON_ITS_NEIGHBOURS = (
    r"^\W*(?:\w+, )?(?:it(?! is \w+ (?:to|that|for)\b)(?-i:(?<!IT))|its|they|their|he|she|that|here)\b"
    r"|^\W*(?:as such|later|in the meantime|step \d+)\b"
    r"|^\W*(?:[\w’']+,? ){0,5}(?:this|these|those|such(?! as))\b(?! (?:policy|agreement|procedure|who)\b)"
    r"|^[^,]*\b(?:to|of|beyond|after|do) that,|^\w+ (?:\w+ )?then\b|\b(?:above|below)(?:[.,:;)]|$| is\b)"
    r"|\bthe following\b[^:]*\.$"
)
SAYS_WHAT_IT_DOES = (
    r"(?:(?:is|are) (?:used (?:to|for|as)|responsible for|called|known as|designed to)"
    r"|(?:provide|offer|enable|allow|let|help|seek|serve|handle|manage|support)s?)\b"
)
GLOSSARY = r"\b(?:definitions|glossary)\b"  # in a title or a heading
BEFORE_A_SETTING = frozenset("at in inside within for across".split())  # "Research at Acme"
ENDINGS_OF_PEOPLE = ("er", "or", "ee", "ant", "ent", "ist", "ian")
