"""Mend a question's typing from the wiki's own words: "pasword" is read as "password"."""

from difflib import SequenceMatcher
from string import ascii_lowercase

from sources.language.english.dictionary import dictionary
from sources.language.english.words import STOP_WORDS
from sources.language.terms import find_words, stem, words
from tenants.counting import rough_count
from wiki.clocks import Moment, in_force
from wiki.models import Posting, Wording
from wiki.search.frequencies import counts_of

MIN_LETTERS, MAX_LETTERS = 5, 20  # a shorter word is one slip away from too many others
MAX_TYPOS = 6
WORDINGS_READ = 20
LEAST_LIKENESS = 0.75


def typos_in(text: str, moment: Moment) -> dict[str, str]:
    """The words that neither the dictionary nor the wiki has, each with the wiki's word that is one slip away."""
    suspects = [word.text for word in find_words(text) if _could_be_a_typo(word.text, opens=word.start == 0)]
    if not suspects:
        return {}
    total = rough_count(Wording)
    known = counts_of({stem(word.lower()) for word in suspects}, total)
    unknown = [word for word in dict.fromkeys(suspects) if stem(word.lower()) not in known]
    typos = [word for word in unknown if word.lower() not in dictionary()]
    meant = {typo: _word_meant(typo.lower(), total, moment) for typo in typos[:MAX_TYPOS]}
    return {typo: word.upper() if typo.isupper() else word for typo, word in meant.items() if word}


def mended(text: str, typos: dict[str, str]) -> str:
    for word in reversed(find_words(text)):
        text = f"{text[: word.start]}{typos.get(word.text, word.text)}{text[word.end :]}"
    return text


def _could_be_a_typo(word: str, *, opens: bool) -> bool:
    """A name is left alone: Marta is not Maria."""
    is_plain = word.isascii() and word.isalpha() and (word.islower() or word.isupper() or (opens and word.istitle()))
    return is_plain and MIN_LETTERS <= len(word) <= MAX_LETTERS and word.lower() not in STOP_WORDS


def _word_meant(typo: str, total: int, moment: Moment) -> str | None:
    counts = counts_of({stem(slip) for slip in _one_slip_from(typo)}, total)
    spellings = {word: counts[term] for term in counts for word in _spellings(term, moment)}
    likeness = {word: SequenceMatcher(None, typo, word).ratio() for word in spellings}
    alike = sorted(word for word in spellings if likeness[word] >= LEAST_LIKENESS)
    return max(alike, key=lambda word: (likeness[word], spellings[word]), default=None)


def _one_slip_from(word: str) -> set[str]:
    """With a letter dropped, swapped, changed or added. The first is seldom the wrong one, so it stays."""
    slips = set()
    for at in range(1, len(word) + 1):
        before, after = word[:at], word[at:]
        slips.add(before + after[1:])
        slips.add(before + after[1:2] + after[:1] + after[2:])
        slips.update(before + letter + rest for letter in ascii_lowercase for rest in (after, after[1:]))
    return slips


def _spellings(term: str, moment: Moment) -> set[str]:
    """How claims in force spell a term. The index holds only its stem, and holds withdrawn claims too."""
    having = in_force(moment).filter(wording__in=Posting.objects.filter(term=term).values("wording"))
    rows = having.values_list("wording__title", "wording__section", "wording__text")[:WORDINGS_READ]
    said = (word for title, section, text in rows for word in words(" ".join([title, *section, text])))
    return {word for word in said if stem(word) == term}
