"""All the evidence in force that has some words."""

from collections.abc import Collection

from django.db.models import QuerySet

from tenants.errors import Refusal
from wiki.answers.computed.vocabulary import indexed_forms
from wiki.clocks import Moment, in_force
from wiki.models import Evidence, Posting
from wiki.pages.governed import put_under_corrections

MAX_READ = 500  # claims that one phrase may match. More than this, and it names no one thing


def with_words(wanted: Collection[str], moment: Moment) -> QuerySet[Evidence]:
    if not wanted:
        raise Refusal("A phrase needs a word that can be searched for.")
    found: set[int] | None = None
    for word in sorted(set(wanted), key=len, reverse=True):  # long words tend to be rare
        postings = Posting.objects.filter(term__any=indexed_forms(word))
        if found is not None and len(found) <= MAX_READ:
            postings = postings.filter(wording__any=found)
        having = set(postings.values_list("wording", flat=True))
        found = having if found is None else found & having
        if not found:
            break
    return in_force(moment).filter(wording__any=found)


def read(evidence: QuerySet[Evidence], moment: Moment) -> list[Evidence]:
    rows = evidence.select_related("wording").defer("wording__stored_frame").order_by("source__name", "start")
    if len(found := list(rows[: MAX_READ + 1])) > MAX_READ:
        raise Refusal(f"A phrase matches more than {MAX_READ} claims. Say more exactly what is meant.")
    put_under_corrections(found, moment)
    return found
