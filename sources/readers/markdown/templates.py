"""What a reader of the published page would see in place of a Liquid, Nunjucks or Hugo tag."""

import re
from typing import NamedTuple

_ARGUMENT = re.compile(r"""(?:([\w-]++)\s*+[=:]\s*+)?(?:"([^"]*+)"|'([^']*+)'|“([^”]*+)”|([^\s,"']++))""")
_CONTROL = frozenset(
    "assign block break capture case continue cycle extends filter for from if ifversion import include "
    "include_cached include_relative increment layout macro partial raw render section set unless with".split()
)
_BRANCHES = frozenset({"else", "elsif", "elif", "when"})
_IMAGES = frozenset({"image", "img", "figure", "picture", "screenshot", "icon", "octicon"})
_LABELS = ("text", "title", "label", "caption", "heading")
_PATH = re.compile(r"[./#]|\w++://|[^\s/]*+/|\S+\.\w{2,5}$")


class Rendering(NamedTuple):
    text: str = ""
    target: str = ""  # stands in for the tag inside a link's address
    skipped: str = ""  # the reason that `text` is not content
    ends_block: bool = False
    note: str = ""  # the name of a footnote: this is its mark, or with `ends_block` its opening
    linked: bool = False  # `text` is a link to `target`


def render(tag: str, paired: frozenset[str]) -> Rendering:
    """`paired` names the tags that the file closes, whose argument is a title above their content."""
    inner = tag[2:-2]
    shortcode = tag.startswith("{{") and inner[:1] in ("<", "%")
    inner = inner.strip("<>%-~ \t\n")
    if tag.startswith("{{") and not shortcode:
        return _expression(inner)
    name, *rest = inner.split(maxsplit=1) or [""]
    name = name.lower()
    if name in _BRANCHES:
        return Rendering(" ")
    if not name or name in _CONTROL or name.startswith(("end", "/")):
        return Rendering(ends_block=name.removeprefix("end").lstrip("/") in paired - _CONTROL)

    named: dict[str, str] = {}
    quoted: list[str] = []
    bare: list[str] = []
    for key, *values, word in _ARGUMENT.findall("".join(rest)):
        if key and not word.startswith("//"):
            named[key.lower()] = "".join(values)
        elif word:
            bare.append(f"{key}:{word}" if key else word)
        else:
            quoted.append("".join(values))
    label = next((named[key] for key in _LABELS if named.get(key)), "")

    if _IMAGES.intersection(re.split(r"[_-]", name)):
        return Rendering(named.get("alt") or label or (quoted[-1] if len(quoted) > 1 else ""), skipped="image")
    if name in paired:
        return Rendering(label or next((value for value in quoted if not value.islower()), ""), ends_block=True)
    if not quoted and bare and (name.endswith(("link", "url", "ref")) or "/" in bare[0]):
        quoted = bare[:1]
    if not quoted:
        target = named.get("href") or named.get("url") or ""
        return Rendering(label, target, linked=bool(target)) if label else Rendering(inner, skipped="template tag")
    first = quoted[0]
    label = label or next(iter(quoted[1:]), "")
    if "channel" in name:
        return Rendering(label or f"#{first.lstrip('#')}", first)
    return Rendering(label or first, first, linked=bool(_PATH.match(first[:500])))


def _expression(inner: str) -> Rendering:
    value = inner.split("|")[0].strip()
    if len(value) > 1 and value[0] == value[-1] and value[0] in "\"'":
        return Rendering(value[1:-1], value[1:-1])
    if value.lower().replace("_", "").endswith(("baseurl", "site.url")):
        return Rendering()
    return Rendering(value, skipped="template tag")
