"""Steps that mix retitled editions with what editors do to pages."""

from curation.models import Candidate
from tests.curation.histories import steps
from tests.curation.histories.documents import LATER_TITLES


def retitle(history, random):
    steps.upload(history, random, title=random.choice(LATER_TITLES))
    history.team.work()
    if random.random() < 0.7:
        history.request("post", "candidates/decide/", verdict="approve")


def take_a_merge_apart(history, random):
    """However long ago it was made, this is never refused."""
    history.team.work()
    with history.team.scope():
        merges = Candidate.objects.filter(kind="merge", status="approved", undone_by=None).order_by("id")
        standing = [merge.pk for merge in merges if "into" in merge.payload[0]]
    for merge in steps.some(random, standing):
        undo = history.request("post", f"candidates/{merge}/undo/")
        assert undo["status"] == "approved" or history.request("post", f"candidates/{undo['id']}/approve/")


STEPS = [
    *(retitle, retitle, retitle, retitle, steps.merge_pages, steps.merge_pages, take_a_merge_apart),
    *(steps.rename_page, steps.split_page, steps.move_claim),
]


def change_pages(history, random):
    step = random.choice(STEPS)
    print(step.__name__)
    step(history, random)
