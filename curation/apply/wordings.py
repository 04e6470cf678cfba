"""Find or make the claim and the wording of each statement that is published."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from django.db.models import OuterRef, Subquery

from curation.compiler.fingerprints import spelled_text, targets
from curation.compiler.statements import Shape
from curation.operations import Reaffirm
from curation.planning import parts
from curation.planning.identities import MOVED, claims_of, moved_to
from curation.planning.parts import Arrival
from sources import derivation
from sources.digests import digest
from sources.models import Revision
from sources.vectors import vector_key
from wiki.models import Claim, Evidence, Wording
from wiki.store import indexing

# These are left out where they are empty.
RARE_LAYOUT = ("merged", "context", "envelope", "numbered_leads", "topic", "own_from", "is_exception")


class Stored(NamedTuple):
    claim: int
    wording: int


class Saying(NamedTuple):
    """How a source words a claim."""

    source: int
    sentence: str  # Its fingerprint.
    text: str
    title: str
    section: list[str]
    quote: str
    shape: str
    links: list[list[str]]

    @property
    def spelled(self) -> tuple[str, ...]:
        return spelled_text(self.text, self.quote, self.shape), *targets(self.links)


def store(
    arriving: Sequence[tuple[Arrival, Revision]], coming_keys: Collection[str] = (), *, claim: int | None = None
) -> list[Stored]:
    """Each claim's wording: the stored one, or else a new one, indexed. If `claim` is given, new ones are its own."""
    contents = [_content(arrival, revision) for arrival, revision in arriving]
    digests, stored = _stored(arriving, contents, follow_moves=not claim)
    content_of = dict(zip(digests, contents, strict=True))
    fresh = {key: found for key, found in zip(digests, arriving, strict=True) if key not in stored}
    known = {a.statement.fingerprint: claim for a, _ in arriving} if claim else _known_claims(fresh.values())
    missing = list(
        dict.fromkeys(a.statement.fingerprint for a, _ in fresh.values() if a.statement.fingerprint not in known)
    )
    claim_of = known | dict(zip(missing, new_claims(len(missing)), strict=True))
    created = []
    for key, (arrival, revision) in fresh.items():
        statement = arrival.statement
        wording = Wording(
            claim_id=claim_of[statement.fingerprint],
            digest=key,
            version=derivation.VERSION,
            stored_frame=statement.frame.to_json(),
            vector_key=vector_key(indexing.searchable_text(revision.title, statement.section, statement.text)),
            **content_of[key],
        )
        wording.frame, wording.binds = statement.frame, wording.annotation.binds
        created.append((wording, statement.names))
    Wording.objects.bulk_create([wording for wording, _ in created], batch_size=500)
    indexing.index(created, coming_keys)
    stored |= {w.digest: Stored(w.claim_id, w.pk) for w, _ in created}
    return [stored[key] for key in digests]


def new_claims(count: int) -> list[int]:
    claims = Claim.objects.bulk_create([Claim(anchor=f"claim-{secrets.token_hex(6)}") for _ in range(count)])
    return [claim.pk for claim in claims]


def moved(wordings: Collection[int], claim: int) -> dict[int, int]:
    """For each of these wordings, its like under another claim."""
    copies = {}
    for wording in Wording.objects.filter(pk__any=wordings).order_by("id"):
        original, key = wording.pk, digest(wording.digest, MOVED, claim)
        if not (copy := Wording.objects.filter(digest=key).first()):
            content = {field.attname: getattr(wording, field.attname) for field in Wording._meta.concrete_fields}
            content |= {"id": None, "claim_id": claim, "digest": key, "layout": wording.layout | {MOVED: True}}
            copy = Wording.objects.create(**content)
            indexing.index_as(copy, original)
        copies[original] = copy.pk
    return copies


