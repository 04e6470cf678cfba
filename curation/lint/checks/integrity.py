"""What `trail verify` checks: citations, the event chain, pages and the word index."""

from collections import defaultdict
from collections.abc import Iterator

import regex

from curation.lint.report import Found
from sources.models import Source
from wiki.clocks import Moment
from wiki.models import Claim, Page
from wiki.verify import problems

MAX_PROBLEMS = 100


def check(moment: Moment) -> Iterator[Found]:
    # One fault, such as a changed file, can fail a thousand citations. The first speaks for all of its sort.
    sorts = defaultdict(list)
    for problem in problems():
        sorts[regex.sub(r"claim-\w+|(?<=event |bytes | to )\d+", "", problem)].append(problem)
    for problem, *alike in list(sorts.values())[:MAX_PROBLEMS]:
        claims = Claim.objects.filter(anchor__in=regex.findall(r"^claim-\w+", problem))
        pages = Page.objects.filter(slug__in=regex.findall(r"page '([^']+)'", problem))
        sources = Source.objects.filter(name__in=regex.findall(r"^(?:claim-\w+: .*? of )?(.+) \(revision \d", problem))
        claim, page, source = (rows.values_list("pk", flat=True).first() for rows in (claims, pages, sources))
        more = f", and {len(alike):,} more like it" if alike else ""
        yield Found((problem,), f"The record does not verify: {problem}{more}.", claim=claim, page=page, source=source)
