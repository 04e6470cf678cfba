"""The version of everything that Trail derives from an uploaded file.

Raise it whenever a reader, the compiler, the tokeniser, an index or the embedding model would make something else of
the same file. Existing wikis then index their text again and read their files again, and propose what differs.
"""

VERSION = 9
