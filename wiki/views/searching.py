"""Search, which stores nothing."""

from django.http import HttpResponse
from django.shortcuts import render

from sources.language.terms import terms
from tenants.models import Role
from tenants.views import MemberRequest, screen_view
from wiki.clocks import Moment
from wiki.search import lookup, searching
from wiki.search.question import MAX_QUESTION_LENGTH
from wiki.views.citing import cited
from wiki.views.parameters import Clocks, paginate, typed

SUGGESTED = 5
PAGES_FOUND = 12
CLAIMS_FOUND = 30
CLAIMS_SHOWN = 15
PASSAGES_SHOWN = 5


@screen_view(Role.READER)
def search(request: MemberRequest) -> HttpResponse:
    clocks, text = Clocks.of(request), typed(request, "q")
    words = lookup.completed(text)[:MAX_QUESTION_LENGTH]
    hits = searching.search_hits(words, clocks.moment, limit=CLAIMS_FOUND) if words else []
    found = paginate(request, hits, CLAIMS_SHOWN)
    shows_raw_text = words and request.is_editor and found.number == 1
    context = {
        "clocks": clocks,
        "q": text,
        "wanted": set(terms(words)),
        "pages": lookup.pages_matching(text, clocks.moment, PAGES_FOUND) if text else [],
        "found": found,
        "claims": cited(searching.claims_of(list(found), clocks.moment)),
        "passages": searching.search_raw_text(words, clocks.moment)[:PASSAGES_SHOWN] if shows_raw_text else [],
    }
    return render(request, "wiki/search.html", context)


@screen_view(Role.READER)
def suggest(request: MemberRequest) -> HttpResponse:
    """What drops from the search box as one types."""
    clocks, text = Clocks.of(request), typed(request, "q")
    pages = lookup.pages_matching(text, clocks.moment, SUGGESTED) if text else []
    found = lookup.claims_with_words(lookup.completed(text), clocks.moment, SUGGESTED)
    context = {"clocks": clocks, "q": text, "pages": pages, "claims": found}
    return render(request, "wiki/suggestions.html", context)


@screen_view(Role.READER)
def titles(request: MemberRequest) -> HttpResponse:
    """The options of a field that names a page."""
    field = next((name for name in request.GET if name.endswith("page")), "")
    pages = lookup.pages_matching(typed(request, field), Moment.at(), PAGES_FOUND)
    return render(request, "wiki/titles.html", {"pages": pages})
