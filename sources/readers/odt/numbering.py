"""The number that an item or heading shows. OpenDocument stores none: each comes from counting."""

from sources.language.labels import letters, roman
from sources.readers.docx.package import integer
from sources.readers.spans import clean
from sources.readers.word_processors import ListPlace
from sources.readers.xml import Xml

_DEEPEST = 10


class Counter:
    """One list, with those that continue it."""

    def __init__(self) -> None:
        self._values: dict[int, int] = {}

    def count(self, style: Xml | None, level: int, start: str | None) -> ListPlace:
        level = min(level, _DEEPEST)
        levels = {integer(each.get("level"), 1): each for each in (() if style is None else style)}

        def setting(of: int, name: str) -> str:
            return levels[of].get(name, "") if of in levels else ""

        def first(of: int) -> int:
            return integer(setting(of, "start-value"), 1)

        following = self._values[level] + 1 if level in self._values else first(level)
        self._values = {above: self._values.get(above, first(above)) for above in range(1, level)}
        self._values[level] = integer(start, following)
        if not setting(level, "num-format"):
            return ListPlace(level, None)
        shown = range(max(1, level + 1 - integer(setting(level, "display-levels"), 1)), level + 1)
        numbers = (_written(self._values[of], setting(of, "num-format")) for of in shown if setting(of, "num-format"))
        label = setting(level, "num-prefix") + ".".join(numbers) + setting(level, "num-suffix")
        return ListPlace(level, self._values[level], clean(label)[:60])


def _written(number: int, number_format: str) -> str:
    written = {"a": letters, "i": roman}.get(number_format.lower(), str)(number)
    return written.upper() if number_format.isupper() else written
