"""Small pieces that many screens share."""

from calendar import month_abbr
from collections.abc import Collection, Iterable
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any

import regex
from django import template
from django.template import RequestContext
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from sources.language.terms import find_words, terms
from tenants import days
from wiki.history.word_diffs import Run, WordDiff, word_diff

ISO_DATE = regex.compile(r"\d{4}-(?:0[1-9]|1[0-2])(?:-\d\d)?")
SECTIONS = {
    **dict.fromkeys(("changesets", "candidates", "findings", "policy"), "review"),
    **dict.fromkeys(("revisions", "report"), "sources"),
    "claims": "pages",
    "acknowledgements": "notices",
    "answers": "ask",
}

register = template.Library()


@register.simple_tag(takes_context=True)
def to(context: RequestContext, route: str, *arguments: Any) -> str:
    """An address in the current tenant."""
    return _address(route, context.request.tenant.slug, *map(str, arguments))  # type: ignore[attr-defined]


@lru_cache(maxsize=5000)
def _address(route: str, *arguments: str) -> str:
    """A long screen has hundreds, and most of them are the same."""
    return reverse(route, args=arguments)


@register.simple_tag(takes_context=True)
def sends(context: RequestContext, route: str, *arguments: Any) -> SafeString:
    """The attributes of a form that htmx sends, so that a failure leaves what was typed where it is."""
    return format_html('method="post" action="{}" hx-boost="true"', to(context, route, *arguments))


@register.simple_tag(takes_context=True)
def names_a_page(context: RequestContext) -> SafeString:
    """The attributes of a field that offers titles as one types. The screen must have `<datalist id="titles">`."""
    offers = 'list="titles" autocomplete="off" hx-get="{}" hx-trigger="input changed delay:150ms" hx-target="#titles"'
    return format_html(offers, to(context, "titles"))


@register.simple_tag(takes_context=True)
def section(context: RequestContext) -> str:
    """The link of the header under which the current screen belongs."""
    first = context.request.path.split("/")[3]  # after /t/ and the tenant
    return SECTIONS.get(first, first)


@register.filter
def headline(summary: str) -> str:
    """A candidate's summary without the claim that it quotes, for where that is shown in full."""
    return summary.partition(": ")[0]


@register.filter
def by_date(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """A computation's rows, earliest first. Empty unless every value is a date."""
    are_dates = all(isinstance(row["value"], str) and ISO_DATE.fullmatch(row["value"]) for row in rows)
    return sorted(rows, key=lambda row: row["value"]) if are_dates else []


@register.filter
def iso_date(value: str) -> str:
    """A day, or only a month: "3 Mar 2025", "Mar 2025"."""
    year, month, *day = value.split("-")
    return " ".join([*(part.lstrip("0") for part in day), month_abbr[int(month)], year])


@register.filter
def when(at: datetime) -> SafeString:
    return format_html('<time datetime="{}">{}</time>', at.astimezone(UTC).isoformat(), days.shown(at))


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.filter
def against(old: str, new: str) -> WordDiff:
    return word_diff(old, new)


@register.filter
def struck(runs: Iterable[Run]) -> SafeString:
    return _marked(runs, "del")


@register.filter
def inserted(runs: Iterable[Run]) -> SafeString:
    return _marked(runs, "ins")


@register.filter
def highlighting(text: str, wanted: Collection[str]) -> SafeString:
    """The text, with each word marked that is indexed under one of these terms."""
    runs, start = [], 0
    for word in find_words(text):
        if any(term in wanted for term in terms(word.text)):
            runs += [Run(text[start : word.start], differs=False), Run(word.text, differs=True)]
            start = word.end
    return _marked([*runs, Run(text[start:], differs=False)], "mark")


def _marked(runs: Iterable[Run], tag: str) -> SafeString:
    pieces = ((format_html("<{0}>{1}</{0}>", tag, run.text) if run.differs else run.text,) for run in runs)
    return format_html_join("", "{}", pieces)
