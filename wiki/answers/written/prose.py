"""Check prose that cites numbered claims, sentence by sentence. What a cited claim does not bear out is removed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import regex

from sources.language.english.grounding import VERDICT
from sources.language.sentences import split_sentences
from wiki.answers.written.grounding import Basis, Flaw
from wiki.models import Wording

CITATION = r"\[\d{1,6}(?:, ?\d{1,6}){0,20}\]"
CITATIONS = regex.compile(rf" ?(?:{CITATION}[ ,]?)*{CITATION}")
STOP_BEFORE_CITATIONS = regex.compile(rf"(\p{{Sentence_Terminal}})({CITATIONS.pattern})\.?")
DECORATION = regex.compile(rf"^(?:[-*•] )?(?:{VERDICT})?|\*\*", regex.I)
MAX_REPLY = 6000  # characters. The rest is not read


class CheckedSentence(NamedTuple):
    text: str
    cites: tuple[int, ...]  # positions among the claims that the model was shown


@dataclass
class Checked:
    sentences: list[CheckedSentence] = field(default_factory=list)
    removed: int = 0

    def take(self, passage: list[str], wordings: Sequence[Wording]) -> list[CheckedSentence]:
        """Add what is sound of a passage, and return that. A claim of several sentences must be repeated whole."""
        numbers = [int(n) for found in CITATIONS.findall(passage[-1]) for n in regex.findall(r"\d+", found)]
        texts = [DECORATION.sub("", CITATIONS.sub("", sentence)).strip() for sentence in passage]
        texts = [text[0].upper() + text[1:] for text in texts if regex.search(r"\w", text)]
        whole = _supported(" ".join(texts), numbers, wordings) if len(texts) > 1 else None
        lines = [whole] if whole else [_supported(text, numbers, wordings) for text in texts]
        self.removed += sum(line is None for line in lines)
        fresh = [line for line in dict.fromkeys(lines) if line and line not in self.sentences]
        self.sentences += fresh
        return fresh


def listed(wordings: Sequence[Wording]) -> list[dict[str, Any]]:
    """Claims as a prompt shows them."""
    return [
        {"n": number, "text": wording.text, "from": " › ".join([wording.title, *wording.section[-1:]])[:200]}
        for number, wording in enumerate(wordings, 1)
    ]


def check(reply: str, wordings: Sequence[Wording]) -> Checked:
    checked = Checked()
    for passage in passages(reply):
        checked.take(passage, wordings)
    return checked


def passages(reply: str) -> list[list[str]]:
    """Runs of sentences, each ending in one that cites. While a reply is streaming, the last may be unfinished."""
    found: list[list[str]] = [[]]
    for line in reply[:MAX_REPLY].splitlines():
        line = STOP_BEFORE_CITATIONS.sub(r"\2\1", " ".join(line.split()))
        for start, end in split_sentences(line):
            if found[-1] and CITATIONS.search(found[-1][-1]):
                found.append([])
            found[-1].append(line[start:end])
    return [passage for passage in found if passage]


def basis_of(wordings: Sequence[Wording]) -> Basis:
    return Basis([w.text for w in wordings], [heading for w in wordings for heading in (w.title, *w.section)])


def _supported(text: str, numbers: list[int], wordings: Sequence[Wording]) -> CheckedSentence | None:
    """Where the model gives no number, code looks for the claim. A number that it invented voids the sentence."""
    if not all(1 <= number <= len(wordings) for number in numbers):
        return None
    cited = sorted({number - 1 for number in numbers})
    for tried in [cited] if cited else [[at] for at in range(len(wordings))]:
        if isinstance(used := basis_of([wordings[at] for at in tried]).support(text), Flaw):
            continue
        cites = [tried[at] for at in used]
        # Joined claims keep their own words only, or one could take on the title of another's source.
        is_mixed = len({(wordings[at].title, *wordings[at].section) for at in tried}) > 1
        basis = Basis([wordings[at].text for at in cites]) if len(cites) > 1 else basis_of([wordings[cites[0]]])
        if not is_mixed or not isinstance(basis.support(text), Flaw):
            return CheckedSentence(
                text if regex.search(r"\p{Sentence_Terminal}\W*$", text) else f"{text}.", tuple(cites)
            )
    return None
