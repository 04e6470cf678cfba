"""What an admin has told the model about the wiki."""

from collections.abc import Sequence
from typing import Any

from sources.language.terms import terms
from tenants.llm.models import Endpoint

MAX_GLOSSARY_LINES = 10


def guidance(endpoint: Endpoint, texts: Sequence[str]) -> dict[str, Any]:
    """For a prompt's data. Of the glossary, it has only the terms that these texts use."""
    used = set(terms(" ".join(texts))) if endpoint.glossary else set()
    entries = (line.strip() for line in endpoint.glossary.splitlines())
    glossary = [line[:300] for line in entries if set() < set(terms(line.partition(":")[0])) <= used]
    said = {"purpose": endpoint.purpose, "page_types": endpoint.page_types, "glossary": glossary[:MAX_GLOSSARY_LINES]}
    return {"wiki": {name: value for name, value in said.items() if value}} if any(said.values()) else {}
