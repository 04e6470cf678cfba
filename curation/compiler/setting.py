"""What a document's title and headings say that its sentences leave implicit."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import regex

from curation.compiler.alternatives import negated_headings
from curation.compiler.cases import NO_CASE, Case, case_of, names_an_instrument
from sources.chunking import Passage
from sources.document import Kind
from sources.language.english import effect
from sources.language.english.cases import BODIES, OF_A_THING, OF_CONDUCT
from sources.language.english.topics import GROUPS, THEME_ENDINGS, THEMES, VERBS
from sources.language.english.words import DOCUMENT_KINDS, NAME_JOINERS, REMARK_LABELS, STOP_WORDS
from sources.language.names import is_acronym, is_capitalised, is_generic
from sources.language.nouns import can_name_an_act, is_a_common_word, is_a_proper_noun, is_an_adjective
from sources.language.terms import find_words, fold, name_key, singular, words
from sources.language.typography import without_numbering

LABEL = regex.compile(r"(\p{Lu}[\w.'’-]*(?: \p{Lu}[\w.'’-]*){0,2}):\s+(?=\S)")
TRAILING_BRACKETS = regex.compile(r"\s*\([^()]*\)$")
FIRST_OR_SECOND_PERSON = regex.compile(r"\b(?:I|[Ww]e|[Mm]y)\b|\?")
PROSE = (Kind.PARAGRAPH, Kind.ITEM)
OPENING_PASSAGES = 2  # where a document says what it amends
CASE_PASSAGES = 4  # where it gives its parties or its date


@dataclass(frozen=True)
class Setting:
    title: str
    subject: str = ""  # the particular thing that the document is about; none for a theme such as "Expenses"
    amends: str = ""  # the title of the document that this one amends
    speakers: tuple[str, ...] = ()
    case: Case = NO_CASE
    has_prose: bool = True  # A bare table has none.
    negated: tuple[tuple[str, str], ...] = ()  # What a heading "Otherwise" negates, by the key of a passage under it.


def setting_of(title: str, passages: Sequence[Passage]) -> Setting:
    prose = [block.text for passage in passages for block in passage.blocks if block.kind in PROSE]
    amends = _amended_title(title, " ".join(passage.read_text for passage in passages[:OPENING_PASSAGES]))
    opening = [block for passage in passages[:CASE_PASSAGES] for block in passage.blocks]
    case = case_of(TRAILING_BRACKETS.sub("", amends) or title, opening)
    subject = _subject(amends or title, prose)
    has_prose = bool(prose) or any(block.kind == Kind.HEADING for block in opening)
    return Setting(title, subject, amends, _speakers(prose), case, has_prose, tuple(negated_headings(passages)))


def section_of(passage: Passage, setting: Setting) -> tuple[str, ...]:
    """A passage's headings, without the one that only repeats the title."""
    repeats = passage.headings and name_key(passage.headings[0]) == name_key(setting.title)
    return passage.headings[1:] if repeats else passage.headings


def narrows_scope(heading: str) -> bool:
    """True of a heading that names the one thing, group or year that the text below it is about."""
    parts = [singular(word) for word in words(heading) if word not in STOP_WORDS]
    if parts and all(word in GROUPS or regex.fullmatch(r"(?:19|20)\d\d", word) for word in parts):
        return True
    return len(parts) <= 4 and not regex.match(r"\w{1,4}[.)]\s|\d", heading) and looks_like_a_name(heading)


def is_binding(subject: str) -> bool:
    """Whether a subject is surely one place, thing, group or year. Capitals alone may be a title's style."""
    is_labelled = bool(regex.search(r"\d|\b\p{Lu}$", subject))
    is_a_group = not GROUPS.isdisjoint(map(singular, words(subject)))
    # One that does not look like a name is a subject because the text uses it as one.
    return is_labelled or is_a_group or _names_a_body(subject) or not looks_like_a_name(subject)


def _names_a_body(title: str) -> bool:
    """True of "Leeds office", and not of "Head office"."""
    *name, kind = words(title) or [""]
    is_named = any(not is_generic(word) and singular(word) not in THEMES for word in name)
    return kind in BODIES and is_named and STOP_WORDS.isdisjoint(name[1:]) and not _is_activity(name[0])


def looks_like_a_name(title: str) -> bool:
    found = [word.text for word in find_words(title)]
    if not found or is_generic(title) or title.endswith("?") or (title.isupper() and len(found) > 1):
        return False
    if not all(is_capitalised(word) or word.isdecimal() or word in NAME_JOINERS for word in found):
        return False
    # An acronym or a number beside a theme does not make a name of it: "TTS Travel 101".
    plain = [word for word in found if word.isalpha() and len(word) > 1 and not is_acronym(word)]
    is_labelled = any(not word.isalpha() and not word.isdecimal() for word in found) or len(found[-1]) == 1
    return not _is_activity(found[0]) and (not plain or is_labelled or not all(map(_is_theme, plain)))


