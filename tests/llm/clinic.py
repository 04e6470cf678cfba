"""A small document, and what a competent model makes of it."""

BEDS = "The ward has 42 beds and opens at 9am."
SPLIT = ["The ward has 42 beds.", "The ward opens at 9am."]
PARKING = "Parking is free unless the barrier is down."
GUIDE = f"# Visitor guide\n\n{BEDS}\n\n{PARKING}\n"


def teach(model):
    for beds in (42, 48):
        model.claims[BEDS.replace("42", str(beds))] = [SPLIT[0].replace("42", str(beds)), SPLIT[1]]


def texts(team, **filters):
    return sorted(claim["text"] for claim in team.claims(**filters))


def report(team, source):
    revision = team.get(f"sources/{source['id']}/")["revision"]
    return team.get(f"revisions/{revision}/coverage/")["model"]