def _stored(
    arriving: Sequence[tuple[Arrival, Revision]], contents: list[dict[str, Any]], *, follow_moves: bool
) -> tuple[list[str], dict[str, Stored]]:
    """The digest of each wording, and those that exist. No two sources share one, so that each can be erased alone."""
    digests = [digest(revision.source.name, content) for (_, revision), content in zip(arriving, contents, strict=True)]
    owner = Subquery(Evidence.objects.filter(wording=OuterRef("pk")).values("source")[:1])
    while True:
        existing = Wording.objects.filter(digest__any=set(digests))
        rows = existing.values_list("digest", "claim", "pk", moved_to("fingerprint"), owner)
        stored = {key: Stored(claim, pk) for key, claim, pk, *_ in rows}
        left = {key for key, claim, _, now, _ in rows if follow_moves and now not in (None, claim)}
        owners = {key: source for key, *_, source in rows}
        analyses = indexing.analyses_of([each.wording for each in stored.values()])
        # A source that has been renamed keeps the digests of its old name, which another source may have now.
        # A wording is never rewritten, so one in which an earlier compiler found something else is passed over too.
        unfit = [
            at
            for at, (key, (arrival, revision)) in enumerate(zip(digests, arriving, strict=True))
            if key in stored
            if key in left
            or owners[key] not in (None, revision.source_id)
            or not analyses[stored[key].wording].matches(arrival.statement.frame, arrival.statement.names)
        ]
        if not unfit:
            return digests, stored
        for at in unfit:
            digests[at] = digest(digests[at])


def _known_claims(arriving: Collection[tuple[Arrival, Revision]]) -> dict[str, int]:
    """By fingerprint. This match is made under the lock, so that no claim gets a twin."""
    claim_of = claims_of({arrival.statement.fingerprint for arrival, _ in arriving})
    claim_of = _corrections_among(arriving) | claim_of
    inherited = Evidence.objects.filter(claim__any={a.heir_to for a, _ in arriving if a.heir_to}, closed_at=None)
    worded = (f"wording__{name}" for name in ("text", "title", "section", "quote", "shape", "layout__links"))
    said = defaultdict(list)
    for claim, *row in inherited.values_list("claim", "source", parts.SENTENCE, *worded):
        said[claim].append(Saying(*row))
    for arrival, revision in arriving:
        if arrival.heir_to and _may_inherit(arrival, revision, said[arrival.heir_to]):
            claim_of.setdefault(arrival.statement.fingerprint, arrival.heir_to)
    return claim_of


def _corrections_among(arriving: Collection[tuple[Arrival, Revision]]) -> dict[str, int]:
    """A correction is never compiled again, so it keeps an older compiler's fingerprint and is known by its words."""
    standing = Evidence.objects.filter(stands_for__isnull=False, closed_at=None).exclude(wording__shape=Shape.ROW)
    said = standing.values_list("claim", "wording__title", "wording__text", "wording__quote", "wording__layout__links")
    claim_of = {(title, text, quote, *targets(links)): claim for claim, title, text, quote, links in said}
    return {
        statement.fingerprint: claim
        for statement, title in ((arrival.statement, revision.title) for arrival, revision in arriving if claim_of)
        if (claim := claim_of.get((title, statement.text, statement.quote, *targets(statement.links))))
    }


def _may_inherit(arrival: Arrival, revision: Revision, said: list[Saying]) -> bool:
    """One source's rewording must not put words in the mouth of another that shares the claim."""
    statement = arrival.statement
    others = [each for each in said if each.source != revision.source_id]
    if all(each.sentence == arrival.layout.get("sentence") for each in others):
        return True
    # If it says just what it said, only the compiler has changed, and will change alike for others with those words.
    spelled = (spelled_text(statement.text, statement.quote, statement.shape), *targets(statement.links))
    is_read_again = revision.original_id and isinstance(arrival.operation, Reaffirm)
    place = (revision.source_id, revision.title, list(statement.section))
    own = (each for each in said if (each.source, each.title, each.section) == place)
    former = {(each.sentence, each.spelled) for each in own if is_read_again or each.spelled == spelled}
    return all(
        each.sentence == arrival.layout.get("sentence") or (each.sentence, each.spelled) in former for each in others
    )


def _content(arrival: Arrival, revision: Revision) -> dict[str, Any]:
    statement = arrival.statement
    layout = {name: getattr(statement, name) for name in ("lead", "level", "cells", "columns", "links")}
    layout |= {name: value for name in RARE_LAYOUT if (value := getattr(statement, name))}
    layout |= {"annotation": statement.annotation.to_json()} if statement.annotation else {}
    return {
        "fingerprint": statement.fingerprint,
        "text": statement.text,
        "quote": statement.quote,
        "title": revision.title,
        "section": statement.section,
        "shape": statement.shape.value,
        "layout": layout | arrival.layout,
    }
