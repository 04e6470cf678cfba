from typing import Any

import regex
from django import template

from curation.llm import reports
from tenants.llm.setup import compile_model
from wiki.answers.replies import WARNINGS, AnswerSentence
from wiki.models import Answer

LINE = regex.compile(rf"(?P<text>.*) (?:\[(?P<mark>\d+)\])+(?: \((?P<warning>{'|'.join(WARNINGS.values())})\))*")
FLAGS = {warning: flag for flag, warning in WARNINGS.items()}
THOUSAND_WORDS = 1000 * reports.CHARACTERS_PER_WORD

register = template.Library()


@register.inclusion_tag("llm/notice.html", takes_context=True)
def model_notice(context: template.RequestContext) -> dict[str, Any]:
    """For whoever is about to upload: what it will cost, or why the model will not read it yet."""
    model = compile_model()
    rate = reports.estimate(THOUSAND_WORDS, model) if model else None
    return {"request": context.request, "model": model, "rate": rate, "characters": THOUSAND_WORDS}


@register.filter
def sentences(answer: Answer) -> list[AnswerSentence]:
    """Those of a written answer, read back from its text."""
    lines = filter(None, map(LINE.fullmatch, answer.text.partition("\n\n")[0].split("\n")))
    return [
        AnswerSentence(
            line["text"], [*map(int, line.captures("mark"))], [FLAGS[said] for said in line.captures("warning")]
        )
        for line in lines
    ]
