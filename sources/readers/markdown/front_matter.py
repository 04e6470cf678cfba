"""The YAML at the top of a file."""

import re

import yaml

from sources.readers.markdown.dialect import is_html
from sources.readers.spans import clean
from sources.readers.tags import decode_entities, tokenize

Pairs = tuple[tuple[str, str], ...]

_OPENING = re.compile(r"\s*+---[ \t]*+\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*+$", re.M)
_ENTRY = re.compile(r"""["']?(\w[\w .-]{0,40}?)["']? ?:(?:[ \t]+(.*))?""")
_LONGEST = 50_000
_DEEPEST = 20


def split_front_matter(source: str) -> tuple[Pairs, str]:
    """The body keeps its line numbers: blank lines stand where the front matter was."""
    opening = _OPENING.match(source)
    closing = opening and _CLOSING.search(source, opening.end())
    if not opening or not closing:
        return (), source
    text = source[opening.end() : closing.start()]
    if not _looks_like_yaml(text):
        return (), source
    try:
        pairs = _parse(text)
    except (yaml.YAMLError, ValueError, OverflowError):
        pairs = _salvage(text)
    cleaned = ((clean(key).lower(), _plain(value) if key.lower() == "title" else clean(value)) for key, value in pairs)
    body = "\n" * source.count("\n", 0, closing.end()) + source[closing.end() :]
    return tuple(pair for pair in cleaned if all(pair)), body


def _looks_like_yaml(text: str) -> bool:
    """Tells front matter from prose between two horizontal rules."""
    lines = [line for line in text.split("\n") if line.strip() and not line.startswith("#")]
    if not lines:
        return not text.strip()
    keys = [entry[1] for line in lines if (entry := _ENTRY.fullmatch(line.rstrip()))]
    if not _ENTRY.fullmatch(lines[0].strip()) or len(text) > _LONGEST:
        return False
    stray = sum(line[0] not in " \t-]}" for line in lines) - len(keys)
    if text.startswith("\n") or stray > 0:
        return stray <= len(keys) and any(key.islower() for key in keys)
    return True


def _parse(text: str) -> list[tuple[str, str]]:
    """Reads events and builds nothing, so that values stay as written and aliases cannot multiply."""
    pairs: list[tuple[str, str]] = []
    path: list[type] = []
    anchors: dict[str | None, str] = {}
    key: str | None = None
    for event in yaml.parse(text, yaml.SafeLoader):
        value = ""
        if isinstance(event, yaml.CollectionStartEvent):
            path.append(type(event))
            if len(path) > _DEEPEST:
                raise ValueError("nested too deeply")
            continue
        if isinstance(event, yaml.CollectionEndEvent):
            path.pop()
        elif isinstance(event, yaml.ScalarEvent):
            value = "" if event.style is None and event.value in ("~", "null") else event.value
            anchors[event.anchor] = value
        elif isinstance(event, yaml.AliasEvent):
            value = anchors.get(event.anchor, "")[:200]
        else:
            continue
        if len(path) == 1 and key is None:
            key = value
        elif key is not None and path[1:] in ([], [yaml.SequenceStartEvent]):
            pairs.append((key, value))
            key = key if len(path) > 1 else None
    return pairs


def _salvage(text: str) -> list[tuple[str, str]]:
    pairs = []
    key = ""
    for line in text.split("\n"):
        if entry := _ENTRY.fullmatch(line.rstrip()):
            key = entry[1]
            pairs.append((key, (entry[2] or "").strip("\"'")))
        elif line.lstrip().startswith("- "):
            pairs.append((key, line.lstrip()[2:].strip("\"' ")))
    return pairs


def _plain(title: str) -> str:
    tokens = tokenize(title, lambda name, attributes: is_html(name, attributes, {name} if f"</{name}" in title else ()))
    pieces = (token.value if token.kind == "text" else " " * (token.value == "br") for token in tokens)
    return clean(decode_entities("".join(pieces)))
