"""Find all that a source has left in the wiki, before any of it is changed."""

from dataclasses import dataclass
from functools import cached_property

import regex
from django.db.models import Q

from curation.models import Candidate
from curation.planning.extracts import extract_of
from sources.language.terms import name_key
from sources.models import ERASED_FOLDER, Source
from sources.vectors import vector_key
from wiki.clocks import ADDRESS
from wiki.models import Alias, Answer, DatedTitle, Excerpt, Filing, Mention, Page, Wording
from wiki.store.indexing import searchable_text

ERASED = "(erased)"
SHORTEST_PHRASE = 4


@dataclass(frozen=True)
class Traces:
    source: Source
    wordings: set[int]
    claims: dict[int, str]  # with their anchors
    answers: set[int]
    keys: set[str]  # of the names that no other source uses
    pages: list[Page]  # whose slug or title came from such a name, or from an answer
    vector_keys: set[str]
    phrases: set[str]  # to look for in what people and Trail wrote about the source

    @cached_property
    def _pattern(self) -> regex.Pattern[str]:
        phrases = sorted(phrase for phrase in self.phrases if len(phrase) >= SHORTEST_PHRASE)
        return regex.compile(r"(?<![a-z\d])\L<phrases>(?![a-z\d])", regex.I, phrases=phrases or [ERASED])

    def without_phrases(self, text: str) -> str:
        return self._pattern.sub(ERASED, text)

    def is_its_name(self, title: str) -> bool:
        return name_key(title) in self.keys


def traces_of(source: Source) -> Traces:
    own = Wording.objects.filter(evidence__source=source)
    rows = set(own.values_list("pk", "claim", "claim__anchor", "vector_key"))
    wordings, claims = {row[0] for row in rows}, {claim: anchor for _, claim, anchor, _ in rows}
    answers = Answer.objects.filter(Q(claims__overlap=list(claims)) | Q(raw_sources__contains=[source.pk]))
    filed = list(Page.objects.filter(pk__in=Filing.objects.filter(claims__overlap=list(claims)).values("page")))

    revisions = list(source.revisions.select_related("source"))
    stated = [(r, s) for r in revisions if hasattr(r, "compilation") for s in extract_of(r).statements]
    names = {name.key: name.text for _, statement in stated for name in statement.names}
    names |= dict(Mention.objects.filter(wording__in=wordings).values_list("key", "text"))
    names |= {name_key(title): title for title in (*(r.title for r in revisions), *(page.title for page in filed))}
    # An earlier erasure has left the names that this source shared.
    gone = Q(changeset__source=source) | Q(changeset__source__name__startswith=f"{ERASED_FOLDER}/")
    given = set(
        Alias.objects.filter(opened_by__in=Candidate.objects.filter(gone).values("pk")).values_list("key", flat=True)
    )
    keys = _used_by_no_other((names.keys() | given) - {""}, gone, wordings)

    titled = {
        *Alias.objects.filter(key__in=keys, is_title=True).values_list("page", flat=True),
        *DatedTitle.objects.filter(key__in=keys).values_list("page", flat=True),
    }
    vector_keys = {row[3] for row in rows} | {
        vector_key(searchable_text(r.title, s.section, s.text)) for r, s in stated
    }
    return Traces(
        source=source,
        wordings=wordings,
        claims=claims,
        answers=set(answers.values_list("pk", flat=True)),
        keys=keys,
        pages=list({*Page.objects.filter(pk__in=titled), *filed}),
        vector_keys=vector_keys
        | set(Excerpt.objects.filter(revision__source=source).values_list("vector_key", flat=True)),
        phrases={source.name, *(s.quote for _, s in stated), *(names[key] for key in keys & names.keys())},
    )


def _used_by_no_other(keys: set[str], gone: Q, wordings: set[int]) -> set[str]:
    """A name that another source also uses is that source's text too. Its link to this one's address is not."""
    names = [key for key in keys if not key.startswith(ADDRESS)]
    mentioned = Mention.objects.filter(key__in=names).exclude(wording__in=wordings).values_list("key", flat=True)
    titles = Wording.objects.exclude(pk__in=wordings).values_list("title", flat=True).distinct()
    others = Candidate.objects.filter(changeset__revision__isnull=False).exclude(gone)
    given = Alias.objects.filter(key__in=keys, opened_by__in=others.values("pk")).values_list("key", flat=True)
    return keys - {*mentioned, *map(name_key, titles), *given}
