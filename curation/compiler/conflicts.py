"""Decide whether two frames give one thing two values. Scope comes first: a false alarm costs an editor's trust."""

from collections import Counter
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import pairwise

from curation.compiler import limits
from curation.compiler.denials import deny_each_other
from curation.compiler.limits import Clash, Likeness
from sources.language.english import logic
from sources.language.english.topics import GROUPS
from sources.language.english.words import (
    AUXILIARIES,
    NAME_JOINERS,
    POSSESSIVE_PRONOUNS,
    PREPOSITIONS,
    SUBJECT_PRONOUNS,
)
from sources.language.frames import Frame
from sources.language.measures import FREQUENCY
from sources.language.stakes import limits_of
from sources.language.terms import singular, stem
from sources.language.tokens import Token

# Sentences that share this many words describe the same fact or event, whatever else differs.
SPECIFIC = 6
# The most words of their own, for each that they share, with which two such sentences still say one thing.
OWN_WORDS = 0.6
FEWEST_BEFORE_A_NAME = 4  # "Tea is supplied by" may go on in many true ways.


# What two rules in different words disagree about. An editor settles that, and never their dates.
LIKELY = "value, in other words"


@dataclass(frozen=True)
class Vocabulary:
    """The words of a frame, or of several that differ only in names and values."""

    within: tuple[str, ...]
    plain: frozenset[str]  # the stems that are no names
    words: frozenset[str]  # those, the names and the subject
    length: int
    sets: frozenset[str]
    opening: tuple[str, ...]

    @classmethod
    def of(cls, frame: Frame) -> "Vocabulary":
        own = frame.compared
        plain = frozenset(stem(token.text) for token in own.tokens if not token.kind and token.is_content)
        return cls(frame.within, plain, frame.words, len(own.attribute), frame.sets, frame.opening)

    def with_names_of(self, other: "Vocabulary") -> "Vocabulary":
        if other.words <= self.words and other.length <= self.length:
            return self
        return replace(self, words=self.words | other.words, length=max(self.length, other.length))

    @property
    def form(self) -> tuple[object, ...]:
        """Equal for vocabularies that differ only in names."""
        return self.within, self.plain, self.sets, self.opening

    def may_conflict(self, other: "Vocabulary", *, amending: bool) -> bool:
        """False only where `conflict` finds nothing, and far quicker. Keep it as lenient as every rule there."""
        if not (amending or (self.words.issuperset(other.within) and other.words.issuperset(self.within))):
            return False
        return self.is_worded_like(other) or not self.sets.isdisjoint(other.sets)

    def is_worded_like(self, other: "Vocabulary") -> bool:
        ours, theirs = len(self.plain - other.words), len(other.plain - self.words)
        if self.opening and self.opening == other.opening and not (ours and theirs):
            return True
        return ours + theirs <= max(4, OWN_WORDS * len(self.words & other.words), self.length // 4, other.length // 4)


def conflict(
    a: Frame, b: Frame, *, same_topic: bool = False, amending: bool = False, likeness: Likeness | None = None
) -> str:
    """What the two disagree about ("value", "negation", "obligation", "name" or LIKELY), or "" if both can be true.

    `same_topic`: their sources have one title. `amending`: one source amends the other, and shares its subject.
    """
    if not are_of_one_case(a, b, amending=amending) or (not amending and have_other_subjects(a, b)):
        return ""
    if about := in_like_words(a, b, on_one_topic=same_topic or amending):
        return about
    return LIKELY if limits.clash(a, b, likeness) == Clash.LIKELY else ""


def suspicion(a: Frame, b: Frame, likeness: Likeness | None) -> str:
    """What two frames may disagree about, whatever they stand under. It is enough for a finding, and no more."""
    if not are_of_one_case(a, b):
        return ""
    if have_other_subjects(a, b):  # Two places may differ in their facts, but seldom in a rule that is worded alike.
        if not (a.obligations and b.obligations) and any(map(_may_speak_of_its_subject, (a, b))):
            return ""
        is_likely = limits.clash(a, b, likeness) == Clash.LIKELY
        return in_like_words(a, b, on_one_topic=False) or ("value" if is_likely else "")
    return in_like_words(a, b, on_one_topic=False) or ("value" if limits.clash(a, b, likeness) else "")


def are_of_one_case(a: Frame, b: Frame, *, amending: bool = False) -> bool:
    """False if one is about a contract, occasion, place or numbered thing that the other is not about."""
    if not (a.comparable and b.comparable) or a.compared.scope != b.compared.scope:
        return False
    if amending:  # An amendment may name only its contract's title, which others share.
        return set(a.parties) <= set(b.parties) or set(b.parties) <= set(a.parties)
    return a.words.issuperset(b.within) and b.words.issuperset(a.within)


def have_other_subjects(a: Frame, b: Frame) -> bool:
    """Whether each stands under a name that the other lacks. One name alone may be just what a document is called."""
    if a.words.issuperset(b.subject) or b.words.issuperset(a.subject):
        return False
    # Under "Pension Scheme", two sentences that both speak of a pension say themselves what they are about.
    is_said = any(frame.subject[0] in a.attribute and frame.subject[0] in b.attribute for frame in (a, b))
    return not (is_said and set(a.subject).isdisjoint(b.subject))


def _may_speak_of_its_subject(frame: Frame) -> bool:
    """As "The lift takes 8 people" does, and "Staff get 25 days" does not."""
    return frame.is_past or frame.tokens[0].text in ("the", "there", *SUBJECT_PRONOUNS, *POSSESSIVE_PRONOUNS)


def in_like_words(a: Frame, b: Frame, *, on_one_topic: bool) -> str:
    a, b = a.compared, b.compared
    shared = {*a.attribute, *a.subject} & {*b.attribute, *b.subject}
    if shared.isdisjoint((*a.attribute, *b.attribute)):
        return ""
    is_specific = on_one_topic and len(shared) >= SPECIFIC
    if _name_two_for_one_place(a, b):
        return "name"
    if deny_each_other(a, b):
        return "negation"
    if _set_two_thresholds(a, b):
        return "value"
    if _differ_in_scope(a, b, shared, is_specific):
        return ""
    if _same_attribute(a, b, shared, is_specific):
        if _values_differ(a, b, is_specific):
            return "value"
        if Counter(a.values) == Counter(b.values) or is_specific:
            if a.negations % 2 != b.negations % 2:
                return "negation"
            if not a.negations and {a.obligations, b.obligations} == {frozenset({"must"}), frozenset({"may"})}:
                return "obligation"
    if len(shared) > 1 and _are_opposites(a, b, is_specific):
        return "negation"
    return "name" if _names_differ(a, b, is_specific) else ""


def _stated(frame: Frame) -> list[Token]:
    return [value for value in frame.values if value.kind != "reference"]


def _scoping_values(frame: Frame) -> set[Token]:
    """Values that say which case is meant, like "in 2022" and "Room 12" before the verb."""
    scoping, verb = set(), frame.verb_position
    periods = [value for value in frame.values if value.kind in ("date", "weekday")]
    has_other_values = len(periods) < len(_stated(frame))
    for at, token in enumerate(frame.tokens):
        before = frame.tokens[at - 1] if at else Token("")
        if not token.is_value or token.kind in ("reference", FREQUENCY):
            continue
        labels = before.is_content or before.text in logic.SCOPE_PREPOSITIONS or token.kind in ("ordinal", "date")
        dates_another_value = token in periods and has_other_values and before.text in ("in", "for", "on")
        if (at < verb and labels) or dates_another_value:
            scoping.add(token)
    return scoping


def _differ_in_scope(a: Frame, b: Frame, shared: set[str], is_specific: bool) -> bool:
    """Whether they speak of different cases, groups, years or conditions, so that both can be true."""
    if _has_own_case(a, shared) and _has_own_case(b, shared):
        return True
    if any(singular(token.text) in GROUPS for frame in (a, b) for token, _ in _unshared(frame, shared)):
        return True
    # Two sources can disagree about what someone said, but what someone said disputes no fact.
    if a.is_reported != b.is_reported:
        return True
    differing = _scoping_values(a) ^ _scoping_values(b)
    if not logic.ONCE_ONLY.isdisjoint(a.plain_words) and all(value.kind == "date" for value in a.values):
        differing = set()
    if not is_specific:
        return a.is_reported or bool(differing) or limits_of(a) != limits_of(b)
    # However alike two sentences are, an amount for one year says nothing of another year's.
    years = {value for value in differing if value.kind == "date" and len(value.text) == 4}
    amounts = [[value for value in _stated(frame) if value.kind != "date"] for frame in (a, b)]
    year_leads = not years.isdisjoint(a.tokens[: a.verb_position])
    return len(years) > 1 and bool(amounts[0]) and (year_leads or amounts[0] != amounts[1])


def _has_own_case(frame: Frame, shared: set[str]) -> bool:
    """Whether a word that the other sentence lacks stands in its subject, or says whom it is for."""
    verb, preposition = frame.verb_position, ""
    for at, token in enumerate(frame.tokens):
        if token.text in PREPOSITIONS or (at == verb and not token.kind):
            preposition = token.text if token.text in logic.SCOPE_PREPOSITIONS else ""
        in_subject = (at < verb and (at < 2 or bool(preposition))) or (at < 4 and preposition in ("in", "at"))
        qualifies = preposition in ("for", "with") and not token.kind and bool(frame.values)
        if token.is_content and stem(token.text) not in shared and (in_subject or qualifies):
            return True
    return False


def _same_attribute(a: Frame, b: Frame, shared: set[str], is_specific: bool) -> bool:
    """Whether the words that only one of them has are too few to make it about something else."""
    extra_a, extra_b = (_unshared(frame, shared) for frame in (a, b))
    if is_specific:
        return len(extra_a) + len(extra_b) <= OWN_WORDS * len(shared)
    # One side may add a word or two, unless they narrow it: "... for patients with renal impairment".
    narrows = any(token.kind == "name" or in_a_phrase for token, in_a_phrase in extra_a + extra_b)
    return not (extra_a and extra_b) and not narrows and len(extra_a + extra_b) <= len(shared) // 3


def _unshared(frame: Frame, shared: set[str]) -> list[tuple[Token, bool]]:
    """Its own content words, each with whether it could narrow the subject: before the verb, or after a preposition."""
    found, verb, after_preposition = [], frame.verb_position, False
    for at, token in enumerate(frame.tokens):
        after_preposition = token.text in PREPOSITIONS or (after_preposition and at != verb)
        if token.is_content and stem(token.text) not in shared:
            found.append((token, at < verb or after_preposition))
    return found


def _values_differ(a: Frame, b: Frame, is_specific: bool) -> bool:
    values_a, values_b = Counter(_stated(a)), Counter(_stated(b))
    only_a, only_b = values_a - values_b, values_b - values_a
    kept = {(x.value, y.value) for x in a.measures for y in b.measures if x.what == y.what and x.agrees_with(y)}
    kinds = {x.kind for x in only_a for y in only_b if _are_rivals(x, y) and (x, y) not in kept}
    is_past = any(word in logic.PAST_TENSE or word.endswith("ed") for word in a.plain_words)
    is_event = is_past and not AUXILIARIES.intersection(a.plain_words) - logic.PAST_TENSE
    if "date" in kinds and is_event and not is_specific:
        return not logic.ONCE_ONLY.isdisjoint(a.plain_words)
    # There can be many addresses for one purpose, and many days on which something is offered.
    many_valued = {"contact"} if AUXILIARIES.intersection(a.plain_words) else {"contact", "weekday"}
    return bool(kinds if is_specific else kinds - many_valued)


def _are_rivals(x: Token, y: Token) -> bool:
    """Whether two unequal values measure the same thing, and cannot be one value in two spellings."""
    if x.kind != y.kind:
        return False
    if x.kind == "date":  # "March 2019" agrees with "4 March 2019"
        short, long = sorted((x.text.lstrip("-"), y.text.lstrip("-")), key=len)
        return not long.startswith(short) and not long.endswith(short)
    if {x.unit, y.unit} == {"second", "month"}:  # a month is 28 to 31 days
        seconds, months = (float(token.text) for token in sorted((x, y), key=lambda token: token.unit, reverse=True))
        return not 28 * months <= seconds / 86400 <= 31 * months
    return x.unit == y.unit or "business day" in (x.unit, y.unit)


def _are_opposites(a: Frame, b: Frame, is_specific: bool) -> bool:
    differing = {*a.plain_words} ^ {*b.plain_words}
    allowed = 4 if is_specific else 2
    same_otherwise = len(differing) <= allowed and a.values == b.values and a.negations == b.negations
    return same_otherwise and any(pair <= differing for pair in logic.OPPOSITES)


def _edits(a: Frame, b: Frame) -> list[tuple[int, tuple[Token, ...], tuple[Token, ...]]]:
    """Where in `a` the two differ, and what each has there."""
    matcher = SequenceMatcher(None, [t.text for t in a.tokens], [t.text for t in b.tokens], autojunk=False)
    return [(at, a.tokens[at:end], b.tokens[i:j]) for tag, at, end, i, j in matcher.get_opcodes() if tag != "equal"]


def _set_two_thresholds(a: Frame, b: Frame) -> bool:
    """True of one rule that starts at two amounts: "Orders over £6,000 need a quote", and over £9,000."""
    differing = [(x, y) for x, y in zip(a.measures, b.measures, strict=False) if x.compare(y)]
    if (
        len(differing) != 1
        or len(a.values) != len(b.values)
        or (a.attribute, a.negations) != (b.attribute, b.negations)
    ):
        return False
    ours, theirs = differing[0]
    # If another amount differs too, the two are bands of one scale.
    is_all_that_differs = (Counter(a.values) - Counter(b.values)).total() == 1
    return is_all_that_differs and ours.what == theirs.what and ours.bound == theirs.bound != 0


def _name_two_for_one_place(a: Frame, b: Frame) -> bool:
    """Whether two rules read alike up to a name, where there is room for one: who holds a role, or does a task."""
    start = next((at for at, (x, y) in enumerate(zip(a.tokens, b.tokens, strict=False)) if x.text != y.text), None)
    if start is None or a.is_past or "may" in a.obligations:
        return False
    (ours, our_rest), (theirs, their_rest) = (_name_at(frame, start) for frame in (a, b))
    if not (ours and theirs) or set(ours) <= set(theirs) or set(theirs) <= set(ours):
        return False
    before = [token for token in a.tokens[:start] if token.kind != "name" and token.text != "the"]
    if not before:
        is_a_role = any(role in pairwise(our_rest[:6]) for role in logic.SOLE_ROLES) and "same" not in our_rest
        return is_a_role and our_rest == their_rest
    is_passive = before[-1].text in ("by", "with") and any(token.text in ("is", "are", "be") for token in before)
    says_enough = sum(token.is_content for token in a.tokens[:start]) >= FEWEST_BEFORE_A_NAME
    goes_on_alike = our_rest == their_rest or not (our_rest and their_rest)
    is_one_of_several = any(rest[:1] in (["and"], ["or"]) for rest in (our_rest, their_rest))
    return is_passive and says_enough and goes_on_alike and not is_one_of_several


def _name_at(frame: Frame, start: int) -> tuple[list[str], list[str]]:
    """The words of the name that goes on at `start`, and those after it. A first word is never marked as a name."""
    end = start + (not start and frame.tokens[0].is_content)
    while end < len(frame.tokens) and frame.tokens[end].kind == "name":
        end += 1
    texts = [token.text for token in frame.tokens]
    return texts[start:end], texts[end:]


def _names_differ(a: Frame, b: Frame, is_specific: bool) -> bool:
    """One name stands in another's place, and the sentence has room for only one."""
    edits = _edits(a, b)
    if is_specific:
        swaps = sum(all(any(token.kind == "name" for token in side) for side in sides) for _, *sides in edits)
        others = sum(token.is_content and not token.kind for _, *sides in edits for side in sides for token in side)
        return 0 < swaps <= 2 and others <= max(2, len(a.attribute) // 4)
    if len(edits) != 1:
        return False
    start, *sides = edits[0]
    if not all(side and all(t.kind == "name" or t.text in NAME_JOINERS for t in side) for side in sides):
        return False
    before = [token.text for token in a.tokens[:start] if token.text != "the"]
    if before[-1:] == ["are"] and a.tokens[0].text == "the":
        return True
    if before and before[-1] in ("in", "at", "by"):
        before.pop()
    is_the_one = a.tokens[0].text == "the" or "s" in before or len(before) > 2
    return bool(before) and (before[-1] in logic.SINGLE_VALUED or (before[-1] in ("is", "was") and is_the_one))
