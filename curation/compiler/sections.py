"""What the title and the headings above a passage add to each of its statements."""

import regex

from curation.compiler import alternatives, context, units
from curation.compiler.setting import Setting, narrows_scope, section_of
from sources.chunking import Passage
from sources.document import Block, Kind
from sources.language import governing
from sources.language.english.clauses import BARE_SIDE, OCCASION
from sources.language.english.words import NAME_JOINERS
from sources.language.names import Form, find_names, is_generic, is_signpost
from sources.language.terms import terms


class Section:
    def __init__(self, passage: Passage, setting: Setting) -> None:
        self.setting = setting
        self.path = section_of(passage, setting)
        self.headings = [context.unnumbered(heading, passage.blocks[0].clause) for heading in self.path]
        narrowing = [plain for plain, heading in zip(self.headings, self.path, strict=True) if _narrows(plain, heading)]
        self.subjects = [name for name in (setting.subject, *narrowing) if name]
        self.subject = self.subjects[-1] if self.subjects else setting.title
        self.heading = next((each for each in reversed(self.headings) if not is_signpost(each)), setting.title)
        self.is_example = any(units.EXAMPLE.match(each) or "example" in terms(each)[-1:] for each in self.path)
        key = alternatives.key_of(passage) if setting.negated else ""
        self.negated = [negated for passage_key, negated in setting.negated if passage_key == key]

    def governing(self, text: str, leads: list[str], block: Block, *, follows_a_list: bool) -> list[str]:
        """The title is one of them only for a list, since it often names the theme of all the prose below it."""
        body = governing.led_into([*leads, text])
        headings = [self.setting.title, *self.headings] if block.kind == Kind.ITEM else self.headings
        if any(governing.permits(lead) or (governing.forbids(lead) and lead.endswith(":")) for lead in leads):
            headings = [*filter(governing.opens_with_a_condition, headings)]
        if follows_a_list and any(map(governing.urges, leads)):
            headings = [heading for heading in headings if not regex.fullmatch(BARE_SIDE, heading, regex.I)]
        if _opens_with_a_name(body) and not context.has_own_stance(body):  # It is a fact, and not what to do then.
            headings = [heading for heading in headings if not regex.match(OCCASION, heading, regex.I)]
        return context.governing_headings(headings, body, block, follows_a_list=follows_a_list)

    def supplied(self, body: str, *, is_bare: bool, is_first: bool) -> list[str]:
        """What they must add before a statement reads correctly alone."""
        title = self.setting.amends or self.setting.title
        wanted = [] if _opens_with_a_name(body) and not is_bare else list(self.subjects)
        if units.names_its_document(body):
            wanted = [title, *self.subjects[bool(self.setting.subject) :]]
        if is_bare or (is_first and self.heading.endswith("?") and context.needs_its_question(body, self.heading)):
            wanted.append(self.heading)
        wanted = [name for name in wanted if not any(other.startswith(f"{name} ") for other in wanted)]
        present = set(terms(body))
        unsaid = (name for name in dict.fromkeys(wanted) if not body.startswith(name))
        names = [name for name in unsaid if name.endswith("?") or not set(terms(name)) <= present]
        if label := self.setting.case.label:  # The title does not say which contract this is, so each statement does.
            return [title, label, *(name for name in names if not title.startswith(name))]
        return names


def _narrows(plain: str, heading: str) -> bool:
    """The capitals of a numbered heading are a style, so it narrows only by naming a group or a year."""
    return narrows_scope(plain if plain == heading else plain.lower())


def _opens_with_a_name(sentence: str) -> bool:
    """Whether a sentence brings a subject of its own."""
    opening = sentence.removeprefix("The ")
    first, second, *_ = [*opening.split(maxsplit=2), "", ""]
    is_plain = first.isalpha() and first == first.capitalize() and opening.count(first) == 1
    if is_plain and second.islower() and second not in NAME_JOINERS:
        return False  # as for most sentences, whose first word has a capital only because it is first
    return any(
        name.form == Form.NAME and opening.startswith(name.text) and not is_generic(name.text)
        for name in find_names(opening[:100])
    )
