"""Markdown as people publish it: with front matter, HTML and a site generator's template tags."""

import re

from sources.document import Document, Kind
from sources.readers import html
from sources.readers.decoding import decode
from sources.readers.flow import flatten
from sources.readers.markdown.convert import to_tree
from sources.readers.markdown.front_matter import split_front_matter
from sources.readers.options import Options

_WIKI_LINK = re.compile(r"(?<![\w\]`])\[\[[^\W\d][^\[\]`\n]*+\]\](?!\()")


def read(data: bytes, options: Options) -> Document:
    front, body = split_front_matter(decode(data))
    title = next((value for key, value in front if key == "title"), "")
    holds = html.show(root := to_tree(body), options)
    blocks = flatten(root, options)
    # In a vault the file's name is the title, and a note's first heading is most often that of a section.
    is_a_note = any(key == "aliases" for key, _ in front) or bool(_WIKI_LINK.search(body))
    opening = next((block for block in blocks if block.kind != Kind.SKIPPED), None)
    is_titled = title or (opening and opening.kind == Kind.HEADING and opening.level == 1)
    return Document(
        blocks, "line", title=title, front_matter=front, named_by_file=is_a_note and not is_titled, holds=holds
    )
