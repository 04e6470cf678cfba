"""Through any history, an outsider has the wiki that only their own sources would make."""

from random import Random

import pytest

from tests.curation.histories import documents, steps
from tests.curation.histories.documents import DAYS, DAYS_BETWEEN, SECRETS, TITLES
from tests.curation.histories.history import History, citations
from tests.curation.test_promises import HISTORIES

pytestmark = pytest.mark.slow

TABLES = ["vans.csv", "more/vans.csv"]
BY_EDITORS = [step for step in (*steps.REVIEWING, *steps.EDITING) if step not in (steps.set_policy, steps.erase)]


def text_of(name, random):
    if name not in TABLES:
        return documents.write(name, random)
    first = 10 * TABLES.index(name)
    return "Van,Seats\n" + "".join(f"V-{first + n},{random.randint(2, 9)}\n" for n in range(random.randint(2, 4)))


def seen_by(member):
    computed = member.ask("What is the total seats of vans?")
    claims = [citations(member, valid_on=day) for day in DAYS_BETWEEN]
    return claims, computed["value"], {(claim["text"], *claim["flags"]) for claim in member.claims()}


@pytest.mark.parametrize("number", range(HISTORIES // 3))
def test_an_outsiders_claims_flags_and_sums_are_those_of_a_clean_compile(team, new_team, board, number):
    random, uploads, sources, hidden = Random(number), [], {}, set()
    for _ in range(12):
        name = random.choice([*TITLES, *TABLES])
        if name in sources and random.random() < 0.4:
            hidden ^= {name}
            team.restrict(sources[name], *([board.id] if name in hidden else []))
            continue
        dated = {"effective_on": random.choice(DAYS)} if name in TITLES and random.random() < 0.5 else {}
        uploads.append((name, text_of(name, random), dated))
        if name not in sources and random.random() < 0.4:
            hidden.add(name)
        sources[name] = team.upload(name, uploads[-1][1], **dated, groups=[board.id] if name in hidden else [])
    clean = new_team()
    for name, text, dated in uploads:
        if name not in hidden:
            clean.upload(name, text, **dated)
    print(uploads, hidden)
    assert seen_by(board.outsider) == seen_by(clean)
    assert seen_by(board.insider) == seen_by(team)


class WatchedHistory(History):
    """No reply may hold what is hidden, and none may be an error of Trail's."""

    secret = SECRETS["notes.md"]

    def request(self, method, path, **fields):
        reply = super().request(method, path, **fields)
        assert self.secret not in str(reply)
        return reply


@pytest.mark.parametrize("number", range(HISTORIES // 3))
def test_an_outsider_can_review_and_edit_beside_a_hidden_source(new_team, number):
    team, random = new_team(steps.PRESETS[number % 3]), Random(number)
    outsider, group = team.member(), team.group("Board")
    history = WatchedHistory(outsider)
    team.upload("notes.md", documents.write("notes.md", random), groups=group)
    team.decide_all("approve")
    for turn in range(20):
        if turn % 4 == 0:
            name = random.choice(sorted(TITLES))
            (team if name == "notes.md" else outsider).upload(name, documents.write(name, random))
        step = random.choice(BY_EDITORS)
        print(step.__name__)
        step(history, random)
        team.work()
    assert team.get("status/")["failed_jobs"] == 0
    assert history.secret in str(team.claims())
    assert history.secret not in str([outsider.all(f"{path}/") for path in ("claims", "feed", "findings")])
