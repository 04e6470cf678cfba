"""Find a clause by its number: "what does clause 7.2(b) of the Supply Agreement say?"."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from sources.language.english.clauses import ASKS_FOR_A_CLAUSE
from sources.language.labels import ClauseReference, is_in, is_of_another_document, is_whole, references_in, word_of
from sources.language.terms import stem, terms
from wiki.clocks import in_force
from wiki.models import Evidence
from wiki.pages.places import in_their_order
from wiki.search.hits import Hit
from wiki.search.retrieval import Retrieval

MAX_DOCUMENTS = 3
MAX_CLAIMS = 40
MAX_CANDIDATES = 5000
_ASKING = {stem(word) for word in ASKS_FOR_A_CLAUSE}


@dataclass(frozen=True)
class AskedClause:
    hits: list[Hit]  # In their sources' order. There are none if no document that could be meant has the clause.
    is_sure: bool = True

    @cached_property
    def claims(self) -> list[int]:
        return [hit.claim for hit in self.hits]


def clause_asked_for(retrieval: Retrieval) -> AskedClause | None:
    """None if the question is not after a clause. Call it once the question's matches have been fetched."""
    text = retrieval.question.text
    references = list(references_in(text, bare=True))
    if not references:
        return None
    rest = text
    for reference in reversed(references):
        rest = f"{rest[: reference.start]} {rest[reference.end :]}"
    wanted = set(terms(rest)) - _ASKING
    documents = _documents_with(references, retrieval)
    if any(is_of_another_document(text, reference) for reference in references):
        documents = [rows for rows in documents if _is_named(rows[0], set(terms(text[references[-1].end :])) - _ASKING)]
    if not documents:
        return _absent(references, wanted, retrieval)

    def misfit(rows: list[Evidence]) -> tuple[int, int]:
        said = {term for row in rows for term in terms(" ".join([*row.wording.section, row.wording.text]))}
        return -len(wanted & _name_of(rows[0])), len(wanted - said - _name_of(rows[0]))

    least = min(map(misfit, documents))
    best = [rows for rows in documents if misfit(rows) == least]
    if least[1] and not all(_is_unmistakable(reference, best[0]) for reference in references):
        return None
    rows = [row for rows in best[:MAX_DOCUMENTS] for row in rows]
    retrieval.fetch(wordings={row.wording_id for row in rows[:MAX_CLAIMS]})
    hits = {row.claim_id: retrieval.hits[row.pk] for row in rows[:MAX_CLAIMS]}
    return AskedClause(list(hits.values()), is_sure=len(best) <= MAX_DOCUMENTS and len(rows) <= MAX_CLAIMS)


def _documents_with(references: list[ClauseReference], retrieval: Retrieval) -> list[list[Evidence]]:
    numbered = in_force(retrieval.moment).exclude(clause="")
    known = Evidence.objects.exclude(clause="").values_list("clause", flat=True).distinct()
    meant = [clause for clause in known if any(is_in(clause, reference) for reference in references)]
    rows = in_their_order(numbered.filter(clause__any=meant).select_related("source"), limit=MAX_CANDIDATES)
    rows = [row for row in rows if row.ordinal is None or is_whole(row.clause)] or rows  # Step 1 is not clause 1.
    # Where some document has an "Article 7", the seventh item of a list in another is not meant.
    spoken = {reference.word for reference in references} - {""}
    worded = [row for row in rows if spoken.intersection(map(word_of, row.clause.split(", ")))]
    has_the_word = {row.place.source_id for row in worded}
    documents = defaultdict(list)
    for row in rows:
        if not worded or row.place.source_id in has_the_word:
            documents[row.place.source_id].append(row)
    return list(documents.values())


def _absent(references: list[ClauseReference], wanted: set[str], retrieval: Retrieval) -> AskedClause | None:
    """A claim with another clause's number is no answer. One that speaks of "section 508" may be."""
    asked = {reference.parts for reference in references}
    spoken_of = (each.parts for hit in retrieval.hits.values() for each in references_in(hit.text, bare=True))
    if not all(reference.word for reference in references) or not asked.isdisjoint(spoken_of):
        return None
    titles = Evidence.objects.filter(pk__any=list(retrieval.hits)).values_list("wording__title", "wording__section")
    named = {(title, *section) for title, section in titles}
    is_a_heading = any(each.parts in asked for names in named for each in references_in(" | ".join(names), bare=True))
    only_names_a_document = not wanted or any(wanted <= set(terms(names[0])) for names in named)
    return AskedClause([]) if only_names_a_document and not is_a_heading else None


def _name_of(row: Evidence) -> set[str]:
    return set(terms(f"{row.wording.title} {row.source.name.rpartition('.')[0].replace('_', ' ')}"))


def _is_named(row: Evidence, name: set[str]) -> bool:
    """The Lease Agreement is not the Supply Agreement, but "the agreement" may be either."""
    own = _name_of(row)
    return name <= own or set(terms(row.wording.title)) <= name


def _is_unmistakable(reference: ClauseReference, rows: list[Evidence]) -> bool:
    """In a question about something else, "2.5" is an amount and "rule 1" may be anything."""
    if not reference.word:
        return not reference.parts[-1].isdecimal()
    has_the_word = any(word_of(row.clause) == reference.word for row in rows)
    return has_the_word or len(reference.parts) > 1 or reference.word == "clause"
