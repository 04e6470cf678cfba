"""Words for what a page shows without words."""

TICKED, NOT_TICKED = "ticked", "not ticked"
NOT_FILLED_IN = "[not filled in]"
UNREAD_SIGN = "[unread sign]"
YES, NO = "yes", "no"

# Letters that are raised by custom, and are neither an exponent nor the mark of a note.
RAISED_ENDINGS = frozenset("st nd rd th er re ère ème e o tm sm".split())

# What a picture's own description calls it, when it is only a tick, a cross or a box.
NAMES_OF_SIGNS = frozenset({"tick", "check", "check mark", "checkmark", "cross", "error", "checked", "unchecked"})
# A label that opens a panel, and says nothing of what is in it.
OPENS_MORE = (
    r"(?:click (?:here )?to )?(?:(?:read|show|see|view|learn) )?(?:more|less|all|details|expand|toggle|menu|answer)\W*"
)
