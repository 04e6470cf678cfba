from dataclasses import replace

from curation.models import Candidate
from curation.rebuild import due, tasks
from sources.models import Revision
from wiki.models import Event

LEAVE = "# Leave\n\nStaff have 25 days of leave.\n\nThe canteen serves soup on Fridays.\n\nDogs may enter the office.\n"


def respelling(old, new):
    def change(document):
        blocks = (replace(block, text=block.text.replace(old, new)) for block in document.blocks)
        return replace(document, blocks=tuple(blocks))

    return change


def rebuild(team):
    with team.scope():
        tasks.queue_what_is_due()
    team.work()


def still_due(team):
    with team.scope():
        return due.in_words()


def anchors(team, **clocks):
    return {claim["text"]: claim["anchor"] for claim in team.claims(**clocks)}


def traces(team):
    with team.scope():
        return [model.objects.count() for model in (Revision, Candidate, Event)]
