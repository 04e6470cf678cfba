"""Whether statements that await review could alter a computed result."""

from collections.abc import Iterable, Sequence
from zlib import crc32

from django.db.models import Q

from sources.language.terms import terms
from wiki.answers.computed.query import Query
from wiki.answers.computed.tables import ClaimTable
from wiki.answers.computed.vocabulary import content_words, indexed_forms, plain
from wiki.clocks import Moment
from wiki.models import Hold

MOST_KEYS = 20_000


def keys_of(texts: Iterable[str], headers: Iterable[Sequence[str]]) -> list[int] | None:
    """What waiting statements could bear on: their terms and their tables. None stands for anything."""
    keys = {_key(term) for text in texts for term in terms(text)} | {_table_key(header) for header in headers}
    return sorted(keys) if len(keys) <= MOST_KEYS else None


def additions_wait(query: Query, table: ClaimTable | None, moment: Moment) -> bool:
    waiting = Hold.objects.filter(moment.holds, flag=Hold.Flag.INCOMPLETE)
    if table:
        keys = [_table_key([column.name for column in table.columns])]
    else:
        named = " ".join(query.phrases)
        forms = {*terms(named), *(form for word in content_words(named) for form in indexed_forms(word))}
        keys = list(map(_key, forms))
    return (waiting.filter(Q(keys=None) | Q(keys__overlap=keys)) if keys else waiting).exists()


def _table_key(header: Sequence[str]) -> int:
    return _key(" | ".join(sorted(map(plain, header))))


def _key(text: str) -> int:
    return crc32(text.encode()) >> 1  # to fit PostgreSQL's integer
