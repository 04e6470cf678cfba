"""A small document, and what a model has made of it."""

from wiki.clocks import Moment, in_force

BEDS = "The ward has 42 beds and opens at 9am."
PARKING = "Parking is free unless the barrier is down."
GUIDE = f"# Visitor guide\n\n{BEDS}\n\n{PARKING}\n"
READ = [PARKING, BEDS]


def annotated(team):
    """The texts of the claims in force that a model has read."""
    with team.scope():
        rows = in_force(Moment.at()).filter(wording__layout__has_key="annotation")
        return sorted(rows.values_list("wording__text", flat=True))


def texts(team, **filters):
    return sorted(claim["text"] for claim in team.claims(**filters))


def report(team, source):
    revision = team.get(f"sources/{source['id']}/")["revision"]
    return team.get(f"revisions/{revision}/coverage/")["model"]