def _is_theme(word: str) -> bool:
    folded = fold(word)
    ends_as_one = folded.endswith(THEME_ENDINGS) and not is_a_proper_noun(folded)
    return singular(folded) in THEMES | DOCUMENT_KINDS or ends_as_one or is_generic(word)


def _is_activity(word: str) -> bool:
    return fold(word) in VERBS | STOP_WORDS - {"the"} or fold(word).removesuffix("ing") in VERBS


def _subject(title: str, prose: list[str]) -> str:
    name = without_numbering(TRAILING_BRACKETS.sub("", title) or title, is_heading=True)
    found = find_words(name)
    if names_an_instrument(name):
        return name
    kinds = set()
    while found and ((kind := fold(found[-1].text)) in DOCUMENT_KINDS or singular(kind) in OF_CONDUCT):
        kinds.add(singular(kind))
        found.pop()
    if not found or _names_an_activity(name[: found[-1].end], kinds, prose):
        return ""
    if not kinds:
        return name if looks_like_a_name(name) or _names_a_body(name) or _is_used_as_a_name(name, prose) else ""
    # "Harbour Clinic Visitor Guide" is about the clinic; "Travel Policy" is about no one thing.
    openings = (name[: word.end] for word in reversed(found))
    names = [start for start in openings if looks_like_a_name(start) and not _is_theme(start.split()[-1])]
    things = [each for each in names if not _names_an_activity(each.split()[-1], kinds, prose) or _names_a_body(each)]
    # "Acme Dispatch Guide" is about Acme, but "Cold Room Guide" is not about the cold.
    subject = next(iter(things or names), "")
    return name[: found[-1].end] if subject and is_an_adjective(fold(subject.split()[-1])) else subject


def _names_an_activity(name: str, kinds: set[str], prose: list[str]) -> bool:
    """True of the "Dispatch" of "Dispatch Guide". "Pump" can be a verb too, but its text speaks of "the pump"."""
    found = [word for word in words(name) if word not in STOP_WORDS]
    if not kinds.isdisjoint(OF_A_THING) or _names_a_body(name) or not GROUPS.isdisjoint(map(singular, found)):
        return False
    is_of_conduct = not kinds.isdisjoint(OF_CONDUCT)
    is_a_theme = any(can_name_an_act(word) or (is_of_conduct and singular(word) in THEMES) for word in found)
    # Whoever or whatever is new is so only for a time, so a guide to that is about arriving.
    is_of_arriving = bool(kinds) and found[:1] == ["new"] and all(map(is_a_common_word, found))
    if not (is_of_arriving or (is_a_theme and all(map(_names_no_thing, found)))):
        return False
    the_thing = regex.compile(rf"\bthe {regex.escape(found[-1])}(?:[.,;:]| \L<small>\b)", regex.I, small=STOP_WORDS)
    is_a_thing = not is_of_conduct and any(map(the_thing.search, prose))
    return not is_a_thing and not _is_used_as_a_name(name, prose)


def _names_no_thing(word: str) -> bool:
    return is_a_common_word(word) and (_is_theme(word) or can_name_an_act(word) or is_an_adjective(word))


def _is_used_as_a_name(name: str, prose: list[str]) -> bool:
    if not is_capitalised(name) or is_generic(name) or singular(fold(name)) in THEMES:
        return False
    spelled = regex.escape(name)
    as_a_name = regex.compile(rf"(?:\b\p{{Ll}}+,?|^The) {spelled}(?!\w| \p{{Lu}})|^{spelled} (?:is|was|\()")
    named = sum(len(as_a_name.findall(text)) for text in prose if name in text)
    return named > sum(text.count(name.lower()) for text in prose)


def _amended_title(title: str, opening: str) -> str:
    match = (
        regex.match(effect.AMENDING_TITLE, title, regex.I)
        or regex.match(effect.AMENDING_SUFFIX, title, regex.I)
        or regex.search(effect.AMENDING_SENTENCE, opening)
    )
    return match["amended"] if match else ""


def _speakers(prose: list[str]) -> tuple[str, ...]:
    """Labels that take turns and speak in the first person, unlike "Date:" and "Owner:"."""
    turns = [(label[1], text) for text in prose if (label := LABEL.match(text)) and fold(label[1]) not in REMARK_LABELS]
    speakers = Counter(name for name, _ in turns if not is_generic(name))
    personal = any(FIRST_OR_SECOND_PERSON.search(text) for name, text in turns if name in speakers)
    return tuple(sorted(speakers)) if len(speakers) > 1 and personal and 2 * speakers.total() >= len(prose) else ()
