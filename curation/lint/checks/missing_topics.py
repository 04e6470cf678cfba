"""Names without a page: those that are common enough for one, and rarer ones that people keep asking about."""

from collections import Counter
from collections.abc import Iterator

from curation.compiler.topics import NameUsage, is_worth_a_title, stands_alone
from curation.lint.reading import recent_answers
from curation.lint.report import Fix, Found
from curation.models import Kind
from curation.operations import DropTopic, Naming, Topic
from curation.topics.names import already_asked
from curation.topics.proposing import reading_as_a_member_of, topic_changes
from curation.topics.usage import quotes_saying, usages_of
from sources.language.english.numbers import counted
from sources.language.names import Form, possible_names
from sources.language.terms import words
from wiki.clocks import Moment
from wiki.models import Alias

MIN_CLAIMS = 3
MIN_QUESTIONS = 3
MAX_QUESTIONS = 5000


def check(moment: Moment) -> Iterator[Found]:
    changes = topic_changes(since=0)
    with reading_as_a_member_of(()):  # The page would be everyone's.
        found = list(_missing(changes))
    yield from found


def _missing(changes: list[Naming]) -> Iterator[Found]:
    moving = {key for op in changes if isinstance(op, DropTopic) for key in op.keys}  # They have a page already.
    common = {op.keys[0]: op for op in changes if isinstance(op, Topic) and not op.page and moving.isdisjoint(op.keys)}
    asked = _asked_about()
    taken = already_asked() | set(Alias.objects.filter(key__in=asked, closed_at=None).values_list("key", flat=True))
    usages = usages_of(common.keys() | (asked.keys() - taken))
    for key, usage in sorted(usages.items(), key=lambda item: (-len(item[1].claims), item[0])):
        if key in common or _deserves_a_page(usage):
            operation = common.get(key) or Topic(title=usage.title, keys=(key,))
            demand = f" and in {asked[key]:,} recent questions" if key in asked else ""
            summary = (
                f"“{operation.title}” is mentioned in {counted(len(usage.claims), 'claim')} of "
                f"{counted(len(usage.sources), 'source')}{demand}, but has no page."
            )
            fix = Fix(Kind.TOPIC, operation, f"Give {operation.title} a page")
            yield Found((key,), summary, claim=min(usage.claims), fix=fix, sources=usage.sources)


def _asked_about() -> dict[str, int]:
    """By key, how many different questions hold it."""
    recent = recent_answers().order_by("-id").values_list("question", flat=True)[:MAX_QUESTIONS]
    distinct = {tuple(words(question)): question for question in recent}
    counts = Counter(key for question in distinct.values() for key in possible_names(question))
    return {key: count for key, count in counts.items() if count >= MIN_QUESTIONS}


def _deserves_a_page(usage: NameUsage) -> bool:
    is_marked = 2 * (usage.named + usage.forms[Form.PHRASE]) >= len(usage.said_in) >= MIN_CLAIMS
    if not is_marked or usage.short_for or not is_worth_a_title(usage):
        return False
    return not usage.is_one_word or stands_alone(usage, quotes_saying([usage.key])[0])
