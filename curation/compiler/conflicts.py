"""Decide whether two frames give one thing two values. Scope comes first: a false alarm costs an editor's trust."""

from collections import Counter
from difflib import SequenceMatcher

from sources.language.english import logic
from sources.language.english.topics import GROUPS
from sources.language.english.words import AUXILIARIES, COPULAS, NAME_JOINERS, PREPOSITIONS
from sources.language.frames import Frame, Token
from sources.language.terms import singular, stem

# Sentences that share this many words describe the same fact or event, whatever else differs.
SPECIFIC = 7


def conflict(a: Frame, b: Frame, *, same_topic: bool = False, amending: bool = False) -> str:
    """What the two disagree about ("value", "negation", "obligation", "name"), or "" when both can be true.

    `same_topic`: their sources have one title. `amending`: one source amends the other, and shares its subject.
    """
    if not (a.comparable and b.comparable) or a.scope != b.scope:
        return ""
    words_a, words_b = ({*f.attribute, *(() if amending else f.subject)} for f in (a, b))
    shared = words_a & words_b
    if not shared or (not amending and not {*a.subject, *b.subject} <= shared):
        return ""
    is_specific = (same_topic or amending) and len(shared) >= SPECIFIC
    if not is_specific and (_limits(a) != _limits(b) or _scoping_values(a) != _scoping_values(b)):
        return ""
    if _same_attribute(a, b, shared, is_specific):
        if _values_differ(a, b, is_specific):
            return "value"
        if Counter(a.values) == Counter(b.values) or is_specific:
            if a.negations % 2 != b.negations % 2:
                return "negation"
            if not a.negations and {a.obligations, b.obligations} == {frozenset({"must"}), frozenset({"may"})}:
                return "obligation"
    return "name" if _names_differ(a, b, len(shared), same_topic or amending) else ""


def changed_values(old: Frame, new: Frame) -> list[str]:
    """What a new edition of a sentence changes beyond its wording. A lost number or condition counts."""
    checks = {
        "value": Counter(_stated(old)) != Counter(_stated(new)) or old.scope != new.scope,
        "negation": old.negations != new.negations,
        "obligation": old.obligations - {"may"} != new.obligations - {"may"},
        "condition": _limits(old) != _limits(new),
    }
    return [what for what, changed in checks.items() if changed]


def _stated(frame: Frame) -> list[Token]:
    return [value for value in frame.values if value.kind != "reference"]


def _limits(frame: Frame) -> set[str]:
    """Its conditions, and the bounds on its values."""
    bounds = {
        logic.BOUNDS[token.text]
        for at, token in enumerate(frame.tokens)
        if token.text in logic.BOUNDS and any(later.is_value for later in frame.tokens[at + 1 : at + 3])
    }
    return bounds | logic.CONDITIONS.intersection(frame.plain_words)


def _verb_position(frame: Frame) -> int:
    for at, token in enumerate(frame.tokens):
        if at and not token.kind and (token.text in AUXILIARIES or token.text.endswith("ed")):
            return at
    return 2


def _scoping_values(frame: Frame) -> set[Token]:
    """Values that say which case is meant, like "in 2022" and "Room 12" before the verb."""
    scoping, verb = set(), _verb_position(frame)
    periods = [value for value in frame.values if value.kind in ("date", "weekday")]
    for at, token in enumerate(frame.tokens):
        before = frame.tokens[at - 1] if at else Token("")
        if not token.is_value or token.kind == "reference":
            continue
        labels = before.is_content or before.text in logic.SCOPE_PREPOSITIONS or token.kind in ("ordinal", "date")
        dates_another_value = (
            token in periods and len(periods) < len(_stated(frame)) and before.text in ("in", "for", "on")
        )
        if (at < verb and labels) or dates_another_value:
            scoping.add(token)
    return scoping


def _same_attribute(a: Frame, b: Frame, shared: set[str], is_specific: bool) -> bool:
    extra_a, extra_b = (_unshared(frame, shared) for frame in (a, b))
    if any(singular(token.text) in GROUPS for token, _ in extra_a + extra_b):
        return False
    if is_specific:
        return len(extra_a) + len(extra_b) <= 0.6 * len(shared)
    # One side may add a word or two, unless they narrow it: "... for patients with renal impairment".
    narrows = any(token.kind == "name" or in_a_phrase for token, in_a_phrase in extra_a + extra_b)
    return not (extra_a and extra_b) and not narrows and len(extra_a + extra_b) <= len(shared) // 3


def _unshared(frame: Frame, shared: set[str]) -> list[tuple[Token, bool]]:
    """Its own content words, each with whether it could narrow the subject: before the verb, or after a preposition."""
    found, verb, after_preposition = [], _verb_position(frame), False
    for at, token in enumerate(frame.tokens):
        after_preposition = token.text in PREPOSITIONS or (after_preposition and at != verb)
        if token.is_content and stem(token.text) not in shared:
            found.append((token, at < verb or after_preposition))
    return found


def _values_differ(a: Frame, b: Frame, is_specific: bool) -> bool:
    only_a, only_b = Counter(_stated(a)) - Counter(_stated(b)), Counter(_stated(b)) - Counter(_stated(a))
    kinds = {x.kind for x in only_a for y in only_b if _are_rivals(x, y)}
    is_past = any(word in logic.PAST_TENSE or word.endswith("ed") for word in a.plain_words)
    is_event = is_past and not AUXILIARIES.intersection(a.plain_words) - logic.PAST_TENSE
    if "date" in kinds and is_event and not is_specific:
        return not logic.ONCE_ONLY.isdisjoint(a.plain_words)
    return bool(kinds - {"contact"}) or (bool(kinds) and is_specific)


def _are_rivals(x: Token, y: Token) -> bool:
    if x.kind != y.kind:
        return False
    if x.kind == "date":  # "March 2019" agrees with "4 March 2019"
        short, long = sorted((x.text.lstrip("-"), y.text.lstrip("-")), key=len)
        return not long.startswith(short) and not long.endswith(short)
    if {x.unit, y.unit} == {"second", "month"}:  # a month is 28 to 31 days
        seconds, months = (float(token.text) for token in sorted((x, y), key=lambda token: token.unit, reverse=True))
        return not 28 * months <= seconds / 86400 <= 31 * months
    return x.unit == y.unit or "business day" in (x.unit, y.unit)


def _names_differ(a: Frame, b: Frame, shared: int, same_topic: bool) -> bool:
    """One name stands in another's place, and the sentence has room for only one."""
    matcher = SequenceMatcher(None, a.tokens, b.tokens, autojunk=False)
    edits = [edit for edit in matcher.get_opcodes() if edit[0] != "equal"]
    if len(edits) != 1 or edits[0][0] != "replace":
        return False
    _, start, end_a, _, end_b = edits[0]
    swapped = (a.tokens[start:end_a], b.tokens[start:end_b])
    if not all(all(t.kind == "name" or t.text in NAME_JOINERS for t in name) for name in swapped):
        return False
    if same_topic and shared >= SPECIFIC:
        return True
    before = [token.text for token in a.tokens[:start] if token.text != "the"]
    if before and before[-1] in ("in", "at", "by"):
        before.pop()
    is_the_one = a.tokens[0].text == "the" or a.tokens[0].text in a.subject or "s" in before or len(before) > 2
    return bool(before) and (
        before[-1] in logic.SINGLE_VALUED or (before[-1] in COPULAS - {"are", "were"} and is_the_one)
    )
