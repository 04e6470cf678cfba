from hypothesis import given
from hypothesis import strategies as st

from sources.language.terms import find_words, terms, words


@given(st.text("aZ09 _+#-'.\n", max_size=30))
def test_plain_text_is_split_as_any_other_is(text):
    accented = f"{text} é"
    assert words(accented) == [*words(text), "e"]
    assert terms(accented) == [*terms(text), "e"]
    assert find_words(accented)[:-1] == find_words(text)
