import pytest
from django.db import DataError

from curation.models import Extraction
from sources.models import Source
from tenants import bulk


def test_any_finds_what_in_finds(team):
    with team.scope():
        odd, plain = (Source.objects.create(name=name) for name in ('a","b\\', "b"))
        assert list(Source.objects.filter(name__any={odd.name})) == [odd]
        assert list(Source.objects.filter(pk__any=[plain.pk, None])) == [plain]
        assert list(Source.objects.filter(pk__any=[])) == []


def test_inserted_rows_arrive_as_they_are_and_a_long_value_is_not_cut(team):
    keys = ["NULL", 'a","b\\', "{100%}"]
    with team.scope():
        bulk.insert(Extraction, ["key"], [(key,) for key in keys], extract="{}")
        assert sorted(Extraction.objects.values_list("key", flat=True)) == keys
    with pytest.raises(DataError), team.scope():
        bulk.insert(Extraction, ["key"], [("k" * 33,)], extract="{}")
