"""Answer a broad question with a page's article, which is written and checked already. No model is called."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import regex

from sources.language.english.broad_questions import BROAD_QUESTIONS
from sources.language.terms import name_key
from wiki.answers.replies import AskReply
from wiki.answers.written.recording import set_lines
from wiki.clocks import Moment, page_names
from wiki.models import Answer, ArticleSection
from wiki.pages import claims, showing
from wiki.pages.article_layout import DISAGREEMENTS, NEWER
from wiki.pages.articles import Article, CitedLine, is_a_document
from wiki.pages.entries import PageEntry
from wiki.writing.lines import Kind, Line

MAX_QUESTION_LENGTH = 150
AN_EDITOR = "an editor"


def subjects_of(question: str) -> list[str]:
    """What it may be asking for all of. Any further word stays in the subject, which then names no page."""
    asked = " ".join(question.split()).rstrip("?.! ")
    if len(asked) > MAX_QUESTION_LENGTH:
        return []
    matches = (regex.fullmatch(pattern, asked, regex.I) for pattern in BROAD_QUESTIONS)
    return [match["subject"] for match in matches if match]


def article_reply(question: str, moment: Moment) -> AskReply | None:
    """Its answer is not yet saved."""
    if not (article := _article_asked_for(question, moment)):
        return None
    parts = [(heading, lines) for heading, lines in _parts(article) if lines]
    rows = [entry.evidence for _, lines in parts for each in lines for entry in each.cited]
    ids = list(dict.fromkeys(row.claim_id for row in rows))
    cited = claims.show(ids, moment, preferring={row.pk for row in rows})

    lines = []
    for heading, part in parts:
        lines += [Line(heading, (), Kind.HEADING, opens_paragraph=True)] if heading else []
        lines += [replace(each.line, cites=tuple(ids.index(e.evidence.claim_id) for e in each.cited)) for each in part]
    models = (section.stored.draft.model for section in article.sections if section.lines)
    answer = Answer(
        question=question,
        as_of=moment.as_of,
        valid_on=moment.valid_on,
        written_by=next(filter(None, models), AN_EDITOR),
        note=_note(article),
    )
    set_lines(answer, lines, cited)
    return AskReply(answer, cited, [], [], [], None)


def _article_asked_for(question: str, moment: Moment) -> Article | None:
    keys = [name_key(subject) for subject in subjects_of(question)]
    written = ArticleSection.objects.filter(moment.recorded).values("page")
    names = page_names(moment).filter(key__any=keys, page__in=written).select_related("page")
    for name in sorted(names, key=lambda name: keys.index(name.key)):
        shown = showing.show(name.page, moment)
        # A topic's article is only a summary when most of the topic's claims have come since it was written.
        if shown.article and (not shown.article.is_summary or is_a_document(name.page_id, shown.entries)):
            return shown.article
    return None


def _note(article: Article) -> str:
    homes = dict.fromkeys(f"“{each.home.title}”" for section in article.sections for each in section.procedures)
    note = f"This is from the page “{article.page.title}”, which has more detail."
    return f"{note} Before you follow any steps, read all of them in {' and '.join(homes)}." if homes else note


def _parts(article: Article) -> Iterator[tuple[str, Sequence[CitedLine]]]:
    """As on the page, claims stand in for a lapsed section, and those that the article lacks follow it."""
    listed = set()
    for section in article.sections:
        yield section.heading, _quoted(section.entries) if section.is_lapsed else section.lines
        for procedure in section.procedures:
            if procedure.has_steps_left_out and procedure.steps not in listed:
                listed.add(procedure.steps)
                yield f"Steps from {procedure.home.title}", _quoted(procedure.steps)
    yield DISAGREEMENTS, _quoted(article.disputed)
    if not article.is_summary:
        yield NEWER, _quoted(article.newer)


def _quoted(entries: Sequence[PageEntry]) -> list[CitedLine]:
    return [CitedLine(Line(entry.wording.text, (), Kind.ITEM, is_quoted=True), (entry,)) for entry in entries]
