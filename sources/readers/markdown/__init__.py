"""Markdown as people publish it: with front matter, HTML and a site generator's template tags."""

from sources.document import Document
from sources.readers.decoding import decode
from sources.readers.flow import flatten
from sources.readers.markdown.convert import to_tree
from sources.readers.markdown.front_matter import split_front_matter
from sources.readers.options import Options


def read(data: bytes, options: Options) -> Document:
    front, body = split_front_matter(decode(data))
    title = next((value for key, value in front if key == "title"), "")
    return Document(flatten(to_tree(body)), "line", title=title, front_matter=front)
