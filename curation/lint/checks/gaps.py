"""Questions that keep going unanswered, grouped by what they ask about."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import regex
from django.db.models import F
from django.utils import timezone

from curation.apply.erasure.traces import ERASED
from curation.lint.reading import RECENT_DAYS
from curation.lint.report import MAX_LISTED, Found, quoted
from sources.language.english.asking import ASKING_PHRASE, ASKING_WORDS
from sources.language.terms import stem, terms, words
from wiki.answers.asking import is_covered
from wiki.clocks import Moment
from wiki.models import Answer

REPEATED = 2
MAX_GAPS = 200
MAX_TRIED = 5  # phrasings of one gap that are asked again
MAX_COMPARED = 50  # gaps that share one word with a question
ASKING = {stem(word) for word in (*ASKING_WORDS, "please", "get", "need", "know", "find")}


@dataclass
class Gap:
    """It is known by its first question, which later ones never change."""

    subject: frozenset[str]
    answer: int
    recent: list[str] = field(default_factory=list)
    sources: set[int] = field(default_factory=set)  # of the claims that were closest to those


def check(moment: Moment) -> Iterator[Found]:
    repeated = [gap for gap in _gaps(timezone.now() - timedelta(days=RECENT_DAYS)) if len(gap.recent) >= REPEATED]
    for gap in sorted(repeated, key=lambda gap: -len(gap.recent))[:MAX_GAPS]:
        spelling = {tuple(words(question)): question for question in reversed(gap.recent)}
        asked = Counter(spelling[tuple(words(question))] for question in gap.recent)
        answered = {question for question, _ in asked.most_common(MAX_TRIED) if is_covered(question, moment)}
        still = [question for question, _ in asked.most_common(MAX_TRIED) if question not in answered]
        if sum(asked[question] for question in still) >= REPEATED:
            times = asked.total() - sum(asked[question] for question in answered)
            examples = ", ".join(map(quoted, still[:MAX_LISTED]))
            summary = f"Asked {times:,} times in the last {RECENT_DAYS} days, and Trail has no sure answer: {examples}"
            yield Found(tuple(sorted(gap.subject)), summary, answer=gap.answer, sources=gap.sources)


def _gaps(recent_from: datetime) -> list[Gap]:
    """A question about another day is left out: the wiki may rightly have had nothing to say of it."""
    declined = Answer.objects.filter(mode=Answer.Mode.NONE, as_of=None, valid_on=F("asked_on"))
    gaps: dict[frozenset[str], Gap] = {}
    by_word: dict[str, deque[Gap]] = defaultdict(lambda: deque(maxlen=MAX_COMPARED))
    gap_of: dict[frozenset[str], Gap] = {}
    for pk, question, at, sources in (
        declined.order_by("id").values_list("pk", "question", "created_at", "sources").iterator()
    ):
        subject = frozenset(terms(regex.sub(ASKING_PHRASE, " ", question, flags=regex.I))) - ASKING
        if not subject or question == ERASED:
            continue
        if subject not in gap_of:
            alike = (gap for word in sorted(subject) for gap in by_word[word] if _ask_the_same(gap.subject, subject))
            gap_of[subject] = next(alike, None) or gaps.setdefault(subject, Gap(subject, pk))
            for word in subject if subject in gaps else ():
                by_word[word].append(gaps[subject])
        if at >= recent_from:
            gap_of[subject].recent.append(question)
            gap_of[subject].sources.update(sources or ())
    return list(gaps.values())


def _ask_the_same(a: frozenset[str], b: frozenset[str]) -> bool:
    """One may add to the other, but "sick leave policy" is not "parental leave policy"."""
    return len(a & b) >= (0.5 if a <= b or b <= a else 0.66) * len(a | b)
