import re
from io import BytesIO
from zipfile import ZipFile

import pytest
import yaml
from django.utils import timezone

from tenants.errors import Refusal
from tests.web.visitor import Visitor
from trail.cli.vault import export_vault
from wiki.pages.parsing import parse_page
from wiki.vault import dialect
from wiki.vault.names import NoteNames

FEES = """---
aliases: [Price list]
tags: [finance, front desk]
---
# Fees: what/when?

A visit costs $4. Lockers stand in the [gym](gym.md).

- Members pay less. They show a card.

| Place | Cost |
|---|---|
| [Gym](gym.md) | 9 |

```
pay [[now]] #fast
```
"""


def unpacked(response):
    with ZipFile(BytesIO(b"".join(response.streaming_content))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def check_links(vault):
    """As Obsidian resolves them: by a note's name, and then by a block's id."""
    notes = {name.rpartition("/")[2].removesuffix(".md"): text for name, text in vault.items()}
    assert len({name.casefold() for name in notes}) == len(vault)
    for text in notes.values():
        prose = re.sub(r"(?s)```.*?```|`[^\n]*?`|\\[^|]", "", text)
        for note, block in re.findall(r"\[\[([^|#\]\\]*)(?:#(\^[\w-]+))?", prose):
            assert re.search(rf"(?m)(^| ){re.escape(block)}$" if block else "", notes[note] if note else text)
        assert set(re.findall(r"\[\^([\w-]+)\](?!:)", prose)) == set(re.findall(r"(?m)^\[\^([\w-]+)\]:", prose))


def test_a_vault_has_working_links_block_ids_footnotes_and_sources(team):
    team.upload("gym.md", "# Gym\n\nThe Price list hangs by the door.")
    team.upload("rules/fees.md", FEES)
    team.upload("index.md", "# Log\n\nThe log is kept for a year.")
    vault = unpacked(team.send("get", "vault/"))
    check_links(vault)
    assert {"index.md", "log.md", "pages/Log (2).md", "sources/fees.md (revision 1).md"} < vault.keys()
    fees = vault["pages/Fees what when.md"]
    properties = yaml.safe_load(fees.split("---\n")[1])
    assert properties["aliases"] == ["Fees: what/when?", "Price list"]
    assert properties["tags"] == ["trail/document", "finance", "front-desk"]
    anchor = team.claim("A visit costs $4.")["anchor"]
    assert f"\n\nA visit costs \\$4.[^{anchor}] ^{anchor}\n\nLockers stand in the [[Gym|gym]]." in fees
    assert f"[^{anchor}]: [[fees.md (revision 1)#^byte-" in fees and "{#" not in fees
    assert "` pay [[now]] #fast `" in fees


def test_a_past_vault_says_what_was_said_then(team, tmp_path):
    team.upload("gym.md", "# Gym\n\nThe gym opens at 7 am.")
    then = timezone.now().isoformat()
    team.upload("gym.md", "# Gym\n\nThe gym opens at 8 am.")
    team.upload("pool.md", "# Pool\n\nThe pool is heated.")
    export_vault(team.tenant, tmp_path / "then", as_of=then)
    past = {str(path.relative_to(tmp_path / "then")): path.read_text() for path in tmp_path.rglob("*.md")}
    check_links(past)
    assert past == unpacked(team.send("get", "vault/", as_of=then))
    assert "7 am" in past["pages/Gym.md"] and not re.search("8 am|Pool", "".join(past.values()))
    with pytest.raises(Refusal, match="already exists"):
        export_vault(team.tenant, tmp_path / "then")


def test_the_screen_offers_it_and_a_claim_in_question_is_marked(team):
    team.upload("gym.md", "# Gym\n\nThe gym opens at 7 am.")
    team.policy("balanced")
    team.upload("gym.md", "# Gym\n\nThe gym opens at 8 am.")
    visitor = Visitor(team)
    (address,) = visitor.open("pages/").root.xpath("//a[text()='Download for Obsidian']/@href")
    vault = unpacked(visitor.client.get(address))
    assert "7 am. *(a change to this is waiting for review)*" in vault["pages/Gym.md"]
    assert "8 am" not in "".join(vault.values())


@pytest.mark.parametrize(
    "title, name",
    [
        ("CON", "_CON"),
        ("aux. notes", "_aux. notes"),
        ("../a\\b: c?", "a b c"),
        ("C# [draft] ^1", "C♯ draft 1"),
        ("Login.gov", "Login gov"),
        ("???", "Untitled"),
        ("INDEX", "INDEX (2)"),
        ("語" * 100, "語" * 40),
    ],
)
def test_a_file_name_is_safe_everywhere(title, name):
    assert NoteNames("index").reserve(title) == name


def test_a_sources_words_stay_words():
    assert dialect.text("#1 %%a%% ==b== $c$ [[d]] <i> ^e") == r"\#1 \%\%a\%\% \=\=b\=\= \$c\$ \[\[d\]\] \<i> \^e"


def test_each_claim_of_an_item_is_a_block_and_its_id_comes_last():
    page = "- One. {#claim-a} Two. {#claim-b} ([[gym|Gym]])\n\n| A | B |\n| --- | --- |\n| [[gym\\|a]] | b {#claim-c} |"
    assert dialect.to_note(parse_page(page), {"gym": "Gym"}, "[^{}]".format).splitlines() == [
        "- One.[^claim-a] ^claim-a",
        "    - Two. ([[Gym]])[^claim-b] ^claim-b",
        "",
        "| A | B |",
        "| --- | --- |",
        "| [[Gym\\|a]] | b[^claim-c] |",
    ]
