"""Which claims are related to a statement: by their words, their embeddings and their annotations.

These are shortlists, and what makes one depends on what else the wiki holds. A conflict by wording must not depend on
the order of uploads, so `Published.alike` finds those by exact keys instead.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from django.db.models import Count, QuerySet

from curation.compiler.relatedness import Features, relatedness
from curation.compiler.statements import Statement
from sources import vectors
from sources.language.annotations import Annotation
from sources.language.frames import Frame
from sources.models import Revision
from tenants.counting import rough_count
from wiki.models import Evidence, Posting, Wording
from wiki.pages.claims import with_citations
from wiki.search.frequencies import counts_of
from wiki.store.indexing import annotated_terms, searchable_text

FEWEST_SHARED = 2
BREADTH = 40  # wordings fetched for one statement by its terms, and as many by its embedding
RAREST = 12  # of its terms are looked up


@dataclass(frozen=True, eq=False)
class Said:
    """A statement in a source, whether or not it is published."""

    fingerprint: str
    text: str
    title: str
    section: tuple[str, ...]
    start: int
    frame: Frame
    annotation: Annotation | None  # a model's
    source_name: str = ""  # A draft has no source.
    source: int = 0
    revision: int = 0
    claim: int | None = None

    @classmethod
    def drafted(cls, statement: Statement, title: str) -> "Said":
        place = title, statement.section, statement.start
        return cls(statement.fingerprint, statement.text, *place, statement.frame, statement.annotation)

    @classmethod
    def stated(cls, statement: Statement, revision: Revision) -> "Said":
        origin = {"source_name": revision.source.name, "source": revision.source_id, "revision": revision.pk}
        return cls(**vars(cls.drafted(statement, revision.title)) | origin)

    @classmethod
    def published(cls, row: Evidence) -> "Said":
        wording = row.wording
        return cls(
            fingerprint=wording.fingerprint,
            text=wording.text,
            title=wording.title,
            section=tuple(wording.section),
            start=row.start,
            frame=wording.frame,
            annotation=wording.read_annotation,
            source_name=row.source.name,
            source=row.source_id,
            revision=row.revision_id,
            claim=row.claim_id,
        )

    @property
    def searchable(self) -> str:
        return searchable_text(self.title, self.section, self.text)

    @property
    def place(self) -> tuple[str, int, str]:
        """An order that does not depend on the order in which sources came."""
        return self.source_name, self.start, self.fingerprint


class Related(NamedTuple):
    said: Said
    score: float


def related(
    wanted: Sequence[Said],
    among: QuerySet[Evidence],
    *,
    most: int,
    unpublished: Sequence[Said] = (),
    may_meet: Callable[[Said, Said], bool] = lambda ours, theirs: True,
) -> list[list[Related]]:
    """For each statement, the `most` that are nearest to it, the nearest first. Nothing is stored."""
    features = _features([*wanted, *unpublished], may_embed=True)
    rows = _shortlist([features[each] for each in wanted], among)
    pooled = {(each.revision, each.fingerprint): each for each in (*map(Said.published, rows), *unpublished)}
    pool = sorted(pooled.values(), key=lambda each: each.place)
    features |= _features([each for each in pool if each not in features], may_embed=False)
    found = []
    scored = relatedness([features[each] for each in wanted], [features[each] for each in pool])
    for ours, scores in zip(wanted, scored, strict=True):
        ranked = (Related(pool[at], float(scores[at])) for at in (-scores).argsort(kind="stable"))
        others = (each for each in ranked if each.said is not ours and may_meet(ours, each.said))
        found.append([each for each in islice(others, most) if each.score > 0])
    return found


def sharing_terms(
    terms: Collection[str], among: QuerySet[Evidence], *, besides: int | None, most: int
) -> list[Evidence]:
    """The evidence of the `most` wordings that have the most of these terms, leaving out one source's."""
    own = Evidence.objects.filter(source=besides).values("wording")
    return _loaded(among.filter(wording__any=_with_most_of(terms, Posting.objects.exclude(wording__in=own), most)))


def _shortlist(wanted: Sequence[Features], among: QuerySet[Evidence]) -> list[Evidence]:
    """Where the indexes would fetch as much as there is, everything is compared."""
    if (total := rough_count(Wording)) <= 2 * BREADTH * len(wanted):
        return _loaded(among)
    counts = counts_of({term for each in wanted for term in each.terms}, total)
    wordings, keys = set[int](), set[str]()
    for each in wanted:
        rarest = sorted(each.terms.keys() & counts.keys(), key=lambda term: (counts[term], term))[:RAREST]
        wordings.update(_with_most_of(rarest, Posting.objects.all(), BREADTH))
        keys.update(vectors.nearest(vectors.literal(each.vector), BREADTH) if each.vector else ())
    wordings.update(Wording.objects.filter(vector_key__any=keys).values_list("pk", flat=True))
    return _loaded(among.filter(wording__any=wordings))


def _with_most_of(terms: Collection[str], postings: QuerySet[Posting], most: int) -> list[int]:
    counted = postings.filter(term__any=terms).values("wording").annotate(shared=Count("*"))
    ranked = counted.filter(shared__gte=FEWEST_SHARED).order_by("-shared", "-wording")
    return list(ranked.values_list("wording", flat=True)[:most])


def _loaded(evidence: QuerySet[Evidence]) -> list[Evidence]:
    return list(with_citations(evidence).defer(None).order_by("id"))


def _features(statements: Sequence[Said], *, may_embed: bool) -> dict[Said, Features]:
    texts = {each: each.searchable for each in statements}
    embedded: Mapping[str, Sequence[float]] = vectors.of_texts(set(texts.values()), may_embed=may_embed)
    return {each: Features(annotated_terms(text, each.annotation), embedded.get(text)) for each, text in texts.items()}
