"""Find pages and claims by what someone has typed, or has begun to."""

from collections.abc import Collection

from django.db.models import Case, Count, Q, Sum, When
from django.db.models.functions import Length

from sources.language.terms import name_key, terms
from tenants.errors import Refusal
from wiki.clocks import Moment, in_force
from wiki.models import Alias, Page, Posting
from wiki.pages.claims import ShownClaim, show
from wiki.pages.listing import listed, title_at

MIN_PREFIX = 3
MAX_WORDS = 10
LAST_CHARACTER = "\U0010ffff"
SHORTLIST = 100  # the index holds wordings that are out of force too


def pages_matching(typed: str, moment: Moment, limit: int) -> list[Page]:
    has_every_word = Q(*(Q(shown_title__icontains=word) for word in typed.split()[:MAX_WORDS]))
    starts = Case(When(shown_title__istartswith=typed, then=0), default=1)
    titled = Page.objects.annotate(shown_title=title_at(moment)).filter(has_every_word)
    if not titled.exists():  # as for most searches, and far cheaper to learn than which pages are live
        return []
    return list(listed(moment).filter(has_every_word).order_by(starts, Length("shown_title"), "slug")[:limit])


def claims_with_words(typed: str, moment: Moment, limit: int) -> list[ShownClaim]:
    """The claims with the most of the words. This is cheap enough for every keystroke, unlike a full search."""
    postings = Posting.objects.filter(term__in=terms(typed)[:MAX_WORDS]).values("wording")
    best = postings.annotate(found=Count("*"), total=Sum("weight")).order_by("-found", "-total", "wording")
    shortlist = list(best.values_list("wording", flat=True)[:SHORTLIST])
    claim_of = dict(in_force(moment).filter(wording__in=shortlist).values_list("wording", "claim"))
    return show(list(dict.fromkeys(claim_of[pk] for pk in shortlist if pk in claim_of))[:limit], moment)


def completed(typed: str) -> str:
    """The text with its last word finished, if the wiki does not have it as it stands: "vacc" finds "vaccine"."""
    last = terms(typed.split()[-1])[-1:] if typed.strip() else []
    if not last or len(last[0]) < MIN_PREFIX:
        return typed
    # A range, since row-level security keeps LIKE from using the index.
    starting = Posting.objects.filter(term__gte=last[0], term__lt=last[0] + LAST_CHARACTER, term__startswith=last[0])
    counts = dict(starting.values_list("term").annotate(found=Count("*")))
    if not counts or last[0] in counts:
        return typed
    return " ".join([*typed.split()[:-1], max(sorted(counts), key=counts.__getitem__)])


def pages_called(names: Collection[str]) -> dict[str, Page]:
    """The page that has each name as its title, an earlier title or its slug. An unknown name is refused."""
    aliases = Alias.objects.filter(closed_at=None, key__in=[name_key(name) for name in names]).select_related("page")
    by_key = {alias.key: alias.page for alias in aliases}
    by_slug = {page.slug: page for page in Page.objects.filter(slug__in=names)}
    found = {name: page for name in names if (page := by_key.get(name_key(name)) or by_slug.get(name))}
    if missing := [name for name in names if name not in found]:
        raise Refusal(f"There is no page called '{missing[0]}'.")
    return found
