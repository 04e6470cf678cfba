"""Index new wordings: their terms, the names they mention, and their frames."""

from collections import Counter
from collections.abc import Iterable, Sequence

from django.db import connection
from django.db.models import Count

from sources.language.names import Form, Name, possible_names
from sources.language.terms import terms
from wiki.models import Alias, FrameKey, Mention, Posting, Wording
from wiki.writing.bulk import insert

# BM25's usual constants. The average length is fixed, so that a weight never needs recomputing.
SATURATION = 1.2
LENGTH_EFFECT = 0.75
AVERAGE_TERMS = 20


def searchable_text(title: str, section: Sequence[str], text: str) -> str:
    """A claim is found by where it stands as well as by what it says."""
    return ": ".join([*(heading for heading in (title, *section[-1:]) if heading not in text), text])


def terms_of(wording: Wording) -> dict[str, float]:
    return term_weights(searchable_text(wording.title, wording.section, wording.text))


def term_weights(text: str) -> dict[str, float]:
    found = Counter(terms(text))
    damping = SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * found.total() / AVERAGE_TERMS)
    return {term: times * (SATURATION + 1) / (times + damping) for term, times in found.items()}


def wordings_with(wanted: Iterable[str]) -> list[int]:
    """The ids of the wordings that are indexed under all of these terms."""
    distinct = set(wanted)
    postings = Posting.objects.filter(term__in=distinct).values("wording").annotate(found=Count("*"))
    return list(postings.filter(found=len(distinct)).order_by("wording").values_list("wording", flat=True))


def index(wordings: Sequence[tuple[Wording, Sequence[Name]]]) -> None:
    """Each wording comes with the names that extraction found in it."""
    postings = [(w.pk, term, weight) for w, _ in wordings for term, weight in terms_of(w).items()]
    insert(Posting, ("wording", "term", "weight"), postings)
    keys = [(wording.pk, key) for wording, _ in wordings for key in wording.frame.keys]
    insert(FrameKey, ("wording", "key"), keys)

    possible = {wording.pk: possible_names(wording.quote) for wording, _ in wordings}
    known = _known({key for runs in possible.values() for key in runs})
    mentions = []
    for wording, extracted in wordings:
        named = {key: Name(key, text, Form.KNOWN) for key, text in possible[wording.pk].items() if key in known}
        mentions += [mention(wording, name) for name in (named | {name.key: name for name in extracted}).values()]
    Mention.objects.bulk_create(mentions, batch_size=1000)


def mention(wording: Wording, name: Name) -> Mention:
    position = wording.quote.find(name.text)
    salience = (
        3 * (0 <= position <= len("The "))
        + 2 * (name.form in (Form.DEFINED, Form.HEADING))
        + (0 <= position < 60)
        + 2 * (wording.shape == "sentence" and not wording.layout["lead"])
    )
    return Mention(
        wording=wording, key=name.key, text=name.text, form=name.form, short_for=name.short_for, salience=salience
    )


def _known(keys: set[str]) -> set[str]:
    with connection.cursor() as cursor:
        query = f"SELECT key FROM {Alias._meta.db_table} WHERE key = ANY(%s::text[])"
        cursor.execute(query, [list(keys)])
        return {key for (key,) in cursor.fetchall()}
