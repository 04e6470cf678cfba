import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sources.readers.helpers import cited, outline, parse, rows, texts

NAMES = ("item", "cost", "site city")
TEA, SOUP = '{"item": "Tea", "cost": 1.250, "site": {"city": "Oslo"}}', '{"item": "Soup", "cost": 2e3, "site": null}'


@pytest.mark.parametrize(
    ("source", "where"),
    [
        (f"[{TEA}, {SOUP}]", "item 2"),
        (f"{TEA}\n\n{SOUP}\n", "line 3"),
        (f'// prices\n{{"menu": [{TEA}, {SOUP},]}}', "menu, item 2"),
    ],
)
def test_a_list_of_objects_is_a_table(source, where):
    document = parse("a.json", source)
    assert rows(document) == [(NAMES, ("Tea", "1.250", "Oslo")), (NAMES, ("Soup", "2000", ""))]
    assert (cited(document, "Soup"), document.notes) == (where, ())


def test_an_object_is_a_section_of_named_values():
    document = parse("a.json", '{"leave": {"days": 25, "from": "25.03.2025"}, "paid": true, "sites": ["A", "B"]}')
    assert texts(document) == ["paid: true", "sites: A, B", "leave", "days: 25", "from: 2025-03-25"]
    assert cited(document, "25") == "leave.days"


def test_long_text_and_inner_tables_follow_their_table():
    prose = "Staff may claim. " * 40
    document = parse("a.json", json.dumps([{"id": "A-1", "body": prose, "lines": [{"part": "Bolt"}]}]))
    assert outline(document)[1:4] == [("row", "A-1"), ("heading", "A-1 body"), ("paragraph", prose.strip())]
    assert cited(document, "Bolt") == "item 1, lines, item 1"


@given(
    st.recursive(
        st.sampled_from(["w", None, 7, True]),
        lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from(["a", "b", "a b", ""]), inner),
    )
)
def test_no_shape_loses_a_value(value):
    pieces = json.dumps({"top": 1, "value": value}).split('"w"')
    source = pieces[0] + "".join(f'"w{at}x"{piece}' for at, piece in enumerate(pieces[1:]))
    text = " ".join(texts(parse("a.json", source)))
    assert [at for at in range(len(pieces) - 1) if f"w{at}x" not in text] == []
