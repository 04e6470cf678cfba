"""Which names of pages are settled, and which Trail gave by itself and so may take back."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from curation.findings import LINT
from curation.models import Candidate, Decision, Kind, Status
from curation.operations import DropTopic, Naming, Topic
from curation.policy.rulings import current_policy
from sources.language.terms import name_key
from sources.language.typography import without_numbering
from tenants.actors import TRAIL
from tenants.viewers import reading_everything
from wiki.clocks import ADDRESS
from wiki.models import Alias, ArticleSection, Evidence, Filing, Page

Named = dict[str, tuple[int, str]]  # by key, a page's id and title


@dataclass(frozen=True)
class SettledNames:
    """The names of pages, but for those that are being chosen again."""

    open_to_choice: Collection[str] = frozenset()

    def pages_by_key(self, keys: Collection[str], **conditions: bool) -> Named:
        aliases = Alias.objects.filter(key__any=set(keys).difference(self.open_to_choice), closed_at=None, **conditions)
        return {key: (page, title) for key, page, title in aliases.values_list("key", "page", "page__title")}

    def numbered_titles(self) -> Named:
        """The pages with titles such as "8. Auditing Policy", by the keys of what follows the number."""
        numbered = Alias.objects.filter(key__gte="0", key__lt=":", is_title=True, closed_at=None).order_by("-key")
        rows = numbered.values_list("page", "page__title")
        plain = ((without_numbering(title, is_heading=True), page, title) for page, title in rows)
        return {name_key(rest): (page, title) for rest, page, title in plain if rest != title}


def given_by_trail(groups: Collection[int]) -> Named:
    """The names that the policy published as topics for these groups, and that no source or editor has built on."""
    automatic = Candidate.objects.filter(
        kind=Kind.TOPIC, reviewed=False, changeset__proposed_by=TRAIL.name, changeset__source=None
    )
    standing = Alias.objects.filter(closed_at=None)
    with reading_everything():  # A name may have outlived all that its readers could see of it.
        by_policy = list(automatic.values_list("pk", flat=True))
        given = standing.filter(Q(groups__overlap=list(groups)) if groups else Q(groups=[]), opened_by__any=by_policy)
        rows = list(given.values_list("key", "is_title", "page", "page__title"))
    if not rows:
        return {}
    pages = {page for _, _, page, _ in rows}
    with_claims = _pages_in(Evidence.objects.filter(page__any=pages, closed_at=None))
    otherwise_named = standing.filter(page__any=pages - with_claims).exclude(opened_by__any=by_policy)
    adopted = _pages_in(otherwise_named.exclude(key__startswith=ADDRESS)) | _cared_for(pages - with_claims)
    kept = _keys_in(_waiting() | Candidate.objects.filter(_KEPT), DropTopic)
    return {
        key: (page, title)
        for key, is_title, page, title in rows
        if page not in adopted and key not in kept and not (is_title and page in with_claims)
    }


def already_asked() -> set[str]:
    """The keys that wait for an editor, or that one has refused a page."""
    refused = Decision.objects.filter(verdict=Decision.Verdict.NO_TOPIC).values_list("key", flat=True)
    return {*refused, *_keys_in(_waiting(), Topic)}


_KEPT = Q(kind=Kind.TOPIC, status=Status.REJECTED, undone_by=None)


def _waiting() -> QuerySet[Candidate]:
    """What lint proposes always waits, so it must not hold up a topic that the policy would publish."""
    unapplied = Candidate.objects.filter(kind=Kind.TOPIC, status__in=[Status.PENDING, Status.APPROVED], applied_at=None)
    return unapplied.exclude(changeset__proposed_by=LINT.name)


def _keys_in(candidates: QuerySet[Candidate], kind: type[Naming]) -> set[str]:
    return {
        key for candidate in candidates for each in candidate.operations if isinstance(each, kind) for key in each.keys
    }


def _cared_for(pages: set[int]) -> set[int]:
    """Those that keep an answer or a section that an editor has pinned or approved, and those that the policy names."""
    approved = Candidate.objects.filter(kind=Kind.ARTICLE, reviewed=True).values("pk")
    sections = ArticleSection.objects.filter(Q(is_pinned=True) | Q(opened_by__in=approved))
    named = Page.objects.filter(pk__any=pages, slug__in=current_policy().named_pages).values_list("pk", flat=True)
    answers = Filing.objects.filter(page__any=pages, closed_at=None)
    return set(named) | _pages_in(answers) | _pages_in(sections.filter(page__any=pages, closed_at=None))


def _pages_in(rows: QuerySet[Any]) -> set[int]:
    return set(rows.values_list("page", flat=True).distinct())
