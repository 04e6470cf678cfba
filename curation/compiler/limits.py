"""Find two rules that are worded differently, and set one thing to amounts that cannot both hold."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import lru_cache
from itertools import dropwhile, pairwise, product, takewhile
from operator import not_

from sources.language.english import logic, synonyms
from sources.language.english.clauses import RELATIVE_WORDS
from sources.language.english.measures import DIMENSIONS, HOW_OFTEN, LIMITING
from sources.language.english.topics import GROUPS
from sources.language.english.words import AUXILIARIES, DETERMINERS, PREPOSITIONS
from sources.language.frames import Frame
from sources.language.measures import FREQUENCY, Measure
from sources.language.terms import singular, stem
from sources.language.tokens import Token

Likeness = Callable[[str, str], float]  # of two texts' meanings, up to 1

MANY_SHARED = 4
SUBJECT_REACH = 5  # tokens, within which a phrase narrows the subject
MOSTLY = 0.8  # of one rule's ideas are in the other
NEAR, ALIKE, ALL_BUT_EQUAL = 0.5, 0.6, 0.85

_IDEAS = {stem(word): stem(group[0]) for group in (*synonyms.ACTIONS, *synonyms.THINGS) for word in group}
_IDEAS |= dict.fromkeys(map(stem, synonyms.EVERYONE | synonyms.IDLE | DIMENSIONS | HOW_OFTEN), "")
_NO_QUALIFIER_AFTER = {"and", "or", *logic.OBLIGATIONS}
_EVERYONE = frozenset(map(stem, {"you", *synonyms.EVERYONE}))
_RENEWING = stem("renew")
_ACTIONS = frozenset(stem(group[0]) for group in synonyms.ACTIONS)


class Clash(IntEnum):
    NONE = 0
    SUSPECTED = 1
    LIKELY = 2


@dataclass(frozen=True)
class _Rule:
    ideas: frozenset[str]  # its stems, with one for each set of synonyms
    subject: frozenset[str]  # those before its verb
    opening: tuple[str, ...]  # the first run of those
    qualified: frozenset[tuple[str, str]]  # each idea that stands before another: "sick leave"
    cases: frozenset[str]  # those that say whom or what it is for: "for late returns"
    groups: frozenset[str]
    has_a_condition: bool
    gist: str


def clash(a: Frame, b: Frame, likeness: Likeness | None) -> Clash:
    """It is the same either way round. With no `likeness`, only words are compared."""
    if a.sets.isdisjoint(b.sets) or a.is_reported or b.is_reported:
        return Clash.NONE
    if _labels(a.compared) - _labels(b.compared) and _labels(b.compared) - _labels(a.compared):
        return Clash.NONE
    if (_sets_deadlines(a) and _gives_time(b)) or (_sets_deadlines(b) and _gives_time(a)):
        return Clash.NONE
    if not (found := max(_as_wholes(a, b, likeness), _as_a_part(a, b), _as_a_part(b, a))):
        return found
    ours, theirs = _rule(a.compared), _rule(b.compared)
    # "The password changes monthly" says too little to be taken out of the place that it stands under.
    is_slight = len(ours.ideas & theirs.ideas) <= 2 and "the" in (a.tokens[0].text, b.tokens[0].text)
    is_local = not (a.words.issuperset(b.subject) and b.words.issuperset(a.subject))
    # A schedule's row may name only the thing, which is cleaned at one interval and serviced at another.
    is_an_entry = _is_an_entry(a.compared) or _is_an_entry(b.compared)
    may_be_other_work = is_an_entry and ours.ideas != theirs.ideas and not ours.ideas & theirs.ideas & _ACTIONS
    may_be_an_exception = ours.has_a_condition != theirs.has_a_condition
    return Clash.SUSPECTED if (is_slight and is_local) or may_be_an_exception or may_be_other_work else found


def _as_wholes(a: Frame, b: Frame, likeness: Likeness | None) -> Clash:
    if not (pairs := _disagreeing(a.compared, b.compared)):
        return Clash.NONE
    ours, theirs = _rule(a.compared), _rule(b.compared)
    if _are_for_other_things(ours, theirs):
        return Clash.NONE
    narrower = _is_narrower(ours, theirs), _is_narrower(theirs, ours)
    if narrower[0] != narrower[1] and not any(_is_laxer(*(pair if narrower[0] else pair[::-1])) for pair in pairs):
        return Clash.NONE  # A rule for some may ask more than the rule for all does.
    found = _graded(ours, theirs, pairs, likeness)
    return min(found, Clash.SUSPECTED) if narrower[0] != narrower[1] else found


def _as_a_part(short: Frame, long: Frame) -> Clash:
    """Compare a rule that has one amount with the stretch of a longer sentence that has its words."""
    rule, other = _rule(short.compared), _rule(long.compared)
    shared = rule.ideas & other.ideas
    unsaid = rule.ideas - other.ideas - {_IDEAS.get(word, word) for word in long.subject}
    repeated = {each.value for each in long.measures if each.what == FREQUENCY}  # Both say "every year".
    amounts = [each for each in short.measures if each.value not in repeated]
    if len(amounts) != 1 or len(shared) < 2 or 2 * len(unsaid) > len(shared) or rule.groups - other.groups:
        return Clash.NONE
    (ours,), tokens = amounts, long.compared.tokens
    ideas = list(map(_idea, tokens))
    stretches = {each: _stretch(ideas, shared, each.at) for each in long.measures if each.what == ours.what}
    theirs = min(stretches, key=lambda each: (each.bound != ours.bound, len(stretches[each])), default=None)
    if not theirs or ours.agrees_with(theirs) or not all(map(ours.compare, stretches)):
        return Clash.NONE
    stretch = stretches[theirs]
    own = {ideas[at] for at in stretch} - shared - {""}
    # An amount right beside it only restates it: "3 weeks (15 days)".
    has_another_amount = any(each.at in stretch and abs(each.at - theirs.at) > 1 for each in stretches)
    if has_another_amount or (own | unsaid) & _ACTIONS or (own and unsaid) or len(own) >= len(shared):
        return Clash.NONE
    own_groups = other.groups - rule.groups
    if any(singular(token.text) in own_groups for token in tokens[: stretch.stop + 2]):
        return Clash.NONE
    selecting = _selecting(short.compared), _selecting(long.compared)
    if _kinds(rule, other) & _kinds(other, rule) or all(selecting):
        return Clash.NONE
    is_for_some = bool(own_groups) or _is_narrowed(tokens, stretch, shared)
    if unsaid and _is_narrower(rule, other):
        return Clash.NONE
    if is_for_some and not _is_laxer(theirs, ours):
        following = [token.text for token in tokens[stretch.stop : stretch.stop + 2]]
        is_for_every_case = following[:1] == ["for"] and not logic.UNIVERSALS.isdisjoint(following)
        says_as_much = not unsaid and len(shared) + bool(ours.bound and theirs.bound) >= MANY_SHARED
        return Clash.SUSPECTED if is_for_every_case or says_as_much else Clash.NONE
    has_like_bounds = ours.bound == theirs.bound != 0
    if unsaid or is_for_some or any(selecting) or len(own) > len(shared) // MANY_SHARED:
        # One thing has many lengths of time, such as how much leave there is and how early to book it.
        return Clash.SUSPECTED if len(shared) > 2 or has_like_bounds or not ours.is_of_time else Clash.NONE
    is_for_all = len(shared) >= MANY_SHARED or not _has_another_subject(tokens, stretch, shared)
    is_telling = len(shared) > 2 or has_like_bounds or not ours.is_of_time
    return Clash.LIKELY if is_for_all and is_telling else Clash.SUSPECTED


def _stretch(ideas: list[str], wanted: frozenset[str], amount: int) -> range:
    """The places from an amount to the nearest mention of each of some ideas."""
    mentions = ([at for at, idea in enumerate(ideas) if idea == each] for each in wanted)
    places = [amount, *(min(found, key=lambda at: abs(at - amount)) for found in mentions)]
    return range(min(places), max(places) + 1)


def _is_narrowed(tokens: tuple[Token, ...], stretch: range, shared: frozenset[str]) -> bool:
    """Whether a word of its own qualifies a stretch, as in "lost permits", "for lorries" and "£5 surcharge"."""
    kept = [(at, token) for at, token in enumerate(tokens) if token.text not in DETERMINERS | {"s"}]
    for (before_at, before), (at, token), (after_at, after) in zip(
        [(-1, Token("")), *kept], kept, [*kept[1:], (len(tokens), Token(""))], strict=False
    ):
        if not (idea := _idea(token)) or idea in shared:
            continue
        is_a_verb = before.text in AUXILIARIES | {"to", "we", "you"}
        qualifies = after_at == at + 1 and after_at in stretch and _idea(after) in shared and not is_a_verb
        goes_on = before_at == stretch[-1] == at - 1
        says_for_what = before.text in logic.SCOPE_PREPOSITIONS and (before_at - 1 in stretch or not before_at)
        if qualifies or goes_on or (says_for_what and (before_at or before.text == "for")):
            return True
    return False


def _has_another_subject(tokens: tuple[Token, ...], stretch: range, shared: frozenset[str]) -> bool:
    """True of "Managers have a £90 phone allowance", where "You have one" would hold for everyone."""
    opening = tokens[: stretch.start]
    if _idea(tokens[stretch.start]) in shared and opening and opening[-1].text in ("and", "but"):
        return False  # It opens a clause of its own.
    padded = Token(""), *opening, Token("")
    is_everyone = any(
        stem(word.text) in _EVERYONE and not _idea(before) and after.text not in PREPOSITIONS | RELATIVE_WORDS
        for before, word, after in zip(padded, opening, padded[2:], strict=False)
    )
    # "We offer" says nothing of who gets it.
    return not is_everyone and any(_idea(word) and before.text != "we" for before, word in pairwise(padded))


def _sets_deadlines(frame: Frame) -> bool:
    return all(each.at and frame.compared.tokens[each.at - 1].text == "within" for each in frame.measures)


def _gives_time(frame: Frame) -> bool:
    """True of "5 days of leave", which says how much there is, and not by when."""
    texts = ["", *(token.text for token in frame.compared.tokens), "", ""]
    times = (each.at + 1 for each in frame.measures if each.is_of_time)
    return any(texts[at - 1] != "within" and texts[at + 1] == "of" and texts[at + 2] not in DETERMINERS for at in times)


def _is_an_entry(frame: Frame) -> bool:
    return any(each.at and frame.tokens[each.at - 1].text in HOW_OFTEN for each in frame.measures)


def _graded(ours: _Rule, theirs: _Rule, pairs: list[tuple[Measure, Measure]], likeness: Likeness | None) -> Clash:
    shared = ours.ideas & theirs.ideas
    if shared and ours.ideas == theirs.ideas:
        return Clash.LIKELY
    if len(shared) < 2:
        return Clash.NONE
    share = len(shared) / min(len(ours.ideas), len(theirs.ideas))
    # Then that word may be the point, however near its meaning: "blood" and "urine", "opened" and "closed".
    differ_in_one_word = len(ours.ideas - shared) == len(theirs.ideas - shared) == 1
    if share >= MOSTLY and len(shared) >= MANY_SHARED and not differ_in_one_word:
        return Clash.LIKELY
    if share == 1 and len(ours.ideas ^ theirs.ideas) == 1 and all(x.bound == y.bound != 0 for x, y in pairs):
        return Clash.LIKELY
    if not pairs[0][0].is_of_time:
        return Clash.SUSPECTED if share >= MOSTLY else Clash.NONE
    if share == 1 and shared & _ACTIONS:
        return Clash.LIKELY
    if share < 0.5 or (share < 1 and shared <= ours.subject & theirs.subject):  # One team does many things.
        return Clash.NONE
    nearness = likeness(ours.gist, theirs.gist) if likeness else 0
    # One thing has many lengths of time, such as how much leave there is and how early to book it.
    is_telling = len(shared) > 2 or shared & _ACTIONS or pairs[0][0].what == FREQUENCY
    if nearness >= (ALIKE if is_telling else ALL_BUT_EQUAL) and not differ_in_one_word:
        return Clash.LIKELY
    return (
        Clash.SUSPECTED if nearness >= NEAR or (shared & _ACTIONS and len(shared) > 2 and share > 0.5) else Clash.NONE
    )


def _disagreeing(a: Frame, b: Frame) -> list[tuple[Measure, Measure]]:
    """Their measures of the one kind in which they disagree. Rules that differ in more are for different cases."""
    kinds = defaultdict(list)
    # How long a thing lasts is how often it is renewed.
    are_renewed = all(_RENEWING in map(_idea, frame.tokens) for frame in (a, b))
    for ours, theirs in product(a.measures, b.measures):
        if are_renewed and ours.is_of_time and theirs.is_of_time and not (ours.bound or theirs.bound):
            kinds[FREQUENCY].append((ours._replace(what=FREQUENCY), theirs._replace(what=FREQUENCY)))
        elif ours.what == theirs.what:
            kinds[ours.what].append((ours, theirs))
    differing = [pairs for pairs in kinds.values() if not any(x.agrees_with(y) for x, y in pairs)]
    return differing[0] if len(differing) == 1 and _selecting(a) == _selecting(b) else []


def _labels(frame: Frame) -> set[Token]:
    """Its other values, such as a year or the number of a room."""
    return set(frame.values) - {measure.value for measure in frame.measures}


def _selecting(frame: Frame) -> set[tuple[Token, int]]:
    """The bounds that only say which things the rule is for: "Orders over £500"."""
    early = (each for each in frame.measures if frame.tokens[0].is_content and each.at <= frame.verb_position)
    return {(each.value, each.bound) for each in early if each.bound}


@lru_cache(maxsize=5000)
def _rule(frame: Frame) -> _Rule:
    frame = replace(frame, tokens=tuple(token for token in frame.tokens if token.text != "s"))  # of a possessive
    ideas = [_idea(token) for token in frame.tokens]
    # Neither "router" in "firewall and router rules" nor the verb in "must return badges" qualifies what follows.
    added = ["" if at and frame.tokens[at - 1].text in _NO_QUALIFIER_AFTER else idea for at, idea in enumerate(ideas)]
    return _Rule(
        ideas=frozenset(filter(None, ideas)),
        subject=frozenset(filter(None, ideas[: frame.verb_position])) - _ACTIONS,
        opening=tuple(takewhile(bool, dropwhile(not_, ideas[: frame.verb_position]))),
        qualified=frozenset(pair for pair in pairwise(added) if all(pair) and pair[0] not in _ACTIONS),
        cases=frozenset(_cases(frame, ideas)),
        groups=GROUPS.intersection(singular(token.text) for token in frame.tokens),
        has_a_condition=_has_a_condition(frame),
        gist=frame.gist,
    )


def _has_a_condition(frame: Frame) -> bool:
    """A second amount may be one too: "30 days after 5 years"."""
    is_earned = any(frame.tokens[each.at - 1].text == "after" for each in frame.measures[1:])
    return is_earned or not LIMITING.isdisjoint(frame.plain_words)


def _cases(frame: Frame, ideas: list[str]) -> Iterator[str]:
    is_open = False
    for at, (token, idea) in enumerate(zip(frame.tokens, ideas, strict=True)):
        if is_open and idea:
            yield idea
        elif token.text not in DETERMINERS:
            is_in_subject = at < frame.verb_position and token.text in logic.SCOPE_PREPOSITIONS | {"to"}
            is_open = token.text == "for" or (is_in_subject and at < SUBJECT_REACH)


def _idea(token: Token) -> str:
    return _IDEAS.get(stem(token.text), stem(token.text)) if token.is_content else ""


def _are_for_other_things(a: _Rule, b: _Rule) -> bool:
    actions = [rule.ideas & _ACTIONS for rule in (a, b)]
    if a.groups != b.groups or (all(actions) and actions[0].isdisjoint(actions[1])):
        return True
    for rule, other in ((a, b), (b, a)):
        # A rule that holds all of a long one may open with a lead-in, and not with its subject.
        holds_it_all = other.ideas <= rule.ideas and len(other.ideas) > MANY_SHARED
        if rule.subject and rule.subject.isdisjoint(other.ideas) and not holds_it_all:
            return True
    if a.cases - b.ideas and b.cases - a.ideas:
        return True
    return not _kinds(a, b).isdisjoint(_kinds(b, a))  # as with annual leave and sick leave


def _kinds(rule: _Rule, other: _Rule) -> set[str]:
    """The things that both speak of, and that it qualifies with a word of its own."""
    return {thing for kind, thing in rule.qualified if kind not in other.ideas and thing in other.ideas - _ACTIONS}


def _is_narrower(rule: _Rule, other: _Rule) -> bool:
    """True of "Contractors' badges" and of "badges for visitors", beside "badges"."""
    is_a_kind = any(kind not in other.ideas and thing in other.ideas for kind, thing in pairwise(rule.opening))
    return is_a_kind or bool(rule.cases - other.ideas)


def _is_laxer(ours: Measure, theirs: Measure) -> bool:
    """Whether keeping to ours could break theirs. Where theirs is exact, ours may be an exception to it."""
    bound = theirs.bound or (-1 if theirs.what == FREQUENCY else ours.bound)
    return bool(bound) and ours.compare(theirs) == -bound
