"""Words for what a page shows without words."""

TICKED, NOT_TICKED = "ticked", "not ticked"
NOT_FILLED_IN = "[not filled in]"
YES, NO = "yes", "no"

# Letters that are raised by custom, and are neither an exponent nor the mark of a note.
RAISED_ENDINGS = frozenset("st nd rd th er re ère ème e o tm sm".split())
