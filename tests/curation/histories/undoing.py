"""Undoing the latest decision restores the state before it."""

from random import Random

from curation.models import Candidate
from tests.curation.histories import steps
from tests.curation.histories.documents import DAYS_BETWEEN
from tests.curation.histories.history import read_pages, texts_of

VERDICTS = [steps.approve, steps.approve, steps.reject, steps.approve_in_other_words]
PROPOSALS = [
    *(steps.add_claim, steps.correct_claim, steps.correct_claim, steps.remove_claim, steps.move_claim),
    *(steps.settle_dispute, steps.rename_page, steps.merge_pages, steps.split_page, steps.restore_page),
    *(steps.retract, steps.redate, steps.set_authority, steps.set_amendment),
]


class Hesitant(Random):
    """With these choices, `steps.propose` leaves whatever the policy holds in the queue."""

    def random(self):
        return 1

    def getrandbits(self, count):  # Other choices use `random` unless this is defined too.
        return super().getrandbits(count)


def decide_and_undo(history, random):
    """Makes one proposal, and gives one verdict. Each that takes effect is undone at once."""
    for step, choices in ((random.choice(PROPOSALS), Hesitant(random.random())), (random.choice(VERDICTS), random)):
        print(step.__name__)
        history.settle()
        before, earlier = state_of(history.team), _decided(history.team)
        step(history, choices)
        if made := [pk for pk in _decided(history.team) if pk not in earlier]:
            history.rejected.clear()
            history.settle()
            undo = history.request("post", f"candidates/{made[0]}/undo/")
            assert undo, "the latest decision can always be undone"
            if undo["status"] == "pending":
                assert history.request("post", f"candidates/{undo['id']}/approve/")
            history.settle()
            after = state_of(history.team)
            if _made_a_topic(history.team, since=made[0]):  # That is a decision of its own, which adds links.
                del after["pages"]
            for name in after:
                assert after[name] == before[name], name


def state_of(team):
    """What readers are told on several days, how the sources stand, and what waits."""
    days = [{}, *({"valid_on": day} for day in DAYS_BETWEEN)]
    return {
        "claims": [sorted(map(_claim, team.claims(**day))) for day in days],
        "pages": texts_of(read_pages(team)),
        "sources": [_source(each) for each in team.all("sources/") if each["name"] in steps.TITLES],
        "queue": sorted(item for candidate in team.pending() for item in _items(team, candidate)),
    }


def _claim(claim):
    citations = sorted((each["source"], each["quote"]) for each in claim["citations"])
    return claim["text"], claim["anchor"], claim["page"], claim["flags"], citations


def _source(source):
    revisions = [(each["status"], each["effective_on"]) for each in source["revisions"]]
    return source["name"], source["authority"], source["amends"], revisions


def _items(team, candidate):
    for item in team.get(f"candidates/{candidate['id']}/")["items"]:
        old, new = ((item[side] or {}).get("quote", "") for side in ("old", "new"))
        yield candidate["changeset"], candidate["kind"], item["action"], old, new, item["title"]


def _made_a_topic(team, since):
    with team.scope():
        return Candidate.objects.filter(kind="topic", status="approved", pk__gt=since, undone_by=None).exists()


def _decided(team):
    """An editor's verdicts come first. A verdict on unchanged claims changes nothing, and has no undo."""
    with team.scope():
        decided = Candidate.objects.filter(status__in=["approved", "rejected"]).exclude(kind="reaffirm")
        return list(decided.order_by("-reviewed", "id").values_list("pk", flat=True))
