import hashlib
from itertools import islice, product
from pathlib import Path
from string import ascii_lowercase

import pytest
from django.db import connection

from curation.models import Candidate
from tenants import bulk
from tenants.isolation import as_owner
from tenants.sql import local_setting
from wiki.models import Alias, Claim, Evidence, Page, Posting

ROOT = Path(__file__).parents[2]
FILLER = "The travel card of team {} has a daily limit."
DOCUMENT = """# Spending

The travel card has a limit of £900.

Tea is free.

Soup is hot.

Dogs may enter.

Doors shut at 6pm.

| Item | Amount |
|---|---|
| Train | 120 |
"""
# A cached reply is keyed by its prompt's text, but people compare results by a prompt's version.
VERSIONS = {
    "annotate.v1.txt": "71f0e84c",
    "judge.v2.txt": "ec0a81b4",
    "outline.v2.txt": "0990786d",
    "placing.v1.txt": "aadb5aed",
    "sections.v4.txt": "ac5eb2c2",
    "test.v1.txt": "fd07ca60",
    "answer.v2.txt": "33af0d2a",
    "briefing.v1.txt": "4cad604d",
    "check.v1.txt": "85255f52",
    "form.v1.txt": "503d7400",
    "repair.v1.txt": "94536f38",
    "query.v1.txt": "97946a37",
}


def fill(team, count):
    """Pages that all look relevant, with claims of one length. They are copied, since compiling them would be slow."""
    names = ["q" + "".join(letters) for letters in islice(product(ascii_lowercase, repeat=3), max(count, 60))]
    team.call("patch", "model/", enabled=False)
    team.upload("filler.md", f"# Travel card qzzz\n\n{FILLER.format('qzzz')}")
    team.call("patch", "model/", enabled=True)
    team.tampered = True
    with team.scope():
        candidate, row = Candidate.objects.first(), Evidence.objects.select_related("wording").get()
        postings = list(row.wording.postings.values_list("term", "weight"))
        Candidate.objects.filter(pk=candidate.pk).update(applied_at=None)
        with local_setting("trail.candidate", str(candidate.pk)):
            titles = [f"Travel card {name}" for name in names[: count - 1]]
            pages = copies(row.page, [{"slug": title[-4:], "title": title} for title in titles])
            copies(
                Alias.objects.get(is_title=True), [{"key": page.title.lower(), "page_id": page.pk} for page in pages]
            )
            claims = Claim.objects.bulk_create(Claim(anchor=f"claim-{name}") for name in names)
            own = [(claim.pk, claim.anchor[-4:]) for claim in claims]
            fields = [{"claim_id": pk, "digest": n, "fingerprint": n, "text": FILLER.format(n)} for pk, n in own]
            wordings = copies(row.wording, fields)
            homes = (pages * 7)[: len(wordings)] if count < 60 else [*pages, pages[0]]
            placed = zip(wordings, homes, strict=True)
            copies(row, [{"claim_id": w.claim_id, "wording_id": w.pk, "page_id": page.pk} for w, page in placed])
            bulk.insert(Posting, ("wording", "term", "weight"), [(w.pk, *one) for w in wordings for one in postings])
        Candidate.objects.filter(pk=candidate.pk).update(applied_at=candidate.applied_at)
        assert Page.objects.count() == count
    with as_owner(), connection.cursor() as cursor:
        cursor.execute("ANALYZE wiki_page, wiki_alias, wiki_claim, wiki_wording, wiki_evidence, wiki_posting")


def copies(row, changes):
    model = type(row)
    fields = {field.attname: getattr(row, field.attname) for field in model._meta.concrete_fields if field.name != "id"}
    return model.objects.bulk_create((model(**fields | changed) for changed in changes), batch_size=2000)


@pytest.mark.slow
def test_no_prompt_grows_between_10_pages_and_10_000(new_team, model, judge):
    sizes = []
    for count in (10, 10_000):
        team = new_team()
        fill(team, count)
        model.calls.clear()
        team.upload("spending.md", DOCUMENT)
        team.ask("Which team has a daily one?")
        model.script["answer"] = ["COMPUTE"]
        team.ask("What did we blow on the train in total?")
        sizes.append({call.purpose: call.size for call in reversed(model.calls)})
    small, large = sizes
    assert {"extract", "answer", "query"} <= large.keys() <= small.keys()
    assert all(large[purpose] <= small[purpose] < 8000 for purpose in large), sizes


def test_a_prompt_changes_only_with_its_version():
    files = [path for app in ("tenants", "wiki", "curation") for path in (ROOT / app).rglob("prompts/*.txt")]
    assert {path.name: hashlib.sha256(path.read_bytes()).hexdigest()[:8] for path in files} == VERSIONS
