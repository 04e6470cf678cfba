"""Two pages for one thing. Only spelling, a source's own definition or the same text counts: likeness never does."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, combinations

from django.db.models import Exists, OuterRef

from curation.lint.report import Fix, Found
from curation.lint.spelling import numbers_in, spelling_key, without_legal_form
from curation.models import Kind
from curation.operations import Merge
from sources.language.terms import name_key, words
from wiki.clocks import Moment, in_force, live_pages
from wiki.models import Mention, Page

MIN_SHARED = 5  # quotes
NEARLY_ALL = 0.8
MAX_COPIES = 8  # a quote on more pages than this is boilerplate

Pair = tuple[int, int, str]  # two pages, and why they look like one


def check(moment: Moment) -> Iterator[Found]:
    pages = live_pages(moment).filter(parent=None, filings=None).order_by("id").in_bulk()
    quotes = defaultdict(set)
    for pk, quote in in_force(moment).filter(page__in=pages).values_list("page", "wording__quote").iterator():
        quotes[pk].add(hash(tuple(words(quote))))
    seen = set()
    for *pair, reason in chain(_spelled_alike(pages), _spelled_out(pages, moment), _same_text(pages, quotes)):
        # The fuller page stays, and of two as full the older.
        page, into = (pages[pk] for pk in sorted(pair, key=lambda pk: (len(quotes.get(pk, ())), -pk)))
        if (key := tuple(sorted((page.slug, into.slug)))) not in seen:
            seen.add(key)
            merge = Merge(page=page.pk, into=into.pk)
            fix = Fix(Kind.MERGE, merge, f"Merge {page.title} into {into.title}")
            summary = f"“{page.title}” and “{into.title}” may be one page: {reason}."
            yield Found(key, summary, page=page.pk, other_page=into.pk, fix=fix)


def _spelled_alike(pages: dict[int, Page]) -> Iterator[Pair]:
    by_spelling, companies = defaultdict(list), defaultdict(list)
    for pk, page in pages.items():
        by_spelling[spelling_key(page.title)].append(pk)
    for first, *others in by_spelling.values():
        yield from ((first, other, "their titles are spellings of one name") for other in others)
        if bare := without_legal_form(pages[first].title):
            companies[spelling_key(bare)].append(first)
    for key, (company, *namesakes) in companies.items():
        if key in by_spelling and not namesakes:  # beside a Ltd and a GmbH, the bare name could be either
            yield company, by_spelling[key][0], "one title only adds the company's legal form"


def _spelled_out(pages: dict[int, Page], moment: Moment) -> Iterator[Pair]:
    titled = {name_key(page.title): pk for pk, page in pages.items()}
    stands = Exists(in_force(moment).filter(wording=OuterRef("wording")))
    meanings = defaultdict(set)
    for short, long in Mention.objects.filter(stands).exclude(short_for="").values_list("key", "short_for"):
        meanings[short].add(long)
    for short, (long, *others) in sorted(meanings.items()):
        if short in titled and long in titled and not others:
            yield titled[short], titled[long], "a source says that one title is short for the other"


def _same_text(pages: dict[int, Page], quotes: dict[int, set[int]]) -> Iterator[Pair]:
    holders = defaultdict(list)
    for page in sorted(quotes):
        for quote in quotes[page]:
            holders[quote].append(page)
    shared = Counter(pair for found in holders.values() if len(found) <= MAX_COPIES for pair in combinations(found, 2))
    for (a, b), count in sorted(shared.items()):
        most = max(len(quotes[a]), len(quotes[b]))
        # Pages made from one template, such as "Ward 3" and "Ward 4", share much and are still two.
        numbers = [numbers_in(pages[pk].title) for pk in (a, b)]
        is_a_series = all(numbers) and numbers[0] != numbers[1]
        if count >= max(MIN_SHARED, NEARLY_ALL * most) and not is_a_series:
            yield a, b, f"{count:,} of {most:,} statements are the same"
