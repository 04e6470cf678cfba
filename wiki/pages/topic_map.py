"""The map on the front page: the largest topics, each under a broader one if it has one, with a line on each.

It reads only the leading claims of each topic, so its cost does not grow with the wiki.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from sources.language.english.topics import SAYS_WHAT_IT_DOES
from sources.language.names import Form
from sources.language.terms import terms
from sources.language.typography import without_numbering
from tenants.sql import rows
from wiki.clocks import Moment, in_force, page_names
from wiki.models import Mention, Wording
from wiki.pages.aspects import is_devoted_to
from wiki.pages.claims import flags_of
from wiki.pages.definitions import plainest_definition
from wiki.pages.listing import Target
from wiki.store.salience import IS_ABOUT_IT, prominence_of

MOST_MAPPED = 100
MOST_COUNTED = 100  # claims of one name
SAMPLE = 20  # claims of one name
READ_FOR_A_LINE = 12
SHARE_OF_THE_NARROWER = 0.4  # of its claims, that must be about the broader one too
LINE_WORDS = range(6, 46)
NAMED_IN_A_LINE = 3
SHORT_HEADING = 6  # words
DAY = re.compile(r"\d{4}-\d\d-\d\d")  # One meeting or incident is no place to read up on a topic.
POINTING = re.compile(r"\b(?:this|these|those|above|below)\b", re.I)

SIZES = """
SELECT wanted, (SELECT count(*) FROM (
    SELECT FROM wiki_mention WHERE key = wanted COLLATE "C" AND salience >= %s LIMIT %s
) AS some_of) FROM unnest(%s::text[]) AS wanted
"""
LEADING = """
SELECT wanted, salience, wording_id, text FROM unnest(%s::text[]) AS wanted, LATERAL (
    SELECT salience, wording_id, text FROM wiki_mention WHERE key = wanted COLLATE "C"
    ORDER BY salience DESC, wording_id LIMIT %s
) AS leading_mentions ORDER BY salience DESC, wording_id
"""


@dataclass
class MappedTopic:
    page: Target
    size: int
    line: str = ""  # Its definition, a claim that says what it does, or else where it comes up.
    narrower: list["MappedTopic"] = field(default_factory=list)


class _Said(NamedTuple):
    wording: int
    claim: int
    title: str  # of its source
    heading: str  # the nearest
    name: str  # the words by which it names the topic


def map_of(pages: Sequence[Target], moment: Moment) -> list[MappedTopic]:
    """The broadest topics, the largest first."""
    if not pages:
        return []
    page_of = dict(page_names(moment).filter(page__any=[page.id for page in pages]).values_list("key", "page"))
    sizes: Counter[int] = Counter()
    for key, count in rows(SIZES, [IS_ABOUT_IT, MOST_COUNTED, list(page_of)]):
        sizes[page_of[key]] += count
    largest = sorted(pages, key=lambda page: (-sizes[page.id], page.slug))[:MOST_MAPPED]
    topics = {page.id: MappedTopic(page, sizes[page.id]) for page in largest}
    page_of = {key: page for key, page in page_of.items() if page in topics}
    samples = _samples(page_of, moment)
    for page, line in _lines(samples, moment).items():
        topics[page].line = line
    return _nested(topics, _shares(samples, page_of, topics))


def _samples(page_of: Mapping[str, int], moment: Moment) -> dict[int, list[_Said]]:
    leading = rows(LEADING, [list(page_of), SAMPLE])
    standing = in_force(moment).filter(wording__any={wording for _, _, wording, _ in leading})
    places = standing.values_list("wording", "claim", "wording__title", "wording__section")
    stated = {
        row[0]: (*row[:3], without_numbering("".join(row[3][-1:]), is_heading=True).rstrip(":")) for row in places
    }
    samples = defaultdict(list)
    for key, _, wording, name in leading:
        if wording in stated:
            samples[page_of[key]].append(_Said(*stated[wording], name))
    return samples


def _lines(samples: Mapping[int, list[_Said]], moment: Moment) -> dict[int, str]:
    """A line has no room for a flag or for what governs it, so no claim that has either is used."""
    first = {page: sample[:READ_FOR_A_LINE] for page, sample in samples.items()}
    read = [said for sample in first.values() for said in sample]
    flagged = flags_of({said.claim for said in read}, moment)
    wordings = Wording.objects.filter(pk__any={said.wording for said in read if said.claim not in flagged})
    short = wordings.in_bulk()
    short = {
        pk: wording
        for pk, wording in short.items()
        if len(wording.text.split()) in LINE_WORDS and wording.shape != "row"
    }
    short = {pk: wording for pk, wording in short.items() if not wording.turn}  # It would need its day.
    lines: dict[int, str] = {}
    for page, sample in first.items():
        usable = [(said, short[said.wording]) for said in sample if said.wording in short]
        definition = plainest_definition([(wording, wording, said.name) for said, wording in usable])
        described = (each for said, each in usable if _describes(each, said.name) and each.text not in lines.values())
        chosen = definition or next(described, None)
        lines[page] = chosen.text if chosen else _whereabouts(samples[page])
    return lines


def _describes(wording: Wording, name: str) -> bool:
    """It says what the topic does or is for. One rule out of many would mislead as the line on all of them."""
    opens_with_it = re.match(rf"(?:The |An? |Our )?{re.escape(name)}(?: \(\w+\))? {SAYS_WHAT_IT_DOES}", wording.text)
    return bool(opens_with_it) and not wording.context and not POINTING.search(wording.text)


def _whereabouts(sample: Sequence[_Said]) -> str:
    """The headings that authors gave the topic, and then the documents that say most of it."""
    headed = (said for said in sample if set(terms(said.name)) < set(terms(said.heading)))
    headings = [
        s.heading for s in headed if len(s.heading.split()) <= SHORT_HEADING and is_devoted_to(s.heading, s.name)
    ]
    titles = [without_numbering(said.title, is_heading=True) for said in sample if not DAY.search(said.title)]
    places = dict.fromkeys(place for found in (headings, titles) for place, _ in Counter(found).most_common(2))
    return " · ".join(list(places)[:NAMED_IN_A_LINE])


def _shares(
    samples: Mapping[int, list[_Said]], page_of: Mapping[str, int], topics: Mapping[int, MappedTopic]
) -> dict[int, dict[int, float]]:
    """For each topic, how many of its claims are about each other one, or stand in a source that is titled so."""
    wordings = {said.wording for sample in samples.values() for said in sample}
    mentions = Mention.objects.filter(wording__any=wordings, salience__gte=IS_ABOUT_IT)
    about = defaultdict(set)
    for wording, key, form, salience in mentions.values_list("wording", "key", "form", "salience"):
        if key in page_of and form != Form.NAME and prominence_of(salience):
            about[wording].add(page_of[key])
    named = {pk: set(terms(topic.page.title)) for pk, topic in topics.items()}
    titles = {title: set(terms(title)) for title in {said.title for sample in samples.values() for said in sample}}
    titled = {title: {pk for pk in topics if named[pk] and named[pk] <= found} for title, found in titles.items()}
    titled = {title: {pk for pk in pks if is_devoted_to(title, topics[pk].page.title)} for title, pks in titled.items()}
    shares = {}
    for page, sample in samples.items():
        counts = Counter(other for said in sample for other in about[said.wording] | titled[said.title])
        shares[page] = {other: count / len(sample) for other, count in counts.items() if other != page}
        shares[page] |= {other: 1.0 for other in topics if named[other] and named[other] < named[page]}
    return shares


def _nested(topics: Mapping[int, MappedTopic], shares: Mapping[int, Mapping[int, float]]) -> list[MappedTopic]:
    """There are two levels. What stands above a quarter of all, as the organisation's name may, sorts nothing."""
    above = {pk: [other for other in shares[pk] if shares[pk][other] >= SHARE_OF_THE_NARROWER] for pk in shares}
    reach = Counter(other for found in above.values() for other in found)
    widest = max(3, len(topics) / 4)
    broadest: dict[int, MappedTopic] = {}
    broader_of: dict[int, int] = {}
    for pk, topic in topics.items():
        fitting = [other for other in above.get(pk, ()) if other in broader_of and reach[other] <= widest]
        if fitting:
            best = max(fitting, key=lambda other: (shares[pk][other], topics[other].page.slug))
            broader_of[pk] = broader_of[best]
            broadest[broader_of[pk]].narrower.append(topic)
        else:
            broader_of[pk], broadest[pk] = pk, topic
    return sorted(broadest.values(), key=lambda topic: -topic.size - sum(each.size for each in topic.narrower))
