"""What people do to a wiki. Each step makes its own random choices, and does nothing if there is nothing to choose."""

import json

from tests.curation.histories import documents
from tests.curation.histories.documents import DAYS, NEW_TITLES, SECRETS, TITLES, TYPED

PRESETS = ["manual", "balanced", "automatic"]
RESOLUTIONS = ["keep", "replace", "both", "dispute"]


def some(random, choices, count=1):
    return random.sample(choices, count) if len(choices) >= count else []


def files(history):
    """The uploaded sources that are neither retracted nor erased."""
    sources = history.team.all("sources/")
    return [source for source in sources if source["name"] in TITLES and source["status"] != "retracted"]


def claims(history):
    """Anchors are random, so an order by text keeps a history repeatable."""
    return sorted(history.team.claims(), key=lambda claim: claim["text"])


def slugs(history):
    return sorted(page["slug"] for page in history.team.all("pages/"))


def upload(history, random, count=1, title=None):
    for name in random.sample(sorted(TITLES), count):
        text = documents.write(name, random, title)
        dated = {"effective_on": random.choice(DAYS)} if random.random() < 0.5 else {}
        print(f"  upload {name} {dated} {text!r}")
        assert history.team.submit(name, text, **dated).status_code == 202


def change_one_character(history, random):
    for tariff in random.sample(documents.TARIFFS, 2):
        text = f"# {TITLES['rule.md']}\n\n{SECRETS['rule.md']}\n\n{tariff}"
        print(f"  upload rule.md {text!r}")
        assert history.team.submit("rule.md", text).status_code == 202
        history.team.work()


def reword_a_shared_sentence(history, random):
    for name in random.choices(["rule.md", "notes.md"], k=3):
        text = f"# {TITLES[name]}\n\n{SECRETS[name]}\n\n{random.choice(documents.SIGNS)}"
        dated = {"effective_on": random.choice(DAYS)} if random.random() < 0.5 else {}
        print(f"  upload {name} {dated} {text!r}")
        assert history.team.submit(name, text, **dated).status_code == 202
        if random.random() < 0.7:
            history.team.work()


def import_files(history, random):
    upload(history, random, random.randint(2, len(TITLES)))


def retract(history, random):
    sources = [source for source in history.team.all("sources/") if source["status"] == "compiled"]
    for source in some(random, sources):
        propose(history, random, "delete", f"sources/{source['id']}/")


def erase(history, random):
    history.team.work()
    for source in some(random, [source for source in history.team.all("sources/") if source["name"] in TITLES]):
        assert history.request("post", f"sources/{source['id']}/erase/", confirm=source["name"])
        history.team.work()
        history.forget_what_was_seen()
        kept = [history.team.all(path) for path in ("feed/", "claims/", "changesets/", "findings/")]
        assert SECRETS[source["name"]] not in json.dumps(kept)


def redate(history, random):
    for source in some(random, files(history)):
        revision = random.choice(source["revisions"])
        propose(history, random, "patch", f"revisions/{revision['id']}/", effective_on=random.choice(DAYS))


def set_authority(history, random):
    for source in some(random, files(history)):
        propose(history, random, "patch", f"sources/{source['id']}/", authority=random.choice([-10, 0, 10]))


def set_amendment(history, random):
    if pair := some(random, files(history), 2):
        amends = random.choice([pair[1]["id"], pair[1]["id"], None])
        propose(history, random, "patch", f"sources/{pair[0]['id']}/", amends=amends)


def set_policy(history, random):
    assert history.request("put", "policy/", preset=random.choice(PRESETS))


def approve(history, random):
    for candidate in some(random, history.team.pending()):
        fields = {"resolution": random.choice(RESOLUTIONS), **_perhaps_a_part(history, random, candidate)}
        history.request("post", f"candidates/{candidate['id']}/approve/", **fields)


def reject(history, random):
    for candidate in some(random, history.team.pending()):
        part = _perhaps_a_part(history, random, candidate)
        quotes = history.quotes_proposed(candidate, **part)
        if history.request("post", f"candidates/{candidate['id']}/reject/", **part):
            history.rejected |= quotes


def approve_in_other_words(history, random):
    for candidate in some(random, history.team.pending()):
        history.request("post", f"candidates/{candidate['id']}/correct/", text=random.choice(TYPED))


def decide_changeset(history, random):
    for candidate in some(random, history.team.pending()):
        verdict = random.choice(["approve", "approve", "approve", "reject"])
        history.request("post", f"changesets/{candidate['changeset']}/{verdict}/")


