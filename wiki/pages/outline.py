"""Decide where each gathered claim stands on its page. Each has one place, and no query is made here."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import groupby, pairwise

from sources.language.prominence import Prominence
from sources.language.talk import Telling
from sources.language.terms import terms, words
from wiki.pages.aspects import Aspect, by_aspect
from wiki.pages.context import governs
from wiki.pages.definitions import plainest_definition
from wiki.pages.entries import PageEntry
from wiki.pages.facts import KINDS, NO_FACT, RESPONSIBILITY, Fact, day_of, fact_in
from wiki.pages.listing import Target
from wiki.pages.places import Position

FEWEST_FACTS, MOST_FACTS = 2, 12
MOST_RESPONSIBILITIES = 3
THIN_PAGE = 8  # claims, under which a page also shows those that have its topic as an aside
FULL_PAGE = 50  # claims, over which it shows only those that have its topic as their theme
MANY_HOMES = 10  # The same holds for a broad topic, of which more documents than this have something to say.
FEWEST_OF_A_DOCUMENT, MOST_DOCUMENTS = 3, 12
MOST_RELATED = 8
FEWEST_DAYS = 3  # that make a table of cases
FEWEST_REPEATED_WORDS = 5  # Shorter sayings, such as "Not applicable", are alike by chance.

Facts = list[tuple[Fact, PageEntry]]


@dataclass
class Outline:
    definition: PageEntry | None = None
    disagreements: list[list[PageEntry]] = field(default_factory=list)
    self_portrait: list[tuple[date, PageEntry]] = field(default_factory=list)  # What a speaker says of who they are.
    facts: Facts = field(default_factory=list)
    cases: list[tuple[date, PageEntry]] = field(default_factory=list)
    aspects: list[Aspect] = field(default_factory=list)
    related: list[Target] = field(default_factory=list)  # of a broad topic
    further: list[list[PageEntry]] = field(default_factory=list)  # What there is no room for, by document.
    passing: list[PageEntry] = field(default_factory=list)  # They mention the topic, and are about something else.
    echoes: dict[PageEntry, list[PageEntry]] = field(default_factory=dict)  # Others that say the same, by the first.


def outline_of(page: Target, entries: Sequence[PageEntry], *, may_define: bool) -> Outline:
    outline = Outline()
    left = sorted(entries, key=_place)

    def take(taken: Sequence[PageEntry]) -> None:
        left[:] = [entry for entry in left if entry not in taken]

    disputes = _disagreements(left)
    outline.disagreements = [group for group in disputes if len(group) > 1]
    take([entry for group in disputes for entry in group])
    outline.echoes = _echoes(left)
    take([entry for group in outline.echoes.values() for entry in group])
    named = [(entry, entry.wording, name) for entry in left if not entry.wording.turn for name in entry.words_for(page)]
    if may_define and (definition := plainest_definition(named)):
        outline.definition = definition
        take([definition])
    passing = _passing(left, entries)
    # What happened on a day belongs in the table, wherever its sentence has the name. Small talk does not.
    cases = _cases(
        [each for each in left if each not in outline.echoes and not (each.wording.turn and each in passing)]
    )
    outline.self_portrait = [(day, entry) for day, entry in cases if _describes_its_speaker(entry, page)]
    outline.cases = [case for case in cases if case not in outline.self_portrait]
    take([entry for _, entry in cases])
    is_broad = len({entry.home for entry in left if entry.prominence}) > MANY_HOMES
    unshown = [entry for entry in left if entry in passing]
    take(unshown)
    facts = _key_facts(left, page, repeated=outline.echoes)
    # Two or three chance figures would not be the key to a broad topic.
    outline.facts = facts if len(facts) >= (2 if is_broad else 1) * FEWEST_FACTS else []
    take([entry for _, entry in outline.facts])
    # A claim whose rival is not on the page stands among the others, with its flag.
    left += [group[0] for group in disputes if len(group) == 1]
    outline.aspects = by_aspect(sorted(left, key=_place), page, is_broad=is_broad)
    take([entry for aspect in outline.aspects for entry in aspect.entries])
    if flagged := [entry for entry in left if entry.disputed]:
        outline.aspects.append(Aspect("Disputed", flagged))
        take(flagged)
    outline.further = _by_document(left + [e for e in unshown if e.prominence and not e.wording.turn])
    listed = {entry for document in outline.further for entry in document}
    outline.passing = sorted((entry for entry in (*left, *unshown) if entry not in listed), key=_place)
    outline.related = _related(entries, page) if is_broad else []
    return outline


def _by_document(entries: Sequence[PageEntry]) -> list[list[PageEntry]]:
    documents = (list(run) for _, run in groupby(sorted(entries, key=_place), key=lambda entry: entry.home))
    worth_a_line = sorted((each for each in documents if len(each) >= FEWEST_OF_A_DOCUMENT), key=len, reverse=True)
    return worth_a_line[:MOST_DOCUMENTS]


def _related(entries: Sequence[PageEntry], page: Target) -> list[Target]:
    """The narrower topics, and then those that its claims most often name."""
    named = Counter(other for each in entries for other in {target for _, target in each.names} - {each.home} if other)
    narrower = {other for other in named if set(terms(page.title)) < set(terms(other.title))}
    often = (other for other in named if other != page and (other in narrower or named[other] > 2))
    return sorted(often, key=lambda other: (other not in narrower, -named[other], other.title))[:MOST_RELATED]


def _passing(left: Sequence[PageEntry], entries: Sequence[PageEntry]) -> set[PageEntry]:
    """The more there is on a topic, the more a claim must be about it to stand in plain sight."""
    if not any(entry.aboutness for entry in left):
        return set()
    levels: dict[object, Prominence] = {}  # A list is not torn apart.
    for entry in (entry for entry in left if entry.aboutness):
        levels[_list_of(entry)] = max(entry.prominence, levels.get(_list_of(entry), Prominence.ASIDE))
    about = {each: levels[_list_of(each)] for each in left if _list_of(each) in levels}
    about = {entry: level for entry, level in about.items() if not _leads_into_nothing(entry, entries)}
    themes, parts = (sum(level == wanted for level in about.values()) for wanted in (Prominence.THEME, Prominence.PART))
    is_broad = themes + parts > FULL_PAGE or len({entry.home for entry in about if about[entry]}) > MANY_HOMES
    if themes >= THIN_PAGE and is_broad:
        least = Prominence.THEME
    else:
        least = Prominence.PART if themes + parts >= THIN_PAGE else Prominence.ASIDE
    return {entry for entry in left if entry not in about or about[entry] < least}


def _describes_its_speaker(entry: PageEntry, page: Target) -> bool:
    turn = entry.wording.turn
    return bool(turn and turn.telling == Telling.SELF and turn.speaker in entry.words_for(page))


def _place(entry: PageEntry) -> tuple[str, tuple[Position, int, int, int]]:
    return entry.home.slug, entry.position


def _list_of(entry: PageEntry) -> object:
    """It is equal for the items under one lead-in."""
    return (entry.evidence.source_id, entry.wording.context) if entry.wording.context else entry


def _leads_into_nothing(entry: PageEntry, entries: Sequence[PageEntry]) -> bool:
    """True of "Training includes:" where the page has none of the items."""
    return entry.wording.own_words.endswith(":") and not any(governs(entry.evidence, each.evidence) for each in entries)


def _disagreements(entries: Sequence[PageEntry]) -> list[list[PageEntry]]:
    groups: list[list[PageEntry]] = []
    for entry in (entry for entry in entries if entry.disputed):
        opposed = [group for group in groups if any(each.evidence.claim_id in entry.rivals for each in group)]
        groups = [group for group in groups if group not in opposed]
        groups.append([*(each for group in opposed for each in group), entry])
    return groups


def _echoes(entries: Sequence[PageEntry]) -> dict[PageEntry, list[PageEntry]]:
    """Sources that have the same words under their own titles make several claims, which are said once."""
    alike = defaultdict(list)
    for entry in entries:
        wording = entry.wording
        if len(said := words(wording.own_words)) >= FEWEST_REPEATED_WORDS and wording.shape != "row":
            limits = wording.layout.get("topic", "").removeprefix(wording.title)
            alike[tuple(said), wording.context, tuple(words(limits)), entry.evidence.ordinal].append(entry)
    return {first: others for first, *others in alike.values() if others}


def _cases(entries: Sequence[PageEntry]) -> list[tuple[date, PageEntry]]:
    dated = [(day, entry) for entry in entries if (day := day_of(entry))]
    return sorted(dated, key=lambda case: case[0]) if len({day for day, _ in dated}) >= FEWEST_DAYS else []


def _key_facts(entries: Sequence[PageEntry], page: Target, repeated: Collection[PageEntry]) -> Facts:
    """A rule stays with its items, its exception or its sequel. A list that is mostly of facts comes whole."""
    governed = [entry.evidence for entry in entries if entry.wording.context]
    continued = {a for a, b in pairwise(entries) if b.follows(a) and _leads_on(a, b, page)}
    lists: dict[object, list[PageEntry]] = defaultdict(list)
    for entry in entries:
        lists[_list_of(entry)].append(entry)
    groups = []
    for items in lists.values():
        facts = [fact_in(entry) for entry in items]
        if 2 * sum(map(bool, facts)) < len(items) or any(entry in repeated or entry in continued for entry in items):
            continue
        if not any(governs(entry.evidence, row) for entry in items for row in governed):
            groups.append([(fact or NO_FACT, entry) for fact, entry in zip(facts, items, strict=True)])
    # On a page that has room for asides, "Acme laptops are replaced every 3 years" is still no key fact of Acme.
    if any(entry.prominence for entry in entries):
        groups = [group for group in groups if any(entry.prominence for _, entry in group)]
    shown = _the_most_telling(groups)
    # A list comes last, so that its lead-in seems to govern nothing else.
    shown.sort(key=lambda group: (len(group) > 1, KINDS.index(group[0][0].kind)))
    return [pair for group in shown for pair in (*_own_lead_in(group, entries), *group)]


def _leads_on(first: PageEntry, second: PageEntry, page: Target) -> bool:
    """Whether the second sentence needs the first, for its case or for its subject."""
    names_it = any(name.lower() in second.wording.quote.lower() for name in second.words_for(page))
    return first.wording.quote.startswith("If ") or not names_it


def _own_lead_in(group: Facts, entries: Sequence[PageEntry]) -> Facts:
    """A lead-in that is a claim itself goes with its list, unless it has other items on the page."""
    items = [entry for _, entry in group]
    source = items[0].evidence.source_id
    leads = (each for each in entries if each.evidence.source_id == source and each.wording.own_words.endswith(":"))
    return [
        (NO_FACT, lead)
        for lead in (leads if len(items) > 1 else ())
        if [entry for entry in entries if governs(lead.evidence, entry.evidence)] == items
    ]


def _the_most_telling(groups: list[Facts]) -> list[Facts]:
    shown: list[Facts] = []
    responsibilities = 0
    for group in sorted(groups, key=lambda group: min((-each.prominence, -each.aboutness) for _, each in group)):
        if group[0][0].kind == RESPONSIBILITY:
            responsibilities += 1
            if responsibilities > MOST_RESPONSIBILITIES:
                continue
        if sum(map(len, shown)) + len(group) <= MOST_FACTS:
            shown.append(group)
    return shown
