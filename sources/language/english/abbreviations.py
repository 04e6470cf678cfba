"""Words whose full stop may not end a sentence, in lower case and without that stop.

The common German ones are here too, because a document's language is not known when it is split.
"""

# Something always follows these.
LEADING = frozenset(
    """
    mr mrs ms mx messrs mme mlle dr drs prof rev revd fr hon pres gov sen lt col gen maj capt cpl sgt pvt adm
    cmdr brig insp supt mt ste e.g eg i.e ie cf viz vs v approx incl excl esp attn a.k.a
    z.b d.h u.a bzw ca vgl ggf bzgl sog evtl inkl zzgl hr
    """.split()
)

OF_FIRMS = frozenset("inc ltd co corp bros plc llc pty".split())

# These can also be the last word of a sentence.
TRAILING = OF_FIRMS | frozenset(
    """
    etc jr sr esq st ave blvd rd ft dept univ assn assoc asst govt est misc al
    ph.d ed eds tel ext vol vols fig figs pp ch para nr abs mio mrd usw chr jh lit op cit ibid pron trans sq
    jan feb apr jun jul aug sep sept oct nov dec mon tue tues thu thur thurs fri calif fla subsp spp var
    translit
    """.split()
)

# Ordinary words, unless a number or a label follows: "No. 5", "Art. IV".
BEFORE_NUMBER = frozenset(
    "no nos art arts sec secs sect ref cl app appx ex eq pt reg rep stat supp fed pub cir mar min max rs".split()
)

# Capitalised only at the start of a sentence, so they show that a doubtful stop was a real one.
SENTENCE_OPENERS = frozenset(
    """
    The This That These Those There They Their He She It Its His Her We Our You Your An In On At As If For
    From By With When While Where What Which Who How Why However But And Although Though After Before During
    Since Because Despite Each Every All Any Some Many Most Both Such Other Also Then Thus Therefore Please
    Do Under Unless Until According Following
    Der Das Ein Eine Er Sie Es Wir Im Diese Dieser Dieses Nach
    """.split()
)

# German writes an ordinal as a number and a stop: "am 3. Mai", "das 19. Jahrhundert".
BEFORE_ORDINAL = frozenset(
    "am im vom zum zur beim der die das dem den des ein eine einem einen ihr ihre ihrem ihren sein seine seinem "
    "seinen seit bis ab und frühen späten".split()
)
AFTER_ORDINAL = frozenset(
    "Januar Februar März April Mai Juni Juli August September Oktober November Dezember Jahrhundert "
    "Jahrhunderts Jh".split()
)

# The number after one of these, at the start of a sentence, is a label: "Step 2. Wash your hands."
LABELS = frozenset("step section article clause part chapter figure table rule item appendix schedule".split())

# Names that end in "!" and are often followed by a capital: "Yahoo! Mail".
EXCLAIMED_NAMES = frozenset("yahoo jeopardy joomla wham e".split())
