"""Follow a sentence from one reading of its source to the next, when a newer Trail gives it another fingerprint."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import chain

from django.db.models import Q

from curation.compiler.fingerprints import spelled_quote, spelled_text, targets
from curation.compiler.pairing import Pairable, pair
from curation.compiler.statements import Statement
from curation.models import OF_STATEMENTS, Decision
from curation.planning.excerpts import forget_excerpts
from curation.planning.extracts import extract_of
from sources import derivation
from sources.models import Revision

FEWEST_WORDS = 3  # A shorter statement may stand within another by chance.
Succession = tuple[Statement, Statement]  # A statement, and one that it has become.


def carry_rejections(revision: Revision, statements: Sequence[Statement]) -> None:
    """What an editor has rejected of a source stays rejected under its new fingerprint. Undoing ends both."""
    _carry(revision, _from_predecessors(revision, statements))


def renew_rejections(revision: Revision, statements: Sequence[Statement]) -> None:
    """Carry them to what today's compiler makes of a stored text, whether or not its file is ever read again."""
    _carry(revision, successions(revision, revision, statements))


def rejected_anywhere(revision: Revision, statements: Sequence[Statement]) -> set[str]:
    """The fingerprints of the statements that an editor has rejected in any source, as they are now or once were."""
    rejections = Decision.objects.filter(verdict=Decision.Verdict.REJECTED)
    keys = [(statement.fingerprint, statement.fingerprint) for statement in statements]
    if revision.number > 1 and rejections.exists():
        keys += [(old.fingerprint, new.fingerprint) for old, new in _from_predecessors(revision, statements)]
    rejected = set(rejections.filter(key__any={key for key, _ in keys}).values_list("key", flat=True))
    return {fingerprint for key, fingerprint in keys if key in rejected}


def _from_predecessors(revision: Revision, statements: Sequence[Statement]) -> Iterator[Succession]:
    for earlier in predecessors(revision):
        yield from successions(earlier, revision, statements)


def _carry(revision: Revision, successive: Iterable[Succession]) -> None:
    rejections = defaultdict(list)
    for decision in Decision.ever.filter(source=revision.source_id, verdict__in=OF_STATEMENTS):
        rejections[decision.key].append(decision)
    if not rejections:
        return
    renamed = {(old.fingerprint, new.fingerprint) for old, new in successive if old.fingerprint in rejections}
    carried = []
    for old_key, new_key in sorted(renamed):
        for old in list(rejections[old_key]):
            if all(known.candidate_id != old.candidate_id for known in rejections[new_key]):
                same = {name: getattr(old, name) for name in ("verdict", "source_id", "candidate_id", "lapsed_by")}
                carried.append(Decision(key=new_key, **same))
                rejections[new_key].append(carried[-1])
    Decision.ever.bulk_create(carried, batch_size=1000)
    forget_excerpts([each.key for each in carried if each.verdict == Decision.Verdict.REJECTED and not each.lapsed_by])


def predecessors(revision: Revision) -> list[Revision]:
    """The source's revisions whose fingerprints may be of another make than this one's, the nearest first."""
    compiled = Revision.objects.filter(source=revision.source_id, compilation__isnull=False).exclude(pk=revision.pk)
    found = compiled.filter(Q(pk__in=revision.readings()) | Q(version__lt=derivation.VERSION)).select_related("source")
    return sorted(found, key=lambda each: (each.upload_id == revision.upload_id, each.pk), reverse=True)


def successions(earlier: Revision, revision: Revision, statements: Sequence[Statement]) -> Iterator[Succession]:
    """What became of those of an earlier revision's statements whose fingerprints this one does not have."""
    before = extract_of(earlier).statements
    lasting = {each.fingerprint for each in before} & {each.fingerprint for each in statements}
    gone = [old for old in before if old.fingerprint not in lasting]
    unexplained = [new for new in statements if new.fingerprint not in lasting]
    is_the_same_file = earlier.upload_id == revision.upload_id
    for key in (_place, _words) if is_the_same_file else (_place, _whole_text):
        alike = defaultdict(list)
        for old in reversed(gone):
            alike[key(old)].append(old)
        rest = []
        for new in unexplained:
            if same := alike.get(key(new)):
                yield same.pop(), new
            else:
                rest.append(new)
        gone, unexplained = sorted(chain(*alike.values()), key=lambda old: old.start), rest
    # In another upload, a like sentence is an edit that deserves a review. In the same file, it is the same sentence.
    if is_the_same_file:
        yield from _read_differently(gone, unexplained)


def _words(statement: Statement) -> Hashable:
    return spelled_quote(statement.quote, statement.shape)


def _place(statement: Statement) -> Hashable:
    return _words(statement), statement.section, *targets(statement.links)


def _whole_text(statement: Statement) -> Hashable:
    """It finds a sentence that has moved to another section, or whose heading was renumbered."""
    return spelled_text(statement.text, statement.quote, statement.shape), *targets(statement.links)


def _read_differently(before: list[Statement], after: list[Statement]) -> Iterator[Succession]:
    def sentences(statements: list[Statement]) -> list[Pairable]:
        return [Pairable(each.quote, each.section, each.frame) for each in statements]

    for new_at, old_at in pair(sentences(before), sentences(after)).items():
        yield before[old_at], after[new_at]
    # A sentence may also have been cut into several, or joined to its neighbours.
    yield from ((whole, piece) for piece, whole in _pieces(after, before))
    yield from _pieces(before, after)


def _pieces(pieces: list[Statement], wholes: list[Statement]) -> Iterator[tuple[Statement, Statement]]:
    """Each statement whose words stand within those of one of `wholes`, with that one."""
    by_word = defaultdict(list)
    for whole in wholes:
        for word in set(whole.quote.split()):
            by_word[word].append(whole)
    for piece in (each for each in pieces if len(each.quote.split()) >= FEWEST_WORDS):
        possible = min((by_word[word] for word in piece.quote.split()), key=len)
        yield from (
            (piece, whole) for whole in possible if piece.section == whole.section and piece.quote in whole.quote
        )
