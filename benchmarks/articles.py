"""Measure how dense a model's articles are, and what one more source costs.

    OPENAI_BASE_URL=... TRAIL_MODEL=... python -m benchmarks.articles CORPUS.jsonl HOME [SENTENCES.jsonl]

The corpus has a `name` and a `text` on each line. All but the source of middle length are compiled, and then that one
is added. HOME is kept, so a second run calls no model. The sample is 20 articles drawn at random, and SENTENCES gets
each of their lines with its quotes, for a judge.
"""

import io
import json
import os
import random
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from benchmarks.scratch import work_off
from trail.runtime.startup import started

if TYPE_CHECKING:
    from wiki.pages.articles import Article

SLUG = "articles"
SAMPLE = 20


def tenant_with(documents: list[dict[str, Any]]) -> int:
    from curation.models import Preset
    from curation.review.policies import set_policy
    from sources.actions import upload
    from sources.models import Source
    from tenants.actions import create_tenant
    from tenants.actors import COMMAND_LINE
    from tenants.models import Tenant
    from tenants.scope import tenant_scope

    tenant = Tenant.objects.filter(slug=SLUG).first() or create_tenant(SLUG, owner="owner@example.org").tenant
    with tenant_scope(tenant.pk):
        set_policy(Preset.AUTOMATIC, actor=COMMAND_LINE)
        known = set(Source.objects.values_list("name", flat=True))
        for document in (each for each in documents if each["name"] not in known):
            upload(document["name"], io.BytesIO(document["text"].encode()), actor=COMMAND_LINE)
    work_off()
    return tenant.pk


def cost(added: str) -> dict[str, Any]:
    """In tokens by purpose, before the source was added and after."""
    from django.db.models import F, Sum

    from sources.models import Revision
    from tenants.llm.models import Usage

    added_at = Revision.objects.get(source__name=added).uploaded_at
    spent = {}
    for name, calls in (("first", {"created_at__lt": added_at}), ("added", {"created_at__gte": added_at})):
        by_purpose = Usage.objects.filter(**calls).values_list("purpose")
        spent[name] = dict(by_purpose.annotate(tokens=Sum(F("prompt_tokens") + F("reply_tokens"))))
    return {**spent, "share": round(sum(spent["added"].values()) / max(1, sum(spent["first"].values())), 3)}


def topic_articles() -> "list[Article]":
    """In the order of their titles."""
    from wiki.clocks import Moment
    from wiki.models import Page
    from wiki.pages.showing import show_all

    shown = show_all(list(Page.objects.order_by("title")), Moment.at()).values()
    return [page.article for page in shown if page.article and not page.article.is_summary]


def density(articles: "list[Article]") -> dict[str, Any]:
    """The claims that an outline left aside are not counted as covered."""
    from sources.language.terms import words

    sections = [section for article in articles for section in article.sections]
    lines = [each.line for section in sections for each in section.lines]
    written = sum(len(words(" ".join(line.cells) or line.text)) for line in lines)
    written += sum(len(words(" ".join(columns))) for columns in {line.columns for line in lines})
    written += sum(len(words(section.heading)) for section in sections)
    covered = [entry for section in sections for entry in section.entries]
    cited = {id(entry): entry for section in sections for each in section.lines for entry in each.cited}.values()
    stated, stated_by_cited = (sum(len(words(entry.wording.text)) for entry in some) for some in (covered, cited))
    return {
        "articles": len(articles),
        "lines": len(lines),
        "quoted_in_place_of_a_failed_line": sum(line.is_quoted for line in lines),
        "words": written,
        "claims_covered": len(covered),
        "claims_cited": len(cited),
        "share_of_covered_words": round(written / max(1, stated), 3),
        "share_of_cited_words": round(written / max(1, stated_by_cited), 3),
    }


def served(articles: "list[Article]") -> Iterator[dict[str, Any]]:
    """An item or a row comes with the line that leads into it."""
    from wiki.writing.lines import passages
    from wiki.writing.quotes import Quote

    for article in articles:
        for section in article.sections:
            cited = {each.line: each.cited for each in section.lines}
            for passage in passages([each.line for each in section.lines]):
                for line in passage:
                    lead_in = f"{passage[0].text} " if passage[0].is_lead_in and line is not passage[0] else ""
                    yield {
                        "page": " › ".join(filter(None, [article.page.title, section.heading])),
                        "sentence": lead_in + line.text,
                        "quotes": [Quote.of(entry.evidence).shown() for entry in cited[line]],
                    }


def measure(corpus: Path, sentences: Path | None) -> None:
    from tenants.scope import tenant_scope

    documents = [json.loads(line) for line in corpus.read_text().splitlines()]
    last = sorted(documents, key=lambda document: len(document["text"]))[len(documents) // 2]
    tenant_with([document for document in documents if document is not last])
    with tenant_scope(tenant_with([last])):
        articles = topic_articles()
        sample = random.Random(0).sample(articles, min(SAMPLE, len(articles)))
        print(json.dumps({"all": density(articles), "sample": density(sample), "tokens": cost(last["name"])}, indent=2))
        if sentences:
            numbered = ({"n": n, **line} for n, line in enumerate(served(sample), 1))
            sentences.write_text("".join(json.dumps(line, ensure_ascii=False) + "\n" for line in numbered))


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4) or not os.environ.get("TRAIL_MODEL"):
        sys.exit(__doc__)
    os.environ["TRAIL_HOME"] = sys.argv[2]
    os.environ.pop("DATABASE_URL", None)
    with started():
        measure(Path(sys.argv[1]), Path(sys.argv[3]) if sys.argv[3:] else None)
