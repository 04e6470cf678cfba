import pytest
from django.db import DataError
from hypothesis import given, settings
from hypothesis import strategies as st

from curation.models import Extraction
from sources.models import Source
from tenants import bulk, sql

texts = st.text(st.sampled_from("ab ,{}\"'\\%é\n") | st.characters(codec="utf-8", exclude_characters="\0"), max_size=8)


@settings(max_examples=50)
@given(st.lists(texts | st.just("NULL"), min_size=1, max_size=5))
def test_any_texts_reach_the_database_as_they_are(database, values):
    assert sql.rows("SELECT %s::text[]", [sql.array(values)]) == [(values,)]


def test_any_finds_what_in_finds(team):
    with team.scope():
        odd, plain = (Source.objects.create(name=name) for name in ('a","b\\', "b"))
        assert list(Source.objects.filter(name__any={odd.name})) == [odd]
        assert list(Source.objects.filter(pk__any=[plain.pk, None])) == [plain]
        assert list(Source.objects.filter(pk__any=[])) == []


def test_created_rows_get_their_own_ids_and_a_long_value_is_not_cut(team):
    with team.scope():
        bulk.create(rows := [Extraction(key=key, extract={"said": f'"{key}\\'}) for key in "cab"])
        assert [Extraction.objects.get(pk=row.pk).extract for row in rows] == [row.extract for row in rows]
    with pytest.raises(DataError), team.scope():
        bulk.create([Extraction(key="k" * 33, extract={})])