def decide_in_bulk(history, random):
    for candidate in some(random, history.team.pending()):
        selection = random.choice([{}, {}, {"kind": candidate["kind"]}, {"name": "notes"}])
        verdict = random.choice(["approve", "approve", "approve", "reject"])
        history.request("post", "candidates/decide/", verdict=verdict, **selection)


def add_claim(history, random):
    for slug in some(random, slugs(history)):
        propose(history, random, "post", f"pages/{slug}/add/", text=random.choice(TYPED))


def correct_claim(history, random):
    for claim in some(random, claims(history)):
        propose(history, random, "post", f"claims/{claim['anchor']}/correct/", text=random.choice(TYPED))


def remove_claim(history, random):
    for claim in some(random, claims(history)):
        if propose(history, random, "post", f"claims/{claim['anchor']}/remove/"):
            assert not history.team.get(f"claims/{claim['anchor']}/")["in_force"]


def move_claim(history, random):
    for claim in some(random, claims(history)):
        slug = random.choice(slugs(history))
        if propose(history, random, "post", f"claims/{claim['anchor']}/move/", page=slug):
            assert history.team.get(f"claims/{claim['anchor']}/")["claim"]["page"] == slug


def settle_dispute(history, random):
    flagged = [claim["anchor"] for claim in claims(history) if "disputed" in claim["flags"]]
    for anchor in some(random, flagged):
        disputing = history.team.get(f"claims/{anchor}/")["disputes"]  # none, if its rival is still in the queue
        for other in some(random, [other for other in flagged if other in disputing]):
            resolution = random.choice(RESOLUTIONS)
            propose(history, random, "post", f"claims/{anchor}/resolve/", other=other, resolution=resolution)


def rename_page(history, random):
    for slug in some(random, slugs(history)):
        title = random.choice(NEW_TITLES)
        if propose(history, random, "post", f"pages/{slug}/rename/", title=title):
            assert history.team.get(f"pages/{slug}/")["title"] == title


def merge_pages(history, random):
    pair = some(random, slugs(history), 2)
    if pair and propose(history, random, "post", f"pages/{pair[0]}/merge/", page=pair[1]):
        assert history.team.send("get", f"pages/{pair[0]}/").status_code == 302


def split_page(history, random):
    for claim in some(random, claims(history)):
        fields = {"title": random.choice(NEW_TITLES), "claims": [claim["anchor"]]}
        propose(history, random, "post", f"pages/{claim['page']}/split/", **fields)


def restore_page(history, random):
    for event in some(random, history.team.all("events/")):
        history.rejected.clear()
        propose(history, random, "post", f"events/{event['id']}/restore/")


def undo(history, random):
    kind = random.choice(["events", "changesets", "candidates"])
    for recent in some(random, history.team.all(f"{kind}/")[-4:]):
        history.rejected.clear()
        propose(history, random, "post", f"{kind}/{recent['id']}/undo/")


def propose(history, random, method, path, **fields):
    """Most proposals are approved at once, and the rest wait while other things change. True if it was approved."""
    candidate = history.request(method, path, **fields)
    if candidate and candidate["status"] == "pending" and random.random() < 0.7:
        candidate = history.request("post", f"candidates/{candidate['id']}/approve/")
    return bool(candidate) and candidate["status"] == "approved"


def _perhaps_a_part(history, random, candidate):
    positions = [item["position"] for item in history.team.get(f"candidates/{candidate['id']}/")["items"]]
    if len(positions) > 1 and random.random() < 0.6:
        return {"only": random.sample(positions, random.randint(1, len(positions) - 1))}
    return {}


# A step that is listed several times is that much more likely.
UPLOADING = [upload, upload, upload, upload, import_files, retract]
REVIEWING = [approve, approve, reject, reject, decide_changeset, decide_in_bulk, approve_in_other_words]
EDITING = [
    *(add_claim, correct_claim, remove_claim, move_claim, settle_dispute, settle_dispute),
    *(rename_page, merge_pages, split_page, restore_page, undo, undo, undo),
    *(redate, set_authority, set_amendment, set_policy, erase),
]


def next_step(history, random):
    kinds = [UPLOADING, EDITING, EDITING]
    if history.team.get("status/")["pending_candidates"]:
        kinds += [REVIEWING, REVIEWING]
    return random.choice(random.choice(kinds))
