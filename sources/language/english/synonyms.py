"""Words that rules use for one another. Embeddings cannot stand in: to them, "approve" is as near to "pay"."""


def _groups(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(line.split()) for line in text.strip().splitlines())


# What a rule has someone do by some time, or so often. Two rules with different actions set different things.
ACTIONS = _groups(
    """
    notify tell told inform alert notification notice
    keep kept retain retention store preserve archive
    renew change expire expiry expiration rotate replace regenerate
    review check inspect inspection audit assess assessment analysis
    test rehearse practise practice drill
    submit send sent lodge
    pay paid payment
    approve approval authorise authorize
    delete destroy erase purge dispose wipe
    acknowledge confirm
    respond response reply answer
    resolve decide
    """
)
THINGS = _groups(
    """
    customer client
    supplier vendor
    visitor guest
    manager supervisor
    training course
    patch fix
    holiday vacation
    buy bought purchase
    """
)
# Whom a rule addresses when it is for everyone.
EVERYONE = frozenset("staff employee workforce worker personnel people person member user everyone colleague".split())
# Verbs that say nothing by themselves.
IDLE = frozenset("get receive give given take taken make made go goes need happen occur perform conduct place".split())
